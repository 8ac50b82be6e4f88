//! An agent in a tournament: how large its batches are, and who is to blame when a call fails.

use std::{
    slice,
    sync::{MutexGuard, PoisonError},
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
    batch::BatchSize,
    connection::Connection,
    tournament::{Fault, FaultKind},
};

/// How long an agent may stay unreachable before the tournament stops.
const PATIENCE: Duration = Duration::from_secs(30);
const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

/// A move's index, not yet checked against the legal moves, or the reason to forfeit.
pub(crate) type Answer = Result<usize, Fault>;

/// An agent that stayed unreachable, or came back as another. That is no result: its matches remain unplayed.
#[derive(Debug, thiserror::Error)]
#[error("the agent {name:?} {problem}")]
pub(crate) struct Gone {
    name: String,
    problem: String,
}

pub(crate) struct Player {
    name: String,
    source: Source,
    move_time: Duration,
    /// The name and version that it first gave.
    identity: [String; 2],
    batch: std::sync::Mutex<BatchSize>,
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
            identity: connection.identity(),
            batch: BatchSize::new(max_batch as usize, move_time).into(),
            connection: Mutex::new(Some(connection)),
        }
    }

    /// How many observations it is now sent at once.
    pub fn batch(&self) -> usize {
        self.batch_size().get()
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
                    let mut has_culprit = false;
                    for game in batch {
                        let alone = self.ask_alone(game, failures).await?;
                        has_culprit |= alone.is_err();
                        answers.push(alone.and_then(answer));
                    }
                    if !has_culprit && batch.len() > 1 {
                        self.batch_size().was_too_large(batch.len());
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
    async fn ask_alone(&self, game: &Match, mut failures: usize) -> Result<Result<Decision, Fault>, Gone> {
        loop {
            match self.call(slice::from_ref(&game)).await? {
                Ok(mut decisions) => return Ok(Ok(decisions.pop().unwrap_or_default())),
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
        let fault = match connection.decide(request, self.move_time).await {
            Ok(decisions) => {
                self.batch_size().answered(batch.len(), started.elapsed());
                return Ok(Ok(decisions));
            }
            Err(Fault { kind, mut detail }) => {
                if let Some(broken) = slot.take_if(|_| matches!(kind, FaultKind::Timeout | FaultKind::Crash))
                {
                    detail += &broken.close().await;
                }
                Fault::new(kind, detail)
            }
        };
        let Fault { kind, detail } = &fault;
        tracing::info!(agent = ?self.name, size = batch.len(), kind = kind.name(), ?detail, "a call failed");
        Ok(Err(fault))
    }

    fn batch_size(&self) -> MutexGuard<'_, BatchSize> {
        self.batch.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn reconnect(&self) -> Result<Connection, Gone> {
        let (give_up, mut pause) = (Instant::now() + PATIENCE, FIRST_PAUSE);
        loop {
            match Connection::open(&self.source).await {
                Ok(connection) if connection.identity() == self.identity => return Ok(connection),
                Ok(other) => {
                    let problem = format!(
                        "came back as {:?}, but began as {:?}",
                        other.identity().join(" "),
                        self.identity.join(" ")
                    );
                    other.close().await;
                    return Err(Gone { name: self.name.clone(), problem });
                }
                Err(problem) if Instant::now() >= give_up => {
                    let problem = format!("was unreachable for {PATIENCE:?}: {problem}");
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
