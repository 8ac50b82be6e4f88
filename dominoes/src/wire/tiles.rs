//! Tiles to and from their codes.

use super::error::{WireError, wrong};
use crate::{
    Rules, Tile,
    tile::{MAX_TILES, Tiles},
};

/// The wire form of a tile: 61 for 6-1.
impl From<Tile> for u32 {
    fn from(tile: Tile) -> Self {
        Self::from(tile.high() * 10 + tile.low())
    }
}

/// A tile of the double-six set.
impl TryFrom<u32> for Tile {
    type Error = WireError;

    fn try_from(code: u32) -> Result<Self, WireError> {
        tile("tile", code, Tile::HIGHEST_NUMBER)
    }
}

pub(super) fn codes(tiles: &[Tile]) -> Vec<u32> {
    tiles.iter().map(|&tile| tile.into()).collect()
}

/// At the index of each code, its tile and the bit of that tile's index. Where there is no tile, every bit is set.
static BY_CODE: [(Tile, u64); 128] = {
    let (mut tiles, mut index) = ([(Tile::ALL[0], u64::MAX); _], 0);
    while index < MAX_TILES {
        let tile = Tile::DOUBLE_NINE[index];
        tiles[tile.high() as usize * 10 + tile.low() as usize] = (tile, 1 << index);
        index += 1;
    }
    tiles
};

#[inline(always)]
fn by_code(code: u32) -> (Tile, u64) {
    BY_CODE[(code as usize).min(BY_CODE.len() - 1)]
}

fn tile(field: &'static str, code: u32, highest_number: u8) -> Result<Tile, WireError> {
    match by_code(code) {
        (tile, bit) if bit != u64::MAX && tile.high() <= highest_number => Ok(tile),
        _ => Err(wrong(
            field,
            format_args!(
                "{code} is not a tile; halves go up to {highest_number}, and 6-1 is written 61, the higher first"
            ),
        )),
    }
}

/// Reads tiles, and refuses any that it has read before. So it never yields more than the set holds.
#[derive(Clone, Copy)]
pub(super) struct DistinctTiles {
    highest_number: u8,
    /// A bit for each tile that it has read, and for each that the set lacks.
    taken: u64,
}

impl DistinctTiles {
    #[inline]
    pub fn of(rules: &Rules) -> Self {
        Self { highest_number: rules.highest_number(), taken: u64::MAX << rules.tiles().len() }
    }

    pub fn one(&mut self, field: &'static str, code: u32) -> Result<Tile, WireError> {
        let (tile, bit) = (tile(field, code, self.highest_number)?, by_code(code).1);
        if self.taken & bit != 0 {
            return Err(wrong(field, format_args!("the tile {tile} is in two places")));
        }
        self.taken |= bit;
        Ok(tile)
    }

    #[inline(always)]
    pub fn hand<N: Copy + Into<u32>>(
        &mut self,
        field: &'static str,
        codes: &[N],
    ) -> Result<Tiles, WireError> {
        let mut hand = Tiles::from(Tile::ALL);
        self.fill(field, codes, &mut hand)?;
        hand.truncate(codes.len());
        Ok(hand)
    }

    /// Reads a list into the start of `tiles`. It looks for a mistake only once it knows that there is one.
    #[inline(always)]
    pub fn fill<N: Copy + Into<u32>>(
        &mut self,
        field: &'static str,
        codes: &[N],
        tiles: &mut [Tile],
    ) -> Result<(), WireError> {
        let (mut taken, mut clashes) = (self.taken, 0);
        for (tile, &code) in tiles.iter_mut().zip(codes) {
            let bit;
            (*tile, bit) = by_code(code.into());
            clashes |= taken & bit;
            taken |= bit;
        }
        if clashes != 0 || codes.len() > tiles.len() {
            return Err(self.mistake_in(field, codes));
        }
        self.taken = taken;
        Ok(())
    }

    #[cold]
    fn mistake_in<N: Copy + Into<u32>>(mut self, field: &'static str, codes: &[N]) -> WireError {
        let mistake = codes.iter().find_map(|&code| self.one(field, code.into()).err());
        mistake.unwrap_or_else(|| wrong(field, "is longer than any hand"))
    }
}
