//! What the runs that one worker has joined share.

use std::{path::PathBuf, sync::Arc};

use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use super::metrics::WorkerMetrics;
use crate::{agent::roster::Roster, queue::broker::Broker, submission::builds::Builds};

pub(super) struct Context {
    pub id: u64,
    pub name: String,
    pub broker: Broker,
    pub roster: Roster,
    pub builds: Option<Builds>,
    pub concurrency: Option<usize>,
    pub logs: Option<PathBuf>,
    /// Those beyond each run's first. It serves in the order of asking, so runs take turns.
    pub slots: Arc<Semaphore>,
    pub leaving: CancellationToken,
    pub metrics: Arc<WorkerMetrics>,
}
