//! Reaching a solver, be it another process or one started for this command, and following its searches.

use std::{num::NonZero, time::Duration};

use anyhow::{Context, ensure};
use boneyard_proto::{
    Address, Channel, in_process,
    solver::v1::{
        self as pb, count_with_progress_response::Update as Counting,
        solve_with_progress_response::Update as Solving, solver_service_client::SolverServiceClient,
    },
};
use boneyard_solver::{Caps, Jump, Lattice, Problem, Solver};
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

/// The same, for a question about `problem`. `counts_pegs` is for the fewest or the most pegs.
pub async fn connect_for(
    problem: &Problem,
    counts_pegs: bool,
    address: Option<&Address>,
    limits: &pb::Limits,
) -> anyhow::Result<Client> {
    let mut client = connect(address, limits).await?;
    let needs = [
        (counts_pegs, "--fewest-pegs and --most-pegs"),
        (problem.pattern().is_some(), "a finish of several pegs"),
        (problem.lattice() == Lattice::Diagonal, "--diagonal"),
    ];
    if let (Some(_), Some((_, need))) = (address, needs.iter().find(|(is_needed, _)| *is_needed)) {
        ensure!(
            knows_patterns(&mut client).await?,
            "the solver at --solver is too old for {need}; update it, or leave out --solver"
        );
    }
    Ok(client)
}

/// A solver skips the fields that it does not know, and would answer another question. Patterns came
/// together with the other goals, and two pegs are solved as they stand only for one that knows them.
async fn knows_patterns(client: &mut Client) -> anyhow::Result<bool> {
    let two_pegs = Problem::from_matrix(&[vec![1, 1]], Lattice::Square)?;
    let problem = two_pegs.clone().with_pattern(two_pegs.holes())?;
    let request = pb::VerifyRequest { problem: Some((&problem).into()), jumps: Vec::new() };
    Ok(client.verify(request).await?.into_inner().solved)
}

/// It shows once it is ticked, which is when a search has taken long enough to report progress.
fn spinner() -> ProgressBar {
    ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear)
}

pub async fn solve(client: &mut Client, request: pb::SolveRequest) -> anyhow::Result<pb::SolveResponse> {
    let spinner = spinner();
    let name = algorithm_name(request.algorithm());
    let goal = request.problem.as_ref().map_or(0, |problem| problem.pattern.len()).max(1);
    let mut updates = client
        .solve_with_progress(pb::SolveWithProgressRequest { request: Some(request) })
        .await?
        .into_inner();
    loop {
        match updates.message().await?.context(NO_ANSWER)?.update {
            Some(Solving::Result(result)) => return Ok(result),
            Some(Solving::Progress(pb::Progress { statistics: Some(so_far), pegs_left, moves })) => {
                let best = if pegs_left as usize == goal {
                    format!("has {moves} moves")
                } else {
                    format!("leaves {pegs_left}")
                };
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
