//! An arena's metrics, and whether it is ready.

use std::sync::atomic::Ordering::Relaxed;

use boneyard_proto::metrics::{Monitored, Scrape};

use super::arena::Arena;
use crate::agent;

#[doc(hidden)]
#[tonic::async_trait]
impl Monitored for Arena {
    async fn measure(&self, scrape: &mut Scrape) {
        let (stored, running) = (self.store.tally(), self.running_ids());
        scrape.counter("matches", "Matches that this process has stored", stored.matches);
        scrape.counters("faults", "Stored matches that an agent forfeited", "kind", &stored.faults());
        scrape.gauge("running_tournaments", "Tournaments that this process runs", running.len() as u64);
        let failed = self.failed_runs.load(Relaxed);
        scrape.counter("failed_runs", "Tournaments that an error of the store or broker has stopped", failed);
        agent::metrics::measure(scrape);
        if let Some(broker) = &self.broker {
            broker.measure(scrape);
        }
        // A store that fails leaves these out, where a zero would look well.
        if let Ok(workers) = self.store.count_live_workers(running).await {
            scrape.gauge("live_workers", "Workers that take part in its running tournaments", workers);
        }
        if let Ok(versions) = self.store.count_waiting_versions().await {
            scrape.gauge(
                "waiting_submissions",
                "Versions in the store's leagues that await their turn",
                versions,
            );
        }
    }

    /// It is ready without its broker, since it can still be read, and its tournaments wait.
    async fn obstacle(&self) -> Option<&'static str> {
        self.store.count_waiting_versions().await.err().map(|_| "its store cannot be read")
    }
}
