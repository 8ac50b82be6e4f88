//! What all of a solver's searches share.

use std::sync::Arc;

use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use super::caps::Caps;
use crate::{cache::Cache, memory::Meter};

const MAX_WAITING: usize = 1024;

/// Clones share them.
#[derive(Clone)]
pub(crate) struct Resources {
    pub(super) caps: Caps,
    pub(super) turns: Arc<Semaphore>,
    pub(super) queue: Arc<Semaphore>,
    pub(super) memory: Arc<Meter>,
    pub(crate) cache: Arc<Cache>,
    pub(super) closing: CancellationToken,
}

impl Resources {
    pub(super) fn new(caps: Caps) -> Self {
        Self {
            turns: Arc::new(Semaphore::new(caps.searches.get().min(Semaphore::MAX_PERMITS))),
            queue: Arc::new(Semaphore::new(MAX_WAITING)),
            memory: Meter::new(caps.memory),
            cache: Arc::new(Cache::new(caps.memory / 2)),
            closing: CancellationToken::new(),
            caps,
        }
    }
}
