//! The relay: an Agent service in front of a program, so that the arena needs no second protocol.
//!
//! It runs in a process of its own, inside any sandbox, and nothing else in this crate uses it.

mod answers;
mod building;
#[cfg(target_os = "linux")]
mod confinement;
mod description;
mod forwarder;
mod idleness;
mod lines;
mod observation;
mod printed;
mod program;
mod serving;

pub use self::{building::build, forwarder::Forwarder, observation::ObservationJson, serving::run};
pub use crate::agent::launch::Protocol;
