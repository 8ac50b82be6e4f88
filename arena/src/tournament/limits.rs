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

/// Of a user, a league or an entry. It leaves room for a version's number in an entrant's name.
pub(crate) const SHORT_NAME_BYTES: usize = 140;
pub(crate) const LABEL_BYTES: usize = 200;
pub(crate) const DELETED_AT_ONCE: usize = 1000;
pub(crate) const USERS: usize = 10_000;
pub(crate) const LEAGUES: usize = 1000;
pub(crate) const ANCHORS: usize = 16;
pub(crate) const ENTRIES: usize = 500;
pub(crate) const VERSIONS_AN_ENTRY: usize = 1000;
/// These two hold for each player in each league, and not for admins.
pub(crate) const ENTRIES_A_USER: usize = 5;
pub(crate) const SUBMISSIONS_A_DAY: usize = 50;
pub(crate) const AGENT_MEMORY: RangeInclusive<u64> = 16 << 20..=1 << 40;

pub(crate) const CODE_BYTES: usize = 16 << 20;
pub(crate) const CODE_FILES: usize = 1000;
pub(crate) const PATH_BYTES: usize = 255;
/// A submission with its paths.
pub(crate) const SUBMISSION_BYTES: usize = CODE_BYTES + (1 << 20);
