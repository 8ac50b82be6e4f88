//! The limits that the contracts state.

use std::{ops::RangeInclusive, time::Duration};

/// With the longest names, the largest tournament still fits gRPC's default of 4 MiB a message.
pub(crate) const ENTRANTS: RangeInclusive<usize> = 2..=128;
pub(crate) const REPLICAS: RangeInclusive<usize> = 1..=64;
pub(crate) const NAME_BYTES: usize = 150;
pub(crate) const AGENT_BYTES: usize = 4096;
pub(crate) const REQUEST_ID_BYTES: usize = 200;
pub(crate) const REQUEST_BYTES: usize = 1 << 20;

pub(crate) const MATCHES_PER_PAIRING: RangeInclusive<u32> = 1..=100_000_000;
pub(crate) const MOVE_TIME: RangeInclusive<Duration> = Duration::from_millis(1)..=Duration::from_secs(3600);
pub(crate) const DEFAULT_MOVE_TIME: Duration = Duration::from_secs(5);
pub(crate) const DEADLINE: RangeInclusive<Duration> =
    Duration::from_millis(1)..=Duration::from_hours(366 * 24);
pub(crate) const WITHDRAW_AFTER: RangeInclusive<Duration> =
    Duration::from_millis(1)..=Duration::from_hours(24);
pub(crate) const ELO: f64 = 1000.0;
pub(crate) const BATCH: u32 = 4096;
pub(crate) const CONCURRENCY: u32 = 256;
pub(crate) const RUNNING_TOURNAMENTS: usize = 16;

pub(crate) const LISTED_WORKERS: usize = 500;
pub(crate) const VERSION_CHARS: usize = 200;

pub(crate) const PAGE_SIZE: u32 = 1000;
/// A page takes no item that would bring it past this, except its first.
pub(crate) const PAGE_BYTES: usize = 1 << 20;

/// The agents that are kept ready for people's games.
pub(crate) const OPPONENTS: usize = 16;
