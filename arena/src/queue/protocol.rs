//! The subjects, the times and the ids that a coordinator and its workers agree on.

use std::{fmt, time::Duration};

use crate::tournament::limits;

/// Raised whenever the messages or any rule change, so that unlike versions refuse each other.
pub(super) const FORMAT: u32 = 3;

pub(super) const OFFERS: &str = "boneyard.offers";
pub(super) const CONSUMER: &str = "workers";

/// The time between offers, and between a worker's reports.
pub(super) const BEAT: Duration = Duration::from_millis(500);
/// The wait before asking again for what may come at any moment.
pub(super) const PAUSE: Duration = Duration::from_millis(50);
/// A worker that is silent for this long no longer counts as live, and its jobs go to others.
pub(super) const LEASE: Duration = Duration::from_secs(8);
/// The end of a lease, in which a worker starts no call to an address, so that its last one can end.
pub(super) const LAST_CALL: Duration = limits::DEFAULT_MOVE_TIME;
/// The jobs of one run that a worker may have. Those whose agent hangs take no slot.
pub(super) const JOBS_A_WORKER: usize = 2 * limits::CONCURRENCY as usize;

/// The random id of one run of a tournament.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct RunId(pub u128);

impl RunId {
    pub(super) fn parse(text: &str) -> Option<Self> {
        u128::from_str_radix(text, 16).ok().map(Self).filter(|id| id.to_string() == text)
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

/// A run's queues are numbered from 1. A lost one is replaced under a new number, since it may come back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct QueueId {
    pub run: RunId,
    pub number: u64,
}

impl QueueId {
    pub(super) fn of_stream(name: &str) -> Option<Self> {
        let (run, number) = name.strip_prefix("boneyard-")?.split_once('-')?;
        Some(Self { run: RunId::parse(run)?, number: number.parse().ok()? })
    }

    pub(super) fn stream(self) -> String {
        format!("boneyard-{}-{}", self.run, self.number)
    }

    pub(super) fn subject(self) -> String {
        format!("boneyard.jobs.{}.{}", self.run, self.number)
    }
}
