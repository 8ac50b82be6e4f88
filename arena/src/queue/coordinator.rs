//! The arena's side of a distributed run: it keeps the queue, and answers the workers.

mod assignments;
mod code_sender;
mod live_workers;
mod queue_keeper;
mod reports;

use std::{
    convert::Infallible,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use boneyard_dominoes::Rules;
use boneyard_proto::{
    arena::v1::{Entry, RunOptions},
    queue::v1 as pb,
};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;
use tracing::Instrument;

use self::{
    assignments::{Assignments, Return},
    code_sender::CodeSender,
    live_workers::LiveWorkers,
    queue_keeper::QueueKeeper,
    reports::ReportHandler,
};
use super::{
    broker::Broker,
    protocol::{BEAT, RunId},
};
use crate::{
    agent::{clock::Stopwatch, turns::Turn},
    run::{
        dispatch::RunError,
        job_runner::JobRunner,
        referee::{Job, Unplayed},
    },
    store::{error::StoreError, file::Store},
    tournament::{
        entrant::Identity,
        limits,
        record::{Played, Streaks},
        state::Tournament,
    },
};

/// The jobs in play, whatever slots the workers claim to have.
const MOST_JOBS: usize = 8192;

/// Room in a report for a long match with the longest fault. A higher target makes a longer match. It is only a guess,
/// since a match of `jamaican` has no bound.
fn bytes_a_match(rules: Rules) -> usize {
    2000 + 8 * rules.target() as usize
}

/// An entrant, as it is left to the workers.
pub(crate) struct DelegatedAgent {
    /// How a worker finds it.
    pub agent: String,
    /// Who it must be, if that is known.
    pub identity: Option<Identity>,
    /// Those of the addresses that workers are given. Workers cannot take turns with each other, so a job
    /// holds these throughout. Otherwise a call could wait behind another worker's, on the agent's clock.
    pub turns: Vec<Arc<Turn>>,
}

pub(crate) struct Coordinator {
    broker: Broker,
    run: RunId,
    queue_keeper: QueueKeeper,
    handler: Arc<ReportHandler>,
    agents: Vec<DelegatedAgent>,
    /// By entrant. An agent at an address has one job queued at a time, or more would sit in workers' slots.
    queueing: Vec<tokio::sync::Mutex<()>>,
    patience: Duration,
    bytes_a_match: usize,
    /// The most matches in a job. It falls whenever a result does not fit in a message.
    largest_job: AtomicUsize,
}

impl Coordinator {
    /// `agents` has one for each entrant.
    pub fn new(broker: Broker, store: Store, tournament: &Tournament, agents: Vec<DelegatedAgent>) -> Self {
        let Tournament { id, settings, options, entrants, .. } = tournament;
        let entries = entrants.iter().zip(&agents).map(|(entrant, delegated)| match entrant.withdrawn {
            Some(_) => Entry::default(),
            None => Entry {
                agent: delegated.agent.clone(),
                name: entrant.name.clone(),
                move_time: entrant.move_time.and_then(|time| time.try_into().ok()),
            },
        });
        let for_workers = pb::RunSettings {
            rules: settings.rules.to_string(),
            move_time: settings.move_time.try_into().ok(),
            options: Some(RunOptions {
                max_batch: options.max_batch.unwrap_or_default(),
                withdraw_after: options.withdrawal_time().try_into().ok(),
                ..Default::default()
            }),
            entries: entries.collect(),
        };
        let names = entrants.iter().map(|entrant| entrant.name.clone()).collect();
        let identities = agents.iter().map(|delegated| delegated.identity.clone()).collect();
        let (run, assignments) = (RunId(rand::random()), Arc::new(Assignments::default()));
        Self {
            queue_keeper: QueueKeeper::new(broker.clone(), run, assignments.clone()),
            handler: Arc::new(ReportHandler {
                broker: broker.clone(),
                code: CodeSender::new(
                    broker.clone(),
                    store.clone(),
                    agents.iter().map(|delegated| delegated.agent.as_str()),
                ),
                workers: LiveWorkers::new(names, identities).into(),
                assignments,
                store,
                tournament: *id,
                settings: for_workers,
                over: CancellationToken::new(),
            }),
            broker,
            run,
            queueing: agents.iter().map(|_| Default::default()).collect(),
            agents,
            patience: options.withdrawal_time(),
            bytes_a_match: bytes_a_match(settings.rules),
            largest_job: (limits::BATCH as usize).into(),
        }
    }

    /// Must be polled for as long as jobs are played. It ends only with a failure.
    pub async fn attend(&self) -> Result<Infallible, RunError> {
        let _over = self.handler.over.clone().drop_guard();
        // First, since a queue that nobody answers for is swept away.
        let reports = self.broker.client.subscribe(self.run.reports()).await;
        let reports = reports.map_err(|error| RunError::Broker(error.to_string()))?;
        // A task of its own, since it outlasts the run.
        let answering = tokio::spawn(self.handler.clone().answer(reports).in_current_span());
        tokio::select! {
            failure = self.queue_keeper.keep() => failure,
            failure = self.store_live_workers() => Ok(failure?),
            answered = answering => {
                answered??;
                Err(RunError::Broker("its connection is closed".to_owned()))
            }
        }
    }

    /// Tells the workers to stop. Call it once [`attend`](Self::attend) is dropped.
    pub async fn close(&self) {
        self.queue_keeper.close().await;
    }

    /// Watchers read the live workers from the store, as they do all else.
    async fn store_live_workers(&self) -> Result<Infallible, StoreError> {
        let ReportHandler { workers, settings, store, tournament, .. } = &*self.handler;
        let mut stored = None;
        loop {
            let listing = workers.lock().listing(|entrant| !settings.entries[entrant].agent.is_empty());
            if stored.as_ref() != Some(&listing) {
                store.set_live_workers(*tournament, listing.clone()).await?;
                stored = Some(listing);
            }
            sleep(BEAT).await;
        }
    }

    /// What a worker has had to cut off a result is played again, as another job.
    async fn have_all_played(&self, pair: [usize; 2], job: Job) -> Result<Played, Unplayed> {
        let (mut all, mut streaks) = (Played::default(), Streaks::default());
        loop {
            let done = all.records.len();
            let rest =
                Job { first_index: job.first_index + done as u32, keys: job.keys[done..].to_vec(), ..job };
            let Played { records, think_times } = self.have_played(pair, Arc::new(rest)).await?;
            all.think_times.iter_mut().zip(think_times).for_each(|(sum, time)| *sum += time);
            for record in records {
                streaks.add(&record);
                all.records.push(record);
                if all.records.len() == job.keys.len() || streaks.stalled_by().is_some() {
                    return Ok(all);
                }
            }
            self.largest_job.fetch_min((job.keys.len() - done).div_ceil(2), Relaxed);
        }
    }

    /// It gives up once every live worker has been unable to play the job for as long as an agent may be away.
    async fn have_played(&self, pair: [usize; 2], job: Arc<Job>) -> Result<Played, Unplayed> {
        let mut held = Vec::new();
        // In one order, so that no two jobs wait for each other.
        for entrant in [pair[0].min(pair[1]), pair[0].max(pair[1])] {
            if !self.agents[entrant].turns.is_empty() {
                held.push(self.queueing[entrant].lock().await);
            }
        }
        let turns = pair.map(|entrant| self.agents[entrant].turns.as_slice()).concat();
        let assigning = async {
            loop {
                match self.handler.assignments.assign(pair, job.clone(), turns.clone()).await {
                    Return::Played(played) => return Ok(played),
                    Return::Failed(reason) => return Err(Unplayed::Nowhere(reason)),
                    Return::Declined => {}
                }
            }
        };
        let lasting_obstacle = async {
            let mut since_playable = Stopwatch::start();
            loop {
                sleep(BEAT).await;
                match self.handler.workers.lock().obstacle(pair) {
                    Some(obstacle) if since_playable.elapsed() > self.patience => return obstacle,
                    Some(_) => {}
                    None => since_playable = Stopwatch::start(),
                }
            }
        };
        tokio::select! {
            played = assigning => played,
            obstacle = lasting_obstacle => Err(obstacle),
        }
    }
}

impl JobRunner for Arc<Coordinator> {
    /// One job waits for each that is in play, so that no worker does.
    fn capacity(&self) -> usize {
        (2 * self.handler.workers.lock().slots()).clamp(1, MOST_JOBS)
    }

    /// An agent at an address has one job at a time, which may wait for its opponent or for another tournament.
    fn is_stalling(&self, entrant: usize) -> bool {
        let is_held_up =
            !self.agents[entrant].turns.is_empty() && self.handler.assignments.has_old_job(entrant);
        is_held_up || self.handler.workers.lock().is_stalling(entrant)
    }

    /// Jobs shrink towards the end, so that the workers finish together.
    fn job_size(&self, pair: [usize; 2], matches_left: u64) -> u32 {
        let share = matches_left.div_ceil(self.capacity() as u64);
        let fits = self.broker.client.max_payload() / self.bytes_a_match;
        let workers = self.handler.workers.lock();
        u64::from(workers.batch(pair[0]).min(workers.batch(pair[1])))
            .min(share)
            .min(fits.min(self.largest_job.load(Relaxed)) as u64) as u32
    }

    fn play(
        &self,
        pair: [usize; 2],
        job: Job,
    ) -> impl Future<Output = Result<Played, Unplayed>> + Send + 'static {
        let coordinator = self.clone();
        async move { coordinator.have_all_played(pair, job).await }
    }
}
