//! An observation, to and from its generated message.

use boneyard_proto::dominoes::v1 as pb;

use super::{
    error::{WireError, wrong},
    tiles::codes,
    unchecked::Unchecked,
};
use crate::{Move, Observation, Rules};

impl From<&Observation> for pb::Observation {
    fn from(seen: &Observation) -> Self {
        let tile_and_end = |play: Move| (u32::from(play.tile()), play.end() as u32);
        let (move_tiles, move_ends) = seen.moves.iter().copied().map(tile_and_end).unzip();
        let mut table = (Vec::with_capacity(seen.history.len()), Vec::with_capacity(seen.history.len()));
        table.extend(seen.history.iter().filter_map(|event| event.play()).map(tile_and_end));
        let (table_tiles, table_ends) = table;
        Self {
            rules: Some((&seen.rules).into()),
            seat: seen.seat as u32,
            hand: codes(&seen.hand),
            ends: seen.ends.numbers().iter().map(|&number| number.into()).collect(),
            move_tiles,
            move_ends,
            table_tiles,
            table_ends,
            history_actions: seen
                .history
                .iter()
                .map(|event| pb::Action::from(event.action()).into())
                .collect(),
            history_seats: seen.history.iter().map(|event| event.seat() as u32).collect(),
            drawn: codes(&seen.drawn),
            hand_sizes: seen.hand_sizes().iter().map(|&size| size as u32).collect(),
            stock_size: seen.stock_size as u32,
            scores: seen.scores.into(),
            move_time_ms: seen.move_time_ms(),
            random: seen.random,
            is_opening_free: seen.is_opening_free,
            move_points: seen.move_points().collect(),
        }
    }
}

impl Observation {
    pub(super) fn move_time_ms(&self) -> u32 {
        self.move_time.as_millis().try_into().unwrap_or(u32::MAX)
    }

    /// None where plays do not score.
    pub(super) fn move_points(&self) -> impl Iterator<Item = u32> {
        let moves = if self.rules.has_spinner() { self.moves.as_slice() } else { &[] };
        moves.iter().map(|&play| self.points(play))
    }
}

impl TryFrom<&pb::Observation> for Observation {
    type Error = WireError;

    fn try_from(wire: &pb::Observation) -> Result<Self, WireError> {
        let rules = Rules::try_from(wire.rules.as_ref().ok_or_else(|| wrong("rules", "is missing"))?)?;
        let actions: Vec<u32> = wire.history_actions.iter().map(|action| action.cast_unsigned()).collect();
        let unchecked = Unchecked {
            seat: wire.seat,
            hand: &wire.hand,
            ends: &wire.ends,
            move_tiles: &wire.move_tiles,
            move_ends: &wire.move_ends,
            table_tiles: &wire.table_tiles,
            table_ends: &wire.table_ends,
            history_actions: &actions,
            history_seats: &wire.history_seats,
            drawn: &wire.drawn,
            hand_sizes: &wire.hand_sizes,
            stock_size: wire.stock_size,
            scores: wire.scores.as_slice().try_into().ok(),
            move_time_ms: wire.move_time_ms,
            random: wire.random,
            is_opening_free: wire.is_opening_free,
            move_points: &wire.move_points,
        };
        let mut seen = Self::blank(rules);
        unchecked.check_into(&mut seen)?;
        Ok(seen)
    }
}
