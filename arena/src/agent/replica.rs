//! One replica of an agent: who is to blame when a call fails, and when it is given up.

use std::{
    slice,
    sync::{
        OnceLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use boneyard_dominoes::{Match, ObservationWriter, Rules};
use boneyard_proto::{
    agent::v1::{DecideRequest, Decision, decision},
    status::shortened,
};
use tokio::{sync::Mutex, time::sleep};

use super::{
    batch::BatchSize,
    clock::timeout,
    connection::Connection,
    roster::{Endpoint, Source},
    unavailable::Unavailable,
};
use crate::tournament::{
    entrant::Identity,
    limits,
    record::{Fault, FaultKind, ThinkTime},
    settings::RunOptions,
};

const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
/// How often a call may fail for what this machine lacks, before the replica is given up.
const SHORTAGES: usize = 10;
/// After so long without a call, another program may be at an address.
const IDLE_TIME: Duration = Duration::from_secs(1);

/// How many matches are fetched into the processor's cache together.
pub(crate) const PREFETCHED: usize = 32;

/// A move's index, not yet checked against the legal moves, or the reason to forfeit.
pub(crate) type Answer = Result<usize, Fault>;

/// What an agent is held to.
#[derive(Clone)]
pub(crate) struct CallSettings {
    pub name: String,
    /// Who it must be after each new connection.
    pub identity: Option<Identity>,
    pub rules: Rules,
    pub move_time: Duration,
    pub options: RunOptions,
}

/// A call that failed as a whole.
#[derive(Clone)]
struct Failure {
    fault: Fault,
    /// Whether the agent passed a limit on its memory or processes.
    is_excess: bool,
}

pub(crate) struct Replica {
    settings: CallSettings,
    endpoint: Endpoint,
    patience: Duration,
    batch: parking_lot::Mutex<BatchSize>,
    is_stalling: AtomicBool,
    /// It stayed unreachable, or came back as another. That is no result: its matches remain unplayed.
    gone: OnceLock<Unavailable>,
    /// One observation that it has answered in time.
    known_good: OnceLock<DecideRequest>,
    /// Whether it has been given the time to finish a call that an earlier run left with it.
    was_waited_for: AtomicBool,
    /// When its last call ended.
    last_call: parking_lot::Mutex<Instant>,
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
            was_waited_for: false.into(),
            last_call: Instant::now().into(),
            connection: Mutex::new(connection),
        }
    }

    pub fn identity(&self) -> Option<Identity> {
        self.settings.identity.clone()
    }

    pub fn gone(&self) -> Option<Unavailable> {
        self.gone.get().cloned()
    }

    /// How many observations it is now sent at once.
    pub fn batch(&self) -> usize {
        if self.is_stalling() { 1 } else { self.batch.lock().get() }
    }

    /// How many observations it may come to be sent at once.
    pub fn largest_batch(&self) -> usize {
        if self.is_stalling() { 1 } else { self.batch.lock().most() }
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
    ) -> Result<Vec<Answer>, Unavailable> {
        let mut answers = Vec::with_capacity(waiting.len());
        while !waiting.is_empty() {
            let (batch, rest) = waiting.split_at(self.batch().min(waiting.len()));
            waiting = rest;
            let failure = match self.call(batch, think_time).await? {
                Ok(decisions) => {
                    answers.extend(decisions.into_iter().map(answer));
                    continue;
                }
                Err(failure) => failure,
            };
            let mut has_culprit = false;
            for game in batch {
                let earlier = (batch.len() == 1).then(|| failure.clone());
                let alone = self.ask_alone(game, earlier, think_time).await?;
                let has_stalled = alone.as_ref().is_err_and(|fault| fault.kind.is_stall());
                has_culprit |= alone.is_err();
                answers.push(alone.and_then(answer));
                if has_stalled {
                    return Ok(answers);
                }
            }
            if !has_culprit && batch.len() > 1 {
                self.batch.lock().was_too_large(batch.len());
                // Passing a limit always costs a match, as when memory leaks.
                if let Some(last) = answers.last_mut().filter(|_| failure.is_excess) {
                    *last = Err(failure.fault);
                    return Ok(answers);
                }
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
    /// failed twice with no other in the call, or once by passing a limit.
    async fn ask_alone(
        &self,
        game: &Match,
        mut earlier: Option<Failure>,
        think_time: &mut ThinkTime,
    ) -> Result<Result<Decision, Fault>, Unavailable> {
        loop {
            if let Some(failure) = earlier.take_if(|failure| failure.is_excess) {
                return Ok(Err(failure.fault));
            }
            match self.call(slice::from_ref(&game), think_time).await? {
                Ok(mut decisions) => return Ok(Ok(decisions.pop().unwrap_or_default())),
                Err(failure) if earlier.is_some() => return Ok(Err(failure.fault)),
                Err(failure) => earlier = Some(failure),
            }
        }
    }

    #[tracing::instrument(skip_all, fields(agent = ?self.settings.name, size = batch.len()))]
    async fn call(
        &self,
        batch: &[&Match],
        think_time: &mut ThinkTime,
    ) -> Result<Result<Vec<Decision>, Failure>, Unavailable> {
        let request = self.request(batch);
        let mut slot = self.connection.lock().await;
        slot.take_if(|_| self.may_have_been_replaced());
        let mut shortages = 0..SHORTAGES;
        loop {
            let connection = match &mut *slot {
                Some(connection) => connection,
                None => slot.insert(self.reconnect(None).await?),
            };
            let _turn = self.endpoint.turn.lock().await;
            let (mut outcome, took) = connection.decide(&request, self.settings.move_time).await;
            *self.last_call.lock() = Instant::now();
            let is_excess = connection.excess().is_some();
            super::metrics::count_call(batch.len(), took);
            self.is_stalling.store(outcome.as_ref().is_err_and(|fault| fault.kind.is_stall()), Relaxed);
            match &mut outcome {
                Ok(_) => {
                    tracing::debug!(?took, "a call was answered");
                    self.batch.lock().answered(batch.len(), took);
                    self.known_good.get_or_init(|| self.request(&batch[..1]));
                }
                Err(fault) => {
                    let shortage = Unavailable::present_shortage().filter(|_| !is_excess);
                    if let Some(broken) = slot.take_if(|_| fault.kind.is_stall()) {
                        *fault = Fault::new(fault.kind, fault.detail.clone() + &broken.close().await);
                    }
                    tracing::info!(kind = fault.kind.name(), detail = ?fault.detail, "a call failed");
                    if let Some(shortage) = shortage {
                        shortages.next().ok_or_else(|| self.give_up(shortage))?;
                        sleep(LONGEST_PAUSE).await;
                        continue;
                    }
                    if fault.kind == FaultKind::Timeout && self.wait_until_free(&mut slot).await? {
                        continue;
                    }
                }
            }
            // The time of a batch that failed belongs to no one observation.
            if outcome.is_ok() || batch.len() == 1 {
                *think_time += ThinkTime::of_call(batch.len(), took);
            }
            return Ok(outcome.map_err(|fault| Failure { fault, is_excess }));
        }
    }

    /// A channel connects again by itself, and would send a later rule set to an older program before its `Describe` is known.
    fn may_have_been_replaced(&self) -> bool {
        matches!(self.endpoint.source, Source::Address(_))
            && !self.settings.rules.is_of_the_first_four()
            && self.last_call.lock().elapsed() > IDLE_TIME
    }

    /// An agent that we cannot restart may still be at work on a call that timed out, and the next would
    /// wait behind it. So its turn is held until it answers something again.
    ///
    /// Returns whether the time-out is excused. That is so for its first call, if it then answers: it may have
    /// been busy with a call of a run that was stopped. If it does not, its time-outs count.
    async fn wait_until_free(&self, slot: &mut Option<Connection>) -> Result<bool, Unavailable> {
        if !matches!(self.endpoint.source, Source::Address(_)) {
            return Ok(false);
        }
        if let Some(probe) = self.known_good.get() {
            *slot = Some(self.reconnect(Some(probe)).await?);
            return Ok(false);
        }
        if self.was_waited_for.swap(true, Relaxed) {
            return Ok(false);
        }
        let probe = self.request(&[&Match::new(self.settings.rules, [0; 32].into())]);
        let Ok(connection) = self.keep_trying(Some(&probe)).await else { return Ok(false) };
        *slot = Some(self.admit(connection)?);
        self.known_good.get_or_init(|| probe);
        Ok(true)
    }

    fn request(&self, batch: &[&Match]) -> DecideRequest {
        let (mut request, mut writer) =
            (DecideRequest::with_capacity(batch.len()), ObservationWriter::new(self.settings.rules));
        for games in batch.chunks(PREFETCHED) {
            games.iter().for_each(|game| game.prefetch());
            for game in games {
                if let Some(seen) = writer.write(game, self.settings.move_time) {
                    request.push_encoded(seen);
                }
            }
        }
        request
    }

    async fn reconnect(&self, probe: Option<&DecideRequest>) -> Result<Connection, Unavailable> {
        if let Some(gone) = self.gone() {
            return Err(gone);
        }
        self.admit(self.keep_trying(probe).await.map_err(|problem| self.give_up(problem))?)
    }

    fn admit(&self, connection: Connection) -> Result<Connection, Unavailable> {
        let now = connection.identity();
        if let Some(was) = self.settings.identity.as_ref().filter(|&was| *was != now) {
            let reason = format!("it came back as {:?}, but was {:?}", now.to_string(), was.to_string());
            return Err(self.give_up(Unavailable::Agent(shortened(reason))));
        }
        if let Err(problem) = connection.require(self.settings.rules) {
            return Err(
                self.give_up(Unavailable::Agent(shortened(format_args!("it came back, but {problem}"))))
            );
        }
        self.batch.lock().limit(connection.description.max_batch);
        Ok(connection)
    }

    fn give_up(&self, reason: Unavailable) -> Unavailable {
        tracing::warn!(agent = ?self.settings.name, reason = ?reason.to_string(), "a process or address of an agent is given up");
        self.gone.get_or_init(|| reason).clone()
    }

    /// Connects, for as long as the agent may be away. With a probe, it must also answer that in time.
    async fn keep_trying(&self, probe: Option<&DecideRequest>) -> Result<Connection, Unavailable> {
        let mut problem = Unavailable::Agent("it did not answer Describe".to_owned());
        let attempts = async {
            let mut pause = FIRST_PAUSE;
            loop {
                match (Connection::open(&self.endpoint).await, probe) {
                    (Ok(connection), None) => return connection,
                    // It is not probed, since it will not be admitted.
                    (Ok(connection), _) if connection.require(self.settings.rules).is_err() => {
                        return connection;
                    }
                    (Ok(connection), Some(probe)) => {
                        problem = Unavailable::Agent("it stayed busy after a time-out".to_owned());
                        let (outcome, _) = connection.decide(probe, self.settings.move_time).await;
                        if !outcome.is_err_and(|fault| fault.kind.is_stall()) {
                            return connection;
                        }
                    }
                    (Err(latest), _) => problem = latest,
                }
                if pause == FIRST_PAUSE {
                    tracing::warn!(agent = ?self.settings.name, problem = ?problem.to_string(), "waiting up to {:?} for an agent", self.patience);
                }
                sleep(pause).await;
                pause = LONGEST_PAUSE.min(self.patience / 4).min(pause * 2).max(2 * FIRST_PAUSE);
            }
        };
        timeout(self.patience, attempts).await.ok_or_else(|| match problem {
            Unavailable::Agent(problem) => Unavailable::Agent(shortened(format_args!(
                "it was unreachable for {:?}: {problem}",
                self.patience
            ))),
            ours => ours,
        })
    }
}

pub(crate) fn answer(decision: Decision) -> Answer {
    match decision.answer {
        Some(decision::Answer::MoveIndex(index)) => Ok(index as usize),
        Some(decision::Answer::Error(text)) => Err(Fault::new(FaultKind::Error, text)),
        None => Err(Fault::new(FaultKind::Illegal, "the decision held neither a move nor an error")),
    }
}
