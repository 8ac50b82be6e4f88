//! The options that steer and limit a search.

use std::time::Duration;

use boneyard_proto::solver::v1 as pb;
use boneyard_solver::Problem;
use clap::{ValueEnum, builder::RangedI64ValueParser};

use super::status::algorithm_name;
use crate::{output, time};

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitArgs {
    /// The time to answer in, such as 250ms [default: 5m, and 2s for each search of `pegs paper`]
    #[arg(long, value_name = "DURATION", value_parser = time::parse)]
    pub deadline: Option<Duration>,
    /// The most positions to visit
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    max_nodes: Option<u64>,
    /// The most memory for the search's tables, such as 500MiB [default: 2GiB]
    #[arg(long, value_name = "SIZE", value_parser = crate::size::parse)]
    max_memory: Option<u64>,
    /// The threads for counts, fewest moves and sweeps of a position class [default: the cores]
    #[arg(long, value_name = "N", value_parser = threads())]
    threads: Option<u32>,
}

impl LimitArgs {
    pub fn limits(&self) -> pb::Limits {
        pb::Limits {
            deadline: time::to_wire(self.deadline),
            max_nodes: self.max_nodes.unwrap_or_default(),
            max_memory_bytes: self.max_memory.unwrap_or_default(),
            threads: self.threads.unwrap_or_default(),
        }
    }
}

pub fn threads() -> RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(1..=1024)
}

/// The two switches that improve on the paper's searches.
#[derive(clap::Args)]
pub struct Switches {
    /// Treat positions that are turns or mirror images of each other as one, in all but auto and hill-climbing
    #[arg(long)]
    pub symmetry: bool,
    /// The score that guides hill-climbing and astar [default: jumps]
    #[arg(long, ignore_case = true)]
    heuristic: Option<HeuristicArg>,
}

#[derive(Clone, Copy, ValueEnum)]
enum HeuristicArg {
    /// The paper's: the number of legal jumps
    Jumps,
    /// How scattered the pegs are
    Compact,
}

impl Switches {
    pub fn note_those_ignored_by(&self, algorithm: pb::Algorithm) {
        use pb::Algorithm::{Astar, Auto, HillClimbing};
        let name = algorithm_name(algorithm);
        if self.symmetry && matches!(algorithm, Auto | HillClimbing) {
            output::note(&format!(
                "note: --algorithm {name} ignores --symmetry, which is for dfs, bfs, iddfs, bidirectional and astar"
            ));
        }
        if self.heuristic.is_some() && !matches!(algorithm, HillClimbing | Astar) {
            output::note(&format!(
                "note: --algorithm {name} ignores --heuristic, which is for hill-climbing and astar"
            ));
        }
    }

    pub fn request(
        &self,
        problem: &Problem,
        algorithm: pb::Algorithm,
        limits: pb::Limits,
    ) -> pb::SolveRequest {
        let heuristic = match self.heuristic {
            None | Some(HeuristicArg::Jumps) => pb::Heuristic::Jumps,
            Some(HeuristicArg::Compact) => pb::Heuristic::Compact,
        };
        pb::SolveRequest {
            problem: Some(problem.into()),
            algorithm: algorithm.into(),
            symmetry: self.symmetry,
            heuristic: heuristic.into(),
            limits: Some(limits),
            ..Default::default()
        }
    }
}
