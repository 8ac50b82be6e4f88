//! Sets of tiles, laid out so that a hand's moves and its counts by number are a few instructions.

use std::{
    iter,
    ops::{BitAnd, BitOr, Sub},
};

use boneyard_dominoes::{Rules, Tile};

/// A bit for each tile, at its [`Tile::index`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct TileSet(pub u64);

/// A tile's two numbers, in either order.
pub(crate) type Halves = [u8; 2];

/// The largest set, and 0-0 for the indexes past it.
static TILES: [Tile; 64] = {
    let (mut tiles, set) = ([Tile::ALL[0]; 64], Rules::CUBAN.tiles());
    tiles.split_at_mut(set.len()).0.copy_from_slice(set);
    tiles
};

/// By a tile's two numbers. Sixteen of each spare a check of the bounds.
static INDEXES: [[u8; 16]; 16] = {
    let (mut indexes, mut index) = ([[0; 16]; 16], 0);
    while index < Rules::CUBAN.tiles().len() {
        let (high, low) = (TILES[index].high() as usize, TILES[index].low() as usize);
        (indexes[high][low], indexes[low][high]) = (index as u8, index as u8);
        index += 1;
    }
    indexes
};

static SUITS: [u64; 16] = {
    let (mut suits, mut index) = ([0; 16], 0);
    while index < Rules::CUBAN.tiles().len() {
        suits[TILES[index].high() as usize] |= 1 << index;
        suits[TILES[index].low() as usize] |= 1 << index;
        index += 1;
    }
    suits
};

/// The tally of each value of each byte of a set.
static TALLIES: [[u64; 256]; 7] = {
    let (mut tallies, mut entry) = ([[0; 256]; 7], 0_usize);
    while entry < 7 * 256 {
        let (byte, bits) = (entry / 256, entry % 256);
        if bits > 0 {
            let tile = TILES[8 * byte + bits.trailing_zeros() as usize];
            tallies[byte][bits] = tallies[byte][bits & (bits - 1)] + Tally::of([tile.high(), tile.low()]).0;
        }
        entry += 1;
    }
    tallies
};

pub(crate) fn tile_at(index: u8) -> Tile {
    TILES[usize::from(index % 64)]
}

pub(crate) fn tile_of([a, b]: Halves) -> Tile {
    tile_at(INDEXES[usize::from(a % 16)][usize::from(b % 16)])
}

impl TileSet {
    pub fn all(rules: &Rules) -> Self {
        Self((1 << rules.tiles().len()) - 1)
    }

    pub fn one([a, b]: Halves) -> Self {
        Self(1 << (INDEXES[usize::from(a % 16)][usize::from(b % 16)] % 64))
    }

    /// Every tile of the largest set that shows the number.
    pub fn suit(number: u8) -> Self {
        Self(SUITS[usize::from(number % 16)])
    }

    /// Every tile of the largest set that shows one of the numbers.
    pub fn suits(numbers: &[u8]) -> Self {
        numbers.iter().fold(Self::default(), |tiles, &number| tiles | Self::suit(number))
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn has(self, tile: Halves) -> bool {
        !(self & Self::one(tile)).is_empty()
    }

    pub fn len(self) -> u32 {
        self.0.count_ones()
    }

    #[inline(always)]
    pub fn tally(self) -> Tally {
        Tally(
            TALLIES.iter().zip(self.0.to_le_bytes()).map(|(tallies, byte)| tallies[usize::from(byte)]).sum(),
        )
    }

    pub fn iter(self) -> impl Iterator<Item = Halves> {
        bits(self.0).map(|index| tile_at(index).halves())
    }
}

/// All that is counted of a set, in one word: four bits for each number, and then its doubles, tiles and pips.
#[derive(Clone, Copy)]
pub(crate) struct Tally(u64);

impl Tally {
    pub const fn of([a, b]: Halves) -> Self {
        Self(1 << (4 * a) | 1 << (4 * b) | ((a == b) as u64) << 40 | 1 << 44 | ((a + b) as u64) << 50)
    }

    /// How many tiles show the number.
    pub fn showing(self, number: u8) -> usize {
        (self.0 >> (4 * (number % 16)) & 0xf) as usize
    }

    /// How many different numbers the tiles show.
    pub fn numbers(self) -> u32 {
        const EACH_NUMBER: u64 = 0x11_1111_1111;
        let pairs = self.0 | self.0 >> 2;
        (((pairs | pairs >> 1) & EACH_NUMBER).wrapping_mul(EACH_NUMBER) >> 36 & 0xf) as u32
    }

    pub fn doubles(self) -> u32 {
        (self.0 >> 40 & 0xf) as u32
    }

    pub fn tiles(self) -> u32 {
        (self.0 >> 44 & 0x3f) as u32
    }

    pub fn pips(self) -> u32 {
        (self.0 >> 50) as u32
    }
}

/// The tally without a part of its set.
impl Sub for Tally {
    type Output = Self;

    fn sub(self, part: Self) -> Self {
        Self(self.0.wrapping_sub(part.0))
    }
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
        for step in 1..=55 {
            let list: Vec<Tile> = Rules::CUBAN.tiles().iter().copied().skip(step / 3).step_by(step).collect();
            let set: TileSet = list.iter().copied().collect();
            let (tally, showing) =
                (set.tally(), |number| list.iter().filter(|tile| tile.has(number)).count());
            assert!(set.iter().eq(list.iter().map(|tile| tile.halves())));
            assert_eq!([set.len(), tally.tiles()], [list.len() as u32; 2]);
            assert_eq!(tally.pips(), list.iter().map(|tile| u32::from(tile.weight())).sum::<u32>());
            assert_eq!(tally.doubles() as usize, list.iter().filter(|tile| tile.is_double()).count());
            assert_eq!(tally.numbers() as usize, (0..10).filter(|&number| showing(number) > 0).count());
            for number in 0..10 {
                assert_eq!(tally.showing(number), showing(number));
                assert_eq!((set & TileSet::suit(number)).len() as usize, showing(number));
            }
        }
    }
}
