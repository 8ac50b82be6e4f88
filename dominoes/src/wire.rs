//! Conversions to and from the messages of `boneyard.dominoes.v1`. All checking happens here.

mod observation;
mod round;

use std::fmt::Display;

use boneyard_proto::dominoes::v1 as pb;

use crate::{
    Action, Rules, Tile,
    tile::{MAX_TILES, Tiles},
};

/// A message that describes no possible game. It names the field at fault.
#[derive(Debug, thiserror::Error)]
#[error("{field}: {problem}")]
pub struct WireError {
    field: &'static str,
    problem: String,
}

#[cold]
fn wrong(field: &'static str, problem: impl Display) -> WireError {
    WireError { field, problem: problem.to_string() }
}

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

#[inline]
fn tile(field: &'static str, code: u32, highest_number: u8) -> Result<Tile, WireError> {
    /// Each tile at the index of its code.
    const BY_CODE: [Option<Tile>; 100] = {
        let (mut tiles, mut index) = ([None; 100], 0);
        while index < MAX_TILES {
            let tile = Tile::DOUBLE_NINE[index];
            tiles[tile.high() as usize * 10 + tile.low() as usize] = Some(tile);
            index += 1;
        }
        tiles
    };
    let tile = BY_CODE.get(code as usize).copied().flatten().filter(|tile| tile.high() <= highest_number);
    tile.ok_or_else(|| not_a_tile(field, code, highest_number))
}

#[cold]
fn not_a_tile(field: &'static str, code: u32, highest_number: u8) -> WireError {
    wrong(
        field,
        format_args!(
            "{code} is not a tile; halves go up to {highest_number}, and 6-1 is written 61, the higher first"
        ),
    )
}

fn codes(tiles: &[Tile]) -> Vec<u32> {
    tiles.iter().map(|&tile| tile.into()).collect()
}

/// Reads tiles, and refuses any that it has read before. So it never yields more than the set holds.
struct DistinctTiles {
    highest_number: u8,
    seen: u64,
}

impl DistinctTiles {
    fn of(rules: &Rules) -> Self {
        Self { highest_number: rules.highest_number(), seen: 0 }
    }

    #[inline]
    fn one(&mut self, field: &'static str, code: u32) -> Result<Tile, WireError> {
        let tile = tile(field, code, self.highest_number)?;
        let bit = 1 << tile.index();
        if self.seen & bit != 0 {
            return Err(wrong(field, format_args!("the tile {tile} is in two places")));
        }
        self.seen |= bit;
        Ok(tile)
    }

    fn hand(&mut self, field: &'static str, codes: &[u32]) -> Result<Tiles, WireError> {
        let mut tiles = Tiles::new();
        for &code in codes {
            tiles.try_push(self.one(field, code)?).map_err(|_| wrong(field, "is longer than any hand"))?;
        }
        Ok(tiles)
    }
}

impl From<Action> for pb::Action {
    fn from(action: Action) -> Self {
        match action {
            Action::Play(_) => Self::Play,
            Action::Draw => Self::Draw,
            Action::Pass => Self::Pass,
        }
    }
}

fn drawing(rules: &Rules) -> pb::Drawing {
    if rules.draws() { pb::Drawing::UntilPlayable } else { pb::Drawing::Never }
}

impl From<&Rules> for pb::Rules {
    fn from(rules: &Rules) -> Self {
        Self {
            name: rules.name().to_owned(),
            highest_number: rules.highest_number().into(),
            seats: rules.seats() as u32,
            hand_size: rules.hand_size(),
            target: rules.target(),
            drawing: drawing(rules).into(),
        }
    }
}

impl TryFrom<&pb::Rules> for Rules {
    type Error = WireError;

    fn try_from(wire: &pb::Rules) -> Result<Self, WireError> {
        let rules = Self::named(&wire.name)
            .and_then(|rules| rules.with(wire.hand_size, wire.target))
            .map_err(|error| wrong("rules", error))?;
        let expected = (rules.highest_number().into(), rules.seats(), drawing(&rules));
        if (wire.highest_number, wire.seats as usize, wire.drawing()) != expected {
            let (name, (highest, seats, drawing)) = (rules.name(), expected);
            let drawing = drawing.as_str_name();
            return Err(wrong(
                "rules",
                format_args!("{name} has highest_number {highest}, {seats} seats and {drawing}"),
            ));
        }
        Ok(rules)
    }
}

#[cfg(test)]
mod tests;
