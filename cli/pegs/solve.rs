//! `boneyard pegs solve`.

use std::io;

use anyhow::Context;
use boneyard_proto::{Address, solver::v1 as pb};
use boneyard_solver::Problem;
use clap::ValueEnum;
use indicatif::HumanCount;
use serde::Serialize;

use super::{
    client,
    drawing::{self, counted},
    options::{LimitArgs, ProblemArgs, Switches},
    proof::{self, ProofJson},
    status::{self, SpentJson},
};
use crate::{exit::Outcome, output};

#[derive(clap::Args)]
#[group(id = "solve")]
pub struct Args {
    /// How to search
    #[arg(long, default_value = "auto", ignore_case = true)]
    algorithm: AlgorithmArg,
    #[command(flatten)]
    switches: Switches,
    /// Find the solution in the fewest moves, where a run of jumps by one peg is one move
    #[arg(long)]
    fewest_moves: bool,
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
    pub fn new(answer: &pb::SolveResponse, with_levels: bool) -> anyhow::Result<Self> {
        let statistics = answer.statistics.clone().unwrap_or_default();
        let levels = statistics.levels.iter().map(|&pb::Level { nodes, expanded, jumps }| LevelJson {
            nodes,
            expanded,
            jumps,
        });
        Ok(Self {
            status: status::status_name(answer.status()),
            jumps: drawing::texts(&client::jumps(&answer.jumps)?),
            moves: answer.moves,
            pegs_left: answer.pegs_left,
            optimal: None,
            stopped_by: stopped_by(answer).map(status::status_name),
            proof: answer.proof.as_ref().map(Into::into),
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
    let (problem, limits) = (args.problem.problem()?, args.limits.limits());
    let request = args.switches.request(&problem, args.algorithm.into(), limits);
    let request = pb::SolveRequest { fewest_moves: args.fewest_moves, ..request };
    let answer = client::solve(&mut client::connect(solver, &limits).await?, request).await?;
    if json {
        let optimal = args.fewest_moves.then_some(answer.optimal);
        output::write_json(
            io::stdout(),
            &SolutionJson { optimal, ..SolutionJson::new(&answer, args.levels)? },
        )?;
    } else {
        output::print(&paragraphs(&args, &problem, &answer)?)?;
    }
    Ok(status::outcome(stopped_by(&answer).unwrap_or(answer.status())))
}

fn paragraphs(args: &Args, problem: &Problem, answer: &pb::SolveResponse) -> anyhow::Result<Vec<String>> {
    let jumps = client::jumps(&answer.jumps)?;
    let mut paragraphs = vec![drawing::position(problem)];
    let mut now = problem.clone();
    for (number, &jump) in (1..).zip(&jumps) {
        now = now.after(jump).with_context(|| format!("the solver's jump {jump} is not legal"))?;
        if args.steps {
            paragraphs.push(format!("{number}. {jump}\n{}", drawing::position(&now)));
        }
    }

    let statistics = answer.statistics.clone().unwrap_or_default();
    let length = format!("{} ({})", counted(jumps.len() as u32, "jump"), counted(answer.moves, "move"));
    let heading = if now.is_solved() {
        format!("Solved in {length}, ending on {}.", drawing::texts(&now.pegs()).concat())
    } else {
        match &answer.proof {
            Some(why_not) => paragraphs.extend(proof::paragraphs(problem, why_not)),
            None => {
                paragraphs.push(format!("Undecided: {}.", status::why_stopped(answer.status(), &statistics)))
            }
        }
        format!("The best line found leaves {} after {length}.", counted(answer.pegs_left, "peg"))
    };
    paragraphs.push(format!("{heading}\n{}", drawing::moves(&jumps)).trim_end().to_owned());

    if answer.optimal {
        paragraphs.push("No solution has fewer moves.".to_owned());
    } else if let Some(limit) = stopped_by(answer).filter(|_| now.is_solved()) {
        paragraphs.push(format!("Not proved to be the fewest: {}.", status::why_stopped(limit, &statistics)));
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
