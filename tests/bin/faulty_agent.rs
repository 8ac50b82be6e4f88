//! An agent for the tests to start as a process: `faulty_agent FAULT ONE_IN`. It plays the first
//! legal move, except on about one observation in so many, where it fails. Which ones depends on
//! the observation alone. Its version is the text of any file named `version` in its folder.
//!
//! Three kinds are no fault: `gzip` compresses every answer unasked, `goaway` closes each connection
//! gracefully after ONE_IN calls, and `slow` takes ONE_IN milliseconds over each call.

use std::{env, fs, future, mem, pin::pin, process, thread, time::Duration};

use anyhow::{Context, Result};
use boneyard_proto::agent::v1::{
    DecideRequest, DecideResponse, Decision, DescribeRequest, DescribeResponse,
    agent_service_server::{AgentService, AgentServiceServer},
    decision::Answer,
};
use http_body_util::BodyExt;
use hyper::{body::Incoming, http, server::conn::http2, service::service_fn};
use hyper_util::rt::{TokioExecutor, TokioIo};
use rustix::process::{Signal, kill_current_process_group};
use tokio::{net::TcpListener, sync::watch};
use tonic::{Request, Response, Status, body::Body, codec::CompressionEncoding};
use tower::ServiceExt;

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
        if self.fault == "slow" {
            thread::sleep(Duration::from_millis(self.one_in));
        }
        let mut decisions = Vec::new();
        for fails in request.get_ref().map(|seen| seen.random % self.one_in == 0).unwrap() {
            let index = match self.fault.as_str() {
                "short" if fails && !decisions.is_empty() => continue,
                "lie" if fails => 99,
                "stop" if fails => kill_current_process_group(Signal::STOP).map_or(99, |()| 0),
                "err" | "bad-header" | "bad-trailer" if fails => {
                    return Err(Status::unknown("the handler threw"));
                }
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
    let (listener, one_in) = (TcpListener::bind("127.0.0.1:0").await?, one_in.parse()?);
    println!("listening on {}", listener.local_addr()?);
    let agent = AgentServiceServer::new(Faulty { fault: fault.clone(), one_in })
        .send_compressed(CompressionEncoding::Gzip);
    loop {
        let (stream, _) = listener.accept().await?;
        stream.set_nodelay(true)?;
        let (agent, fault, (count, mut calls)) = (agent.clone(), fault.clone(), watch::channel(0));
        let closes_after = if fault == "goaway" { one_in } else { u64::MAX };
        let service = service_fn(move |request| {
            count.send_modify(|calls| *calls += 1);
            answer(agent.clone(), fault.clone(), request)
        });
        tokio::spawn(async move {
            let mut connection = pin!(
                http2::Builder::new(TokioExecutor::new()).serve_connection(TokioIo::new(stream), service)
            );
            tokio::select! {
                ended = &mut connection => return ended,
                _ = calls.wait_for(|&calls| calls >= closes_after) => connection.as_mut().graceful_shutdown(),
            }
            connection.await
        });
    }
}

async fn answer(
    agent: AgentServiceServer<Faulty>,
    fault: String,
    mut request: http::Request<Incoming>,
) -> Result<http::Response<Body>> {
    if fault == "exit" && request.uri().path().ends_with("/Advise") {
        eprintln!("the model is missing");
        process::exit(7)
    }
    request
        .headers_mut()
        .insert("grpc-accept-encoding", if fault == "gzip" { "gzip" } else { "identity" }.parse()?);
    let mut response = agent.oneshot(request).await?;
    if fault.starts_with("bad-") && response.headers().contains_key("grpc-status") {
        response.headers_mut().insert("grpc-status-details-bin", "%%%".parse()?);
        if fault == "bad-trailer" {
            let trailers = Some(Ok(mem::take(response.headers_mut())));
            *response.body_mut() = Body::new(Body::empty().with_trailers(future::ready(trailers)));
        }
    }
    Ok(response)
}
