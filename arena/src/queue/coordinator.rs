//! The arena's side of a distributed run: it keeps the queue, and answers the workers.

mod assignments;
mod live_workers;

use std::{convert::Infallible, sync::Arc, time::Duration};

use async_nats::{
    Subscriber,
    connection::State,
    jetstream::{consumer::PullConsumer, context::ConsumerInfoErrorKind},
};
use boneyard_dominoes::Rules;
use boneyard_proto::{
    arena::v1::{Entry, RunOptions},
    queue::v1 as pb,
    status::shortened,
};
use futures_util::StreamExt;
use parking_lot::Mutex;
use prost::Message;
use tokio::time::{Instant, sleep};

use self::{
    assignments::{Assignment, Assignments, Return},
    live_workers::{LiveWorkers, worker_name},
};
use super::{
    broker::Broker,
    protocol::{BEAT, LEASE, OFFERS, RunId},
    wire,
};
use crate::{
    run::{
        dispatch::RunError,
        job_runner::JobRunner,
        referee::{Job, Unplayed},
    },
    store::{error::StoreError, file::Store},
    tournament::{entrant::Identity, limits, record::Played, state::Tournament},
};

/// Room in a report for a long match with the longest fault. A higher target makes a longer match.
fn bytes_a_match(rules: Rules) -> usize {
    2000 + 8 * rules.target() as usize
}

pub(crate) struct Coordinator {
    broker: Broker,
    workers: Mutex<LiveWorkers>,
    assignments: Assignments,
    /// By entrant, for those at an address. Workers cannot take turns at one, so its jobs do. Otherwise a
    /// call could wait behind another worker's, on the agent's clock.
    turns: Vec<Option<tokio::sync::Mutex<()>>>,
    store: Store,
    tournament: u64,
    settings: pb::RunSettings,
    patience: Duration,
    bytes_a_match: usize,
}

impl Coordinator {
    /// `agents` has, for each entrant, how a worker finds it, and who it must be if that is known.
    pub fn new(
        broker: Broker,
        store: Store,
        tournament: &Tournament,
        agents: Vec<(String, Option<Identity>)>,
    ) -> Self {
        let Tournament { id, settings, options, entrants, .. } = tournament;
        let (agents, identities): (Vec<_>, Vec<_>) = agents.into_iter().unzip();
        let entries = entrants.iter().zip(agents).map(|(entrant, agent)| match entrant.withdrawn {
            Some(_) => Entry::default(),
            None => Entry {
                agent,
                name: entrant.name.clone(),
                move_time: entrant.move_time.and_then(|time| time.try_into().ok()),
            },
        });
        let for_workers = pb::RunSettings {
            rules: settings.rules.to_string(),
            move_time: settings.move_time.try_into().ok(),
            options: Some(RunOptions {
                max_batch: options.max_batch.unwrap_or_default(),
                withdraw_after: options.withdrawal_time().try_into().ok(),
                ..Default::default()
            }),
            entries: entries.collect(),
        };
        let names = entrants.iter().map(|entrant| entrant.name.clone()).collect();
        Self {
            assignments: Assignments::new(broker.clone()),
            broker,
            workers: LiveWorkers::new(names, identities).into(),
            turns: for_workers
                .entries
                .iter()
                .map(|entry| entry.agent.contains("://").then(Default::default))
                .collect(),
            store,
            tournament: *id,
            settings: for_workers,
            patience: options.withdrawal_time(),
            bytes_a_match: bytes_a_match(settings.rules),
        }
    }

    /// Must be polled for as long as jobs are played. It ends only with a failure.
    pub async fn attend(&self) -> Result<Infallible, RunError> {
        let keep_a_queue = async {
            self.broker.sweep().await;
            loop {
                let (run, reports, consumer) = self.open_queue().await?;
                tokio::select! {
                    failure = self.answer(reports) => failure?,
                    () = self.offer(run, consumer) => tracing::warn!("the broker has lost the queue; making a new one"),
                }
                self.broker.delete_queue(run).await;
            }
        };
        tokio::select! {
            failure = keep_a_queue => failure,
            failure = self.store_live_workers() => Ok(failure?),
        }
    }

    /// Call it once [`attend`](Self::attend) is dropped, which is what tells the workers to stop.
    pub async fn close(&self) {
        if let Some(run) = self.assignments.queue.send_replace(None) {
            self.broker.delete_queue(run).await;
        }
    }

    /// It waits for a broker that is away, but not for one that is there and refuses.
    async fn open_queue(&self) -> Result<(RunId, Subscriber, PullConsumer), RunError> {
        let (run, mut last_away) = (RunId(rand::random()), Instant::now());
        let refused = |error: async_nats::Error| RunError::Broker(error.to_string());
        // First, since a queue that nobody answers for is swept away.
        let reports =
            self.broker.client.subscribe(run.reports()).await.map_err(|error| refused(error.into()))?;
        self.assignments.queue.send_replace(Some(run));
        loop {
            match self.broker.create_queue(run).await {
                Ok(consumer) => return Ok((run, reports, consumer)),
                Err(_) if self.broker.client.connection_state() != State::Connected => {
                    last_away = Instant::now()
                }
                Err(error) if last_away.elapsed() > LEASE => return Err(refused(error)),
                Err(_) => {}
            }
            sleep(BEAT).await;
        }
    }

