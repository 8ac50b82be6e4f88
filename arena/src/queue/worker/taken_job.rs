//! One job on a worker, from its ticket until its outcome is handed in.

use std::{
    collections::hash_map::Entry,
    future::pending,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::SystemTime,
};

use async_nats::jetstream;
use boneyard_dominoes::Rules;
use boneyard_proto::queue::v1 as pb;
use tokio::{sync::OwnedSemaphorePermit, time::sleep};

use super::{agents::OpenAgent, lease::Lease, reporter::Reporter};
use crate::{
    agent::clock::timeout,
    queue::{
        protocol::{BEAT, PAUSE},
        wire,
    },
    run::referee,
    tournament::record::Played,
};

pub(super) struct TakenJob {
    pub reporter: Arc<Reporter>,
    pub id: u64,
    pub rules: Rules,
    pub pair: [Arc<OpenAgent>; 2],
}

impl TakenJob {
    pub async fn work(self, ticket: jetstream::Message, slots: [Option<OwnedSemaphorePermit>; 2]) {
        let awaits_turn = AtomicBool::new(false);
        tokio::select! {
            () = self.claim_and_play(ticket, &awaits_turn) => {}
            () = self.hold(slots, &awaits_turn) => {}
        }
    }

    async fn claim_and_play(&self, ticket: jetstream::Message, awaits_turn: &AtomicBool) {
        let Self { reporter, id, rules, pair: [a, b] } = self;
        let Some(Some((job, claimed))) =
            reporter.over.run_until_cancelled(self.claim(ticket, awaits_turn)).await
        else {
            return;
        };
        let lease = Arc::new(Lease::new(claimed, reporter.over.child_token()));
        match reporter.leases.lock().entry(*id) {
            Entry::Vacant(vacant) => vacant.insert(lease.clone()),
            // Its ticket was queued twice.
            Entry::Occupied(_) => return,
        };
        let mut turns = [a.turns.as_slice(), &b.turns].concat();
        turns.sort_by_key(Arc::as_ptr);
        turns.dedup_by(|a, b| Arc::ptr_eq(a, b));
        let play = async { referee::play(wire::job(&job, *rules)?, [&a.agent, &b.agent]).await.ok() };
        let played = lease.cover(&turns, play).await.flatten().unwrap_or_default();
        // The last report of a worker that leaves hands back all its jobs.
        reporter.over.run_until_cancelled(self.hand_in(played, &lease)).await;
        reporter.leases.lock().remove(id);
    }

    /// Without matches, it has the job queued again.
    async fn hand_in(&self, mut played: Played, lease: &Lease) {
        // What keeps this worker from its coordinator may have kept it from an agent. The next answer tells.
        if has_stalls(&played) {
            self.reporter.be_heard().await;
            if lease.has_lapsed() {
                played = Played::default();
            }
        }
        self.reporter.worker.metrics.count(&played.records);
        self.reporter.hand_in(wire::outcome(self.id, played)).await;
    }

    /// The job, if the coordinator gives it to this worker, and when it was asked.
    async fn claim(
        &self,
        ticket: jetstream::Message,
        awaits_turn: &AtomicBool,
    ) -> Option<(pb::Job, SystemTime)> {
        let mut ticket = Some(ticket);
        loop {
            let asked = SystemTime::now();
            let Some(directions) =
                self.reporter.send(pb::WorkerReport { claim: self.id, ..self.reporter.report() }).await
            else {
                sleep(BEAT).await;
                continue;
            };
            if let Some(ticket) = ticket.take() {
                remove(&ticket).await;
            }
            awaits_turn.store(directions.must_wait, Relaxed);
            if !directions.must_wait {
                return Some((directions.job?, asked));
            }
            sleep(PAUSE).await;
        }
    }

    /// A job whose agent hangs, or is taken by another tournament, gives up its slots, so that others go on. It never returns.
    async fn hold(&self, slots: [Option<OwnedSemaphorePermit>; 2], awaits_turn: &AtomicBool) {
        loop {
            sleep(2 * BEAT).await;
            if awaits_turn.load(Relaxed) || self.pair.iter().any(|open| open.agent.is_stalling()) {
                drop(slots);
                return pending().await;
            }
        }
    }
}

/// Takes a ticket out of the queue. If that fails, it costs only another claim, which is void.
pub(super) async fn remove(ticket: &jetstream::Message) {
    timeout(BEAT, ticket.ack()).await;
}

fn has_stalls(played: &Played) -> bool {
    played.records.iter().any(|record| record.fault.as_ref().is_some_and(|fault| fault.kind.is_stall()))
}
