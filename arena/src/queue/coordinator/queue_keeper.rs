//! Keeping a queue with a ticket for each job that no worker has, whatever happens to the broker.

use std::{
    convert::Infallible,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use async_nats::jetstream::{consumer::PullConsumer, context::ConsumerInfoErrorKind};
use boneyard_proto::queue::v1 as pb;
use futures_util::future::join_all;
use prost::Message;
use tokio::time::{interval, sleep};

use super::assignments::Assignments;
use crate::{
    agent::clock::{Stopwatch, timeout},
    queue::{
        broker::{Broker, PATIENCE},
        protocol::{BEAT, LEASE, OFFERS, PAUSE, QueueId, RunId},
        streams::NoQueue,
    },
    run::dispatch::RunError,
};

/// How long a queue may seem broken before it is replaced. That costs little, since workers keep their jobs.
const DOUBT: Duration = Duration::from_secs(2);
const TICKETS_AT_ONCE: usize = 64;

pub(super) struct QueueKeeper {
    broker: Broker,
    run: RunId,
    assignments: Arc<Assignments>,
    /// That of the last queue that it has asked for.
    last_number: AtomicU64,
}

impl QueueKeeper {
    pub fn new(broker: Broker, run: RunId, assignments: Arc<Assignments>) -> Self {
        Self { broker, run, assignments, last_number: AtomicU64::new(0) }
    }

    pub async fn keep(&self) -> Result<Infallible, RunError> {
        loop {
            let (queue, consumer) = self.open().await?;
            self.assignments.set_queue(queue.number);
            self.fill(queue, consumer).await;
            tracing::warn!("the broker has lost the queue; making a new one");
        }
    }

    pub async fn close(&self) {
        self.offer(true).await;
        let number = self.last_number.load(Relaxed);
        self.broker.delete_queue(QueueId { run: self.run, number }).await;
        // An earlier one may have come back with its node.
        if number > 1 && self.broker.is_connected() {
            self.broker.delete_queues_of(self.run).await;
        }
    }

    /// It waits for a broker that is away, and for room that other runs have. A lasting refusal ends it.
    async fn open(&self) -> Result<(QueueId, PullConsumer), RunError> {
        let (mut nodes, mut since_hope, mut has_warned) = (1, Stopwatch::start(), false);
        loop {
            while !self.broker.is_connected() {
                sleep(PAUSE).await;
                since_hope = Stopwatch::start();
            }
            let has_other_runs = self.broker.sweep(self.run).await;
            let queue = QueueId { run: self.run, number: self.last_number.fetch_add(1, Relaxed) + 1 };
            let problem = match self.broker.create_queue(queue, nodes).await {
                Ok(consumer) => return Ok((queue, consumer)),
                Err(_) if nodes > 1 => {
                    nodes = 1;
                    continue;
                }
                Err(NoQueue::Away(problem)) => {
                    // For minutes, a cluster may go on choosing a node that hangs. Of three, two are enough.
                    (nodes, since_hope) = (3, Stopwatch::start());
                    problem
                }
                Err(NoQueue::NoRoom(problem)) if has_other_runs => {
                    since_hope = Stopwatch::start();
                    format!("other runs have the account's room: {problem}")
                }
                Err(NoQueue::NoRoom(problem) | NoQueue::Refused(problem)) if since_hope.elapsed() > LEASE => {
                    return Err(RunError::Broker(problem));
                }
                Err(NoQueue::NoRoom(problem) | NoQueue::Refused(problem)) => problem,
            };
            if !std::mem::replace(&mut has_warned, true) {
                tracing::warn!(?problem, "the broker has made no queue; trying again");
            }
            sleep(BEAT).await;
        }
    }

    /// Invites workers and queues tickets, until the queue is found to be lost.
    ///
    /// In a cluster, a queue outlives its node: it is silent while the node is away, and comes back empty.
    async fn fill(&self, queue: QueueId, mut consumer: PullConsumer) {
        let (mut beats, mut since_sound, mut takes_tickets) = (interval(BEAT), Stopwatch::start(), true);
        loop {
            tokio::select! {
                biased;
                _ = beats.tick() => {}
                tickets = self.assignments.next_tickets(TICKETS_AT_ONCE) => {
                    let taken = join_all(tickets.iter().map(|ticket| self.publish(queue, ticket))).await;
                    takes_tickets = taken.contains(&true);
                    if taken.contains(&false) {
                        sleep(PAUSE).await;
                    }
                    continue;
                }
            }
            self.offer(false).await;
            let held = match timeout(PATIENCE, consumer.info()).await {
                Some(Ok(info)) => Some((info.num_pending as usize).saturating_add(info.num_ack_pending)),
                Some(Err(error)) => match error.kind() {
                    ConsumerInfoErrorKind::NotFound | ConsumerInfoErrorKind::StreamNotFound => return,
                    _ => None,
                },
                None => None,
            };
            // A worker removes a ticket only after its claim is answered. Only a full queue may refuse one.
            if held.is_some_and(|held| held >= self.assignments.queued() && (takes_tickets || held > 0)) {
                since_sound = Stopwatch::start();
            } else if since_sound.elapsed() > DOUBT {
                return;
            }
            beats.reset();
        }
    }

    /// Returns whether the queue has taken it.
    async fn publish(&self, queue: QueueId, ticket: &pb::Ticket) -> bool {
        let sent = async {
            self.broker.jetstream.publish(queue.subject(), ticket.encode_to_vec().into()).await?.await
        };
        let is_taken = matches!(timeout(PATIENCE, sent).await, Some(Ok(_)));
        if !is_taken {
            self.assignments.unqueue(ticket.job_id);
        }
        is_taken
    }

    async fn offer(&self, is_over: bool) {
        self.broker
            .publish(OFFERS.into(), pb::Offer { run: self.run.to_string(), is_over }.encode_to_vec())
            .await;
    }
}
