//! Strategies that look no further than the list of moves.

use boneyard_dominoes::{Observation, Rules};

use crate::strategy::{Strategy, best_move};

pub(crate) struct First;

impl Strategy for First {
    fn choose(&self, _: &Observation) -> usize {
        0
    }

    fn plays(&self, _: &Rules) -> bool {
        true
    }

    fn is_instant(&self) -> bool {
        true
    }
}

pub(crate) struct Random;

impl Strategy for Random {
    fn choose(&self, seen: &Observation) -> usize {
        (seen.random() % seen.moves().len() as u64) as usize
    }

    fn plays(&self, _: &Rules) -> bool {
        true
    }

    fn is_instant(&self) -> bool {
        true
    }
}

pub(crate) struct Heavy;

impl Strategy for Heavy {
    fn choose(&self, seen: &Observation) -> usize {
        best_move(seen, |_| ())
    }

    fn plays(&self, _: &Rules) -> bool {
        true
    }

    fn is_instant(&self) -> bool {
        true
    }
}
