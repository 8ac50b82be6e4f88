//! An agent in a tournament, which shares its choices among its replicas.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use boneyard_dominoes::Match;
use futures_util::future::join_all;

use super::{
    connection::Connection,
    replica::{Answer, CallSettings, Replica},
    roster::FoundAgent,
    unavailable::Unavailable,
};
use crate::tournament::{entrant::Identity, record::ThinkTime};

pub(crate) struct Agent {
    replicas: Vec<Replica>,
    /// Turns the order of the replicas, so that small calls do not all go to one.
    steps: AtomicUsize,
}

impl Agent {
    /// `connections` has one for each of its endpoints, or none: then they are made when it is first asked.
    pub fn new(settings: CallSettings, found: FoundAgent, connections: Vec<Connection>) -> Self {
        let mut connections = connections.into_iter();
        let replicas = found
            .endpoints
            .into_iter()
            .map(|endpoint| Replica::new(settings.clone(), endpoint, connections.next()));
        Self { replicas: replicas.collect(), steps: AtomicUsize::new(0) }
    }

    /// How many observations it now takes at once.
    pub fn batch(&self) -> usize {
        self.present().map(Replica::batch).sum::<usize>().max(1)
    }

    /// How many it may come to take at once.
    pub fn largest_batch(&self) -> usize {
        self.present().map(Replica::largest_batch).sum::<usize>().max(1)
    }

    /// Who it is held to be.
    pub fn identity(&self) -> Option<Identity> {
        self.replicas[0].identity()
    }

    /// Why it is gone, once all its replicas are.
    pub fn gone(&self) -> Option<Unavailable> {
        self.replicas[0].gone().filter(|_| self.present().next().is_none())
    }

    /// Whether a call to it may have to wait for a restart.
    pub fn is_stalling(&self) -> bool {
        self.present().any(Replica::is_stalling)
    }

    /// An answer for each match, or `None` for one that must be asked again. All must be waiting for
    /// this agent's choice.
    pub async fn choose(
        &self,
        mut waiting: &[&Match],
        think_time: &mut ThinkTime,
    ) -> Result<Vec<Option<Answer>>, Unavailable> {
        let mut present: Vec<_> = self.present().map(|replica| (replica, replica.batch())).collect();
        if let Some(gone) = self.gone() {
            return Err(gone);
        }
        let first = self.steps.fetch_add(1, Relaxed) % present.len();
        present.rotate_left(first);

        let (count, capacity) = (waiting.len(), present.iter().map(|&(_, batch)| batch).sum());
        let mut calls = Vec::new();
        for (replica, batch) in present {
            let share;
            (share, waiting) = waiting.split_at((count * batch).div_ceil(capacity).min(waiting.len()));
            calls.push(async move {
                let mut think_time = ThinkTime::default();
                (replica.choose(share, &mut think_time).await, share.len(), think_time)
            });
        }
        let mut answers = Vec::with_capacity(count);
        for (given, asked, spent) in join_all(calls).await {
            let end = answers.len() + asked;
            answers.extend(given.into_iter().flatten().map(Some));
            answers.resize(end, None);
            *think_time += spent;
        }
        Ok(answers)
    }

    /// Stops its processes, if the arena started them.
    pub async fn close(&self) {
        join_all(self.replicas.iter().map(Replica::close)).await;
    }

    fn present(&self) -> impl Iterator<Item = &Replica> {
        self.replicas.iter().filter(|replica| replica.gone().is_none())
    }
}
