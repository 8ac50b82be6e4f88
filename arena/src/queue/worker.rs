//! A worker: it joins every run that is offered, and shares its slots among them.

mod agents;
mod code_fetcher;
mod context;
mod joined_run;
mod lease;
mod metrics;
mod reporter;
mod taken_job;

use std::{collections::HashMap, path::PathBuf, pin::pin, sync::Arc};

use boneyard_proto::{metrics::Monitored, queue::v1 as pb};
use futures_util::StreamExt;
use prost::Message;
use tokio::{sync::Semaphore, task::JoinSet};
use tokio_util::sync::CancellationToken;
use tracing::Instrument;

use self::{context::Context, metrics::WorkerMetrics};
use super::{
    broker::{Broker, BrokerError},
    protocol::{OFFERS, RunId},
};
use crate::{
    agent::roster::Roster, run::job_runner::jobs_for_this_machine, submission::builds::Builds,
    tournament::limits,
};

/// Each has its own agents' processes. Further runs are joined as these end.
const RUNS: usize = 64;

/// Plays the jobs of any coordinator on a broker, with the agents of its own roster.
pub struct Worker(Context);

impl Worker {
    /// `name` is stored with each match that it plays.
    pub fn new(name: &str, broker: Broker, roster: Roster) -> Self {
        Self(Context {
            id: rand::random(),
            name: name.to_owned(),
            metrics: Arc::new(WorkerMetrics::new(broker.clone())),
            broker,
            roster,
            builds: None,
            concurrency: None,
            logs: None,
            slots: Arc::new(Semaphore::new(jobs_for_this_machine() - 1)),
            leaving: CancellationToken::new(),
        })
    }

    /// Plays so many jobs at once, from 1 to 256, rather than two for each core. Each further run adds one.
    pub fn with_concurrency(self, jobs: usize) -> Self {
        let jobs = jobs.clamp(1, limits::CONCURRENCY as usize);
        Self(Context { concurrency: Some(jobs), slots: Arc::new(Semaphore::new(jobs - 1)), ..self.0 })
    }

    /// Fetches, builds and runs the submissions of leagues.
    pub fn with_builds(self, builds: Builds) -> Self {
        Self(Context { builds: Some(builds), ..self.0 })
    }

    /// Keeps what its agents print in this folder.
    pub fn with_logs(self, folder: impl Into<PathBuf>) -> Self {
        Self(Context { logs: Some(folder.into()), ..self.0 })
    }

    /// Its metrics, and whether it is ready.
    pub fn monitored(&self) -> Arc<dyn Monitored> {
        self.0.metrics.clone()
    }

    /// Works until `stop` ends. It then finishes the jobs that take only seconds more, and hands back the rest.
    pub async fn work(self, stop: impl Future<Output = ()>) -> Result<(), BrokerError> {
        let offers = self.0.broker.client.subscribe(OFFERS).await;
        let mut offers = offers.map_err(|error| BrokerError::Unusable(error.to_string()))?;
        let (worker, mut stop) = (Arc::new(self.0), pin!(stop));
        let (mut tasks, mut joined) = (JoinSet::new(), HashMap::<_, (RunId, CancellationToken)>::new());
        loop {
            worker.metrics.set_runs(joined.len());
            tokio::select! {
                () = &mut stop => break,
                Some(ended) = tasks.join_next_with_id() => {
                    joined.remove(&ended.map_or_else(|error| error.id(), |(task, ())| task));
                }
                Some(message) = offers.next() => {
                    let offer = pb::Offer::decode(message.payload).unwrap_or_default();
                    let Some(run) = RunId::parse(&offer.run) else { continue };
                    match joined.values().find(|(other, _)| *other == run) {
                        Some((_, over)) if offer.is_over => over.cancel(),
                        None if !offer.is_over && joined.len() < RUNS => {
                            let (over, span) = (CancellationToken::new(), tracing::info_span!("run", id = %run));
                            let work = joined_run::work(worker.clone(), run, over.clone()).instrument(span);
                            joined.insert(tasks.spawn(work).id(), (run, over));
                        }
                        _ => {}
                    }
                }
            }
        }
        worker.leaving.cancel();
        while tasks.join_next().await.is_some() {}
        Ok(())
    }
}
