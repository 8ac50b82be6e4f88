//! `boneyard pegs solve`.

use std::io;

use anyhow::Context;
use boneyard_proto::{Address, solver::v1 as pb};
use clap::{ArgGroup, ValueEnum};
use indicatif::HumanCount;
use serde::Serialize;

use super::{
    client,
    drawing::{self, counted},
    notation::Notation,
    options::{LimitArgs, Switches},
    problem::{Posed, ProblemArgs},
    proof::{self, ProofJson},
    status::{self, SpentJson},
};
use crate::{
    exit::{Outcome, wrong_usage},
    output,
};

#[derive(clap::Args)]
#[group(id = "solve")]
#[command(group(ArgGroup::new("best").args(["fewest_moves", "fewest_pegs", "most_pegs"])))]
pub struct Args {
    /// How to search
    #[arg(long, default_value = "auto", ignore_case = true)]
    algorithm: AlgorithmArg,
    #[command(flatten)]
    switches: Switches,
    /// Find the solution in the fewest moves, where a run of jumps by one peg is one move
    #[arg(long)]
    fewest_moves: bool,
    /// Find the line that leaves the fewest pegs, wherever they are
    #[arg(long)]
    fewest_pegs: bool,
    /// Find the line that leaves the most pegs and no legal jump
    #[arg(long)]
    most_pegs: bool,
    /// Draw the board after every jump
    #[arg(long)]
    steps: bool,
    /// Print the positions visited and the branching factor at each depth
    #[arg(long)]
    levels: bool,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

impl Args {
    fn counts_pegs(&self) -> bool {
        self.fewest_pegs || self.most_pegs
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum AlgorithmArg {
    Auto,
    Dfs,
    Bfs,
    Iddfs,
    Bidirectional,
    HillClimbing,
    Astar,
}

impl From<AlgorithmArg> for pb::Algorithm {
    fn from(algorithm: AlgorithmArg) -> Self {
        match algorithm {
            AlgorithmArg::Auto => Self::Auto,
            AlgorithmArg::Dfs => Self::Dfs,
            AlgorithmArg::Bfs => Self::Bfs,
            AlgorithmArg::Iddfs => Self::Iddfs,
            AlgorithmArg::Bidirectional => Self::Bidirectional,
            AlgorithmArg::HillClimbing => Self::HillClimbing,
            AlgorithmArg::Astar => Self::Astar,
        }
    }
}

#[derive(Serialize)]
pub struct SolutionJson {
    status: String,
    jumps: Vec<String>,
    moves: u32,
    pegs_left: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    optimal: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stopped_by: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    proof: Option<ProofJson>,
    depth: u32,
    #[serde(flatten)]
    spent: SpentJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    levels: Option<Vec<LevelJson>>,
}

#[derive(Serialize)]
struct LevelJson {
    nodes: u64,
    expanded: u64,
    jumps: u64,
}

impl SolutionJson {
    pub fn new(answer: &pb::SolveResponse, notation: &Notation, with_levels: bool) -> anyhow::Result<Self> {
        let statistics = answer.statistics.clone().unwrap_or_default();
        let levels = statistics.levels.iter().map(|&pb::Level { nodes, expanded, jumps }| LevelJson {
            nodes,
            expanded,
            jumps,
        });
        Ok(Self {
            status: status::status_name(answer.status()),
            jumps: notation.jumps(&client::jumps(&answer.jumps)?),
            moves: answer.moves,
            pegs_left: answer.pegs_left,
            optimal: None,
            stopped_by: stopped_by(answer).map(status::status_name),
            proof: answer.proof.as_ref().map(|proof| ProofJson::new(proof, notation)),
            depth: statistics.depth,
            spent: SpentJson::new(answer.stopped_by(), &statistics),
            levels: with_levels.then(|| levels.collect()),
        })
    }
}

fn stopped_by(answer: &pb::SolveResponse) -> Option<pb::SearchStatus> {
    Some(answer.stopped_by()).filter(|&limit| limit != pb::SearchStatus::Unspecified)
}

pub async fn run(args: Args, solver: Option<&Address>, json: bool) -> anyhow::Result<Outcome> {
    let (mut posed, limits) = (args.problem.pose()?, args.limits.limits());
    if args.counts_pegs() {
        if args.problem.terms.has_finish() {
            return Err(wrong_usage(
                "--fewest-pegs and --most-pegs end anywhere, and cannot be used with a finish",
            ));
        }
        posed.problem = posed.problem.with_finish(None)?;
    }
    args.switches.note_those_ignored_by(args.algorithm.into());
    let Args { fewest_moves, fewest_pegs, most_pegs, .. } = args;
    let request = args.switches.request(&posed.problem, args.algorithm.into(), limits);
    let request = pb::SolveRequest { fewest_moves, fewest_pegs, most_pegs, ..request };
    let mut client = client::connect_for(&posed.problem, args.counts_pegs(), solver, &limits).await?;
    let answer = client::solve(&mut client, request).await?;
    if json {
        let optimal = (fewest_moves || args.counts_pegs()).then_some(answer.optimal);
        let solution = SolutionJson::new(&answer, &posed.notation, args.levels)?;
        output::write_json(io::stdout(), &SolutionJson { optimal, ..solution })?;
    } else {
        output::print(&paragraphs(&args, &posed, &answer)?)?;
    }
    Ok(match args.counts_pegs() && !answer.optimal {
        true => Outcome::Incomplete,
        false => status::outcome(stopped_by(&answer).unwrap_or(answer.status())),
    })
}

fn paragraphs(args: &Args, posed: &Posed, answer: &pb::SolveResponse) -> anyhow::Result<Vec<String>> {
    let (problem, notation) = (&posed.problem, &posed.notation);
    let jumps = client::jumps(&answer.jumps)?;
    let mut paragraphs = posed.paragraphs();
    let mut now = problem.clone();
    for (number, &jump) in (1..).zip(&jumps) {
        let written = notation.jump(jump);
        now = now.after(jump).with_context(|| format!("the solver's jump {written} is not legal"))?;
        if args.steps {
            paragraphs.push(format!("{number}. {written}\n{}", drawing::position(&now)));
        }
    }

    let statistics = answer.statistics.clone().unwrap_or_default();
    let length = format!("{} ({})", counted(jumps.len() as u32, "jump"), counted(answer.moves, "move"));
    let (left, end) = (counted(answer.pegs_left, "peg"), notation.holes(&now.pegs()).join(" "));
    let is_found =
        if args.counts_pegs() { answer.status() == pb::SearchStatus::Solved } else { now.is_solved() };
    let heading = if is_found && args.counts_pegs() {
        format!("{} with {left} after {length}, on {end}.", if args.most_pegs { "Stuck" } else { "Ends" })
    } else if is_found {
        format!("Solved in {length}, ending on {end}.")
    } else {
        match &answer.proof {
            Some(why_not) => paragraphs.extend(proof::paragraphs(problem, why_not, notation)),
            None => {
                paragraphs.push(format!("Undecided: {}.", status::why_stopped(answer.status(), &statistics)))
            }
        }
        format!("The best line found leaves {left} after {length}.")
    };
    paragraphs.push(format!("{heading}\n{}", notation.moves(&jumps)).trim_end().to_owned());

    let (best, proved) = match (args.fewest_pegs, args.most_pegs) {
        (true, _) => ("fewest", "Proved: no line leaves fewer pegs."),
        (_, true) => ("most", "Proved: no line gets stuck with more pegs."),
        _ => ("fewest", "No solution has fewer moves."),
    };
    if answer.optimal {
        paragraphs.push(proved.to_owned());
    } else if is_found && (args.counts_pegs() || stopped_by(answer).is_some()) {
        let cause = status::why_stopped(answer.stopped_by(), &statistics);
        paragraphs.push(format!("Not proved to be the {best}: {cause}."));
    }

    if args.levels {
        let row = |(depth, level): (usize, &pb::Level)| {
            let branching =
                (level.expanded > 0).then(|| format!("{:.2}", level.jumps as f64 / level.expanded as f64));
            vec![depth.to_string(), HumanCount(level.nodes).to_string(), branching.unwrap_or_default()]
        };
        paragraphs.push(output::table(
            ["depth", "visited", "branching"],
            0..3,
            statistics.levels.iter().enumerate().map(row),
        ));
    }
    paragraphs.push(status::spent(&statistics));
    Ok(paragraphs)
}
