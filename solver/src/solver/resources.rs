//! What all of a solver's searches share.

use std::sync::Arc;

use boneyard_proto::metrics::Scrape;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use super::{caps::Caps, metrics::Metrics};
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
    pub(super) metrics: Arc<Metrics>,
}

impl Resources {
    pub(super) fn new(caps: Caps) -> Self {
        Self {
            turns: Arc::new(Semaphore::new(turns(&caps))),
            queue: Arc::new(Semaphore::new(MAX_WAITING)),
            memory: Meter::new(caps.memory),
            cache: Arc::new(Cache::new(caps.memory / 2)),
            closing: CancellationToken::new(),
            metrics: Arc::default(),
            caps,
        }
    }

    pub(super) fn measure(&self, scrape: &mut Scrape) {
        let running = turns(&self.caps) - self.turns.available_permits();
        let waiting = MAX_WAITING - self.queue.available_permits();
        scrape.gauge("solver_running_searches", "Searches that have their turn", running as u64);
        scrape.gauge("solver_waiting_searches", "Searches that wait for a turn", waiting as u64);
        scrape.gauge("solver_memory_bytes", "The tables of all searches and the cache", self.memory.used());
        scrape.gauge("solver_memory_limit_bytes", "The most that its tables may take", self.caps.memory);
        self.metrics.measure(scrape);
    }
}

fn turns(caps: &Caps) -> usize {
    caps.searches.get().min(Semaphore::MAX_PERMITS)
}
