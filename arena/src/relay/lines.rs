//! An Agent service in front of a `stdio:` program.

use std::{
    io::{BufWriter, Write},
    time::Duration,
};

use boneyard_proto::{
    advice::v1::advice_service_server::AdviceService,
    agent::v1::{
        DecideRequest, DecideResponse, DescribeRequest, DescribeResponse, agent_service_server::AgentService,
    },
    status::{invalid, shortened},
};
use tokio::sync::Mutex;
use tonic::{Request, Response, Status};

use super::{answers, description, observation::ObservationJson, printed::Broken, program::Program};
use crate::agent::{
    clock::timeout,
    launch::{Launch, Protocol},
};

const READY: &str =
    "it must first print `ready` and flush it, as print(\"ready\", flush=True) does in Python";

/// Once its program has ended or fallen out of step, every call fails. Whoever started the relay then starts another.
pub(super) struct LineAgent {
    description: DescribeResponse,
    /// A call takes it out, so one that is dropped ends the program.
    program: Mutex<Option<Program>>,
}

impl LineAgent {
    pub async fn start(launch: &Launch) -> Result<Self, String> {
        let mut program = Program::spawn(launch).map_err(|error| launch.explain(&error, Protocol::Stdio))?;
        let limit = launch.start_time();
        match timeout(limit, program.output.read_lines(1)).await {
            Some(Ok(()) | Err(Broken::OutOfStep)) => {}
            Some(Err(Broken::Ended)) if program.output.bytes.is_empty() => {
                return Err(format!("it ended before it printed `ready`{}", program.end().await));
            }
            Some(Err(Broken::Ended)) => {}
            None if !program.output.bytes.is_empty() => {
                return Err(format!("its first line has no line end; {READY}"));
            }
            None => {
                return Err(format!(
                    "it printed nothing within {limit:?}; {READY}. If it is still loading, give it more with --start-time"
                ));
            }
        }
        let text = program.output.take();
        let (first, rest) = text.split_once('\n').unwrap_or((&text, ""));
        let description = description::read(first, launch.words())?;
        program.output.bytes = rest.into();
        program.idleness.search();
        Ok(Self { description, program: Mutex::new(Some(program)) })
    }
}

/// Lines have no form for advice, so every call is refused as UNIMPLEMENTED.
impl AdviceService for LineAgent {}

#[tonic::async_trait]
impl AgentService for LineAgent {
    async fn describe(&self, _: Request<DescribeRequest>) -> Result<Response<DescribeResponse>, Status> {
        Ok(Response::new(self.description.clone()))
    }

    async fn decide(&self, request: Request<DecideRequest>) -> Result<Response<DecideResponse>, Status> {
        let (mut lines, mut move_time_ms) = (Vec::new(), 0);
        // JSON comes a few bytes at a time, which this takes more quickly than the vector does.
        let mut out = BufWriter::new(&mut lines);
        let move_tiles = request.get_ref().map(|seen| {
            // Nothing in it can fail to be written to memory.
            let _ = serde_json::to_writer(&mut out, &ObservationJson(seen));
            let _ = out.write_all(b"\n");
            move_time_ms = seen.move_time_ms;
            seen.move_tiles.clone()
        });
        drop(out);
        let move_tiles = move_tiles.map_err(|error| invalid("observations", error))?;

        let mut slot = self.program.lock().await;
        let mut program =
            slot.take().ok_or_else(|| Status::unavailable("it was stopped in an earlier call"))?;
        let exchanged =
            program.exchange(&lines, move_tiles.len(), Duration::from_millis(move_time_ms.into())).await;
        let text = program.output.take();
        let is_in_step = text.lines().count() == move_tiles.len();
        match exchanged {
            Ok(true) => {}
            // Where more may follow, only lines that all look right are trusted.
            Ok(false) if is_in_step && text.lines().all(|line| answers::index_in(line).is_some()) => {}
            Ok(false) if is_in_step => {
                let problems =
                    text.lines().zip(&move_tiles).filter(|(line, _)| answers::index_in(line).is_none());
                let first = problems.map(|(line, tiles)| answers::problem(line, tiles)).next();
                return Err(Status::unavailable(first.unwrap_or_default()));
            }
            Ok(false) | Err(Broken::OutOfStep) => return Err(Status::unavailable(answers::surplus(&text))),
            Err(Broken::Ended) => {
                let problem = "it ended early; it must answer every line for as long as lines come";
                return Err(Status::unavailable(shortened(format_args!("{problem}{}", program.end().await))));
            }
        }
        *slot = Some(program);
        if !is_in_step {
            return Err(Status::aborted(answers::surplus(&text)));
        }
        let decisions =
            text.lines().zip(&move_tiles).map(|(line, tiles)| answers::decision(line, tiles)).collect();
        Ok(Response::new(DecideResponse { decisions }))
    }
}
