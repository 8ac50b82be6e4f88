//! Reaching a solver, be it another process or one started for this command, and reading its answers.

use std::{num::NonZero, time::Duration};

use anyhow::Context;
use boneyard_proto::{
    Address, Channel, in_process,
    solver::v1::{
        self as pb, solve_with_progress_response::Update, solver_service_client::SolverServiceClient,
    },
};
use boneyard_solver::{Caps, Jump, Solver};
use bytesize::ByteSize;
use indicatif::{HumanCount, ProgressBar, ProgressFinish};

use crate::exit::Outcome;

pub type Client = SolverServiceClient<Channel>;

pub const NO_ANSWER: &str = "the solver stopped without an answer";

/// A solver of our own has no caps but the `limits` asked for.
pub async fn connect(address: Option<&Address>, limits: &pb::Limits) -> anyhow::Result<Client> {
    if let Some(address) = address {
        return Ok(Client::new(address.connect().await?));
    }
    let mut caps = Caps::default();
    caps.search_memory = caps.search_memory.max(limits.max_memory_bytes);
    caps.threads = NonZero::new(limits.max_threads as usize).unwrap_or(caps.threads);
    (caps.memory, caps.deadline) = (u64::MAX, Duration::MAX);
    Ok(Client::new(in_process(Solver::new(caps).service())))
}

/// It shows once it is ticked, which is when a search has taken long enough to report progress.
pub fn spinner() -> ProgressBar {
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
            Some(Update::Result(result)) => return Ok(result),
            Some(Update::Progress(pb::Progress { statistics: Some(so_far), pegs_left, moves })) => {
                let best =
                    if pegs_left == 1 { format!("has {moves} moves") } else { format!("leaves {pegs_left}") };
                spinner.set_message(format!("{name}: {}; best line {best}", spent(&so_far)));
                spinner.tick();
            }
            _ => {}
        }
    }
}

pub fn jumps(wire: &[pb::Jump]) -> anyhow::Result<Vec<Jump>> {
    wire.iter().map(|&jump| Jump::try_from(jump).map_err(anyhow::Error::msg)).collect()
}

/// An enum's value as JSON has it: `max_nodes` for `SEARCH_STATUS_MAX_NODES`.
pub fn name(value: &str, prefix: &str) -> String {
    value.trim_start_matches(prefix).to_lowercase()
}

/// As `--algorithm` takes it.
pub fn algorithm_name(algorithm: pb::Algorithm) -> String {
    name(algorithm.as_str_name(), "ALGORITHM_").replace('_', "-")
}

pub fn status_name(status: pb::SearchStatus) -> String {
    name(status.as_str_name(), "SEARCH_STATUS_")
}

/// Why a search has not decided, in words.
pub fn limit_reached(status: pb::SearchStatus) -> &'static str {
    match status {
        pb::SearchStatus::Deadline => "out of time",
        pb::SearchStatus::Memory => "out of memory",
        pb::SearchStatus::MaxNodes => "reached --max-nodes",
        pb::SearchStatus::GaveUp => "gave up",
        pb::SearchStatus::Overflow => "the count is 2^128 or more",
        _ => "stopped",
    }
}

/// The same, with the memory that was missing.
pub fn why_stopped(status: pb::SearchStatus, statistics: &pb::Statistics) -> String {
    let needs = |bytes: u64| match (bytes.div_ceil(1 << 20), statistics.is_memory_needed_enough) {
        (size, true) => format!("; {size} MiB is enough"),
        (size, false) => format!("; it asked for {size} MiB, and may need much more after that"),
    };
    format!("{}{}", limit_reached(status), memory_needed(status, statistics).map(needs).unwrap_or_default())
}

pub fn memory_needed(stopped_by: pb::SearchStatus, statistics: &pb::Statistics) -> Option<u64> {
    (stopped_by == pb::SearchStatus::Memory).then_some(statistics.memory_needed_bytes)
}

pub fn outcome(status: pb::SearchStatus) -> Outcome {
    match status {
        pb::SearchStatus::Solved | pb::SearchStatus::Unsolvable | pb::SearchStatus::Counted => {
            Outcome::Answered
        }
        _ => Outcome::Incomplete,
    }
}

pub fn elapsed(statistics: &pb::Statistics) -> Duration {
    statistics.elapsed.and_then(|elapsed| elapsed.try_into().ok()).unwrap_or_default()
}

pub fn elapsed_ms(statistics: &pb::Statistics) -> f64 {
    elapsed(statistics).as_micros() as f64 / 1000.0
}

pub fn time(duration: Duration) -> String {
    match duration.as_secs_f64() {
        seconds @ ..1.0 => format!("{:.1} ms", seconds * 1000.0),
        seconds => format!("{seconds:.1} s"),
    }
}

pub fn spent(statistics: &pb::Statistics) -> String {
    let (nodes, memory) = (HumanCount(statistics.nodes), ByteSize(statistics.memory_bytes));
    let depth = if statistics.depth > 0 { format!("depth {}, ", statistics.depth) } else { String::new() };
    format!("{nodes} visited, {depth}{}, {memory}", time(elapsed(statistics)))
}
