//! Playing a tournament's jobs on this machine, and storing what they return.

use std::{collections::HashMap, num::NonZero, sync::Arc, thread, time::Duration};

use boneyard_dominoes::MatchKey;
use tokio::{
    task::{self, AbortHandle, JoinError, JoinSet},
    time::timeout,
};
use tracing::Instrument;

use crate::{
    Store, StoreError,
    ledger::Ledger,
    player::Player,
    record::Played,
    referee::{self, Absence, Job},
    schedule::Schedule,
    tournament::Tournament,
};

/// How soon other jobs take the places of those whose agent has stopped answering.
const LOOK_INTERVAL: Duration = Duration::from_millis(100);

/// Why a run could not go on.
#[derive(Debug, thiserror::Error)]
pub(crate) enum RunError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("the referee failed: {0}")]
    Referee(#[from] JoinError),
}

/// Plays every unplayed match that can be played. `players` are in the order of the entrants.
/// Dropping the future stops the play, and loses only the jobs that have not been stored.
pub(crate) async fn run(
    tournament: &Tournament,
    players: &[Arc<Player>],
    store: &Store,
) -> Result<(), RunError> {
    let Tournament { settings, pairings, .. } = tournament;
    let mut run = Run {
        tournament,
        players,
        store,
        schedule: Schedule::new(
            pairings.iter().map(|pairing| pairing.played()),
            settings.matches_per_pairing,
        ),
        ledgers: pairings.iter().map(|pairing| Ledger::new(*settings, pairing.clone())).collect(),
        is_withdrawn: tournament.entrants.iter().map(|entrant| entrant.withdrawn.is_some()).collect(),
        playing: JoinSet::new(),
        jobs: HashMap::new(),
    };
    run.drop_closed_pairings();
    loop {
        run.start_jobs();
        match timeout(LOOK_INTERVAL, run.playing.join_next_with_id()).await {
            Ok(None) => return Ok(()),
            Ok(Some(Ok((job, result)))) => run.finish(job, result).await?,
            Ok(Some(Err(error))) if error.is_panic() => return Err(error.into()),
            Ok(Some(Err(_))) | Err(_) => {}
        }
    }
}

struct Run<'a> {
    tournament: &'a Tournament,
    players: &'a [Arc<Player>],
    store: &'a Store,
    schedule: Schedule,
    /// By pairing.
    ledgers: Vec<Ledger>,
    /// By entrant.
    is_withdrawn: Vec<bool>,
    playing: JoinSet<Result<Played, Absence>>,
    /// The pairing of each job that is still wanted.
    jobs: HashMap<task::Id, (usize, AbortHandle)>,
}

impl Run<'_> {
    /// An agent that hangs or is away must not hold up the others. So its jobs do not count against
    /// the concurrency, and it gets a new one only when it has none.
    fn start_jobs(&mut self) {
        let Tournament { settings, options, pairings, .. } = self.tournament;
        // Two jobs a core keep it busy while one waits for an agent. Each agent takes one call at a
        // time, so more jobs than agents would only wait.
        let default =
            || (2 * thread::available_parallelism().map_or(1, NonZero::get)).min(self.players.len());
        let concurrency = options.concurrency.map_or_else(default, |jobs| jobs as usize);
        loop {
            let busy: Vec<[usize; 2]> =
                self.jobs.values().map(|&(position, _)| pairings[position].entrants).collect();
            let is_well = |&entrant: &usize| !self.players[entrant].is_stalling();
            if busy.iter().filter(|pair| pair.iter().all(is_well)).count() >= concurrency {
                return;
            }
            // No more matches than the slower agent takes at once, so that each step is one call to each.
            let size = |position: usize| {
                let pair = pairings[position].entrants;
                let is_free =
                    pair.iter().all(|entrant| is_well(entrant) || !busy.as_flattened().contains(entrant));
                pair.iter().map(|&entrant| self.players[entrant].batch() as u32).min().filter(|_| is_free)
            };
            let Some((position, indexes)) = self.schedule.next(size) else { return };

            let names = self.tournament.names(&pairings[position]);
            let span = tracing::info_span!("pairing", a = ?names[0], b = ?names[1], matches = ?indexes);
            let first_index = indexes.start;
            let keys = indexes.map(|index| MatchKey::derive(settings.seed, &settings.rules, names, index));
            let job = Job { rules: settings.rules, first_index, keys: keys.collect() };
            let [a, b] = pairings[position].entrants.map(|entrant| self.players[entrant].clone());
            let handle =
                self.playing.spawn(async move { referee::play(job, [&a, &b]).await }.instrument(span));
            self.jobs.insert(handle.id(), (position, handle));
        }
    }

    async fn finish(&mut self, job: task::Id, result: Result<Played, Absence>) -> Result<(), StoreError> {
        let Some((position, _)) = self.jobs.remove(&job) else { return Ok(()) };
        let ledger = &mut self.ledgers[position];
        match result {
            Ok(played) => {
                let in_order = ledger.add(played);
                self.store.add_matches(self.tournament, position, in_order, ledger.pairing.streaks).await?;
                if !ledger.is_closed() {
                    return Ok(());
                }
            }
            Err(Absence { side, reason }) => {
                let entrant = ledger.pairing.entrants[side];
                tracing::warn!(agent = ?self.tournament.entrants[entrant].name, "an agent is withdrawn");
                self.is_withdrawn[entrant] = true;
                self.store.withdraw(self.tournament.id, entrant, reason).await?;
            }
        }
        self.drop_closed_pairings();
        Ok(())
    }

    fn drop_closed_pairings(&mut self) {
        let is_open = |position: usize| {
            let ledger = &self.ledgers[position];
            !ledger.is_closed() && !ledger.pairing.entrants.iter().any(|&entrant| self.is_withdrawn[entrant])
        };
        self.schedule.retain(is_open);
        self.jobs
            .extract_if(|_, &mut (position, _)| !is_open(position))
            .for_each(|(_, (_, job))| job.abort());
    }
}