    /// Invites workers until the queue is found to be lost.
    async fn offer(&self, run: RunId, mut consumer: PullConsumer) {
        let offer = pb::Offer { run: run.to_string() }.encode_to_vec();
        loop {
            // The next offer follows soon.
            let _ = self.broker.client.publish(OFFERS, offer.clone().into()).await;
            sleep(BEAT).await;
            let kind = consumer.info().await.err().map(|error| error.kind());
            if matches!(kind, Some(ConsumerInfoErrorKind::NotFound | ConsumerInfoErrorKind::StreamNotFound)) {
                return;
            }
        }
    }

    async fn answer(&self, mut reports: Subscriber) -> Result<(), StoreError> {
        while let Some(message) = reports.next().await {
            // A sweep's request is empty.
            let report = pb::WorkerReport::decode(message.payload).ok().filter(|report| report.format > 0);
            let directions = match report {
                Some(report) => self.direct(report).await?,
                None => pb::Directions::default(),
            };
            if let Some(reply) = message.reply {
                // A worker that gets no answer asks again.
                let _ = self.broker.client.publish(reply, directions.encode_to_vec().into()).await;
            }
        }
        Ok(())
    }

    async fn direct(&self, mut report: pb::WorkerReport) -> Result<pb::Directions, StoreError> {
        let (mut directions, newly_known) = {
            let mut workers = self.workers.lock();
            let unknown: Vec<usize> =
                (0..workers.identities.len()).filter(|&at| workers.identities[at].is_none()).collect();
            let directions = workers.hear(&report);
            (
                directions,
                unknown
                    .into_iter()
                    .filter_map(|at| Some((at, workers.identities[at].clone()?)))
                    .collect::<Vec<_>>(),
            )
        };
        for (entrant, identity) in newly_known {
            self.store.identify(self.tournament, entrant, identity).await?;
        }
        // A job that is not there was done by another worker, or is no longer needed.
        let outcome = report.outcome.take();
        let assignment = outcome.as_ref().and_then(|outcome| self.assignments.get(outcome.job_id));
        if let Some((outcome, assignment)) = outcome.zip(assignment) {
            let returned = self.judge(&report, outcome, &assignment, &mut directions).await?;
            // Its receiver is gone if the job has just been given up.
            let _ = assignment.returns.send(returned);
        }
        directions.unwanted_jobs =
            report.jobs.into_iter().filter(|&job| self.assignments.get(job).is_none()).collect();
        directions.settings =
            (report.wants_settings && directions.refusal.is_empty()).then(|| self.settings.clone());
        Ok(directions)
    }

    async fn judge(
        &self,
        report: &pb::WorkerReport,
        outcome: pb::JobOutcome,
        Assignment { entrants, job, .. }: &Assignment,
        directions: &mut pb::Directions,
    ) -> Result<Return, StoreError> {
        let is_refused = |&entrant: &usize| directions.refused_agents.contains_key(&(entrant as u32));
        if !directions.refusal.is_empty() || entrants.iter().any(is_refused) {
            return Ok(Return::Declined);
        }
        if !outcome.failure.is_empty() {
            return Ok(Return::Failed(shortened(outcome.failure)));
        }
        if outcome.matches.is_empty() {
            return Ok(Return::Declined);
        }
        let worker = self.store.worker_id(self.tournament, worker_name(report)).await?;
        Ok(wire::replayed(job, outcome, worker).map(Return::Played).unwrap_or_else(|problem| {
            directions.refusal = format!("its results cannot be trusted: {problem}");
            self.workers.lock().dismiss(report.worker_id, directions.refusal.clone());
            Return::Declined
        }))
    }

    /// Watchers read the live workers from the store, as they do all else.
    async fn store_live_workers(&self) -> Result<Infallible, StoreError> {
        let mut stored = None;
        loop {
            let listing = {
                let mut workers = self.workers.lock();
                workers.forget_the_silent();
                workers.listing(|entrant| !self.settings.entries[entrant].agent.is_empty())
            };
            if stored.as_ref() != Some(&listing) {
                self.store.set_live_workers(self.tournament, listing.clone()).await?;
                stored = Some(listing);
            }
            sleep(BEAT).await;
        }
    }
}

impl JobRunner for Arc<Coordinator> {
    /// One job waits for each that is in play, so that no worker does.
    fn capacity(&self) -> usize {
        (2 * self.workers.lock().slots()).max(1)
    }

    fn is_stalling(&self, entrant: usize) -> bool {
        self.workers.lock().is_stalling(entrant)
    }

    /// Jobs shrink towards the end, so that the workers finish together.
    fn job_size(&self, pair: [usize; 2], matches_left: u64) -> u32 {
        let share = matches_left.div_ceil(self.capacity() as u64);
        let fits = self.broker.client.max_payload() / self.bytes_a_match;
        let workers = self.workers.lock();
        u64::from(workers.batch(pair[0]).min(workers.batch(pair[1])))
            .min(share)
            .min(fits.min(limits::BATCH as usize) as u64) as u32
    }

    fn play(
        &self,
        pair: [usize; 2],
        job: Job,
    ) -> impl Future<Output = Result<Played, Unplayed>> + Send + 'static {
        let coordinator = self.clone();
        async move {
            let mut held = Vec::new();
            // In one order, so that no two jobs wait for each other.
            for entrant in [pair[0].min(pair[1]), pair[0].max(pair[1])] {
                if let Some(turn) = &coordinator.turns[entrant] {
                    held.push(turn.lock().await);
                }
            }
            let obstacle = || coordinator.workers.lock().obstacle(pair);
            coordinator.assignments.follow(pair, job, coordinator.patience, obstacle).await
        }
    }
}
