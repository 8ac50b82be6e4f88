//! One replica of an agent: who is to blame when a call fails, and when it is given up.

use std::{
    slice,
    sync::{
        OnceLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use boneyard_dominoes::Match;
use boneyard_proto::{
    agent::v1::{DecideRequest, Decision, decision},
    status::shortened,
};
use tokio::{
    sync::Mutex,
    time::{Instant, sleep, timeout},
};

use super::{
    batch::BatchSize,
    connection::Connection,
    roster::{Endpoint, Source},
};
use crate::tournament::{
    entrant::Identity,
    limits,
    record::{Fault, FaultKind, ThinkTime},
    settings::RunOptions,
};

const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

/// A move's index, not yet checked against the legal moves, or the reason to forfeit.
pub(crate) type Answer = Result<usize, Fault>;

/// An agent that stayed unreachable, or came back as another. That is no result: its matches remain unplayed.
#[derive(Clone, Debug)]
pub(crate) struct Gone(pub String);

/// What an agent is held to.
#[derive(Clone)]
pub(crate) struct CallSettings {
    pub name: String,
    /// Who it must be after each new connection.
    pub identity: Option<Identity>,
    pub move_time: Duration,
    pub options: RunOptions,
}

pub(crate) struct Replica {
    settings: CallSettings,
    endpoint: Endpoint,
    patience: Duration,
    batch: parking_lot::Mutex<BatchSize>,
    is_stalling: AtomicBool,
    gone: OnceLock<Gone>,
    /// One observation that it has answered in time.
    known_good: OnceLock<DecideRequest>,
    /// Empty after a call that broke it.
    connection: Mutex<Option<Connection>>,
}

impl Replica {
    /// Without a connection, it makes one when first asked.
    pub fn new(mut settings: CallSettings, endpoint: Endpoint, connection: Option<Connection>) -> Self {
        let mut batch =
            BatchSize::new(settings.options.max_batch.unwrap_or(limits::BATCH) as usize, settings.move_time);
        if let Some(connection) = &connection {
            batch.limit(connection.description.max_batch);
            settings.identity = Some(connection.identity());
        }
        let start_time = match &endpoint.source {
            Source::Command(launch) => launch.start_time.unwrap_or_default(),
            Source::Address(_) => Duration::ZERO,
        };
        Self {
            patience: settings.options.withdrawal_time().saturating_add(start_time),
            settings,
            endpoint,
            batch: batch.into(),
            is_stalling: connection.is_none().into(),
            gone: OnceLock::new(),
            known_good: OnceLock::new(),
            connection: Mutex::new(connection),
        }
    }

    pub fn identity(&self) -> Option<Identity> {
        self.settings.identity.clone()
    }

    pub fn gone(&self) -> Option<Gone> {
        self.gone.get().cloned()
    }

    /// How many observations it is now sent at once.
    pub fn batch(&self) -> usize {
        if self.is_stalling() { 1 } else { self.batch.lock().get() }
    }

    /// Whether its last call timed out or broke the connection.
    pub fn is_stalling(&self) -> bool {
        self.is_stalling.load(Relaxed)
    }

    /// Answers for the matches in order. All must be waiting for this agent's choice. It stops short
    /// after a time-out or crash forfeit, so that the referee can give up before many more.
    pub async fn choose(
        &self,
        mut waiting: &[&Match],
        think_time: &mut ThinkTime,
    ) -> Result<Vec<Answer>, Gone> {
        let mut answers = Vec::with_capacity(waiting.len());
        while !waiting.is_empty() {
            let (batch, rest) = waiting.split_at(self.batch().min(waiting.len()));
            waiting = rest;
            if let Ok(decisions) = self.call(batch, think_time).await? {
                answers.extend(decisions.into_iter().map(answer));
                continue;
            }
            let mut has_culprit = false;
            for game in batch {
                let alone = self.ask_alone(game, usize::from(batch.len() == 1), think_time).await?;
                let has_stalled = alone.as_ref().is_err_and(|fault| fault.kind.is_stall());
                has_culprit |= alone.is_err();
                answers.push(alone.and_then(answer));
                if has_stalled {
                    return Ok(answers);
                }
            }
            if !has_culprit && batch.len() > 1 {
                self.batch.lock().was_too_large(batch.len());
            }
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
    async fn ask_alone(
        &self,
        game: &Match,
        mut failures: usize,
        think_time: &mut ThinkTime,
    ) -> Result<Result<Decision, Fault>, Gone> {
        loop {
            match self.call(slice::from_ref(&game), think_time).await? {
                Ok(mut decisions) => return Ok(Ok(decisions.pop().unwrap_or_default())),
                Err(fault) if failures > 0 => return Ok(Err(fault)),
                Err(_) => failures += 1,
            }
        }
    }

    #[tracing::instrument(skip_all, fields(agent = ?self.settings.name, size = batch.len()))]
    async fn call(
        &self,
        batch: &[&Match],
        think_time: &mut ThinkTime,
    ) -> Result<Result<Vec<Decision>, Fault>, Gone> {
        let request = self.request(batch);
        let mut slot = self.connection.lock().await;
        let connection = match &mut *slot {
            Some(connection) => connection,
            None => slot.insert(self.reconnect(None).await?),
        };
        let _turn = self.endpoint.turn.lock().await;
        let started = Instant::now();
        let outcome = connection.decide(request, self.settings.move_time).await;
        let took = started.elapsed();
        // The time of a batch that failed belongs to no one observation.
        if outcome.is_ok() || batch.len() == 1 {
            *think_time += ThinkTime::of_call(batch.len(), took);
        }
        self.is_stalling.store(outcome.as_ref().is_err_and(|fault| fault.kind.is_stall()), Relaxed);

        Ok(match outcome {
            Ok(decisions) => {
                tracing::debug!(?took, "a call was answered");
                self.batch.lock().answered(batch.len(), took);
                self.known_good.get_or_init(|| self.request(&batch[..1]));
                Ok(decisions)
            }
            Err(Fault { kind, mut detail }) => {
                if let Some(broken) = slot.take_if(|_| kind.is_stall()) {
                    detail += &broken.close().await;
                }
                tracing::info!(kind = kind.name(), ?detail, "a call failed");
                // An agent that we cannot restart may still be at work on that call, and the next
                // would wait behind it. So its turn is held until it answers something again.
                if let (FaultKind::Timeout, Source::Address(_), Some(probe)) =
                    (kind, &self.endpoint.source, self.known_good.get())
                {
                    *slot = Some(self.reconnect(Some(probe)).await?);
                }
                Err(Fault::new(kind, detail))
            }
        })
    }

    fn request(&self, batch: &[&Match]) -> DecideRequest {
        let (mut request, mut wire) = (DecideRequest::default(), Default::default());
        for seen in batch.iter().filter_map(|game| game.observe(self.settings.move_time)) {
            seen.write_to(&mut wire);
            request.push(&wire);
        }
        request
    }

    async fn reconnect(&self, probe: Option<&DecideRequest>) -> Result<Connection, Gone> {
        if let Some(gone) = self.gone() {
            return Err(gone);
        }
        let mut problem = "it did not answer Describe".to_owned();
        let reason = match timeout(self.patience, self.keep_trying(probe, &mut problem)).await {
            Ok(connection) => {
                match self.settings.identity.as_ref().filter(|&was| *was != connection.identity()) {
                    Some(was) => format!(
                        "it came back as {:?}, but was {:?}",
                        connection.identity().to_string(),
                        was.to_string()
                    ),
                    None => {
                        self.batch.lock().limit(connection.description.max_batch);
                        return Ok(connection);
                    }
                }
            }
            Err(_) => format!("it was unreachable for {:?}: {problem}", self.patience),
        };
        tracing::warn!(agent = ?self.settings.name, ?reason, "a process or address of an agent is given up");
        Err(self.gone.get_or_init(|| Gone(shortened(reason))).clone())
    }

    async fn keep_trying(&self, probe: Option<&DecideRequest>, last_problem: &mut String) -> Connection {
        let mut pause = FIRST_PAUSE;
        loop {
            match Connection::open(&self.endpoint).await {
                Ok(connection) => {
                    let Some(probe) = probe else { return connection };
                    *last_problem = "it stayed busy after a time-out".to_owned();
                    if !connection
                        .decide(probe.clone(), self.settings.move_time)
                        .await
                        .is_err_and(|fault| fault.kind.is_stall())
                    {
                        return connection;
                    }
                }
                Err(problem) => *last_problem = problem,
            }
            if pause == FIRST_PAUSE {
                tracing::warn!(agent = ?self.settings.name, problem = ?last_problem, "waiting up to {:?} for an agent", self.patience);
            }
            sleep(pause).await;
            pause = LONGEST_PAUSE.min(self.patience / 4).min(pause * 2).max(2 * FIRST_PAUSE);
        }
    }
}

pub(crate) fn answer(decision: Decision) -> Answer {
    match decision.answer {
        Some(decision::Answer::MoveIndex(index)) => Ok(index as usize),
        Some(decision::Answer::Error(text)) => Err(Fault::new(FaultKind::Error, text)),
        None => Err(Fault::new(FaultKind::Illegal, "the decision held neither a move nor an error")),
    }
}
