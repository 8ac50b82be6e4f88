//! Both sides of the queue, each from the arena's own files, around a broker that is a stand-in.
#![allow(dead_code, reason = "what talks to JetStream is left out")]

mod broker;
pub mod coordinator;
#[path = "../../arena/src/queue/protocol.rs"]
mod protocol;
#[path = "../../arena/src/queue/wire.rs"]
mod wire;
pub mod worker;

use self::broker as code_store;

pub const FORMAT: u32 = protocol::FORMAT;
