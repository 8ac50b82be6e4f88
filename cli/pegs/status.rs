//! How a search ended and what it spent: in words, as JSON and as an exit status.

use boneyard_proto::solver::v1 as pb;
use bytesize::ByteSize;
use indicatif::HumanCount;
use serde::Serialize;

use crate::{exit::Outcome, time};

/// The keys that every answer's JSON has for its statistics.
#[derive(Serialize)]
pub struct SpentJson {
    nodes: u64,
    elapsed_ms: f64,
    memory_bytes: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    memory_needed_bytes: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    is_memory_needed_enough: Option<bool>,
}

impl SpentJson {
    pub fn new(stopped_by: pb::SearchStatus, statistics: &pb::Statistics) -> Self {
        let lacked_memory = stopped_by == pb::SearchStatus::Memory;
        Self {
            nodes: statistics.nodes,
            elapsed_ms: time::millis(statistics.elapsed).unwrap_or_default(),
            memory_bytes: statistics.memory_bytes,
            memory_needed_bytes: lacked_memory.then_some(statistics.memory_needed_bytes),
            is_memory_needed_enough: lacked_memory.then_some(statistics.is_memory_needed_enough),
        }
    }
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
    let needed = (status == pb::SearchStatus::Memory).then_some(statistics.memory_needed_bytes);
    format!("{}{}", limit_reached(status), needed.map(needs).unwrap_or_default())
}

pub fn outcome(status: pb::SearchStatus) -> Outcome {
    match status {
        pb::SearchStatus::Solved | pb::SearchStatus::Unsolvable | pb::SearchStatus::Counted => {
            Outcome::Answered
        }
        _ => Outcome::Incomplete,
    }
}

pub fn spent(statistics: &pb::Statistics) -> String {
    let (nodes, memory) = (HumanCount(statistics.nodes), ByteSize(statistics.memory_bytes));
    let depth = if statistics.depth > 0 { format!("depth {}, ", statistics.depth) } else { String::new() };
    format!("{nodes} visited, {depth}{}, {memory}", time::text(statistics.elapsed))
}
