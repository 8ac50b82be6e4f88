//! Hands and moves as bits, one for each place in the deal.
//!
//! Every seat receives its tiles in the deal's order, so counting up the bits lists a hand, or its
//! legal moves, in the order that the contract promises.

use std::ops::{BitAnd, BitOr};

use crate::Tile;

/// A set of places. Place `p` is bit `2p`, which leaves room for [`Options`] in between.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Places(u64);

impl Places {
    pub fn one(place: usize) -> Self {
        Self(1 << (2 * place))
    }

    pub fn range(start: usize, end: usize) -> Self {
        Self((Self::one(end).0 - Self::one(start).0) & 0x5555_5555_5555_5555)
    }

    /// The places of the tiles that show each number.
    pub fn suits(tiles: &[Tile; Tile::COUNT]) -> [Self; 7] {
        let mut suits = [Self::default(); 7];
        for (place, tile) in tiles.iter().enumerate() {
            suits[usize::from(tile.high())].insert(place);
            suits[usize::from(tile.low())].insert(place);
        }
        suits
    }

    pub fn has(self, place: usize) -> bool {
        self & Self::one(place) != Self::default()
    }

    pub fn insert(&mut self, place: usize) {
        self.0 |= Self::one(place).0;
    }

    pub fn remove(&mut self, place: usize) {
        self.0 &= !Self::one(place).0;
    }
}

impl BitAnd for Places {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Places {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Iterator for Places {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        take_lowest(&mut self.0).map(|bit| bit / 2)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        exactly(self.0)
    }
}

impl ExactSizeIterator for Places {}

/// Legal moves, each as its tile's place and whether it joins the higher of the two numbers.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Options(u64);

impl Options {
    pub(super) fn new(on_lower: Places, on_higher: Places) -> Self {
        Self(on_lower.0 | on_higher.0 << 1)
    }

    /// Whether there are two or more.
    pub fn is_a_choice(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }
}

impl Iterator for Options {
    type Item = (usize, bool);

    fn next(&mut self) -> Option<(usize, bool)> {
        take_lowest(&mut self.0).map(|bit| (bit / 2, bit % 2 == 1))
    }

    /// Nearly always the same few steps, since a processor cannot guess a player's choice.
    fn nth(&mut self, index: usize) -> Option<(usize, bool)> {
        for skipped in 0..6 {
            self.0 &= self.0.wrapping_sub((skipped < index).into());
        }
        (6..index).try_for_each(|_| self.next().map(drop))?;
        self.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        exactly(self.0)
    }
}

impl ExactSizeIterator for Options {}

fn take_lowest(bits: &mut u64) -> Option<usize> {
    let lowest = (*bits != 0).then(|| bits.trailing_zeros() as usize);
    *bits &= bits.wrapping_sub(1);
    lowest
}

fn exactly(bits: u64) -> (usize, Option<usize>) {
    let count = bits.count_ones() as usize;
    (count, Some(count))
}
