//! Hands and moves as bits, one for each place in the deal.
//!
//! Every seat receives its tiles in the deal's order, so counting up the bits lists a hand, or its
//! legal moves, in the order that the contract promises.

use std::ops::{BitAnd, BitOr};

use crate::Tile;

/// A set of places.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Places(u64);

impl Places {
    pub fn one(place: usize) -> Self {
        Self(1 << place)
    }

    pub fn range(start: usize, end: usize) -> Self {
        Self(Self::one(end).0 - Self::one(start).0)
    }

    /// The places of the tiles that show each number.
    pub fn suits(tiles: &[Tile]) -> [Self; 10] {
        // Six entries to spare take the place of a check of the bounds.
        let mut suits = [Self::default(); 16];
        for (place, tile) in tiles.iter().enumerate() {
            suits[usize::from(tile.high() % 16)].insert(place);
            suits[usize::from(tile.low() % 16)].insert(place);
        }
        std::array::from_fn(|number| suits[number])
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
        let lowest = (self.0 != 0).then(|| self.0.trailing_zeros() as usize);
        self.0 &= self.0.wrapping_sub(1);
        lowest
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let count = self.0.count_ones() as usize;
        (count, Some(count))
    }
}

impl ExactSizeIterator for Places {}

/// The legal moves on a line, each as its tile's place and whether it joins the higher of the two numbers.
#[derive(Clone, Copy)]
pub(super) struct Options {
    on_lower: u64,
    on_higher: u64,
}

impl Options {
    pub fn new(on_lower: Places, on_higher: Places) -> Self {
        Self { on_lower: on_lower.0, on_higher: on_higher.0 }
    }

    /// Whether there are two or more.
    pub fn is_a_choice(self) -> bool {
        let tiles = self.on_lower | self.on_higher;
        (tiles & tiles.wrapping_sub(1)) | (self.on_lower & self.on_higher) != 0
    }

    pub fn len(self) -> usize {
        self.a_bit_each().count_ones() as usize
    }

    /// The move, where there is no choice.
    pub fn only(self) -> Option<(usize, bool)> {
        Some((Places(self.on_lower | self.on_higher).next()?, self.on_lower == 0))
    }

    /// Nearly always the same few steps, since a processor cannot guess a player's choice.
    #[inline(always)]
    pub fn nth(self, index: usize) -> Option<(usize, bool)> {
        let mut bits = self.a_bit_each();
        for skipped in 0..6 {
            bits &= bits.wrapping_sub((skipped < index).into());
        }
        (6..index).for_each(|_| bits &= bits.wrapping_sub(1));
        Places(bits).next().map(|bit| self.at(bit))
    }

    #[inline(always)]
    pub fn all(self) -> impl Iterator<Item = (usize, bool)> {
        Places(self.a_bit_each()).map(move |bit| self.at(bit))
    }

    #[inline(always)]
    fn at(self, bit: usize) -> (usize, bool) {
        let both = (self.on_lower & self.on_higher).trailing_zeros() as usize;
        let place = bit - usize::from(bit > both);
        (place, (self.on_higher >> place & 1 == 1) & (bit != both))
    }

    /// At most one tile fits both ends. It takes two bits, and those above it move up by one.
    fn a_bit_each(self) -> u64 {
        let (tiles, both) = (self.on_lower | self.on_higher, self.on_lower & self.on_higher);
        let below = both.wrapping_sub(1);
        tiles & below | both | (tiles & !below) << 1
    }
}
