//! A worker's line to one run's coordinator: what it reports, and what it has been told.

use std::{
    collections::HashMap,
    sync::{Arc, OnceLock},
    time::{Duration, SystemTime},
};

use async_nats::RequestErrorKind;
use boneyard_proto::{queue::v1 as pb, status::shortened};
use futures_util::{StreamExt, stream};
use parking_lot::Mutex;
use prost::Message;
use tokio::{sync::watch, time::sleep};
use tokio_util::sync::CancellationToken;

use super::{
    agents::{OpenAgent, RunAgents},
    code_fetcher::CodeFetcher,
    context::Context,
    lease::{FRESH, Lease},
};
use crate::{
    agent::clock::Stopwatch,
    queue::{
        protocol::{BEAT, FORMAT, RunId},
        wire,
    },
    run::job_runner::jobs_for_this_machine,
    tournament::limits,
};

/// A coordinator that is silent for this long counts as dead. The broker says so sooner, but only if
/// nobody else listens to its subject.
const LONGEST_SILENCE: Duration = Duration::from_secs(15);
/// How long the broker may say so, while a coordinator moves to another node.
const LONGEST_ABSENCE: Duration = Duration::from_secs(2);

pub(super) struct Reporter {
    pub worker: Arc<Context>,
    pub run: RunId,
    pub agents: OnceLock<Result<RunAgents, String>>,
    pub code: CodeFetcher,
    /// Those of the jobs in play, by their ids.
    pub leases: Mutex<HashMap<u64, Arc<Lease>>>,
    /// The number of the run's latest queue, or 0.
    pub queue: watch::Sender<u64>,
    /// Fires when the worker's part in the run ends.
    pub over: CancellationToken,
    /// Fires when the coordinator counts as dead.
    pub deserted: CancellationToken,
    /// What the coordinator has refused.
    refused: Mutex<pb::Directions>,
    since_answer: Mutex<Stopwatch>,
}

impl Reporter {
    pub fn new(worker: Arc<Context>, run: RunId, over: CancellationToken) -> Self {
        Self {
            worker,
            run,
            agents: OnceLock::new(),
            code: CodeFetcher::new(),
            leases: Mutex::default(),
            queue: watch::Sender::new(0),
            over,
            deserted: CancellationToken::new(),
            refused: Mutex::default(),
            since_answer: Stopwatch::start().into(),
        }
    }

    /// No report waits for the one before, so that one that is lost costs no lease.
    pub async fn keep_reporting(&self) {
        let beats = stream::repeat(BEAT).then(sleep);
        beats.for_each_concurrent(None, |()| async { drop(self.send(self.report()).await) }).await;
    }

    pub fn report(&self) -> pb::WorkerReport {
        pb::WorkerReport {
            worker_id: self.worker.id,
            name: self.worker.name.clone(),
            format: FORMAT,
            slots: self.slots() as u32,
            problem: self.agents.get().and_then(|agents| agents.as_ref().err().cloned()).unwrap_or_default(),
            agents: self.opened().map(RunAgents::reports).unwrap_or_default(),
            jobs: self.leases.lock().keys().copied().collect(),
            wanted_code: self.code.wanted(),
            ..Default::default()
        }
    }

    /// Sends a report, and follows the directions, if any come.
    pub async fn send(&self, report: pb::WorkerReport) -> Option<pb::Directions> {
        let sent = SystemTime::now();
        let answer = self.worker.broker.request(self.run.reports(), report.encode_to_vec()).await;
        let is_absent = matches!(answer, Err(RequestErrorKind::NoResponders));
        let silence = self.since_answer.lock().elapsed();
        let Some(directions) = answer.ok().and_then(|answer| pb::Directions::decode(answer).ok()) else {
            if is_absent {
                // The tournament may be resumed at once, with the same addresses.
                self.leases.lock().values().for_each(|lease| lease.suspend());
            }
            if silence > if is_absent { LONGEST_ABSENCE } else { LONGEST_SILENCE } {
                self.deserted.cancel();
            }
            return None;
        };
        *self.since_answer.lock() = Stopwatch::start();
        // It may have been this worker's network that failed. The next offer brings a fresh start.
        if silence > FRESH && self.opened().is_some_and(RunAgents::lacks_an_address) {
            self.over.cancel();
        }
        let leases = self.leases.lock();
        for (job, lease) in report.jobs.iter().filter_map(|job| Some((job, leases.get(job)?))) {
            if directions.unwanted_jobs.contains(job) { lease.end() } else { lease.renew(sent) }
        }
        drop(leases);
        self.queue.send_if_modified(|queue| {
            let is_newer = directions.queue > *queue;
            *queue = directions.queue.max(*queue);
            is_newer
        });
        self.note_refusals(&directions);
        Some(directions)
    }

    /// Reports until it is answered.
    pub async fn be_heard(&self) {
        while self.send(self.report()).await.is_none() {
            sleep(BEAT).await;
        }
    }

    /// Sends the report with a job's outcome, until it is answered.
    pub async fn hand_in(&self, mut outcome: pb::JobOutcome) {
        let with =
            |outcome: &pb::JobOutcome| pb::WorkerReport { outcome: Some(outcome.clone()), ..self.report() };
        let most = self.worker.broker.client.max_payload();
        loop {
            let report = with(&outcome);
            let excess = report.encoded_len().saturating_sub(most);
            if excess > 0 && !outcome.matches.is_empty() {
                wire::cut(&mut outcome, excess);
                tracing::info!(kept = outcome.matches.len(), "a job's result is cut to fit a message");
                if outcome.matches.is_empty() {
                    outcome.failure =
                        format!("a match is larger than the broker's max_payload of {most} bytes");
                }
            } else if self.send(report).await.is_some() {
                return;
            } else {
                sleep(BEAT).await;
            }
        }
    }

    /// An entrant, if this worker can and may play it.
    pub fn agent(&self, entrant: usize) -> Option<Arc<OpenAgent>> {
        let refused = self.refused.lock();
        let open = self.opened()?.by_entrant.get(entrant)?.as_ref().ok()?;
        let is_allowed =
            refused.refusal.is_empty() && !refused.refused_agents.contains_key(&(entrant as u32));
        (is_allowed && open.agent.gone().is_none()).then(|| open.clone())
    }

    /// Each agent takes one call at a time, so more jobs than agents would only wait.
    pub fn slots(&self) -> usize {
        self.opened().map_or(0, |agents| {
            let usual = || jobs_for_this_machine().min(agents.by_entrant.iter().flatten().count());
            self.worker.concurrency.unwrap_or_else(usual)
        })
    }

    pub fn opened(&self) -> Option<&RunAgents> {
        self.agents.get()?.as_ref().ok()
    }

    fn note_refusals(&self, directions: &pb::Directions) {
        let mut refused = self.refused.lock();
        if refused.refusal.is_empty() && !directions.refusal.is_empty() {
            refused.refusal = shortened(&directions.refusal);
            tracing::warn!(reason = ?refused.refusal, "the coordinator refuses this worker");
        }
        for (&entrant, reason) in &directions.refused_agents {
            let is_entrant = (entrant as usize) < *limits::ENTRANTS.end();
            if is_entrant && refused.refused_agents.insert(entrant, String::new()).is_none() {
                tracing::warn!(reason = ?shortened(reason), "the coordinator refuses an agent of this worker");
            }
        }
    }
}
