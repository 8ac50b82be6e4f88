//! Conversions to and from the messages of `boneyard.dominoes.v1`. All checking happens here.

mod keys;
mod observation;
mod reader;
mod round;
mod tiles;
mod unchecked;
mod writer;

use std::fmt::Display;

use boneyard_proto::dominoes::v1 as pb;

use self::tiles::{DistinctTiles, tile};
pub use self::{reader::ObservationReader, writer::ObservationWriter};
use crate::{Action, Rules, Tile};

/// A message that describes no possible game. It names the field at fault.
#[derive(Debug, thiserror::Error)]
#[error("{}: {}", .0.field, .0.problem)]
// Boxed, so that a check's result fits in registers.
pub struct WireError(Box<Refusal>);

#[derive(Debug)]
struct Refusal {
    field: &'static str,
    problem: String,
}

#[cold]
fn wrong(field: &'static str, problem: impl Display) -> WireError {
    WireError(Box::new(Refusal { field, problem: problem.to_string() }))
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

fn codes(tiles: &[Tile]) -> Vec<u32> {
    tiles.iter().map(|&tile| tile.into()).collect()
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
mod bytes_tests;
#[cfg(test)]
mod tests;
