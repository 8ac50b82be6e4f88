//! What a solver lets its callers use.

use std::{num::NonZero, thread, time::Duration};

/// What a solver lets its callers use.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Caps {
    /// The searches that run at once. The default is one for each core.
    pub searches: NonZero<usize>,
    /// The threads that one search may use. The default is one for each core.
    pub threads: NonZero<usize>,
    /// The bytes of tables that one search may hold. The default is 2 GiB.
    pub search_memory: u64,
    /// The bytes that all searches and the cache may hold together, of which the cache takes at
    /// most half. The default is 4 GiB.
    pub memory: u64,
    /// The longest deadline. The default is an hour.
    pub deadline: Duration,
}

impl Default for Caps {
    fn default() -> Self {
        let cores = thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN);
        Self {
            searches: cores,
            threads: cores,
            search_memory: 2 << 30,
            memory: 4 << 30,
            deadline: Duration::from_secs(3600),
        }
    }
}
