//! One agent: finding, starting and calling it, and who is to blame when that fails.

pub(crate) mod admission;
pub(crate) mod batch;
pub(crate) mod clock;
pub(crate) mod connection;
pub(crate) mod guard;
pub(crate) mod launch;
pub(crate) mod log;
pub(crate) mod metrics;
mod output;
pub(crate) mod process;
pub(crate) mod process_table;
pub(crate) mod replica;
pub(crate) mod replicas;
pub(crate) mod roster;
pub(crate) mod sandbox;
pub(crate) mod turns;
pub(crate) mod unavailable;
mod usage;
