//! The bytes that start each field of an encoded `Observation`: its number and its wire type, as a varint.

use boneyard_proto::dominoes::v1 as pb;
use prost::Message;

use crate::Rules;

pub(super) type Key = &'static [u8];

const NUMBER: u8 = 0;
const LIST: u8 = 2;

const fn key(field: u8, kind: u8) -> u8 {
    field << 3 | kind
}

pub(super) const SEAT: Key = &[key(2, NUMBER)];
pub(super) const HAND: Key = &[key(3, LIST)];
pub(super) const ENDS: Key = &[key(4, LIST)];
pub(super) const MOVE_TILES: Key = &[key(5, LIST)];
pub(super) const MOVE_ENDS: Key = &[key(6, LIST)];
pub(super) const TABLE_TILES: Key = &[key(7, LIST)];
pub(super) const TABLE_ENDS: Key = &[key(8, LIST)];
pub(super) const HISTORY_ACTIONS: Key = &[key(9, LIST)];
pub(super) const HISTORY_SEATS: Key = &[key(10, LIST)];
pub(super) const DRAWN: Key = &[key(11, LIST)];
pub(super) const HAND_SIZES: Key = &[key(12, LIST)];
pub(super) const STOCK_SIZE: Key = &[key(13, NUMBER)];
pub(super) const SCORES: Key = &[key(14, LIST)];
pub(super) const MOVE_TIME_MS: Key = &[key(15, NUMBER)];
pub(super) const RANDOM: Key = &[key(16, NUMBER), 1];
pub(super) const IS_OPENING_FREE: Key = &[key(17, NUMBER), 1];
pub(super) const MOVE_POINTS: Key = &[key(18, LIST), 1];

/// The whole first field, which is the same throughout a tournament.
pub(super) fn encoded_rules(rules: &Rules) -> Vec<u8> {
    pb::Observation { rules: Some(rules.into()), ..Default::default() }.encode_to_vec()
}
