//! A worker's part in one run: reporting to its coordinator, and playing its jobs.

use std::{
    collections::HashMap,
    sync::{Arc, OnceLock},
    time::Duration,
};

use async_nats::{
    RequestErrorKind,
    jetstream::{self, AckKind, consumer::PullConsumer},
};
use boneyard_proto::queue::v1 as pb;
use futures_util::StreamExt;
use parking_lot::Mutex;
use prost::Message;
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::{sleep, timeout},
};
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tracing::Instrument;

use super::{agents::RunAgents, context::Context};
use crate::{
    agent::replicas::Agent,
    queue::{
        protocol::{BEAT, CONSUMER, FORMAT, LEASE, RunId},
        wire,
    },
    run::{job_runner::jobs_for_this_machine, referee},
};

/// The wait after finding the queue empty, or a job that is for another worker.
const PAUSE: Duration = Duration::from_millis(50);
/// How long a leaving worker goes on with its jobs.
const GRACE: Duration = Duration::from_secs(3);
/// A job that has outlasted so many workers probably kills them.
const DELIVERIES: i64 = 10;

struct JoinedRun {
    worker: Arc<Context>,
    run: RunId,
    agents: OnceLock<Result<RunAgents, String>>,
    /// What the coordinator has last refused.
    refused: Mutex<pb::Directions>,
    /// Each job in play, and what makes it stop.
    jobs: Mutex<HashMap<u64, CancellationToken>>,
    /// Every run has one slot of its own, so that a small one never waits for the long jobs of others.
    first_slot: Arc<Semaphore>,
    tasks: TaskTracker,
    over: CancellationToken,
}

/// Returns once the run is over, or the worker has left it.
pub(super) async fn work(worker: Arc<Context>, run: RunId) {
    let joined = Arc::new(JoinedRun {
        worker,
        run,
        agents: OnceLock::new(),
        refused: Mutex::default(),
        jobs: Mutex::default(),
        first_slot: Arc::new(Semaphore::new(1)),
        tasks: TaskTracker::new(),
        over: CancellationToken::new(),
    });
    tracing::info!("joining a run");
    let play = async {
        joined.worker.leaving.run_until_cancelled(joined.take_part()).await;
        joined.tasks.close();
        let _ = timeout(GRACE, joined.tasks.wait()).await;
    };
    tokio::select! {
        () = play => {}
        () = joined.keep_reporting() => {}
        () = joined.over.cancelled() => joined.worker.broker.delete_queue(run).await,
    }
    joined.over.cancel();
    joined.tasks.close();
    // Unheard, its jobs' leases run out and it drops off the list, only later.
    let _ = timeout(GRACE, async {
        joined.tasks.wait().await;
        joined.send(pb::WorkerReport { is_leaving: true, ..joined.report() }).await
    })
    .await;
    if let Some(Ok(agents)) = joined.agents.get() {
        agents.close().await;
    }
    tracing::info!("leaving a run");
}

impl JoinedRun {
    /// Starts the agents, and then takes a job whenever it has a slot for one. It never returns.
    async fn take_part(self: &Arc<Self>) {
        let settings = loop {
            match self.send(pb::WorkerReport { wants_settings: true, ..self.report() }).await {
                Some(pb::Directions { settings: Some(settings), .. }) => break settings,
                _ => sleep(BEAT).await,
            }
        };
        let logs = self.worker.logs.as_ref().map(|folder| folder.join(self.run.to_string()));
        let opened = RunAgents::open(settings, &self.worker.roster, logs.as_deref()).await;
        let Ok(agents) = self
            .agents
            .get_or_init(|| opened)
            .as_ref()
            .inspect_err(|problem| tracing::warn!(?problem, "a run cannot be played"))
        else {
            return std::future::pending().await;
        };
        let consumer: PullConsumer = loop {
            // The coordinator hears of the agents, and may refuse some, before any job is taken.
            let is_heard = self.send(self.report()).await.is_some();
            match self.worker.broker.jetstream.get_consumer_from_stream(CONSUMER, self.run.stream()).await {
                Ok(consumer) if is_heard => break consumer,
                _ => sleep(BEAT).await,
            }
        };
        let own_slots = Arc::new(Semaphore::new(self.slots(agents)));
        loop {
            let can_play =
                (0..agents.by_entrant.len()).filter_map(|entrant| self.agent(entrant)).count() >= 2;
            if !can_play || !self.take_job(agents, &consumer, &own_slots).await {
                sleep(PAUSE).await;
            }
        }
    }

