//! Asking a run's coordinator for code, and taking it from the broker.

use std::time::Duration;

use parking_lot::Mutex;
use tokio::{sync::Semaphore, time::sleep};

use crate::{
    agent::clock::timeout,
    queue::{broker::Broker, protocol::PAUSE},
    submission::code::hash_of,
};

/// The object store has room for only a few large submissions.
const AT_ONCE: usize = 4;
const PATIENCE: Duration = Duration::from_secs(300);

pub(super) struct CodeFetcher {
    wanted: Mutex<Vec<String>>,
    room: Semaphore,
}

impl CodeFetcher {
    pub fn new() -> Self {
        Self { wanted: Mutex::default(), room: Semaphore::new(AT_ONCE) }
    }

    /// The hashes to put in each report.
    pub fn wanted(&self) -> Vec<String> {
        self.wanted.lock().clone()
    }

    pub async fn fetch(&self, broker: &Broker, hash: &str) -> Result<Vec<u8>, String> {
        let _room = self.room.acquire().await;
        self.wanted.lock().push(hash.to_owned());
        let fetched = timeout(PATIENCE, async {
            loop {
                match broker.get_code(hash).await {
                    Some(bytes) if hash_of(&bytes) == hash => return bytes,
                    _ => sleep(PAUSE).await,
                }
            }
        })
        .await;
        self.wanted.lock().retain(|other| other != hash);
        fetched.ok_or_else(|| {
            "the worker could not fetch a submission from the broker's object store; see the server's log"
                .to_owned()
        })
    }
}
