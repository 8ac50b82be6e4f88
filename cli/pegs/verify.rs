//! `boneyard pegs verify`.

use std::io;

use boneyard_proto::{Address, solver::v1 as pb};
use boneyard_solver::Jump;
use serde_json::json;

use super::{
    client,
    drawing::{self, counted},
    problem::{Posed, ProblemArgs},
};
use crate::{
    exit::{Outcome, wrong_usage},
    output,
};

#[derive(clap::Args)]
#[group(id = "verify")]
pub struct Args {
    /// The jumps, or runs of them, such as "d2-d4 f3-d3 e1-e3-c3" or "4-1 6-4"
    #[arg(long, value_name = "TEXT")]
    moves: String,
    #[command(flatten)]
    problem: ProblemArgs,
}

pub async fn run(args: Args, solver: Option<&Address>, json: bool) -> anyhow::Result<Outcome> {
    let Posed { problem, notation, .. } = args.problem.pose()?;
    let jumps = Jump::parse_moves_among(&args.moves, problem.holes())
        .map_err(|error| wrong_usage(format_args!("--moves: {error}")))?;
    let request = pb::VerifyRequest {
        problem: Some((&problem).into()),
        jumps: jumps.iter().map(|&jump| jump.into()).collect(),
    };
    let mut client = client::connect_for(&problem, false, solver, &pb::Limits::default()).await?;
    let answer = client.verify(request).await?.into_inner();
    let reason = notation.sentence(&answer.reason);
    if json {
        let bad_jump = answer.bad_jump.and_then(|index| {
            Some(json!({"index": index, "jump": notation.jump(*jumps.get(index as usize)?)}))
        });
        let verdict = json!({
            "solved": answer.solved,
            "bad_jump": bad_jump,
            "reason": (!answer.solved).then_some(&reason),
            "moves": answer.moves,
            "pegs_left": answer.pegs_left,
        });
        output::write_json(io::stdout(), &verdict)?;
    } else if answer.solved {
        let (jumps, moves) = (counted(jumps.len() as u32, "jump"), counted(answer.moves, "move"));
        output::print(&[format!("A solution, in {jumps} ({moves}).")])?;
    } else {
        let mut paragraphs = vec![format!("Not a solution: {}.", output::plain(&reason))];
        paragraphs.extend(notation.is_numbered().then(|| drawing::key(&problem, &notation)));
        output::print(&paragraphs)?;
    }
    Ok(if answer.solved { Outcome::Answered } else { Outcome::Failed })
}
