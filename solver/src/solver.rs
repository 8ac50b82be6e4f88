//! Sharing a machine among callers: threads, memory and time.

mod deadline;
mod job;

use std::{num::NonZero, sync::Arc, thread, time::Duration};

use boneyard_proto::solver::v1::solver_service_server::SolverServiceServer;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

pub(crate) use self::job::Job;
use crate::{cache::Cache, memory::Meter};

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
}
