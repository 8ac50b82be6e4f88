//! Conversions to and from the messages of `boneyard.dominoes.v1`. All checking happens here.

mod observation;
mod round;

use std::fmt::Display;

use boneyard_proto::dominoes::v1 as pb;

use crate::{Action, Rules, Tile, tile::Tiles};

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

impl TryFrom<u32> for Tile {
    type Error = WireError;

    fn try_from(code: u32) -> Result<Self, WireError> {
        tile("tile", code)
    }
}

#[inline]
fn tile(field: &'static str, code: u32) -> Result<Tile, WireError> {
    /// Each tile at the index of its code.
    const BY_CODE: [Option<Tile>; 100] = {
        let (mut tiles, mut index) = ([None; 100], 0);
        while index < Tile::COUNT {
            tiles[Tile::ALL[index].high() as usize * 10 + Tile::ALL[index].low() as usize] =
                Some(Tile::ALL[index]);
            index += 1;
        }
        tiles
    };
    BY_CODE.get(code as usize).copied().flatten().ok_or_else(|| not_a_tile(field, code))
}

#[cold]
fn not_a_tile(field: &'static str, code: u32) -> WireError {
    wrong(field, format_args!("{code} is not a tile; 6-1 is written 61, the higher half first"))
}

fn codes(tiles: &[Tile]) -> Vec<u32> {
    tiles.iter().map(|&tile| tile.into()).collect()
}

/// Reads tiles, and refuses any that it has read before. So it never yields more than the set holds.
#[derive(Default)]
struct DistinctTiles {
    seen: u32,
}

impl DistinctTiles {
    #[inline]
    fn one(&mut self, field: &'static str, code: u32) -> Result<Tile, WireError> {
        let tile = tile(field, code)?;
        let bit = 1 << tile.index();
        if self.seen & bit != 0 {
            return Err(wrong(field, format_args!("the tile {tile} is in two places")));
        }
        self.seen |= bit;
        Ok(tile)
    }

    fn all(&mut self, field: &'static str, codes: &[u32]) -> Result<Tiles, WireError> {
        let mut tiles = Tiles::new();
        for &code in codes {
            tiles.push(self.one(field, code)?);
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
            highest_number: Tile::HIGHEST_NUMBER.into(),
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
        let expected = (Tile::HIGHEST_NUMBER.into(), rules.seats(), drawing(&rules));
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
