//! Putting proofs into messages.

use boneyard_proto::solver::v1 as pb;

use crate::{
    Problem,
    bits::Bits,
    finishes::Finishes,
    proof::{
        Proof,
        colouring::{Colouring, colourings},
        pagoda::Pagoda,
    },
};

pub(super) fn proof(problem: &Problem, proof: &Proof) -> pb::Proof {
    let (kind, pagodas) = match proof {
        Proof::PositionClass => (pb::ProofKind::PositionClass, &[][..]),
        Proof::Pagoda(pagodas) => (pb::ProofKind::Pagoda, &pagodas[..]),
        Proof::Exhaustion => (pb::ProofKind::Exhaustion, &[][..]),
    };
    let holes =
        |finishes: Finishes| problem.named_holes(finishes.holes).into_iter().map(Into::into).collect();
    let pagoda = |pagoda: &Pagoda| pb::Pagoda {
        rows: problem
            .matrix_of(0, |hole| pagoda.weights[hole])
            .into_iter()
            .map(|weights| pb::WeightRow { weights })
            .collect(),
        start_weight: pagoda.weigh(problem.pegs),
        finishes: holes(pagoda.rules_out),
    };
    let colouring = |colouring: Colouring| {
        let colour =
            |hole| (1..).zip(&colouring.0).find(|(_, holes)| holes.has(hole)).map_or(0, |found| found.0);
        let finishes = problem.finishes();
        let is_fixed = finishes.positions().count() == 1;
        pb::Colouring {
            rows: problem.matrix_of(0, colour).into_iter().map(|colours| pb::ColourRow { colours }).collect(),
            start_counts: colouring.counts(problem.pegs),
            finish_counts: if is_fixed { colouring.counts(finishes.holes) } else { Vec::new() },
            finishes: holes(colouring.rules_out(problem.pegs, finishes)),
        }
    };
    let colourings = if *proof == Proof::PositionClass { colourings(problem) } else { Vec::new() };
    pb::Proof {
        kind: kind.into(),
        explanation: proof.explanation().to_owned(),
        pagodas: pagodas.iter().map(pagoda).collect(),
        colourings: colourings.into_iter().map(colouring).collect(),
    }
}
