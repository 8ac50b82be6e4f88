//! Playing tournaments on other machines, through a NATS JetStream work queue.
//!
//! The store is the only record, and the coordinator alone knows who has which job. The queue holds only
//! tickets, in the broker's memory, and is made anew whenever it is in doubt. `queue.proto` has the messages.

pub(crate) mod broker;
mod code_store;
pub(crate) mod coordinator;
mod protocol;
mod streams;
mod wire;
pub(crate) mod worker;
