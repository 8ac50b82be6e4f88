//! Strategies that count how often each number shows: the paper's two heuristics, and `blocker`.

use std::ops::Index;

use boneyard_dominoes::{Observation, Rules, Tile};

use crate::strategy::{Strategy, best_move};

/// How many halves show each number, so a double counts twice.
pub(crate) struct Counts([u8; Rules::CUBAN.highest_number() as usize + 1]);

impl Counts {
    pub(crate) fn of(tiles: impl Iterator<Item = Tile>) -> Self {
        let mut counts = Self(Default::default());
        tiles.flat_map(Tile::halves).for_each(|number| counts.0[usize::from(number)] += 1);
        counts
    }
}

impl Index<u8> for Counts {
    type Output = u8;

    fn index(&self, number: u8) -> &u8 {
        &self.0[usize::from(number)]
    }
}

/// Which tiles are counted.
#[derive(Clone, Copy)]
pub(crate) enum Scope {
    Hand,
    HandAndTable,
}

impl Scope {
    fn counts(self, seen: &Observation) -> Counts {
        let hand = seen.hand().iter().copied();
        match self {
            Self::Hand => Counts::of(hand),
            Self::HandAndTable => Counts::of(hand.chain(seen.table())),
        }
    }
}

/// How the counts of a tile's two numbers make its score.
#[derive(Clone, Copy)]
pub(crate) enum Combine {
    /// What the paper's authors programmed, and what reproduces their table.
    Sum,
    /// What their text describes.
    Max,
}

/// Plays the tile whose numbers are the most common. `h1` counts the hand; `h2` adds the table.
pub(crate) struct Heuristic {
    pub(crate) scope: Scope,
    pub(crate) combine: Combine,
}

impl Strategy for Heuristic {
    fn choose(&self, seen: &Observation) -> usize {
        let counts = self.scope.counts(seen);
        best_move(seen, |play| {
            let [high, low] = play.tile().halves().map(|number| counts[number]);
            match self.combine {
                Combine::Sum => high + low,
                Combine::Max => high.max(low),
            }
        })
    }

    fn plays(&self, _: &Rules) -> bool {
        true
    }

    fn is_instant(&self) -> bool {
        true
    }
}

/// Exposes the number of which the fewest halves are unseen, so the opponent is least likely to hold it.
pub(crate) struct Blocker;

impl Strategy for Blocker {
    fn choose(&self, seen: &Observation) -> usize {
        let counts = Scope::HandAndTable.counts(seen);
        best_move(seen, |play| match play.exposed() {
            Some(number) => counts[number],
            None => counts[play.tile().high()].max(counts[play.tile().low()]),
        })
    }

    fn plays(&self, _: &Rules) -> bool {
        true
    }

    fn is_instant(&self) -> bool {
        true
    }
}
