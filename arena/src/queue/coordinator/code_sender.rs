//! Giving workers the code that they ask for.

use std::{collections::HashMap, sync::Arc, time::Duration};

use parking_lot::Mutex;

use crate::{
    agent::clock::Stopwatch, queue::broker::Broker, store::file::Store, submission::code::CodeAgent,
};

/// Workers that ask sooner than this after it was put in have not seen it yet.
const AGAIN_AFTER: Duration = Duration::from_secs(5);

pub(super) struct CodeSender {
    broker: Broker,
    store: Store,
    /// By the hashes of this run's entrants: when each was last sent.
    sent: Arc<Mutex<HashMap<String, Sending>>>,
}

enum Sending {
    Never,
    Now,
    Since(Stopwatch),
}

impl CodeSender {
    pub fn new<'a>(broker: Broker, store: Store, agents: impl Iterator<Item = &'a str>) -> Self {
        let hashes = agents.filter_map(CodeAgent::parse).map(|code| (code.hash.to_owned(), Sending::Never));
        Self { broker, store, sent: Arc::new(Mutex::new(hashes.collect())) }
    }

    /// In the background. Code that is not of this run is never sent.
    pub fn send(&self, hash: &str) {
        match self.sent.lock().get_mut(hash) {
            None | Some(Sending::Now) => return,
            Some(Sending::Since(last)) if last.elapsed() < AGAIN_AFTER => return,
            Some(state) => *state = Sending::Now,
        }
        let (broker, store, sent, hash) =
            (self.broker.clone(), self.store.clone(), self.sent.clone(), hash.to_owned());
        tokio::spawn(async move {
            if let Err(error) = async { broker.put_code(&hash, &store.code(&hash).await?).await }.await {
                tracing::warn!(hash, "a submission's code was not put in the broker's object store: {error}");
            }
            sent.lock().insert(hash, Sending::Since(Stopwatch::start()));
        });
    }
}
