//! A worker's metrics, and whether it is ready.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use boneyard_proto::metrics::{Monitored, Scrape};
use parking_lot::Mutex;

use crate::{
    agent,
    queue::broker::Broker,
    tournament::{record::Record, tally::Tally},
};

pub(super) struct WorkerMetrics {
    broker: Broker,
    played: Mutex<Tally>,
    runs: AtomicUsize,
}

impl WorkerMetrics {
    pub fn new(broker: Broker) -> Self {
        Self { broker, played: Mutex::default(), runs: AtomicUsize::new(0) }
    }

    pub fn count(&self, records: &[Record]) {
        let mut played = self.played.lock();
        records.iter().for_each(|record| *played += Tally::of(record));
    }

    pub fn set_runs(&self, runs: usize) {
        self.runs.store(runs, Relaxed);
    }
}

#[tonic::async_trait]
impl Monitored for WorkerMetrics {
    /// Their names are not an arena's, which counts the same matches, so no sum has a match twice.
    async fn measure(&self, scrape: &mut Scrape) {
        let (played, runs) = (*self.played.lock(), self.runs.load(Relaxed) as u64);
        scrape.counter(
            "worker_matches",
            "Matches that this worker has played, stored or not",
            played.matches,
        );
        scrape.counters("worker_faults", "Matches forfeited on this worker", "kind", &played.faults());
        scrape.gauge("worker_tournaments", "Tournaments that this worker takes part in", runs);
        agent::metrics::measure(scrape);
        self.broker.measure(scrape);
    }

    async fn obstacle(&self) -> Option<&'static str> {
        (!self.broker.is_connected()).then_some("its broker is away")
    }
}
