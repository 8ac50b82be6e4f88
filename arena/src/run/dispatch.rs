//! Handing a tournament's jobs to whoever plays them, and storing what they return.

use std::{
    collections::{BTreeMap, HashMap},
    time::{Duration, Instant},
};

use boneyard_dominoes::MatchKey;
use tokio::{
    task::{self, AbortHandle, JoinError, JoinSet},
    time::timeout,
};
use tracing::Instrument;

use super::{
    job_runner::JobRunner,
    ledger::Ledger,
    referee::{Job, Unplayed},
    schedule::Schedule,
};
use crate::{
    store::{error::StoreError, file::Store},
    tournament::{record::Played, state::Tournament},
};

/// How soon other jobs take the places of those whose agent has stopped answering.
const LOOK_INTERVAL: Duration = Duration::from_millis(100);
/// How long a pairing's second job may wait for the pace of its first.
const PACE_WAIT: Duration = Duration::from_secs(1);
/// A pairing gets no new job while so many of its results, for each job in play, wait for an earlier one.
/// They are in memory alone, and a stop loses them. It grows with the workers, so that it caps no number of them.
const EARLY_JOBS: usize = 4;

/// Why a run could not go on.
#[derive(Debug, thiserror::Error)]
pub(crate) enum RunError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("the referee failed: {0}")]
    Referee(#[from] JoinError),
    #[error("the broker refused to make a queue: {0}")]
    Broker(String),
}

/// Plays every unplayed match that can be played. Returns what to say if any are left.
/// Dropping the future stops the play, and loses only the jobs that have not been stored.
pub(crate) async fn run(
    tournament: &Tournament,
    runner: &impl JobRunner,
    store: &Store,
) -> Result<String, RunError> {
    let Tournament { settings, pairings, .. } = tournament;
    let mut run = Run {
        tournament,
        runner,
        store,
        schedule: Schedule::new(
            pairings.iter().map(|pairing| pairing.played()),
            settings.matches_per_pairing,
        ),
        ledgers: pairings.iter().map(|pairing| Ledger::new(*settings, pairing.clone())).collect(),
        is_withdrawn: tournament.entrants.iter().map(|entrant| entrant.withdrawn.is_some()).collect(),
        given_up: BTreeMap::new(),
        playing: JoinSet::new(),
        jobs: HashMap::new(),
    };
    run.drop_closed_pairings();
    loop {
        run.start_jobs();
        match timeout(LOOK_INTERVAL, run.playing.join_next_with_id()).await {
            Ok(None) => {
                let usual = "the remaining matches are of withdrawn agents or stopped pairings";
                return Ok(run.given_up.into_values().next().unwrap_or(usual.to_owned()));
            }
            Ok(Some(Ok((job, result)))) => run.finish(job, result).await?,
            Ok(Some(Err(error))) if error.is_panic() => return Err(error.into()),
            Ok(Some(Err(_))) | Err(_) => {}
        }
    }
}

struct Run<'a, V> {
    tournament: &'a Tournament,
    runner: &'a V,
    store: &'a Store,
    schedule: Schedule,
    /// By pairing.
    ledgers: Vec<Ledger>,
    /// By entrant.
    is_withdrawn: Vec<bool>,
    /// Why no worker could play a pairing, by its position.
    given_up: BTreeMap<usize, String>,
    playing: JoinSet<Result<Played, Unplayed>>,
    /// Those that are still wanted.
    jobs: HashMap<task::Id, JobInPlay>,
}

struct JobInPlay {
    /// Of its pairing.
    position: usize,
    matches: u32,
    started: Instant,
    handle: AbortHandle,
}

impl<V: JobRunner> Run<'_, V> {
    /// An agent that hangs or is away must not hold up the others. So its jobs do not count against
    /// the concurrency, and it gets a new one only when it has none.
    fn start_jobs(&mut self) {
        let Tournament { settings, options, pairings, .. } = self.tournament;
        let concurrency = options.concurrency.map_or_else(|| self.runner.capacity(), |jobs| jobs as usize);
        let stalling: Vec<bool> =
            (0..self.is_withdrawn.len()).map(|entrant| self.runner.is_stalling(entrant)).collect();
        loop {
            let busy: Vec<[usize; 2]> =
                self.jobs.values().map(|job| pairings[job.position].entrants).collect();
            let is_well = |&entrant: &usize| !stalling[entrant];
            if busy.iter().filter(|pair| pair.iter().all(is_well)).count() >= concurrency {
                return;
            }
            let (left, learning) = (self.schedule.left(), self.learning_pace());
            let size = |position: usize, soon: u32| {
                let pair = pairings[position].entrants;
                let is_free =
                    pair.iter().all(|entrant| is_well(entrant) || !busy.as_flattened().contains(entrant));
                let is_near_the_store = self.ledgers[position].early_jobs() < EARLY_JOBS * concurrency;
                (is_free && is_near_the_store && !learning.contains(&position)).then(|| {
                    self.runner.job_size(pair, left).max(self.runner.largest_quick_job(pair).min(soon))
                })
            };
            let Some((position, indexes)) = self.schedule.next(size) else { return };

            let names = self.tournament.names(&pairings[position]);
            let span = tracing::info_span!("pairing", a = ?names[0], b = ?names[1], matches = ?indexes);
            let (first_index, matches) = (indexes.start, indexes.len() as u32);
            let keys = indexes.map(|index| MatchKey::derive(settings.seed, &settings.rules, names, index));
            let job = Job { rules: settings.rules, first_index, keys: keys.collect() };
            let handle =
                self.playing.spawn(self.runner.play(pairings[position].entrants, job).instrument(span));
            self.jobs.insert(handle.id(), JobInPlay { position, matches, started: Instant::now(), handle });
        }
    }

    /// The pairings whose small job is about to show that they can have a large one. Another small one would take as
    /// many calls as that.
    fn learning_pace(&self) -> Vec<usize> {
        let is_small = |job: &&JobInPlay| {
            job.matches < self.runner.largest_quick_job(self.tournament.pairings[job.position].entrants) / 4
        };
        let young = self.jobs.values().filter(|job| job.started.elapsed() < PACE_WAIT);
        young.filter(is_small).map(|job| job.position).collect()
    }

    async fn finish(&mut self, job: task::Id, result: Result<Played, Unplayed>) -> Result<(), StoreError> {
        let Some(JobInPlay { position, started, .. }) = self.jobs.remove(&job) else { return Ok(()) };
        let ledger = &mut self.ledgers[position];
        match result {
            Ok(played) => {
                self.schedule.note_pace(position, &played.records, started.elapsed());
                let in_order = ledger.add(played);
                self.store.add_matches(self.tournament, position, in_order, ledger.pairing.streaks).await?;
                if !ledger.is_closed() {
                    return Ok(());
                }
            }
            Err(Unplayed::Nowhere(reason)) => {
                tracing::warn!(agents = ?self.tournament.names(&ledger.pairing), ?reason, "a pairing is given up");
                self.given_up.insert(position, reason);
            }
            Err(Unplayed::Absent { side, reason }) => {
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
            !ledger.is_closed()
                && !self.given_up.contains_key(&position)
                && !ledger.pairing.entrants.iter().any(|&entrant| self.is_withdrawn[entrant])
        };
        self.schedule.retain(is_open);
        self.jobs.extract_if(|_, job| !is_open(job.position)).for_each(|(_, job)| job.handle.abort());
    }
}
