//! A worker's part in one run: starting its agents, taking its tickets, and leaving it.

use std::{future::pending, sync::Arc, time::Duration};

use async_nats::jetstream::consumer::PullConsumer;
use boneyard_proto::queue::v1 as pb;
use futures_util::StreamExt;
use prost::Message;
use tokio::{sync::Semaphore, time::sleep};
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tracing::Instrument;

use super::{
    agents::RunAgents,
    context::Context,
    reporter::Reporter,
    taken_job::{self, TakenJob},
};
use crate::{
    agent::clock::timeout,
    queue::{
        broker::PATIENCE,
        protocol::{BEAT, CONSUMER, JOBS_A_WORKER, PAUSE, QueueId, RunId},
        wire,
    },
};

/// How long a leaving worker goes on with its jobs.
const GRACE: Duration = Duration::from_secs(3);

struct JoinedRun {
    reporter: Arc<Reporter>,
    /// Every run has one slot of its own, so that a small one never waits for the long jobs of others.
    first_slot: Arc<Semaphore>,
    jobs: TaskTracker,
}

/// Returns once `over` fires, the coordinator is dead, or the worker has left.
pub(super) async fn work(worker: Arc<Context>, run: RunId, over: CancellationToken) {
    let joined = JoinedRun {
        reporter: Arc::new(Reporter::new(worker.clone(), run, over.clone())),
        first_slot: Arc::new(Semaphore::new(1)),
        jobs: TaskTracker::new(),
    };
    let JoinedRun { reporter, jobs, .. } = &joined;
    tracing::info!("joining a run");
    let play = async {
        worker.leaving.run_until_cancelled(joined.take_part()).await;
        jobs.close();
        timeout(GRACE, jobs.wait()).await;
    };
    tokio::select! {
        () = play => {}
        () = reporter.keep_reporting() => {}
        () = reporter.deserted.cancelled() => {}
        () = over.cancelled() => {}
    }
    over.cancel();
    jobs.close();
    jobs.wait().await;
    let tidy = async {
        if !reporter.deserted.is_cancelled() {
            // Unheard, its leases run out and it drops off the list, only later.
            reporter.send(pb::WorkerReport { is_leaving: true, ..reporter.report() }).await;
        } else if worker.broker.is_connected() {
            worker.broker.delete_queues_of(run).await;
        }
    };
    let close_agents = async {
        if let Some(agents) = reporter.opened() {
            agents.close().await;
        }
    };
    tokio::join!(tidy, close_agents);
    tracing::info!("leaving a run");
}

impl JoinedRun {
    /// Starts the agents, and then takes tickets from whichever queue the run has. It never returns.
    async fn take_part(&self) {
        let reporter = &self.reporter;
        let settings = loop {
            match reporter.send(pb::WorkerReport { wants_settings: true, ..reporter.report() }).await {
                Some(pb::Directions { settings: Some(settings), .. }) => break settings,
                _ => sleep(BEAT).await,
            }
        };
        let logs = reporter.worker.logs.as_ref().map(|folder| folder.join(reporter.run.to_string()));
        let opened = RunAgents::open(settings, &reporter.worker, &reporter.code, logs.as_deref()).await;
        let agents = match reporter.agents.get_or_init(|| opened) {
            Ok(agents) => agents,
            Err(problem) => {
                tracing::warn!(?problem, "a run cannot be played");
                return pending().await;
            }
        };
        // The coordinator hears of the agents, and may refuse some, before any ticket is taken.
        reporter.be_heard().await;
        let (own_slots, mut queues) =
            (Arc::new(Semaphore::new(reporter.slots())), reporter.queue.subscribe());
        loop {
            let queue = QueueId { run: reporter.run, number: *queues.borrow_and_update() };
            tokio::select! {
                () = self.take_from(queue, agents, &own_slots) => {}
                _ = queues.changed() => {}
            }
        }
    }

    /// Takes a ticket whenever it has a slot for one. It never returns.
    async fn take_from(&self, queue: QueueId, agents: &RunAgents, own_slots: &Arc<Semaphore>) {
        let broker = &self.reporter.worker.broker;
        let mut consumer = None;
        loop {
            let playable = (0..agents.by_entrant.len()).filter_map(|entrant| self.reporter.agent(entrant));
            let can_take = playable.count() >= 2 && self.jobs.len() < JOBS_A_WORKER && broker.is_connected();
            match &consumer {
                Some(consumer) if can_take && self.take_job(agents, consumer, own_slots).await => {}
                None if can_take => {
                    consumer = broker.jetstream.get_consumer_from_stream(CONSUMER, queue.stream()).await.ok();
                    if consumer.is_none() {
                        sleep(BEAT).await;
                    }
                }
                _ => sleep(PAUSE).await,
            }
        }
    }

    /// Returns whether it has found a ticket that it can use.
    async fn take_job(
        &self,
        agents: &RunAgents,
        consumer: &PullConsumer,
        own_slots: &Arc<Semaphore>,
    ) -> bool {
        let reporter = &self.reporter;
        let slots = [
            own_slots.clone().acquire_owned().await.ok(),
            tokio::select! {
                biased;
                own = self.first_slot.clone().acquire_owned() => own.ok(),
                shared = reporter.worker.slots.clone().acquire_owned() => shared.ok(),
            },
        ];
        let fetch = async { consumer.fetch().max_messages(1).messages().await.ok()?.next().await?.ok() };
        let Some(Some(message)) = timeout(PATIENCE, fetch).await else { return false };
        let ticket = pb::Ticket::decode(message.payload.clone()).unwrap_or_default();
        let pair = wire::entrants(&ticket).and_then(|[a, b]| Some([reporter.agent(a)?, reporter.agent(b)?]));
        let Some(pair) = pair else {
            drop(slots);
            // The empty outcome leaves the job to others.
            reporter.hand_in(pb::JobOutcome { job_id: ticket.job_id, ..Default::default() }).await;
            taken_job::remove(&message).await;
            return false;
        };
        let job = TakenJob { reporter: reporter.clone(), id: ticket.job_id, rules: agents.rules, pair };
        self.jobs.spawn(job.work(message, slots).in_current_span());
        true
    }
}
