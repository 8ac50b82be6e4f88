//! `boneyard pegs hint`.

use std::io;

use boneyard_proto::{Address, solver::v1 as pb};
use serde::Serialize;

use super::{
    client,
    options::LimitArgs,
    problem::ProblemArgs,
    proof::{self, ProofJson},
    status::{self, SpentJson},
};
use crate::{exit::Outcome, output};

#[derive(clap::Args)]
#[group(id = "hint")]
pub struct Args {
    /// Stop at one winning jump
    #[arg(long)]
    first: bool,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Serialize)]
struct HintJson {
    status: String,
    best: Option<String>,
    winning: Vec<String>,
    losing: Vec<String>,
    unknown: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    proof: Option<ProofJson>,
    #[serde(flatten)]
    spent: SpentJson,
}

pub async fn run(args: Args, solver: Option<&Address>, json: bool) -> anyhow::Result<Outcome> {
    let (posed, limits) = (args.problem.pose()?, args.limits.limits());
    let (problem, notation) = (&posed.problem, &posed.notation);
    let request = pb::HintRequest { problem: Some(problem.into()), first: args.first, limits: Some(limits) };
    let answer =
        client::connect_for(problem, false, solver, &limits).await?.hint(request).await?.into_inner();
    let texts = |jumps: &[pb::Jump]| client::jumps(jumps).map(|jumps| notation.jumps(&jumps));
    let hint = HintJson {
        status: status::status_name(answer.status()),
        best: texts(answer.best.as_slice())?.pop(),
        winning: texts(&answer.winning)?,
        losing: texts(&answer.losing)?,
        unknown: texts(&answer.unknown)?,
        proof: answer.proof.as_ref().map(|proof| ProofJson::new(proof, notation)),
        spent: SpentJson::new(answer.status(), &answer.statistics.clone().unwrap_or_default()),
    };

    if json {
        output::write_json(io::stdout(), &hint)?;
    } else {
        let mut paragraphs = posed.paragraphs();
        paragraphs
            .extend(answer.proof.iter().flat_map(|why_not| proof::paragraphs(problem, why_not, notation)));
        let mut lines = vec![match (answer.status(), &hint.best) {
            (pb::SearchStatus::Solved, Some(best)) => format!("Play {best}."),
            (pb::SearchStatus::Solved, None) => "It is solved already.".to_owned(),
            (_, None) => "No jump is legal.".to_owned(),
            (pb::SearchStatus::Unsolvable, Some(best)) => format!("To leave few pegs, try {best}."),
            (status, Some(best)) => format!("Undecided: {}. Try {best}.", status::limit_reached(status)),
        }];
        for (label, jumps) in
            [("winning", &hint.winning), ("losing", &hint.losing), ("unknown", &hint.unknown)]
        {
            lines.extend((!jumps.is_empty()).then(|| format!("{label:>7}: {}", jumps.join(" "))));
        }
        paragraphs.push(lines.join("\n"));
        output::print(&paragraphs)?;
    }
    Ok(if args.first || hint.unknown.is_empty() {
        status::outcome(answer.status())
    } else {
        Outcome::Incomplete
    })
}
