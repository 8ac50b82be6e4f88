//! What a search can decide: a solution, or why there is none.

pub(crate) mod class;
pub(crate) mod colouring;
pub(crate) mod pagoda;

use crate::{Jump, proof::pagoda::Pagoda};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Verdict {
    Solved(Vec<Jump>),
    Unsolvable(Proof),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Proof {
    PositionClass,
    /// Between them, they rule out each finish that position class allows.
    Pagoda(Vec<Pagoda>),
    Exhaustion,
}

impl Proof {
    pub fn explanation(&self) -> &'static str {
        match self {
            Self::PositionClass => {
                "Jumps keep certain counts of pegs odd or even, and in those the start differs from every \
                 allowed finish."
            }
            Self::Pagoda(_) => {
                "No jump raises the sum of these weights under the pegs, yet each finish that position \
                 class allows weighs more than the start."
            }
            Self::Exhaustion => "Every line of play was searched, and none ends in an allowed finish.",
        }
    }
}
