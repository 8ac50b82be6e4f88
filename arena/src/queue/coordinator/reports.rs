//! Answering the workers' reports.

use std::sync::Arc;

use async_nats::Subscriber;
use boneyard_proto::{queue::v1 as pb, status::shortened};
use futures_util::StreamExt;
use parking_lot::Mutex;
use prost::Message;
use tokio::time::{MissedTickBehavior, interval};
use tokio_util::sync::CancellationToken;

use super::{
    assignments::{Assignments, Claim, Order, Return},
    code_sender::CodeSender,
    live_workers::{LiveWorkers, worker_name},
};
use crate::{
    queue::{
        broker::Broker,
        protocol::{BEAT, JOBS_A_WORKER},
        wire,
    },
    store::{error::StoreError, file::Store},
};

pub(super) struct ReportHandler {
    pub broker: Broker,
    pub code: CodeSender,
    pub workers: Mutex<LiveWorkers>,
    pub assignments: Arc<Assignments>,
    pub store: Store,
    pub tournament: u64,
    pub settings: pb::RunSettings,
    /// Fires when the run ends.
    pub over: CancellationToken,
}

impl ReportHandler {
    /// It goes on after the run, until no worker of it can be calling an address that another run wants.
    pub async fn answer(self: Arc<Self>, mut reports: Subscriber) -> Result<(), StoreError> {
        let mut beats = interval(BEAT);
        beats.set_missed_tick_behavior(MissedTickBehavior::Delay);
        while !self.over.is_cancelled() || self.assignments.has_turns() {
            let message = tokio::select! {
                message = reports.next() => message,
                _ = beats.tick() => {
                    self.workers.lock().note_the_silent();
                    self.assignments.take_from_the_silent();
                    continue;
                }
            };
            let Some(message) = message else { break };
            // A sweep's request is empty.
            let report = pb::WorkerReport::decode(message.payload).ok().filter(|report| report.format > 0);
            let directions = match report {
                Some(report) => self.direct(report).await?,
                None => pb::Directions::default(),
            };
            if let Some(reply) = message.reply {
                self.broker.publish(reply, directions.encode_to_vec()).await;
            }
        }
        Ok(())
    }

    pub(super) async fn direct(&self, mut report: pb::WorkerReport) -> Result<pb::Directions, StoreError> {
        let (mut directions, worker) = (self.hear(&report).await?, report.worker_id);
        if let Some(outcome) = report.outcome.take() {
            let id = outcome.job_id;
            let returned = match self.assignments.order(id) {
                Some(order) if may_play(&directions, &order) => {
                    self.judge(&report, outcome, &order, &mut directions).await?
                }
                _ => Return::Declined,
            };
            self.assignments.settle(id, worker, returned);
        }
        match self.assignments.order(report.claim) {
            Some(order) if may_play(&directions, &order) => {
                match self.assignments.claim(report.claim, worker) {
                    Claim::Granted(job) => directions.job = Some(job),
                    Claim::MustWait => directions.must_wait = true,
                    Claim::Void => {}
                }
            }
            Some(_) => self.assignments.settle(report.claim, worker, Return::Declined),
            None => {}
        }
        let is_kept = |job: u64| directions.refusal.is_empty() && self.assignments.renew(job, worker);
        let jobs = report.jobs.into_iter().take(JOBS_A_WORKER);
        directions.unwanted_jobs = jobs.filter(|&job| !is_kept(job)).collect();
        if report.is_leaving {
            self.assignments.take_from(worker);
        }
        if directions.refusal.is_empty() && !self.over.is_cancelled() {
            report.wanted_code.iter().for_each(|hash| self.code.send(hash));
        }
        directions.queue = self.assignments.queue();
        directions.settings =
            (report.wants_settings && directions.refusal.is_empty()).then(|| self.settings.clone());
        Ok(directions)
    }

    /// Takes in how a worker stands, and stores who its agents are if that was not known.
    async fn hear(&self, report: &pb::WorkerReport) -> Result<pb::Directions, StoreError> {
        if self.over.is_cancelled() {
            return Ok(pb::Directions::default());
        }
        let (directions, newly_known) = {
            let mut workers = self.workers.lock();
            let unknown: Vec<usize> =
                (0..workers.identities.len()).filter(|&at| workers.identities[at].is_none()).collect();
            let directions = workers.hear(report);
            let known = |at: usize| Some((at, workers.identities[at].clone()?));
            (directions, unknown.into_iter().filter_map(known).collect::<Vec<_>>())
        };
        for (entrant, identity) in newly_known {
            self.store.identify(self.tournament, entrant, identity).await?;
        }
        Ok(directions)
    }

    async fn judge(
        &self,
        report: &pb::WorkerReport,
        outcome: pb::JobOutcome,
        order: &Order,
        directions: &mut pb::Directions,
    ) -> Result<Return, StoreError> {
        if !outcome.failure.is_empty() {
            return Ok(Return::Failed(shortened(outcome.failure)));
        }
        if outcome.matches.is_empty() {
            return Ok(Return::Declined);
        }
        let worker = self.store.worker_id(self.tournament, worker_name(report)).await?;
        let replayed = wire::replayed(&order.job, outcome, worker, order.made.elapsed());
        Ok(replayed.map(Return::Played).unwrap_or_else(|problem| {
            directions.refusal = format!("its results cannot be trusted: {problem}");
            self.workers.lock().dismiss(report.worker_id, directions.refusal.clone());
            Return::Declined
        }))
    }
}

fn may_play(directions: &pb::Directions, order: &Order) -> bool {
    let is_refused = |&entrant: &usize| directions.refused_agents.contains_key(&(entrant as u32));
    directions.refusal.is_empty() && !order.entrants.iter().any(is_refused)
}
