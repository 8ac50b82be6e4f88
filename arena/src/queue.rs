//! Playing tournaments on other machines, through a NATS JetStream work queue.
//!
//! The store is the only record. A run's queue is in the broker's memory, and if the broker loses it,
//! the coordinator makes a new one. `queue.proto` has the messages.

pub(crate) mod broker;
pub(crate) mod coordinator;
mod protocol;
mod wire;
pub(crate) mod worker;
