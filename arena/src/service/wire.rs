//! Conversions to and from the messages of `boneyard.arena.v1`.

pub(super) mod answers;
pub(super) mod games;
pub(super) mod redaction;
pub(super) mod requests;
