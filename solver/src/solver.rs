//! Sharing a machine among callers: threads, memory and time.

mod caps;
mod deadline;
mod job;
mod metrics;
mod resources;

use boneyard_proto::{
    metrics::{Monitored, Scrape},
    solver::v1::solver_service_server::SolverServiceServer,
};

pub use self::caps::Caps;
pub(crate) use self::job::Job;
use self::resources::Resources;

/// The largest problem is a few kilobytes.
const MAX_REQUEST_BYTES: usize = 1 << 20;

/// A solver, with its threads and its cache. Clones share the one solver.
#[derive(Clone)]
pub struct Solver {
    pub(crate) resources: Resources,
}

impl Solver {
    /// A solver with an empty cache.
    pub fn new(caps: Caps) -> Self {
        Self { resources: Resources::new(caps) }
    }

    /// The gRPC service, for [`Listener::serve`](boneyard_proto::Listener::serve) or
    /// [`in_process`](boneyard_proto::in_process).
    pub fn service(&self) -> SolverServiceServer<Self> {
        SolverServiceServer::new(self.clone()).max_decoding_message_size(MAX_REQUEST_BYTES)
    }

    /// Stops every search, now and later. Their callers get UNAVAILABLE.
    pub fn shut_down(&self) {
        self.resources.closing.cancel();
    }
}

#[doc(hidden)]
#[tonic::async_trait]
impl Monitored for Solver {
    async fn measure(&self, scrape: &mut Scrape) {
        self.resources.measure(scrape);
    }
}
