//! Conversions to and from the messages of `boneyard.arena.v1`.

mod answers;
mod requests;

pub(crate) use self::{
    answers::replayed,
    requests::{Order, run_options},
};
