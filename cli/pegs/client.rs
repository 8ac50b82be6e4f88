//! Reaching a solver, be it another process or one started for this command, and following its searches.

use std::{num::NonZero, time::Duration};

use anyhow::Context;
use boneyard_proto::{
    Address, Channel, in_process,
    solver::v1::{
        self as pb, count_with_progress_response::Update as Counting,
        solve_with_progress_response::Update as Solving, solver_service_client::SolverServiceClient,
    },
};
use boneyard_solver::{Caps, Jump, Solver};
use indicatif::{ProgressBar, ProgressFinish};

use super::status::{algorithm_name, spent};

pub type Client = SolverServiceClient<Channel>;

const NO_ANSWER: &str = "the solver stopped without an answer";

/// A solver of our own has no caps but the `limits` asked for.
pub async fn connect(address: Option<&Address>, limits: &pb::Limits) -> anyhow::Result<Client> {
    if let Some(address) = address {
        return Ok(Client::new(address.connect().await?));
    }
    let mut caps = Caps::default();
    caps.search_memory = caps.search_memory.max(limits.max_memory_bytes);
    caps.threads = NonZero::new(limits.threads as usize).unwrap_or(caps.threads);
    (caps.memory, caps.deadline) = (u64::MAX, Duration::MAX);
    Ok(Client::new(in_process(Solver::new(caps).service())))
}

/// It shows once it is ticked, which is when a search has taken long enough to report progress.
fn spinner() -> ProgressBar {
    ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear)
}

pub async fn solve(client: &mut Client, request: pb::SolveRequest) -> anyhow::Result<pb::SolveResponse> {
    let spinner = spinner();
    let name = algorithm_name(request.algorithm());
    let mut updates = client
        .solve_with_progress(pb::SolveWithProgressRequest { request: Some(request) })
        .await?
        .into_inner();
    loop {
        match updates.message().await?.context(NO_ANSWER)?.update {
            Some(Solving::Result(result)) => return Ok(result),
            Some(Solving::Progress(pb::Progress { statistics: Some(so_far), pegs_left, moves })) => {
                let best =
                    if pegs_left == 1 { format!("has {moves} moves") } else { format!("leaves {pegs_left}") };
                spinner.set_message(format!("{name}: {}; best line {best}", spent(&so_far)));
                spinner.tick();
            }
            _ => {}
        }
    }
}

pub async fn count(client: &mut Client, request: pb::CountRequest) -> anyhow::Result<pb::CountResponse> {
    let spinner = spinner();
    let mut updates = client
        .count_with_progress(pb::CountWithProgressRequest { request: Some(request) })
        .await?
        .into_inner();
    loop {
        match updates.message().await?.context(NO_ANSWER)?.update {
            Some(Counting::Result(result)) => return Ok(result),
            Some(Counting::Progress(pb::Progress { statistics: Some(so_far), .. })) => {
                spinner.set_message(format!("counting: {}", spent(&so_far)));
                spinner.tick();
            }
            _ => {}
        }
    }
}

pub fn jumps(wire: &[pb::Jump]) -> anyhow::Result<Vec<Jump>> {
    wire.iter().map(|&jump| Jump::try_from(jump).map_err(anyhow::Error::msg)).collect()
}
