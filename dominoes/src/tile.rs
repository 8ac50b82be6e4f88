//! Tiles, and the double-six and double-nine sets.

use std::{fmt, str::FromStr};

use arrayvec::ArrayVec;

/// As many tiles as any hand can hold, in order, without allocating.
pub(crate) type Tiles = ArrayVec<Tile, { Tile::COUNT }>;

/// How many tiles the largest set has.
pub(crate) const MAX_TILES: usize = 55;

/// A tile. It has no direction: 1-6 and 6-1 are the same, and both print as `6-1`.
///
/// The constants here, [`new`](Self::new) and the conversions to a tile are of the double-six set. For the set of any
/// rules, use [`Rules::tiles`](crate::Rules::tiles) and [`Rules::tile`](crate::Rules::tile).
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Tile {
    high: u8,
    low: u8,
}

/// Text that is not a [`Tile`].
#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not a tile; write two numbers from 0 to 6, such as 6-1")]
pub struct BadTile(String);

impl Tile {
    /// The highest number on a half.
    pub const HIGHEST_NUMBER: u8 = 6;

    /// How many tiles the set has.
    pub const COUNT: usize = 28;

    /// The set, in the order 0-0, 1-0, 1-1, 2-0 and so on. Every shuffle starts from this order.
    pub const ALL: [Self; Self::COUNT] = *Self::DOUBLE_NINE.first_chunk().unwrap();

    /// It goes on in the same order, so every smaller set is its start.
    pub(crate) const DOUBLE_NINE: [Self; MAX_TILES] = {
        let mut all = [Self { high: 0, low: 0 }; MAX_TILES];
        let mut index = 1;
        while index < MAX_TILES {
            let Self { high, low } = all[index - 1];
            all[index] =
                if low < high { Self { high, low: low + 1 } } else { Self { high: high + 1, low: 0 } };
            index += 1;
        }
        all
    };

    /// The tile with these halves, in either order, if the set has it.
    pub fn new(a: u8, b: u8) -> Option<Self> {
        Self::up_to(Self::HIGHEST_NUMBER, a, b)
    }

    #[inline]
    pub(crate) fn up_to(highest_number: u8, a: u8, b: u8) -> Option<Self> {
        let (high, low) = (a.max(b), a.min(b));
        (high <= highest_number).then_some(Self { high, low })
    }

    /// The higher half.
    pub const fn high(self) -> u8 {
        self.high
    }

    /// The lower half.
    pub const fn low(self) -> u8 {
        self.low
    }

    /// Both halves, the higher first.
    pub fn halves(self) -> [u8; 2] {
        [self.high, self.low]
    }

    /// The sum of its pips.
    pub fn weight(self) -> u8 {
        self.high + self.low
    }

    /// Whether both halves are the same.
    pub fn is_double(self) -> bool {
        self.high == self.low
    }

    /// Whether either half shows `number`.
    pub fn has(self, number: u8) -> bool {
        (self.high == number) | (self.low == number)
    }

    /// Unless a seat may open freely, the tile dealt that ranks highest opens the round: any double before
    /// any other tile, then the heavier, then the one with the higher half. Only the order of ranks has a meaning.
    pub fn opening_rank(self) -> u8 {
        (if self.is_double() { 20 } else { self.weight() }) * 10 + self.high
    }

    /// Its position in [`Rules::tiles`](crate::Rules::tiles), and for a tile of the double-six set in [`Tile::ALL`].
    pub fn index(self) -> usize {
        usize::from(self.high * (self.high + 1) / 2 + self.low)
    }
}

impl FromStr for Tile {
    type Err = BadTile;

    fn from_str(text: &str) -> Result<Self, BadTile> {
        text.split_once('-')
            .and_then(|(a, b)| Self::new(a.parse().ok()?, b.parse().ok()?))
            .ok_or_else(|| BadTile(text.to_owned()))
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.high, self.low)
    }
}

impl fmt::Debug for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Tiles from text such as `"6-1 3-0"`.
#[cfg(test)]
pub(crate) fn tiles(text: &str) -> Tiles {
    text.split_whitespace().map(|tile| tile.parse().unwrap()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_set_holds_each_tile_once_at_its_index() {
        for (index, tile) in Tile::DOUBLE_NINE.into_iter().enumerate() {
            assert_eq!(tile.index(), index);
        }
        assert_eq!(Tile::ALL.map(Tile::weight).iter().sum::<u8>(), 168);
    }

    #[test]
    fn doubles_outrank_heavier_tiles_and_those_outrank_higher_halves() {
        let mut ranked = Tile::DOUBLE_NINE;
        ranked.sort_by_key(|tile| (tile.is_double(), tile.weight(), tile.high()));
        assert!(ranked.is_sorted_by(|a, b| a.opening_rank() < b.opening_rank()));
    }

    #[test]
    fn a_tile_reads_either_way_round_and_prints_high_first() {
        assert_eq!("1-6".parse::<Tile>().unwrap().to_string(), "6-1");
        for bad in ["7-0", "61", "6-", "-1-2", ""] {
            assert!(bad.parse::<Tile>().is_err(), "{bad}");
        }
    }
}
