//! Playing tournaments on other machines, through a NATS JetStream work queue.
//!
//! The store is the only record. A run's queue is in the broker's memory, and if the broker loses it,
//! the coordinator makes a new one. `queue.proto` has the messages.

mod assignment;
mod broker;
mod coordinator;
mod crew;
mod shift;
mod wire;
mod worker;

use std::{fmt, time::Duration};

pub(crate) use self::coordinator::Coordinator;
pub use self::{
    broker::{Broker, BrokerError, BrokerOptions},
    worker::Worker,
};

/// Raised whenever the messages or any rule change, so that unlike versions refuse each other.
const FORMAT: u32 = 1;

const OFFERS: &str = "boneyard.offers";
const CONSUMER: &str = "workers";

/// The time between offers, and between a worker's reports.
const BEAT: Duration = Duration::from_millis(500);
/// A worker that is silent for this long no longer counts as live, and its jobs go to others.
const LEASE: Duration = Duration::from_secs(8);

/// The random id of one run's queue. A lost queue is replaced under a new id, since a late
/// acknowledgement for the old one would remove whichever new job had the same sequence number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct RunId(u128);

impl RunId {
    fn parse(text: &str) -> Option<Self> {
        u128::from_str_radix(text, 16).ok().map(Self).filter(|id| id.to_string() == text)
    }

    fn of_stream(name: &str) -> Option<Self> {
        Self::parse(name.strip_prefix("boneyard-")?)
    }

    fn stream(self) -> String {
        format!("boneyard-{self}")
    }

    fn jobs(self) -> String {
        format!("boneyard.jobs.{self}")
    }

    fn reports(self) -> String {
        format!("boneyard.runs.{self}")
    }
}

impl fmt::Display for RunId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}
