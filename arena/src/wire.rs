//! Conversions to and from the messages of `boneyard.arena.v1`.

mod answers;
mod games;
mod requests;

pub(crate) use self::{
    answers::replayed,
    games::{Invitation, seen},
    requests::{Order, run_options},
};
