//! A proof by position class, as colourings that a person can check.

use super::class::Classes;
use crate::{Hole, Lattice, Problem, bits::Bits, finishes::Finishes};

/// The holes of each colour. With three colours, each line has one hole of each. With one, each line has two
/// of its holes or none.
pub(crate) struct Colouring(pub Vec<u128>);

impl Colouring {
    pub fn counts(&self, pegs: u128) -> Vec<u32> {
        self.0.iter().map(|holes| (holes & pegs).count_ones()).collect()
    }

    /// Those of `finishes` that no jumps can make of `start`.
    pub fn rules_out(&self, start: u128, finishes: Finishes) -> Finishes {
        finishes.filter(|finish| match self.counts(start ^ finish)[..] {
            [a, b, c] => a % 2 != b % 2 || b % 2 != c % 2,
            ref one => one.iter().any(|count| count % 2 == 1),
        })
    }
}

/// The lattice's own colourings, and then as many others as are needed to rule out what position class does.
pub(crate) fn colourings(problem: &Problem) -> Vec<Colouring> {
    let (board, holes) = (&problem.board, 0..problem.holes().len());
    // What a step down adds to the colour, where a step to the right adds 1.
    let slopes: &[u32] = match board.lattice {
        Lattice::Square => &[1, 2],
        Lattice::Triangular => &[1],
        Lattice::Diagonal => &[],
    };
    let diagonals = |slope: &u32| {
        let colour = |Hole { row, column }| (slope * row + column) % 3;
        let holes = |wanted| Bits::of(holes.clone().filter(|&hole| colour(board.holes[hole]) == wanted));
        Colouring((0..3).map(holes).collect())
    };
    let mut found: Vec<_> = slopes.iter().map(diagonals).collect();

    let mut open = problem.finishes();
    found.iter().for_each(|colouring| open.holes &= !colouring.rules_out(problem.pegs, open).holes);
    let classes = Classes::new(board, holes.clone());
    let alone: Vec<u128> = holes.clone().map(|hole| classes.of(Bits::only(hole))).collect();
    // Each hole that the class determines has a peg just when these have an odd number.
    for implied in holes.clone() {
        let marked = Colouring(vec![Bits::of(holes.clone().filter(|&hole| alone[hole].has(implied)))]);
        let ruled_out = marked.rules_out(problem.pegs, open);
        if !ruled_out.is_empty() {
            open.holes &= !ruled_out.holes;
            found.push(marked);
        }
    }
    found
}
