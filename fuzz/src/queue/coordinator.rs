//! A coordinator with three jobs, which hears any reports.

#[path = "../../../arena/src/queue/coordinator/assignments.rs"]
mod assignments;
#[path = "../../../arena/src/queue/coordinator/code_sender.rs"]
mod code_sender;
#[path = "../../../arena/src/queue/coordinator/live_workers.rs"]
mod live_workers;
#[path = "../../../arena/src/queue/coordinator/reports.rs"]
mod reports;

use std::{collections::HashMap, iter, sync::Arc};

use boneyard_dominoes::{Match, Rules};
use boneyard_proto::queue::v1 as pb;
use futures_util::FutureExt;
use prost::Message;
use tempfile::TempDir;
use tokio::sync::OnceCell;

use self::{assignments::Return, code_sender::CodeSender, live_workers::LiveWorkers, reports::ReportHandler};
use super::{FORMAT, broker::Broker, wire};
use crate::{
    agent::turns::Turn,
    new_store,
    run::referee::Job,
    store::file::Store,
    tournament::{entrant::Identity, limits, record::Played},
};

/// The entrants and the number of matches of the jobs 1, 2 and 3. The second is long enough for a streak of faults.
pub const JOBS: [([usize; 2], usize); 3] = [([0, 1], 2), ([0, 2], 24), ([1, 2], 1)];
/// Of every match.
pub const KEY: [u8; 32] = [1; 32];
const FIRST_INDEX: u32 = 7;
/// The entrant that is at an address.
const ADDRESSED: usize = 2;
/// One of the released store's, with three entrants.
const TOURNAMENT: u64 = 3;
/// Of an answer, whatever it quotes.
const MOST_BYTES: usize = 32 << 10;

#[derive(Message)]
pub struct Input {
    #[prost(string, tag = "1")]
    pub rules: String,
    #[prost(message, repeated, tag = "2")]
    pub reports: Vec<pb::WorkerReport>,
}

pub async fn hear(Input { rules, reports }: Input) {
    let (rules, handler, turn) = (rules.parse().unwrap_or_default(), handler().await, Arc::<Turn>::default());
    let jobs = JOBS.map(|(_, matches)| Arc::new(job(rules, matches)));
    let mut returns = [0, 1, 2].map(|at| {
        let turns = Vec::from_iter(JOBS[at].0.contains(&ADDRESSED).then(|| turn.clone()));
        Box::pin(handler.assignments.assign(JOBS[at].0, jobs[at].clone(), turns).fuse())
    });
    assert!(returns.iter_mut().all(|returned| returned.now_or_never().is_none()));

    let mut grants = Grants::default();
    for report in reports {
        let directions = handler.direct(report.clone()).await.unwrap();
        assert!(directions.encoded_len() < MOST_BYTES);
        if report.format != FORMAT || !directions.refusal.is_empty() {
            assert!(
                !directions.refusal.is_empty() && directions.job.is_none() && directions.settings.is_none()
            );
        }
        if let Some(granted) = &directions.job {
            let at = report.claim as usize - 1;
            assert_eq!(*granted, wire::job_message(&jobs[at]));
            assert!(JOBS[at].0.iter().all(|&one| !directions.refused_agents.contains_key(&(one as u32))));
        }
        grants.note(&report, &directions);
        for (job, returned) in jobs.iter().zip(&mut returns) {
            if let Some(Return::Played(played)) = returned.now_or_never() {
                assert!(directions.refusal.is_empty());
                check_results(job, &played);
            }
        }
        check_workers(&handler.workers.lock());
    }
    let listing = handler.workers.lock().listing(|_| true);
    assert!(listing.iter().all(|(name, _)| name.len() <= limits::NAME_BYTES));
    handler.store.set_live_workers(TOURNAMENT, listing).await.unwrap();
}

fn job(rules: Rules, matches: usize) -> Job {
    Job { rules, first_index: FIRST_INDEX, keys: vec![KEY.into(); matches] }
}

/// It knows who its first entrant is, and takes the workers' word for the others.
async fn handler() -> ReportHandler {
    static STORE: OnceCell<(Store, TempDir)> = OnceCell::const_new();
    let open = || new_store().map(|(path, folder)| (Store::open(&path).unwrap(), folder));
    let (broker, store) = (Broker::default(), STORE.get_or_init(open).await.0.clone());
    let identities = vec![Some(Identity::new("a", "1")), None, None];
    ReportHandler {
        code: CodeSender::new(broker.clone(), store.clone(), iter::empty()),
        workers: LiveWorkers::new(["a", "b", "c"].map(String::from).into(), identities).into(),
        broker,
        store,
        tournament: TOURNAMENT,
        assignments: Default::default(),
        settings: Default::default(),
        over: Default::default(),
    }
}

/// What the workers have been given. No job goes to two of them, and no two jobs call the address at once.
#[derive(Default)]
struct Grants {
    worker_of_job: HashMap<u64, u64>,
    /// The worker, and its job.
    at_the_address: Option<(u64, u64)>,
}

impl Grants {
    fn note(&mut self, report: &pb::WorkerReport, directions: &pb::Directions) {
        let (worker, claim) = (report.worker_id, report.claim);
        let ended = report.outcome.as_ref().map(|outcome| outcome.job_id);
        // A claim is answered anew, and a worker that leaves gives up all.
        self.at_the_address.take_if(|&mut (one, job)| one == worker && (ended == Some(job) || claim == job));
        if directions.job.is_some() {
            assert_eq!(*self.worker_of_job.entry(claim).or_insert(worker), worker);
            if JOBS[claim as usize - 1].0.contains(&ADDRESSED) {
                assert_eq!(self.at_the_address.replace((worker, claim)), None);
            }
        }
        self.at_the_address.take_if(|&mut (one, _)| one == worker && report.is_leaving);
    }
}

fn check_results(job: &Job, played: &Played) {
    assert!((1..=job.keys.len()).contains(&played.records.len()));
    for (index, record) in (FIRST_INDEX..).zip(&played.records) {
        let (game, _) = Match::replay(job.rules, KEY.into(), &record.choices).unwrap();
        assert_eq!((record.index, record.key), (index, KEY.into()));
        match &record.fault {
            Some(fault) => assert!(game.turn().unwrap() % 2 != record.winner && fault.detail.len() < 2000),
            None => assert_eq!(game.winner(), Some(record.winner)),
        }
    }
    // The store keeps sums of nanoseconds in 63 bits.
    assert!(played.think_times.iter().all(|spent| spent.time.max(spent.worst).as_secs() < 1 << 20));
}

/// A pairing is given up exactly when there are workers, and each is listed as unable to play it.
fn check_workers(workers: &LiveWorkers) {
    let listing = workers.listing(|_| true);
    assert!(workers.slots() <= listing.len() * limits::CONCURRENCY as usize);
    for (pair, _) in JOBS {
        let is_playable = workers.listing(|one| pair.contains(&one)).iter().any(|(_, lack)| lack.is_none());
        assert_eq!(workers.obstacle(pair).is_none(), is_playable || listing.is_empty());
    }
}
