//! Asking a run's coordinator for code, and taking it from the broker.

use std::{collections::HashSet, time::Duration};

use parking_lot::Mutex;
use tokio::{sync::Semaphore, time::sleep};

use crate::{
    agent::clock::timeout,
    queue::{
        broker::Broker,
        code_store::download,
        protocol::{BEAT, PAUSE},
    },
    submission::code::hash_of,
};

/// The object store has room for only a few large submissions.
const AT_ONCE: usize = 4;
const PATIENCE: Duration = Duration::from_secs(300);

pub(super) struct CodeFetcher {
    wanted: Mutex<HashSet<String>>,
    room: Semaphore,
}

impl CodeFetcher {
    pub fn new() -> Self {
        Self { wanted: Mutex::default(), room: Semaphore::new(AT_ONCE) }
    }

    /// The hashes to put in each report.
    pub fn wanted(&self) -> Vec<String> {
        self.wanted.lock().iter().cloned().collect()
    }

    pub async fn fetch(&self, broker: &Broker, hash: &str) -> Result<Vec<u8>, String> {
        let _room = self.room.acquire().await;
        let fetched = timeout(PATIENCE, self.keep_trying(broker, hash)).await;
        self.wanted.lock().remove(hash);
        fetched.ok_or_else(|| {
            "the worker could not fetch a submission from the broker's object store; see the server's log"
                .to_owned()
        })
    }

    async fn keep_trying(&self, broker: &Broker, hash: &str) -> Vec<u8> {
        loop {
            let mut pause = PAUSE;
            if let Some(object) = broker.find_code(hash).await {
                // To ask now would have it replaced under a slow download.
                self.wanted.lock().remove(hash);
                match download(object).await {
                    Some(bytes) if hash_of(&bytes) == hash => return bytes,
                    _ => tracing::warn!(
                        hash,
                        "the broker's copy of a submission is not whole or has another hash; asking again"
                    ),
                }
                // Long enough for a report to ask.
                pause = 2 * BEAT;
            }
            self.wanted.lock().insert(hash.to_owned());
            sleep(pause).await;
        }
    }
}
