//! The positions that end a game.

use crate::bits::Bits;

/// One peg on any of some holes, or a pattern: a peg on each of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Finishes {
    pub holes: u128,
    pub is_pattern: bool,
}

impl Finishes {
    pub fn is_empty(self) -> bool {
        self.holes == 0
    }

    /// The pegs in each.
    pub fn pegs(self) -> usize {
        if self.is_pattern { self.holes.count() } else { 1 }
    }

    pub fn positions(self) -> impl Iterator<Item = u128> {
        let count = if self.is_pattern { 1 } else { usize::MAX };
        self.holes
            .holes()
            .take(count)
            .map(move |hole| if self.is_pattern { self.holes } else { Bits::only(hole) })
    }

    pub fn filter(self, keeps: impl Fn(u128) -> bool) -> Self {
        Self { holes: self.positions().filter(|&pegs| keeps(pegs)).fold(0, |all, pegs| all | pegs), ..self }
    }
}
