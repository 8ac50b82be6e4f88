//! Sets of tiles, laid out so that a hand's moves and its counts by number are a few instructions.

use std::{
    iter,
    ops::{BitAnd, BitOr, Sub},
};

use boneyard_dominoes::Tile;

/// A symmetric matrix: the tile a-b is bit `b` of byte `a`, and bit `a` of byte `b`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct TileSet(u64);

/// A tile's two numbers, in either order.
pub(crate) type Halves = [u8; 2];

const EACH_BYTE: u64 = 0x0001_0101_0101_0101;
const DOUBLES: u64 = 0x0040_2010_0804_0201;
/// One of the two bits of each tile.
const HIGH_FIRST: u64 = 0x007f_3f1f_0f07_0301;

impl TileSet {
    pub const ALL: Self = Self(EACH_BYTE * 0x7f);

    pub fn one([a, b]: Halves) -> Self {
        Self(1 << (8 * a + b) | 1 << (8 * b + a))
    }

    /// Every tile that shows the number.
    pub fn suit(number: u8) -> Self {
        Self(0x7f << (8 * number) | EACH_BYTE << number)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn has(self, [a, b]: Halves) -> bool {
        self.0 >> (8 * a + b) & 1 == 1
    }

    pub fn len(self) -> u32 {
        (self.0 & HIGH_FIRST).count_ones()
    }

    pub fn doubles(self) -> u32 {
        self.diagonal().0.into()
    }

    /// How many doubles it has, and the sum of their numbers.
    fn diagonal(self) -> (u8, u8) {
        const BY_BITS: [(u8, u8); 128] = {
            let (mut table, mut bits) = ([(0, 0); 128], 1_usize);
            while bits < 128 {
                let (count, sum) = table[bits & (bits - 1)];
                table[bits] = (count + 1, sum + bits.trailing_zeros() as u8);
                bits += 1;
            }
            table
        };
        BY_BITS[sum_of_bytes(self.0 & DOUBLES) as usize % 128]
    }

    /// How many different numbers its tiles show.
    pub fn numbers(self) -> u32 {
        sum_of_bytes((self.0 + Self::ALL.0) >> 7 & EACH_BYTE)
    }

    /// Bit `b` tells whether it has the tile `number`-`b`.
    pub fn row(self, number: u8) -> u8 {
        (self.0 >> (8 * number)) as u8
    }

    /// How many of its tiles show each number.
    pub fn counts(self) -> [u8; 8] {
        let pairs = self.0 - (self.0 >> 1 & 0x5555_5555_5555_5555);
        let nibbles = (pairs & 0x3333_3333_3333_3333) + (pairs >> 2 & 0x3333_3333_3333_3333);
        ((nibbles + (nibbles >> 4)) & 0x0f0f_0f0f_0f0f_0f0f).to_le_bytes()
    }

    pub fn pips(self) -> i32 {
        // In the product's seventh byte, the count of each number meets that number.
        let halves = u64::from_le_bytes(self.counts()).wrapping_mul(0x0000_0102_0304_0506) >> 48 & 0xff;
        halves as i32 + i32::from(self.diagonal().1)
    }

    pub fn iter(self) -> impl Iterator<Item = Halves> {
        bits(self.0 & HIGH_FIRST).map(|bit| [bit / 8, bit % 8])
    }
}

fn sum_of_bytes(seven: u64) -> u32 {
    (seven.wrapping_mul(EACH_BYTE) >> 48 & 0xff) as u32
}

/// The positions of the ones, from the lowest.
pub(crate) fn bits(mut rest: u64) -> impl Iterator<Item = u8> {
    iter::from_fn(move || {
        let lowest = (rest != 0).then(|| rest.trailing_zeros() as u8);
        rest &= rest.wrapping_sub(1);
        lowest
    })
}

impl FromIterator<Tile> for TileSet {
    fn from_iter<I: IntoIterator<Item = Tile>>(tiles: I) -> Self {
        tiles.into_iter().fold(Self::default(), |set, tile| set | Self::one(tile.halves()))
    }
}

impl BitOr for TileSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for TileSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for TileSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_count_agrees_with_a_list_of_the_tiles() {
        for step in 1..=28 {
            let list: Vec<Tile> = Tile::ALL.into_iter().skip(step / 3).step_by(step).collect();
            let set: TileSet = list.iter().copied().collect();
            let showing = |number| list.iter().filter(|tile| tile.has(number)).count();
            assert!(set.iter().eq(list.iter().map(|tile| tile.halves())) && set.len() as usize == list.len());
            assert_eq!(set.pips(), list.iter().map(|tile| i32::from(tile.weight())).sum::<i32>());
            assert_eq!(set.doubles() as usize, list.iter().filter(|tile| tile.is_double()).count());
            assert_eq!(set.numbers() as usize, (0..7).filter(|&number| showing(number) > 0).count());
            for number in 0..7 {
                assert_eq!(usize::from(set.counts()[usize::from(number)]), showing(number));
                assert_eq!((set & TileSet::suit(number)).len() as usize, showing(number));
            }
        }
    }
}
