//! The options that several `pegs` commands share.

use std::{path::PathBuf, time::Duration};

use boneyard_proto::solver::v1 as pb;
use boneyard_solver::{Hole, Lattice, Problem, Symbols};
use clap::{ArgGroup, ValueEnum, builder::RangedI64ValueParser};

use crate::{exit::wrong_usage, input, time};

#[derive(clap::Args)]
#[command(next_help_heading = "Problem", group(ArgGroup::new("position").args(["empty", "pegs", "file"])))]
pub struct ProblemArgs {
    /// A board or puzzle from `pegs boards`
    #[arg(long, value_name = "NAME", default_value = "english", conflicts_with = "file")]
    board: String,
    /// The empty holes, such as d4 or c1,e7; all others have a peg [default: the board's usual start]
    #[arg(long, value_name = "HOLES")]
    empty: Option<String>,
    /// The holes with a peg; all others are empty
    #[arg(long, value_name = "HOLES")]
    pegs: Option<String>,
    /// A matrix of -1 (off the board), 0 (empty) and 1 (peg), or a picture of x (peg) and . (empty)
    #[arg(long)]
    file: Option<PathBuf>,
    /// The picture's characters: a peg, an empty hole, then any for off the board, such as 'o.#'
    #[arg(long, value_name = "CHARS", requires = "file", conflicts_with_all = ["board", "empty", "pegs"], allow_hyphen_values = true)]
    symbols: Option<Symbols>,
    /// The directions of the file's jumps [default: triangular if its rows are staggered, else square]
    #[arg(long, requires = "file", conflicts_with_all = ["board", "empty", "pegs"], ignore_case = true)]
    lattice: Option<LatticeArg>,
    /// The hole where the last peg must end, or "anywhere" [default: anywhere, but d4 in a named puzzle]
    #[arg(long, value_name = "HOLE")]
    finish: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum LatticeArg {
    Square,
    Triangular,
}

impl ProblemArgs {
    pub fn problem(&self) -> anyhow::Result<Problem> {
        let lattice = self.lattice.map(|lattice| match lattice {
            LatticeArg::Square => Lattice::Square,
            LatticeArg::Triangular => Lattice::Triangular,
        });
        let mut problem = match &self.file {
            Some(path) => {
                Problem::parse(&input::read_text(path)?, lattice, self.symbols.clone()).map_err(|error| {
                    wrong_usage(format_args!("cannot read a position from {path:?}: {error}"))
                })?
            }
            None => Problem::named(&self.board).map_err(wrong_usage)?,
        };
        if let Some(text) = &self.empty {
            problem = in_option("--empty", || Ok(problem.with_empty(&holes(text)?)?))?;
        }
        if let Some(text) = &self.pegs {
            problem = in_option("--pegs", || Ok(problem.with_pegs(&holes(text)?)?))?;
        }
        if let Some(text) = &self.finish {
            let hole = (!text.eq_ignore_ascii_case("anywhere")).then(|| text.parse()).transpose();
            problem = in_option("--finish", || Ok(problem.with_finish(hole?)?))?;
        }
        Ok(problem)
    }
}

fn in_option(name: &str, apply: impl FnOnce() -> anyhow::Result<Problem>) -> anyhow::Result<Problem> {
    apply().map_err(|error| wrong_usage(format_args!("{name}: {error}")))
}

fn holes(text: &str) -> anyhow::Result<Vec<Hole>> {
    let words = text.split([',', ';', ' ']).filter(|word| !word.is_empty());
    Ok(words.map(str::parse).collect::<Result<_, _>>()?)
}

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
    /// Treat positions that are turns or mirror images of each other as one
    #[arg(long)]
    pub symmetry: bool,
    /// The score that guides hill-climbing and astar
    #[arg(long, default_value = "jumps", ignore_case = true)]
    heuristic: HeuristicArg,
}

#[derive(Clone, Copy, ValueEnum)]
enum HeuristicArg {
    /// The paper's: the number of legal jumps
    Jumps,
    /// How scattered the pegs are
    Compact,
}

impl Switches {
    pub fn request(
        &self,
        problem: &Problem,
        algorithm: pb::Algorithm,
        limits: pb::Limits,
    ) -> pb::SolveRequest {
        let heuristic = match self.heuristic {
            HeuristicArg::Jumps => pb::Heuristic::Jumps,
            HeuristicArg::Compact => pb::Heuristic::Compact,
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
