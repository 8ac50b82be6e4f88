//! `boneyard pegs paper`.

use std::{io, time::Duration};

use boneyard_proto::{
    Address,
    solver::v1::{self as pb, Algorithm},
};
use boneyard_solver::{Lattice, Problem};
use bytesize::ByteSize;
use indicatif::HumanCount;
use serde::Serialize;

use super::{
    client,
    options::{LimitArgs, Switches},
    problem::{Posed, Terms},
    solve::SolutionJson,
    status,
};
use crate::{exit::Outcome, output, time};

const DEFAULT_DEADLINE: Duration = Duration::from_secs(2);

/// The paper's table, for the English board with d4 empty.
const TABLE: [(Algorithm, Reported); 6] = [
    (Algorithm::Dfs, Reported { nodes: 1066, depth: Some(31), solved_in_ms: Some(62) }),
    (Algorithm::Bfs, Reported { nodes: 131_505, depth: Some(9), solved_in_ms: None }),
    (Algorithm::Iddfs, Reported { nodes: 145_504, depth: Some(9), solved_in_ms: None }),
    (Algorithm::Bidirectional, Reported { nodes: 40_378, depth: Some(6), solved_in_ms: None }),
    (Algorithm::HillClimbing, Reported { nodes: 11_196_126, depth: None, solved_in_ms: None }),
    (Algorithm::Astar, Reported { nodes: 127_878, depth: Some(16), solved_in_ms: None }),
];

#[derive(clap::Args)]
#[group(id = "paper")]
pub struct Args {
    #[command(flatten)]
    switches: Switches,
    #[command(flatten, next_help_heading = "Problem")]
    terms: Terms,
    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Serialize)]
struct SearchJson {
    algorithm: String,
    #[serde(flatten)]
    ours: SolutionJson,
    paper: Reported,
}

#[derive(Serialize)]
struct Reported {
    nodes: u64,
    depth: Option<u32>,
    /// `None` if it found no solution in its five minutes.
    solved_in_ms: Option<u32>,
}

/// A search that runs out is a row of the table, as in the paper, so the command has still answered.
pub async fn run(mut args: Args, solver: Option<&Address>, json: bool) -> anyhow::Result<Outcome> {
    let deadline = *args.limits.deadline.get_or_insert(DEFAULT_DEADLINE);
    let Posed { problem, notation, .. } = args.terms.pose(Problem::named("english")?, false)?;
    let limits = args.limits.limits();
    let mut client = client::connect_for(&problem, false, solver, &limits).await?;
    let (mut values, mut rows) = (Vec::new(), Vec::new());
    for (search, paper) in TABLE {
        let answer = client::solve(&mut client, args.switches.request(&problem, search, limits)).await?;
        let (algorithm, ours) =
            (status::algorithm_name(search), answer.statistics.clone().unwrap_or_default());
        rows.push(vec![
            algorithm.clone(),
            if answer.status() == pb::SearchStatus::Solved {
                "solved"
            } else {
                status::limit_reached(answer.status())
            }
            .to_owned(),
            HumanCount(ours.nodes).to_string(),
            ours.depth.to_string(),
            time::text(ours.elapsed),
            ByteSize(ours.memory_bytes).to_string(),
            HumanCount(paper.nodes).to_string(),
            paper.depth.map_or("-".to_owned(), |depth| depth.to_string()),
            paper.solved_in_ms.map_or("out of time".to_owned(), |time| format!("{time} ms")),
        ]);
        values.push(SearchJson { algorithm, ours: SolutionJson::new(&answer, &notation, true)?, paper });
    }
    if json {
        output::write_json(io::stdout(), &values)?;
    } else {
        let header =
            ["search", "result", "visited", "depth", "time", "memory", "paper: visited", "depth", "time"];
        let deadline = humantime::format_duration(deadline);
        let finish = problem.pattern().or(problem.finish().map(|hole| vec![hole]));
        let is_diagonal = problem.lattice() == Lattice::Diagonal;
        let theirs = if finish.is_some() || is_diagonal { ", on the plain game" } else { "" };
        let finish =
            finish.map_or("anywhere".to_owned(), |holes| format!("on {}", notation.holes(&holes).join(" ")));
        let jumps = if is_diagonal { " and diagonal jumps" } else { "" };
        let empty = notation.sentence("d4");
        output::print(&[
            format!(
                "The English board with {empty} empty{jumps}, finishing {finish}. \
                 Each search has {deadline}; the paper's had 5m{theirs}."
            ),
            output::table(header, 2..9, rows),
        ])?;
    }
    Ok(Outcome::Answered)
}
