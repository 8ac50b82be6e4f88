//! Conversions to and from the messages of `boneyard.dominoes.v1`. All checking happens here.

mod error;
mod keys;
mod observation;
mod reader;
mod round;
mod tiles;
mod unchecked;
mod writer;

use boneyard_proto::dominoes::v1 as pb;

use self::error::wrong;
pub use self::{error::WireError, reader::ObservationReader, writer::ObservationWriter};
use crate::{Action, Rules};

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
