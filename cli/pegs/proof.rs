//! Showing why a problem has no solution.

use boneyard_proto::solver::v1 as pb;
use boneyard_solver::{Hole, Problem};
use serde::Serialize;

use super::{drawing, status::name};
use crate::output::plain;

#[derive(Serialize)]
pub struct ProofJson {
    kind: String,
    explanation: String,
    pagodas: Vec<PagodaJson>,
}

#[derive(Serialize)]
struct PagodaJson {
    weights: Vec<Vec<i32>>,
    start_weight: i32,
    finishes: Vec<String>,
}

impl From<&pb::Proof> for ProofJson {
    fn from(proof: &pb::Proof) -> Self {
        let pagoda = |pagoda: &pb::Pagoda| PagodaJson {
            weights: pagoda.rows.iter().map(|row| row.weights.clone()).collect(),
            start_weight: pagoda.start_weight,
            finishes: finishes(pagoda),
        };
        Self {
            kind: kind(proof),
            explanation: proof.explanation.clone(),
            pagodas: proof.pagodas.iter().map(pagoda).collect(),
        }
    }
}

pub fn paragraphs(problem: &Problem, proof: &pb::Proof) -> Vec<String> {
    let mut paragraphs =
        vec![format!("No solution, by {}. {}", kind(proof).replace('_', " "), plain(&proof.explanation))];
    for pagoda in &proof.pagodas {
        let weight = |hole: Hole| pagoda.rows.get(hole.row as usize)?.weights.get(hole.column as usize);
        paragraphs.push(drawing::board(problem, |hole| weight(hole).map_or("?".to_owned(), i32::to_string)));
        paragraphs.push(format!(
            "The start weighs {}, which rules out {}.",
            pagoda.start_weight,
            finishes(pagoda).join(" ")
        ));
    }
    paragraphs
}

fn kind(proof: &pb::Proof) -> String {
    name(proof.kind().as_str_name(), "PROOF_KIND_")
}

fn finishes(pagoda: &pb::Pagoda) -> Vec<String> {
    pagoda.finishes.iter().map(|&hole| Hole::from(hole).to_string()).collect()
}
