//! The agents that people are playing. Games share them, and one that is left alone is stopped.

use std::{
    collections::HashMap,
    path::PathBuf,
    sync::{Arc, Weak},
    time::Duration,
};

use boneyard_dominoes::Match;
use boneyard_proto::status::{invalid, shortened};
use futures_util::future::join_all;
use parking_lot::Mutex;
use tokio::{
    sync::Semaphore,
    time::{Instant, sleep},
};
use tonic::Status;

use crate::{
    agent::{
        admission::{STARTING_AT_ONCE, Unfit, open_replicas},
        replica::{Answer, CallSettings},
        replicas::Agent,
        roster::Roster,
    },
    tournament::{
        entrant::Entrant,
        limits,
        settings::{RunOptions, Settings},
    },
};

const IDLE_TIME: Duration = Duration::from_secs(300);
/// How long a person waits for an agent that cannot be reached.
const PATIENCE: Duration = Duration::from_secs(3);

pub(super) struct Ready {
    pub agent: Agent,
    /// Its default name.
    pub name: String,
}

/// How it was entered, the rule set that it has agreed to, its time limit, and the roster's edition.
type Key = (String, &'static str, Duration, u64);
/// With the time of each one's last use.
type Kept = Mutex<HashMap<Key, (Arc<Ready>, Instant)>>;

pub(super) struct Opponents {
    roster: Arc<Roster>,
    logs: PathBuf,
    kept: Arc<Kept>,
    starting: Semaphore,
}

impl Opponents {
    pub fn new(roster: Arc<Roster>, logs: PathBuf) -> Self {
        Self { roster, logs, kept: Arc::default(), starting: Semaphore::new(STARTING_AT_ONCE) }
    }

    pub async fn ready(&self, agent: &str, settings: &Settings) -> Result<Arc<Ready>, Status> {
        let key = (agent.to_owned(), settings.rules.name(), settings.move_time, self.roster.edition());
        if let Some((ready, used)) =
            self.kept.lock().get_mut(&key).filter(|(ready, _)| ready.agent.gone().is_none())
        {
            *used = Instant::now();
            return Ok(ready.clone());
        }
        let ready = Arc::new(self.start(agent, settings).await?);
        let mut kept = self.kept.lock();
        if kept.len() >= limits::OPPONENTS {
            let idle = kept.iter().filter(|(_, (ready, _))| Arc::strong_count(ready) == 1);
            let oldest = idle.min_by_key(|(_, (_, used))| *used).map(|(key, _)| key.clone());
            kept.remove(
                &oldest
                    .ok_or_else(|| Status::resource_exhausted("too many agents are in games; try again"))?,
            );
        }
        kept.insert(key, (ready.clone(), Instant::now()));
        tokio::spawn(stop_when_idle(Arc::downgrade(&self.kept), Arc::downgrade(&ready)));
        Ok(ready)
    }

    /// Notes in `opponent` the time that it took, and any change of its version.
    pub async fn ask(
        &self,
        opponent: &mut Entrant,
        settings: &Settings,
        game: &Match,
    ) -> Result<Answer, Status> {
        // The reason ends with the agent's last output, which may show its hand.
        let away = |reason: &str| {
            tracing::warn!(agent = ?opponent.name, ?reason, "a game's agent is not ready");
            Status::unavailable("the agent cannot be reached, so the move was not made; try it again")
        };
        let ready = self.ready(&opponent.agent, settings).await.map_err(|status| away(status.message()))?;
        let mut think_time = opponent.think_time;
        let answer = loop {
            let answers =
                ready.agent.choose(&[game], &mut think_time).await.map_err(|gone| away(&gone.to_string()))?;
            if let Some(answer) = answers.into_iter().flatten().next() {
                break answer;
            }
        };
        opponent.think_time = think_time;
        if let Some(now) = ready.agent.identity().filter(|now| opponent.identity.as_ref() != Some(now)) {
            opponent.changed_to = Some(now.to_string());
        }
        Ok(answer)
    }

    pub async fn dismiss(&self) {
        let all: Vec<_> = self.kept.lock().drain().map(|(_, (ready, _))| ready).collect();
        join_all(all.iter().map(|ready| ready.agent.close())).await;
    }

    async fn start(&self, agent: &str, settings: &Settings) -> Result<Ready, Status> {
        let found = self.roster.find(agent).map_err(|problem| invalid("opponent.agent", problem))?;
        let replicas =
            open_replicas(&found, settings.rules, &self.starting).await.map_err(|unfit| match unfit {
                Unfit::NotReady(problem) => Status::failed_precondition(shortened(format_args!(
                    "the agent {agent:?} is not ready: {problem}"
                ))),
                Unfit::Shortage(lack) => Status::resource_exhausted(lack),
                Unfit::Unwilling(problem) => {
                    invalid("opponent.agent", format_args!("the agent {agent:?} is unfit: {problem}"))
                }
            })?;
        let name = if found.names_itself { replicas[0].description.name.clone() } else { agent.to_owned() };
        found.log.save_in(&self.logs, 0, &name);
        let options = RunOptions { withdraw_after: Some(PATIENCE), ..RunOptions::default() };
        let settings = CallSettings {
            name: name.clone(),
            identity: Some(replicas[0].identity()),
            rules: settings.rules,
            move_time: settings.move_time,
            options,
        };
        Ok(Ready { agent: Agent::new(settings, found, replicas), name })
    }
}

/// Dropping an agent ends its processes.
async fn stop_when_idle(kept: Weak<Kept>, ready: Weak<Ready>) {
    while ready.strong_count() > 0 {
        sleep(IDLE_TIME).await;
        let Some(kept) = kept.upgrade() else { return };
        kept.lock().retain(|_, (_, used)| used.elapsed() < IDLE_TIME);
    }
}
