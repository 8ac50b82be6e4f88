//! An agent in a tournament: how large its batches are, and who is to blame when a call fails.

use std::{
    slice,
    sync::atomic::{AtomicUsize, Ordering},
    time::Duration,
};

use boneyard_dominoes::Match;
use boneyard_proto::agent::v1::{DecideRequest, Decision, decision};
use tokio::{
    sync::Mutex,
    time::{Instant, sleep},
};

use crate::{
    Source,
    connection::Connection,
    tournament::{Fault, FaultKind},
};

/// How long an agent may stay unreachable before the tournament stops.
const PATIENCE: Duration = Duration::from_secs(30);
const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

/// Batches stop growing at calls this long, even under a generous time limit. A match takes some
/// 200 calls, and nothing of it is stored before its end.
const LONGEST_FAST_CALL: Duration = Duration::from_millis(200);

/// A move's index, not yet checked against the legal moves, or the reason to forfeit.
pub(crate) type Answer = Result<usize, Fault>;

/// An agent that stayed unreachable. That is no result: its matches remain unplayed.
#[derive(Debug, thiserror::Error)]
#[error("the agent {name:?} was unreachable for {PATIENCE:?}: {problem}")]
pub(crate) struct Gone {
    name: String,
    problem: String,
}

pub(crate) struct Player {
    name: String,
    source: Source,
    move_time: Duration,
    max_batch: usize,
    batch: AtomicUsize,
    /// Held for one call at a time. So a call of one observation is alone in flight, and time
    /// spent waiting for the lock is not on the agent's clock. Empty after a call that broke it.
    connection: Mutex<Option<Connection>>,
}

impl Player {
    pub fn new(
        name: String,
        source: Source,
        connection: Connection,
        move_time: Duration,
        max_batch: u32,
    ) -> Self {
        let max_batch = match connection.description.max_batch {
            0 => max_batch,
            own => own.min(max_batch),
        };
        Self {
            name,
            source,
            move_time,
            max_batch: max_batch as usize,
            batch: AtomicUsize::new(1),
            connection: Mutex::new(Some(connection)),
        }
    }

    /// How many observations it is now sent at once.
    pub fn batch(&self) -> usize {
        self.batch.load(Ordering::Relaxed)
    }

    /// One answer for each match. All must be waiting for this agent's choice.
    pub async fn choose(&self, mut waiting: &[&Match]) -> Result<Vec<Answer>, Gone> {
        let mut answers = Vec::with_capacity(waiting.len());
        while !waiting.is_empty() {
            let (batch, rest) = waiting.split_at(self.batch().min(waiting.len()));
            match self.call(batch).await? {
                Ok(decisions) => answers.extend(decisions.into_iter().map(answer)),
                Err(_) => {
                    let failures = usize::from(batch.len() == 1);
                    for game in batch {
                        answers.push(self.ask_alone(game, failures).await?);
                    }
                }
            }
            waiting = rest;
        }
        Ok(answers)
    }

    /// Stops its process, if the arena started it.
    pub async fn close(&self) {
        if let Some(connection) = self.connection.lock().await.take() {
            connection.close().await;
        }
    }

    /// One failure may be bad luck, such as a restart. An observation is to blame once it has
    /// failed twice with no other in the call.
    async fn ask_alone(&self, game: &Match, mut failures: usize) -> Result<Answer, Gone> {
        loop {
            match self.call(slice::from_ref(&game)).await? {
                Ok(mut decisions) => return Ok(answer(decisions.pop().unwrap_or_default())),
                Err(fault) if failures > 0 => return Ok(Err(fault)),
                Err(_) => failures += 1,
            }
        }
    }

    async fn call(&self, batch: &[&Match]) -> Result<Result<Vec<Decision>, Fault>, Gone> {
        let (mut request, mut wire) = (DecideRequest::default(), Default::default());
        for seen in batch.iter().filter_map(|game| game.observe(self.move_time)) {
            seen.write_to(&mut wire);
            request.push(&wire);
        }

        let mut slot = self.connection.lock().await;
        let connection = match &mut *slot {
            Some(connection) => connection,
            None => slot.insert(self.reconnect().await?),
        };
        let started = Instant::now();
        let outcome = connection.decide(request, self.move_time).await;
        self.resize_batch(batch.len(), started.elapsed());

        if let Err(Fault { kind, detail }) = &outcome {
            tracing::info!(agent = ?self.name, size = batch.len(), kind = kind.name(), ?detail, "a call failed");
            if matches!(kind, FaultKind::Timeout | FaultKind::Crash)
                && let Some(broken) = slot.take()
            {
                broken.close().await;
            }
        }
        Ok(outcome)
    }

    /// A fast call allows one of four times its size, and a slow one only half its size.
    fn resize_batch(&self, sent: usize, took: Duration) {
        let fast = LONGEST_FAST_CALL.min(self.move_time / 8);
        if took < fast {
            self.batch.fetch_max(self.max_batch.min(sent * 4), Ordering::Relaxed);
        } else if took > fast * 4 {
            self.batch.store(sent.div_ceil(2), Ordering::Relaxed);
        }
    }

    async fn reconnect(&self) -> Result<Connection, Gone> {
        let (give_up, mut pause) = (Instant::now() + PATIENCE, FIRST_PAUSE);
        loop {
            match Connection::open(&self.source).await {
                Ok(connection) => return Ok(connection),
                Err(problem) if Instant::now() >= give_up => {
                    return Err(Gone { name: self.name.clone(), problem });
                }
                Err(problem) if pause == FIRST_PAUSE => {
                    tracing::warn!(agent = ?self.name, ?problem, "waiting up to {PATIENCE:?} for an agent");
                }
                Err(_) => {}
            }
            sleep(pause).await;
            pause = LONGEST_PAUSE.min(pause * 2);
        }
    }
}

fn answer(decision: Decision) -> Answer {
    match decision.answer {
        Some(decision::Answer::MoveIndex(index)) => Ok(index as usize),
        Some(decision::Answer::Error(text)) => Err(Fault::new(FaultKind::Error, text)),
        None => Err(Fault::new(FaultKind::Illegal, "the decision held neither a move nor an error")),
    }
}
