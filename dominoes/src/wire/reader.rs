//! Observations straight from their protobuf bytes.
//!
//! Encoders write the fields in order, and an observation's lists as a byte for each number. Those are checked where
//! they lie. Any other spelling goes through prost, so every message means just what it means there.

use boneyard_proto::dominoes::v1 as pb;
use prost::{DecodeError, Message};

use super::{
    error::WireError,
    keys::{self, Key, encoded_rules},
    unchecked::Unchecked,
};
use crate::{Observation, Rules};

/// Decodes and checks one observation after another, without allocating.
#[doc(hidden)]
pub struct ObservationReader {
    seen: Observation,
    /// The rules of `seen`, as the field that a message with them starts with.
    rules: Vec<u8>,
}

impl Default for ObservationReader {
    fn default() -> Self {
        Self::after(Observation::blank(Rules::default()))
    }
}

impl ObservationReader {
    fn after(seen: Observation) -> Self {
        Self { rules: encoded_rules(&seen.rules), seen }
    }

    /// The outer error is for bytes that are not protobuf, and the inner for a position that is impossible.
    pub fn read(&mut self, bytes: &[u8]) -> Result<Result<&Observation, WireError>, DecodeError> {
        // A list with a longer number fails the checks, since no observation has one of 128 or more.
        let unchecked = bytes.strip_prefix(self.rules.as_slice()).and_then(in_place);
        if unchecked.is_some_and(|unchecked| unchecked.check_into(&mut self.seen).is_ok()) {
            return Ok(Ok(&self.seen));
        }
        Ok(Observation::try_from(&pb::Observation::decode(bytes)?).map(|seen| {
            *self = Self::after(seen);
            &self.seen
        }))
    }
}

/// The fields after the rules, if they are spelled in the usual way.
#[inline]
pub(super) fn in_place(bytes: &[u8]) -> Option<Unchecked<'_, u8>> {
    let mut rest = Rest(bytes);
    let unchecked = Unchecked {
        seat: rest.number(keys::SEAT)? as u32,
        hand: rest.list(keys::HAND)?,
        ends: rest.list(keys::ENDS)?,
        move_tiles: rest.list(keys::MOVE_TILES)?,
        move_ends: rest.list(keys::MOVE_ENDS)?,
        table_tiles: rest.list(keys::TABLE_TILES)?,
        table_ends: rest.list(keys::TABLE_ENDS)?,
        history_actions: rest.list(keys::HISTORY_ACTIONS)?,
        history_seats: rest.list(keys::HISTORY_SEATS)?,
        drawn: rest.list(keys::DRAWN)?,
        hand_sizes: rest.list(keys::HAND_SIZES)?,
        stock_size: rest.number(keys::STOCK_SIZE)? as u32,
        scores: Some(rest.pair(keys::SCORES)?),
        move_time_ms: rest.number(keys::MOVE_TIME_MS)? as u32,
        random: rest.number(keys::RANDOM)?,
        is_opening_free: rest.number(keys::IS_OPENING_FREE)? != 0,
        move_points: rest.list(keys::MOVE_POINTS)?,
    };
    rest.0.is_empty().then_some(unchecked)
}

/// What is left to read. A field that does not come next is absent, and `None` is for a spelling that is not read here.
struct Rest<'a>(&'a [u8]);

impl<'a> Rest<'a> {
    #[inline(always)]
    fn number(&mut self, key: Key) -> Option<u64> {
        let Some(rest) = self.0.strip_prefix(key) else { return Some(0) };
        self.0 = rest;
        self.varint()
    }

    #[inline(always)]
    fn list(&mut self, key: Key) -> Option<&'a [u8]> {
        let length = self.number(key)?;
        self.0.split_off(..usize::try_from(length).ok()?)
    }

    #[inline(always)]
    fn pair(&mut self, key: Key) -> Option<[u32; 2]> {
        let mut list = Self(self.list(key)?);
        let pair = [list.varint()? as u32, list.varint()? as u32];
        list.0.is_empty().then_some(pair)
    }

    /// Of up to 56 bits.
    #[inline(always)]
    fn varint(&mut self) -> Option<u64> {
        let mut number = 0;
        for shift in (0..56).step_by(7) {
            let byte = *self.0.split_off_first()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(number);
            }
        }
        None
    }
}
