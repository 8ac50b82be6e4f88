//! Making and deleting queues, which are JetStream streams.

use std::time::Duration;

use async_nats::jetstream::{
    self, ErrorCode,
    consumer::{PullConsumer, pull},
    context::CreateStreamErrorKind,
    stream::{self, ConsumerErrorKind, DiscardPolicy, RetentionPolicy, StorageType},
};
use futures_util::{StreamExt, TryStreamExt, stream::iter};

use super::{
    broker::{Broker, PATIENCE},
    protocol::{CONSUMER, QueueId, RunId},
};
use crate::agent::clock::timeout;

/// A queue has the first size that the account allows. A ticket takes about 80 bytes, and those that do
/// not fit wait at the coordinator.
const SIZES: [i64; 3] = [16 << 10, 4 << 10, 1 << 10];
/// For an answer that is not worth a long wait. A node that is away gives none.
const SHORT_PATIENCE: Duration = Duration::from_secs(1);
/// The streams that one sweep looks at.
const SWEPT: usize = 1024;

/// Why there is no new queue.
pub(super) enum NoQueue {
    /// The broker or a node of its cluster is not answering.
    Away(String),
    /// The account has as many streams, or as much memory, as it may.
    NoRoom(String),
    Refused(String),
}

impl From<jetstream::Error> for NoQueue {
    fn from(error: jetstream::Error) -> Self {
        match error.error_code() {
            ErrorCode::CLUSTER_INCOMPLETE
            | ErrorCode::CLUSTER_NOT_AVAILABLE
            | ErrorCode::CLUSTER_NOT_LEADER
            | ErrorCode::CLUSTER_NO_PEERS
            | ErrorCode::STREAM_NOT_FOUND
            | ErrorCode::STREAM_OFFLINE => Self::Away(error.to_string()),
            ErrorCode::ACCOUNT_RESOURCES_EXCEEDED
            | ErrorCode::INSUFFICIENT_RESOURCES
            | ErrorCode::MAXIMUM_CONSUMERS_LIMIT
            | ErrorCode::MAXIMUM_STREAMS_LIMIT
            | ErrorCode::MEMORY_RESOURCES_EXCEEDED
            | ErrorCode::STREAM_MAX_STREAM_BYTES_EXCEEDED => Self::NoRoom(error.to_string()),
            _ => Self::Refused(error.to_string()),
        }
    }
}

impl Broker {
    /// The queue is kept on so many nodes.
    pub(super) async fn create_queue(&self, queue: QueueId, nodes: usize) -> Result<PullConsumer, NoQueue> {
        self.take_denial();
        let unanswered = |error: String| self.take_denial().map_or(NoQueue::Away(error), NoQueue::Refused);
        let create = async |max_bytes| {
            let config = stream::Config {
                name: queue.stream(),
                subjects: vec![queue.subject()],
                retention: RetentionPolicy::WorkQueue,
                storage: StorageType::Memory,
                max_bytes,
                discard: DiscardPolicy::New,
                num_replicas: nodes,
                ..Default::default()
            };
            self.jetstream.create_stream(config).await.map_err(|error| match error.kind() {
                CreateStreamErrorKind::JetStream(error) => error.into(),
                _ => unanswered(error.to_string()),
            })
        };
        let mut created = create(SIZES[0]).await;
        for &smaller in &SIZES[1..] {
            if matches!(created, Err(NoQueue::NoRoom(_))) {
                created = create(smaller).await;
            }
        }
        let workers = pull::Config {
            durable_name: Some(CONSUMER.to_owned()),
            ack_wait: PATIENCE,
            max_ack_pending: -1,
            ..Default::default()
        };
        created?.create_consumer(workers).await.map_err(|error| match error.kind() {
            ConsumerErrorKind::JetStream(error) => error.into(),
            _ => unanswered(error.to_string()),
        })
    }

    /// A queue that stays, because the broker is away, goes in a later [`sweep`](Self::sweep).
    pub(super) async fn delete_queue(&self, queue: QueueId) {
        timeout(SHORT_PATIENCE, self.jetstream.delete_stream(queue.stream())).await;
    }

    pub(super) async fn delete_queues_of(&self, run: RunId) {
        let queues = self.queues().await.into_iter().filter(|queue| queue.run == run);
        iter(queues).for_each_concurrent(None, |queue| self.delete_queue(queue)).await;
    }

    /// Deletes the queues of our `own` run, and those whose coordinator does not answer. One that was only
    /// paused or cut off makes a new one. Returns whether it has found any of another run.
    pub(super) async fn sweep(&self, own: RunId) -> bool {
        let queues = self.queues().await;
        let has_others = queues.iter().any(|queue| queue.run != own);
        let sweep = |queue: QueueId| async move {
            let ask = timeout(SHORT_PATIENCE, self.request(queue.run.reports(), Vec::new()));
            if queue.run == own || !matches!(ask.await, Some(Ok(_))) {
                self.delete_queue(queue).await;
            }
        };
        iter(queues).for_each_concurrent(None, sweep).await;
        has_others
    }

    /// None, if the broker does not say.
    async fn queues(&self) -> Vec<QueueId> {
        let names = timeout(PATIENCE, self.jetstream.stream_names().try_collect::<Vec<_>>()).await;
        let names = names.and_then(Result::ok).unwrap_or_default();
        names.iter().filter_map(|name| QueueId::of_stream(name)).take(SWEPT).collect()
    }
}
