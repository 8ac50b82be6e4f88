//! One agent: finding, starting and calling it, and who is to blame when that fails.

pub(crate) mod admission;
pub(crate) mod batch;
pub(crate) mod clock;
pub(crate) mod connection;
mod guard;
pub(crate) mod launch;
mod log;
mod output;
mod process;
pub(crate) mod replica;
pub(crate) mod replicas;
pub(crate) mod roster;
pub(crate) mod unavailable;