    /// Returns whether it has started one.
    async fn take_job(
        self: &Arc<Self>,
        agents: &RunAgents,
        consumer: &PullConsumer,
        own_slots: &Arc<Semaphore>,
    ) -> bool {
        let slots = [
            own_slots.clone().acquire_owned().await.ok(),
            tokio::select! {
                biased;
                own = self.first_slot.clone().acquire_owned() => own.ok(),
                shared = self.worker.slots.clone().acquire_owned() => shared.ok(),
            },
        ];
        let fetch = async { consumer.fetch().max_messages(1).messages().await.ok()?.next().await?.ok() };
        let Ok(Some(message)) = timeout(GRACE, fetch).await else { return false };
        let wire = pb::Job::decode(message.payload.clone()).unwrap_or_default();
        let Some((entrants, job)) = wire::job(&wire, agents.rules) else {
            let _ = message.ack_with(AckKind::Term).await;
            return false;
        };
        let mut outcome = pb::JobOutcome { job_id: wire.id, ..Default::default() };
        if message.info().is_ok_and(|info| info.delivered > DELIVERIES) {
            outcome.failure = format!("a job was lost with its worker {DELIVERIES} times");
        }
        let pair =
            self.agent(entrants[0]).zip(self.agent(entrants[1])).filter(|_| outcome.failure.is_empty());
        let Some((a, b)) = pair else {
            drop(slots);
            self.hand_in(outcome, &message).await;
            return false;
        };
        let (joined, unwanted) = (self.clone(), CancellationToken::new());
        self.jobs.lock().insert(wire.id, unwanted.clone());
        let task = async move {
            let play = async {
                // If an agent is gone, the empty outcome leaves the job to others.
                let played = referee::play(job, [&a, &b]).await;
                joined
                    .hand_in(played.map_or(outcome, |played| wire::outcome(wire.id, played)), &message)
                    .await;
            };
            // A lost acknowledgement costs only a repeat, which the coordinator ignores.
            let _ = tokio::select! {
                () = play => Ok(()),
                () = hold(&message, slots, [&a, &b]) => Ok(()),
                () = unwanted.cancelled() => message.ack().await,
                () = joined.over.cancelled() => message.ack_with(AckKind::Nak(None)).await,
            };
            joined.jobs.lock().remove(&wire.id);
        };
        self.tasks.spawn(task.in_current_span());
        true
    }

    /// A job leaves the queue only after the coordinator has heard how it ended.
    async fn hand_in(&self, mut outcome: pb::JobOutcome, job: &jetstream::Message) {
        let most = self.worker.broker.client.max_payload();
        if (pb::WorkerReport { outcome: Some(outcome.clone()), ..self.report() }).encoded_len() > most {
            let failure = format!("a job's result is larger than the broker's max_payload of {most} bytes");
            outcome = pb::JobOutcome { job_id: outcome.job_id, failure, ..Default::default() };
        }
        while self.send(pb::WorkerReport { outcome: Some(outcome.clone()), ..self.report() }).await.is_none()
        {
            sleep(BEAT).await;
        }
        let _ = job.ack().await;
    }

    async fn keep_reporting(&self) {
        loop {
            sleep(BEAT).await;
            self.send(self.report()).await;
        }
    }

    fn report(&self) -> pb::WorkerReport {
        let agents = self.agents.get().and_then(|agents| agents.as_ref().ok());
        pb::WorkerReport {
            worker_id: self.worker.id,
            name: self.worker.name.clone(),
            format: FORMAT,
            slots: agents.map_or(0, |agents| self.slots(agents)) as u32,
            problem: self.agents.get().and_then(|agents| agents.as_ref().err().cloned()).unwrap_or_default(),
            agents: agents.map(RunAgents::reports).unwrap_or_default(),
            jobs: self.jobs.lock().keys().copied().collect(),
            ..Default::default()
        }
    }

    /// Sends a report, and follows the directions, if any come.
    async fn send(&self, report: pb::WorkerReport) -> Option<pb::Directions> {
        let answer =
            self.worker.broker.client.request(self.run.reports(), report.encode_to_vec().into()).await;
        if answer.as_ref().is_err_and(|error| error.kind() == RequestErrorKind::NoResponders) {
            self.over.cancel();
        }
        let directions = pb::Directions::decode(answer.ok()?.payload).ok()?;
        let jobs = self.jobs.lock();
        directions.unwanted_jobs.iter().filter_map(|job| jobs.get(job)).for_each(CancellationToken::cancel);

        let mut refused = self.refused.lock();
        if refused.refusal.is_empty() && !directions.refusal.is_empty() {
            tracing::warn!(reason = ?directions.refusal, "the coordinator refuses this worker");
            refused.refusal.clone_from(&directions.refusal);
        }
        for (&entrant, reason) in &directions.refused_agents {
            if refused.refused_agents.insert(entrant, reason.clone()).is_none() {
                tracing::warn!(?reason, "the coordinator refuses an agent of this worker");
            }
        }
        Some(directions)
    }

    /// An entrant, if this worker can and may play it.
    fn agent(&self, entrant: usize) -> Option<Arc<Agent>> {
        let refused = self.refused.lock();
        let agent = self.agents.get()?.as_ref().ok()?.by_entrant.get(entrant)?.as_ref().ok()?;
        let is_allowed =
            refused.refusal.is_empty() && !refused.refused_agents.contains_key(&(entrant as u32));
        (is_allowed && agent.gone().is_none()).then(|| agent.clone())
    }

    /// Each agent takes one call at a time, so more jobs than agents would only wait.
    fn slots(&self, agents: &RunAgents) -> usize {
        self.worker
            .concurrency
            .unwrap_or_else(|| jobs_for_this_machine().min(agents.by_entrant.iter().flatten().count()))
    }
}

/// Keeps a job's lease alive. A job whose agent hangs gives up its slots, so that others go on.
async fn hold(message: &jetstream::Message, mut slots: [Option<OwnedSemaphorePermit>; 2], pair: [&Agent; 2]) {
    loop {
        sleep(LEASE / 8).await;
        let _ = message.ack_with(AckKind::Progress).await;
        if pair.iter().any(|agent| agent.is_stalling()) {
            slots.fill_with(|| None);
        }
    }
}
