//! Showing why a problem has no solution, so that a person can check it.

use boneyard_proto::solver::v1 as pb;
use boneyard_solver::{Hole, Problem};
use serde::Serialize;

use super::{colouring, drawing, notation::Notation, status::name};
use crate::output::plain;

#[derive(Serialize)]
pub struct ProofJson {
    kind: String,
    explanation: String,
    pagodas: Vec<PagodaJson>,
    colourings: Vec<ColouringJson>,
}

#[derive(Serialize)]
struct PagodaJson {
    weights: Vec<Vec<i32>>,
    start_weight: i32,
    finishes: Vec<String>,
}

#[derive(Serialize)]
struct ColouringJson {
    colours: Vec<Vec<u32>>,
    start_counts: Vec<u32>,
    finish_counts: Vec<u32>,
    finishes: Vec<String>,
}

impl ProofJson {
    pub fn new(proof: &pb::Proof, notation: &Notation) -> Self {
        let pagoda = |pagoda: &pb::Pagoda| PagodaJson {
            weights: pagoda.rows.iter().map(|row| row.weights.clone()).collect(),
            start_weight: pagoda.start_weight,
            finishes: notation.holes(&pagoda.finishes),
        };
        let colouring = |colouring: &pb::Colouring| ColouringJson {
            colours: colouring.rows.iter().map(|row| row.colours.clone()).collect(),
            start_counts: colouring.start_counts.clone(),
            finish_counts: colouring.finish_counts.clone(),
            finishes: notation.holes(&colouring.finishes),
        };
        Self {
            kind: kind(proof),
            explanation: proof.explanation.clone(),
            pagodas: proof.pagodas.iter().map(pagoda).collect(),
            colourings: proof.colourings.iter().map(colouring).collect(),
        }
    }
}

pub fn paragraphs(problem: &Problem, proof: &pb::Proof, notation: &Notation) -> Vec<String> {
    let mut paragraphs =
        vec![format!("No solution, by {}. {}", kind(proof).replace('_', " "), plain(&proof.explanation))];
    paragraphs.extend(colouring::paragraphs(problem, &proof.colourings, notation));
    paragraphs.extend(proof.pagodas.iter().flat_map(|pagoda| pagoda_paragraphs(problem, pagoda, notation)));
    paragraphs
}

fn pagoda_paragraphs(problem: &Problem, pagoda: &pb::Pagoda, notation: &Notation) -> [String; 2] {
    let weight = |hole: Hole| pagoda.rows.get(hole.row as usize)?.weights.get(hole.column as usize).copied();
    let weights = pagoda.finishes.iter().filter_map(|&hole| weight(hole.into())).map(i64::from);
    let (start, finishes) = (pagoda.start_weight, notation.holes(&pagoda.finishes).join(" "));
    let verdict = if problem.pattern().is_some() {
        format!("The start weighs {start}, which rules out the finish: it weighs {}.", weights.sum::<i64>())
    } else {
        let (least, more) =
            (weights.min().unwrap_or(0), if pagoda.finishes.len() > 1 { " or more" } else { "" });
        format!(
            "The start weighs {start}, which rules out {finishes}. A last peg there weighs {least}{more}."
        )
    };
    [
        drawing::board(problem, |hole| weight(hole).map_or("?".to_owned(), |weight| weight.to_string())),
        verdict,
    ]
}

fn kind(proof: &pb::Proof) -> String {
    name(proof.kind().as_str_name(), "PROOF_KIND_")
}
