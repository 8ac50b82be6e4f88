//! Sharing a machine among callers: threads, memory and time.

use std::{num::NonZero, sync::Arc, thread, time::Duration};

use boneyard_proto::solver::v1::solver_service_server::SolverServiceServer;
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::{Instant, timeout_at},
};
use tokio_util::sync::CancellationToken;
use tonic::{Status, metadata::MetadataMap};

use crate::{
    budget::{Budget, Stop, Watch},
    cache::Cache,
    deadline,
    memory::{Memory, Meter},
    wire::Limits,
};

const MAX_WAITING: usize = 1024;
/// The largest problem is a few kilobytes.
const MAX_REQUEST_BYTES: usize = 1 << 20;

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

/// A solver, with its threads and its cache. Clones share the one solver.
#[derive(Clone)]
pub struct Solver {
    caps: Caps,
    turns: Arc<Semaphore>,
    queue: Arc<Semaphore>,
    memory: Arc<Meter>,
    pub(crate) cache: Arc<Cache>,
    closing: CancellationToken,
}

/// One call's search. Dropping it, as happens when the caller leaves, stops the search.
pub(crate) struct Job {
    pub watch: Arc<Watch>,
    stop_time: Instant,
    max_nodes: u64,
    threads: usize,
    solver: Solver,
}

impl Solver {
    /// A solver with an empty cache.
    pub fn new(caps: Caps) -> Self {
        Self {
            turns: Arc::new(Semaphore::new(caps.searches.get().min(Semaphore::MAX_PERMITS))),
            queue: Arc::new(Semaphore::new(MAX_WAITING)),
            memory: Meter::new(caps.memory),
            cache: Arc::new(Cache::new(caps.memory / 2)),
            closing: CancellationToken::new(),
            caps,
        }
    }

    /// The gRPC service, for [`Listener::serve`](boneyard_proto::Listener::serve) or
    /// [`in_process`](boneyard_proto::in_process).
    pub fn service(&self) -> SolverServiceServer<Self> {
        SolverServiceServer::new(self.clone()).max_decoding_message_size(MAX_REQUEST_BYTES)
    }

    /// Stops every search, now and later. Their callers get UNAVAILABLE.
    pub fn shut_down(&self) {
        self.closing.cancel();
    }

    pub(crate) fn job(&self, limits: &Limits, metadata: &MetadataMap) -> Job {
        let search = Meter::new(limits.bytes.min(self.caps.search_memory));
        Job {
            watch: Watch::new(Memory { search, server: self.memory.clone() }),
            stop_time: deadline::stop_time(limits.deadline, metadata, self.caps.deadline),
            max_nodes: limits.nodes,
            threads: limits.threads.min(self.caps.threads.get() as u64) as usize,
            solver: self.clone(),
        }
    }
}

impl Job {
    /// Waits for the right to keep a core busy. Callers get it in the order in which they came.
    pub async fn thread(&self) -> Result<OwnedSemaphorePermit, Status> {
        let busy = |what| Status::resource_exhausted(format!("the solver is busy: {what}; try again later"));
        let _place = self.solver.queue.try_acquire().map_err(|_| busy("its queue is full"))?;
        let thread = self.in_time(self.solver.turns.clone().acquire_owned()).await?;
        thread.and_then(Result::ok).ok_or_else(|| busy("no thread was free before the deadline"))
    }

    /// Runs `search` until it ends or the time is up. It holds `thread` until it has really stopped.
    pub async fn run<T: Send + 'static>(
        &self,
        thread: Option<OwnedSemaphorePermit>,
        search: impl FnOnce(&Cache, &mut Budget) -> Result<T, Stop> + Send + 'static,
    ) -> Result<Result<T, Stop>, Status> {
        let (mut budget, cache) =
            (Budget::start(self.watch.clone(), self.max_nodes, self.threads), self.solver.cache.clone());
        let running = tokio::task::spawn_blocking(move || {
            let _thread = thread;
            let ended = search(&cache, &mut budget);
            budget.publish();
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
        let ended = self.solver.closing.run_until_cancelled(timeout_at(self.stop_time, work)).await;
        ended.map(Result::ok).ok_or_else(|| Status::unavailable("the solver is shutting down"))
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.watch.stop();
    }
}
