//! The subjects, the times and the ids that a coordinator and its workers agree on.

use std::{fmt, time::Duration};

/// Raised whenever the messages or any rule change, so that unlike versions refuse each other.
pub(super) const FORMAT: u32 = 1;

pub(super) const OFFERS: &str = "boneyard.offers";
pub(super) const CONSUMER: &str = "workers";

/// The time between offers, and between a worker's reports.
pub(super) const BEAT: Duration = Duration::from_millis(500);
/// A worker that is silent for this long no longer counts as live, and its jobs go to others.
pub(super) const LEASE: Duration = Duration::from_secs(8);

/// The random id of one run's queue. A lost queue is replaced under a new id, since a late
/// acknowledgement for the old one would remove whichever new job had the same sequence number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct RunId(pub u128);

impl RunId {
    pub(super) fn parse(text: &str) -> Option<Self> {
        u128::from_str_radix(text, 16).ok().map(Self).filter(|id| id.to_string() == text)
    }

    pub(super) fn of_stream(name: &str) -> Option<Self> {
        Self::parse(name.strip_prefix("boneyard-")?)
    }

    pub(super) fn stream(self) -> String {
        format!("boneyard-{self}")
    }

    pub(super) fn jobs(self) -> String {
        format!("boneyard.jobs.{self}")
    }

    pub(super) fn reports(self) -> String {
        format!("boneyard.runs.{self}")
    }
}

impl fmt::Display for RunId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}
