//! `boneyard pegs boards`.

use std::io;

use anyhow::anyhow;
use boneyard_proto::{Address, solver::v1 as pb};
use boneyard_solver::{Lattice, Problem};
use serde_json::json;

use super::{client, drawing, notation::NotationArgs};
use crate::{
    exit::Outcome,
    output::{self, plain},
};

pub async fn run(args: NotationArgs, solver: Option<&Address>, json: bool) -> anyhow::Result<Outcome> {
    let mut client = client::connect(solver, &pb::Limits::default()).await?;
    let (mut values, mut paragraphs) = (Vec::new(), Vec::new());
    for named in client.list_boards(pb::ListBoardsRequest {}).await?.into_inner().boards {
        let problem = Problem::try_from(named.problem.unwrap_or_default())
            .map_err(|refusal| anyhow!("the solver sent a board that cannot be: {}", refusal.message()))?;
        let notation = args.of(&problem);
        let (holes, finish) = (problem.holes().len(), problem.finish().map(|hole| notation.hole(hole)));
        paragraphs.push(format!(
            "{}: {}; {holes} holes, finishing {}\n{}",
            plain(&named.name),
            plain(&named.summary),
            finish.as_ref().map_or("anywhere".to_owned(), |hole| format!("on {hole}")),
            drawing::position(&problem)
        ));
        paragraphs.extend(notation.is_numbered().then(|| drawing::key(&problem, &notation)));
        values.push(json!({
            "name": named.name,
            "summary": named.summary,
            "holes": holes,
            "lattice": if problem.lattice() == Lattice::Square { "square" } else { "triangular" },
            "rows": problem.matrix(),
            "finish": finish,
        }));
    }
    if json {
        output::write_json(io::stdout(), &values)?
    } else {
        output::print(&paragraphs)?
    }
    Ok(Outcome::Answered)
}
