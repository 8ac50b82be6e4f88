//! An agent for the tests to start as a process: `faulty_agent FAULT ONE_IN`. It plays the first
//! legal move, except on about one observation in so many, where it fails. Which ones depends on
//! the observation alone. Its version is the text of any file named `version` in its folder.

use std::{env, fs, future, process, thread};

use anyhow::{Context, Result};
use boneyard_proto::{
    Listener,
    agent::v1::{
        DecideRequest, DecideResponse, Decision, DescribeRequest, DescribeResponse,
        agent_service_server::{AgentService, AgentServiceServer},
        decision::Answer,
    },
};
use tonic::{Request, Response, Status};

struct Faulty {
    fault: String,
    one_in: u64,
}

#[tonic::async_trait]
impl AgentService for Faulty {
    async fn describe(&self, _: Request<DescribeRequest>) -> Result<Response<DescribeResponse>, Status> {
        let version = fs::read_to_string("version").unwrap_or_default();
        Ok(Response::new(DescribeResponse {
            name: "bot".into(),
            version,
            rule_sets: vec!["burrinho".into()],
            max_batch: 0,
        }))
    }

    async fn decide(&self, request: Request<DecideRequest>) -> Result<Response<DecideResponse>, Status> {
        let mut decisions = Vec::new();
        for fails in request.get_ref().map(|seen| seen.random % self.one_in == 0).unwrap() {
            let index = match self.fault.as_str() {
                "short" if fails && !decisions.is_empty() => continue,
                "lie" if fails => 99,
                "err" if fails => return Err(Status::unknown("the handler threw")),
                // On its one thread, so it answers nothing more.
                "hang" if fails => loop {
                    thread::park();
                },
                "exit" if fails => {
                    eprintln!("the model is missing");
                    process::exit(7)
                }
                _ => 0,
            };
            decisions.push(Decision { answer: Some(Answer::MoveIndex(index)) });
        }
        Ok(Response::new(DecideResponse { decisions }))
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let mut args = env::args().skip(1);
    let (fault, one_in) = args.next().zip(args.next()).context("usage: faulty_agent FAULT ONE_IN")?;
    let listener = Listener::bind("127.0.0.1:0").await?;
    println!("listening on {}", listener.address());
    Ok(listener
        .serve(AgentServiceServer::new(Faulty { fault, one_in: one_in.parse()? }), future::pending())
        .await?)
}
