//! One call's search: its wait for a thread, and its limits.

use std::sync::Arc;

use tokio::{
    sync::OwnedSemaphorePermit,
    time::{Instant, timeout_at},
};
use tonic::{Status, metadata::MetadataMap};

use super::{deadline, resources::Resources};
use crate::{
    budget::{Budget, Watch},
    cache::Cache,
    memory::{Memory, Meter},
    stop::Stop,
    wire::Limits,
};

/// Dropping it, as happens when the caller leaves, stops the search.
pub(crate) struct Job {
    pub watch: Arc<Watch>,
    stop_time: Instant,
    max_nodes: u64,
    threads: usize,
    resources: Resources,
}

impl Job {
    pub fn new(resources: &Resources, limits: &Limits, metadata: &MetadataMap) -> Self {
        let search = Meter::new(limits.bytes.min(resources.caps.search_memory));
        Self {
            watch: Watch::new(Memory { search, server: resources.memory.clone() }),
            stop_time: deadline::stop_time(limits.deadline, metadata, resources.caps.deadline),
            max_nodes: limits.nodes,
            threads: limits.threads.min(resources.caps.threads.get() as u64) as usize,
            resources: resources.clone(),
        }
    }

    /// Waits for the right to keep a core busy. Callers get it in the order in which they came.
    pub async fn thread(&self) -> Result<OwnedSemaphorePermit, Status> {
        let (metrics, start) = (&self.resources.metrics, Instant::now());
        let busy = |what| {
            metrics.count_refusal();
            Status::resource_exhausted(format!("the solver is busy: {what}; try again later"))
        };
        let _place = self.resources.queue.try_acquire().map_err(|_| busy("its queue is full"))?;
        let thread = self.in_time(self.resources.turns.clone().acquire_owned()).await?;
        metrics.waits.add(start.elapsed());
        thread.and_then(Result::ok).ok_or_else(|| busy("no thread was free before the deadline"))
    }

    /// Runs `search` until it ends or the time is up. It holds `thread` until it has really stopped.
    pub async fn run<T: Send + 'static>(
        &self,
        thread: Option<OwnedSemaphorePermit>,
        search: impl FnOnce(&Cache, &mut Budget) -> Result<T, Stop> + Send + 'static,
    ) -> Result<Result<T, Stop>, Status> {
        let (mut budget, cache) =
            (Budget::start(self.watch.clone(), self.max_nodes, self.threads), self.resources.cache.clone());
        let (metrics, start) = (self.resources.metrics.clone(), Instant::now());
        let running = tokio::task::spawn_blocking(move || {
            let _thread = thread;
            let ended = search(&cache, &mut budget);
            budget.publish();
            metrics.count_search(ended.as_ref().err().copied(), start.elapsed());
            ended
        });
        let ended = self.in_time(running).await?;
        self.watch.stop();
        ended
            .unwrap_or(Ok(Err(Stop::Told)))
            .map_err(|error| Status::internal(format!("the search failed: {error}")))
    }

    /// None if the time is up first.
    async fn in_time<T>(&self, work: impl Future<Output = T>) -> Result<Option<T>, Status> {
        let ended = self.resources.closing.run_until_cancelled(timeout_at(self.stop_time, work)).await;
        ended.map(Result::ok).ok_or_else(|| Status::unavailable("the solver is shutting down"))
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.watch.stop();
    }
}
