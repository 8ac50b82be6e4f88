//! Observations straight to their protobuf bytes.
//!
//! Most of an observation is lists of numbers below 128, which protobuf packs as a byte each. Writing those directly
//! is several times quicker than filling a `pb::Observation` and encoding it, and gives the same bytes.

use std::{hint::select_unpredictable, time::Duration};

use super::{
    keys::{self, Key, encoded_rules},
    unchecked::MAX_EVENTS,
};
use crate::{Match, Observation, Rules, Tile, event::Kind, tile::MAX_TILES};

/// More than any observation takes.
const MAX_BYTES: usize = 2048;
/// Lists up to this long are copied in one piece of this size, whose surplus is overwritten.
const PIECE: usize = 32;

/// Encodes one observation after another, without allocating.
#[doc(hidden)]
pub struct ObservationWriter {
    /// It starts with the encoded rules of `seen`.
    bytes: [u8; MAX_BYTES],
    rules_end: usize,
    seen: Observation,
    history_actions: [u8; MAX_EVENTS],
    history_seats: [u8; MAX_EVENTS],
    table_tiles: [u8; MAX_TILES + 1],
    table_ends: [u8; MAX_TILES + 1],
}

impl ObservationWriter {
    /// For matches of these rules alone.
    pub fn new(rules: Rules) -> Self {
        let (start, mut bytes) = (encoded_rules(&rules), [0; _]);
        bytes[..start.len()].copy_from_slice(&start);
        Self {
            bytes,
            rules_end: start.len(),
            seen: Observation::blank(rules),
            history_actions: [0; _],
            history_seats: [0; _],
            table_tiles: [0; _],
            table_ends: [0; _],
        }
    }

    /// What [`Match::observe`] gives, encoded.
    pub fn write(&mut self, game: &Match, move_time: Duration) -> Option<&[u8]> {
        game.observe_into(&mut self.seen, move_time)?;
        let (events, laid) = (self.seen.history.len(), self.split_history());
        let (seen, mut out) = (&self.seen, Cursor { bytes: &mut self.bytes, at: self.rules_end });
        out.number(keys::SEAT, seen.seat as u64);
        out.list(keys::HAND, seen.hand.iter().copied().map(code));
        out.list(keys::ENDS, seen.ends.numbers().iter().copied());
        out.list(keys::MOVE_TILES, seen.moves.iter().map(|play| code(play.tile())));
        out.list(keys::MOVE_ENDS, seen.moves.iter().map(|play| play.end() as u8));
        out.bytes(keys::TABLE_TILES, &self.table_tiles, laid);
        out.bytes(keys::TABLE_ENDS, &self.table_ends, laid);
        out.bytes(keys::HISTORY_ACTIONS, &self.history_actions, events);
        out.bytes(keys::HISTORY_SEATS, &self.history_seats, events);
        out.list(keys::DRAWN, seen.drawn.iter().copied().map(code));
        out.list(keys::HAND_SIZES, seen.hand_sizes().iter().map(|&size| size as u8));
        out.number(keys::STOCK_SIZE, seen.stock_size as u64);
        let score_bytes: usize =
            seen.scores.iter().map(|&score| prost::length_delimiter_len(score as usize)).sum();
        out.number(keys::SCORES, score_bytes as u64);
        seen.scores.iter().for_each(|&score| out.varint(score.into()));
        out.number(keys::MOVE_TIME_MS, seen.move_time_ms().into());
        out.number(keys::RANDOM, seen.random);
        out.number(keys::IS_OPENING_FREE, seen.is_opening_free.into());
        if seen.rules.has_spinner() {
            out.list(keys::MOVE_POINTS, seen.moves.iter().map(|&play| seen.points(play) as u8));
        }
        Some(&out.bytes[..out.at])
    }

    /// Fills the four lists, and returns how many tiles were laid. Each event writes to all four, since a processor
    /// cannot guess which are plays.
    #[inline]
    fn split_history(&mut self) -> usize {
        let mut laid = 0;
        let slots = self.history_actions.iter_mut().zip(&mut self.history_seats);
        for (event, (action, seat)) in self.seen.history.iter().zip(slots) {
            (*action, *seat) = (event.kind as u8, event.seat);
            (self.table_tiles[laid], self.table_ends[laid]) =
                (code(event.laid.tile()), event.laid.end() as u8);
            laid += usize::from(event.kind == Kind::Play);
        }
        laid
    }
}

fn code(tile: Tile) -> u8 {
    u32::from(tile) as u8
}

/// Like protobuf, it leaves out a zero and an empty list.
struct Cursor<'a> {
    bytes: &'a mut [u8; MAX_BYTES],
    at: usize,
}

impl Cursor<'_> {
    #[inline(always)]
    fn number(&mut self, key: Key, number: u64) {
        let start = self.at;
        key.iter().for_each(|&byte| self.push(byte));
        self.varint(number);
        self.at = select_unpredictable(number == 0, start, self.at);
    }

    #[inline(always)]
    fn list(&mut self, key: Key, numbers: impl ExactSizeIterator<Item = u8>) {
        self.number(key, numbers.len() as u64);
        numbers.for_each(|number| self.push(number));
    }

    /// The first `length` of `numbers`.
    #[inline(always)]
    fn bytes(&mut self, key: Key, numbers: &[u8], length: usize) {
        self.number(key, length as u64);
        if length <= PIECE {
            self.bytes[self.at..][..PIECE].copy_from_slice(&numbers[..PIECE]);
        } else {
            self.bytes[self.at..][..length].copy_from_slice(&numbers[..length]);
        }
        self.at += length;
    }

    #[inline(always)]
    fn varint(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.push(number as u8);
    }

    #[inline(always)]
    fn push(&mut self, byte: u8) {
        self.bytes[self.at] = byte;
        self.at += 1;
    }
}
