//! The jobs on the coordinator's side, from queueing each until its result is in.

use std::{collections::HashMap, sync::Arc, time::Duration};

use async_nats::jetstream::message::PublishMessage;
use parking_lot::Mutex;
use prost::{Message, bytes::Bytes};
use tokio::{
    sync::{mpsc, watch},
    time::{Instant, interval, sleep},
};

use crate::{
    queue::{
        broker::Broker,
        protocol::{BEAT, RunId},
        wire,
    },
    run::referee::{Job, Unplayed},
    tournament::record::Played,
};

/// What a worker has done with a job.
pub(super) enum Return {
    Played(Played),
    /// It goes to the back of the queue, for another worker.
    Declined,
    Failed(String),
}

/// A job that is still wanted.
#[derive(Clone)]
pub(super) struct Assignment {
    pub entrants: [usize; 2],
    pub job: Arc<Job>,
    pub returns: mpsc::UnboundedSender<Return>,
}

pub(super) struct Assignments {
    broker: Broker,
    wanted: Mutex<HashMap<u64, Assignment>>,
    /// The present queue, once there is one.
    pub queue: watch::Sender<Option<RunId>>,
}

/// Once this is dropped, workers are told to leave the job.
struct Wanted<'a>(&'a Assignments, u64);

impl Drop for Wanted<'_> {
    fn drop(&mut self) {
        self.0.wanted.lock().remove(&self.1);
    }
}

impl Assignments {
    pub fn new(broker: Broker) -> Self {
        Self { broker, wanted: Mutex::default(), queue: watch::Sender::new(None) }
    }

    pub fn get(&self, job: u64) -> Option<Assignment> {
        self.wanted.lock().get(&job).cloned()
    }

    /// It gives up once every live worker has been unable to play the job for as long as `patience`.
    pub async fn follow(
        &self,
        entrants: [usize; 2],
        job: Job,
        patience: Duration,
        obstacle: impl Fn() -> Option<Unplayed>,
    ) -> Result<Played, Unplayed> {
        let (id, (returns, mut returned)) = (rand::random(), mpsc::unbounded_channel());
        let message = Bytes::from(wire::job_message(id, entrants, &job).encode_to_vec());
        self.wanted.lock().insert(id, Assignment { entrants, job: Arc::new(job), returns });
        let _wanted = Wanted(self, id);

        let (mut queue, mut beats, mut last_playable) =
            (self.queue.subscribe(), interval(BEAT), Instant::now());
        loop {
            let run = *queue.borrow_and_update();
            let mut publishing = Box::pin(self.publish(run, message.clone()));
            loop {
                tokio::select! {
                    () = &mut publishing => {}
                    _ = queue.changed() => break,
                    Some(returned) = returned.recv() => match returned {
                        Return::Played(played) => return Ok(played),
                        Return::Failed(reason) => return Err(Unplayed::Nowhere(reason)),
                        Return::Declined => break,
                    },
                    _ = beats.tick() => match obstacle() {
                        Some(obstacle) if last_playable.elapsed() > patience => return Err(obstacle),
                        Some(_) => {}
                        None => last_playable = Instant::now(),
                    },
                }
            }
        }
    }

    /// Tries until the broker has the job, and then waits for ever. The broker drops repeats, by their id.
    async fn publish(&self, run: Option<RunId>, payload: Bytes) {
        let message = PublishMessage::build().payload(payload).message_id(rand::random::<u64>().to_string());
        while let Some(run) = run {
            let sent = async { self.broker.jetstream.send_publish(run.jobs(), message.clone()).await?.await };
            match sent.await {
                Ok(_) => break,
                Err(error) => tracing::info!("a job was not queued: {error}"),
            }
            sleep(BEAT).await;
        }
        std::future::pending().await
    }
}
