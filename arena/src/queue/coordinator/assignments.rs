//! The jobs on the coordinator's side: where each one is, from its queueing until its result is in.

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
    time::Instant,
};

use boneyard_proto::queue::v1 as pb;
use futures_util::{
    FutureExt,
    future::{BoxFuture, MaybeDone, maybe_done},
};
use parking_lot::Mutex;
use tokio::sync::{Notify, OwnedMutexGuard, oneshot};

use crate::{
    agent::{clock::Stopwatch, turns::Turn},
    queue::{
        protocol::{BEAT, LEASE},
        wire,
    },
    run::referee::Job,
    tournament::record::Played,
};

/// A job that has outlasted so many workers probably kills them.
const LOSSES: usize = 10;

/// What has become of a job.
pub(super) enum Return {
    Played(Played),
    /// It is for another worker to play.
    Declined,
    Failed(String),
}

/// The answer to a worker that has a job's ticket.
pub(super) enum Claim {
    Granted(pb::Job),
    /// The job is the worker's, but it is another's turn at one of its addresses.
    MustWait,
    /// It is done, another worker's, or no longer wanted.
    Void,
}

/// What a job asks for.
#[derive(Clone)]
pub(super) struct Order {
    pub entrants: [usize; 2],
    pub job: Arc<Job>,
    pub made: Instant,
}

struct Assignment {
    order: Order,
    turns: Vec<Arc<Turn>>,
    stage: Stage,
    lost_with: HashSet<u64>,
    /// `None` once it is no longer wanted. It stays for as long as its worker may be calling an address.
    returns: Option<oneshot::Sender<Return>>,
}

enum Stage {
    Unqueued,
    Queued,
    Leased(Lease),
}

struct Lease {
    worker: u64,
    renewed: Stopwatch,
    /// Each claim polls it. In between, it keeps its place among those who wait for a turn.
    turns: MaybeDone<BoxFuture<'static, Vec<OwnedMutexGuard<()>>>>,
}

impl Lease {
    fn new(worker: u64, turns: Vec<Arc<Turn>>) -> Self {
        Self { worker, renewed: Stopwatch::start(), turns: maybe_done(take_all(turns).boxed()) }
    }
}

/// In one order for all tournaments, so that no two jobs wait for each other.
async fn take_all(mut turns: Vec<Arc<Turn>>) -> Vec<OwnedMutexGuard<()>> {
    turns.sort_by_key(Arc::as_ptr);
    turns.dedup_by(|a, b| Arc::ptr_eq(a, b));
    let mut taken = Vec::new();
    for turn in turns {
        taken.push(turn.lock_owned().await);
    }
    taken
}

impl Assignment {
    fn is_anothers(&self, worker: u64) -> bool {
        matches!(&self.stage, Stage::Leased(lease) if lease.worker != worker)
    }

    fn has_turns(&self) -> bool {
        !self.turns.is_empty()
            && matches!(&self.stage, Stage::Leased(Lease { turns: MaybeDone::Done(_), .. }))
    }

    /// Gives or renews the worker's lease, unless the job is another's or unwanted.
    fn lease_to(&mut self, worker: u64) -> Option<&mut Lease> {
        if self.returns.is_none() || self.is_anothers(worker) {
            return None;
        }
        if !matches!(self.stage, Stage::Leased(_)) {
            self.stage = Stage::Leased(Lease::new(worker, self.turns.clone()));
        }
        let Stage::Leased(lease) = &mut self.stage else { return None };
        lease.renewed = Stopwatch::start();
        Some(lease)
    }

    fn give_back(&mut self, returned: Return) {
        // Its receiver is gone if the job has just been given up.
        let _ = self.returns.take().map(|returns| returns.send(returned));
    }
}

#[derive(Default)]
pub(super) struct Assignments {
    table: Mutex<Table>,
    has_unqueued: Notify,
}

#[derive(Default)]
struct Table {
    /// By id, which is in the order of their making.
    jobs: BTreeMap<u64, Assignment>,
    last_id: u64,
    /// The number of the present queue, or 0.
    queue: u64,
}

/// Once this is dropped, workers are told to leave the job.
struct Wanted<'a>(&'a Assignments, u64);

impl Drop for Wanted<'_> {
    fn drop(&mut self) {
        let jobs = &mut self.0.table.lock().jobs;
        match jobs.get_mut(&self.1) {
            Some(assignment) if assignment.has_turns() => assignment.returns = None,
            _ => drop(jobs.remove(&self.1)),
        }
    }
}

impl Assignments {
    /// Has a job queued under a new id, and waits for what becomes of it. Its worker must have all the `turns`.
    pub async fn assign(&self, entrants: [usize; 2], job: Arc<Job>, turns: Vec<Arc<Turn>>) -> Return {
        let (returns, returned) = oneshot::channel();
        let _wanted = {
            let Table { jobs, last_id, .. } = &mut *self.table.lock();
            *last_id += 1;
            let (order, stage) = (Order { entrants, job, made: Instant::now() }, Stage::Unqueued);
            jobs.insert(
                *last_id,
                Assignment { order, turns, stage, lost_with: HashSet::new(), returns: Some(returns) },
            );
            Wanted(self, *last_id)
        };
        self.has_unqueued.notify_one();
        returned.await.unwrap_or(Return::Declined)
    }

    /// That of a job that is still wanted.
    pub fn order(&self, id: u64) -> Option<Order> {
        let table = self.table.lock();
        table
            .jobs
            .get(&id)
            .filter(|assignment| assignment.returns.is_some())
            .map(|wanted| wanted.order.clone())
    }

    /// Whether a job of this entrant's has been out for longer than a quick one takes.
    pub fn has_old_job(&self, entrant: usize) -> bool {
        let is_old = |order: &Order| order.entrants.contains(&entrant) && order.made.elapsed() > 2 * BEAT;
        self.table.lock().jobs.values().any(|assignment| is_old(&assignment.order))
    }

    pub fn queue(&self) -> u64 {
        self.table.lock().queue
    }

    /// Changes to a new queue, which has no tickets yet. Workers keep their jobs.
    pub fn set_queue(&self, number: u64) {
        let mut table = self.table.lock();
        table.queue = number;
        for assignment in
            table.jobs.values_mut().filter(|assignment| matches!(assignment.stage, Stage::Queued))
        {
            assignment.stage = Stage::Unqueued;
        }
    }

    /// Waits for jobs that need a ticket, and counts up to `most` of the oldest as queued.
    pub async fn next_tickets(&self, most: usize) -> Vec<pb::Ticket> {
        loop {
            let tickets: Vec<_> = {
                let jobs = &mut self.table.lock().jobs;
                let unqueued =
                    jobs.iter_mut().filter(|(_, assignment)| matches!(assignment.stage, Stage::Unqueued));
                let ticket = |(&id, assignment): (&u64, &mut Assignment)| {
                    assignment.stage = Stage::Queued;
                    wire::ticket(id, assignment.order.entrants)
                };
                unqueued.take(most).map(ticket).collect()
            };
            if !tickets.is_empty() {
                return tickets;
            }
            self.has_unqueued.notified().await;
        }
    }

    /// The broker did not take a ticket, or did not say so. One that is queued twice does no harm.
    pub fn unqueue(&self, id: u64) {
        let jobs = &mut self.table.lock().jobs;
        if let Some(assignment) =
            jobs.get_mut(&id).filter(|assignment| matches!(assignment.stage, Stage::Queued))
        {
            assignment.stage = Stage::Unqueued;
        }
    }

    /// How many tickets the queue must hold.
    pub fn queued(&self) -> usize {
        self.table.lock().jobs.values().filter(|assignment| matches!(assignment.stage, Stage::Queued)).count()
    }

    pub fn claim(&self, id: u64, worker: u64) -> Claim {
        let jobs = &mut self.table.lock().jobs;
        let Some(assignment) = jobs.get_mut(&id) else { return Claim::Void };
        match assignment.lease_to(worker).map(|lease| (&mut lease.turns).now_or_never()) {
            Some(Some(())) => Claim::Granted(wire::job_message(&assignment.order.job)),
            Some(None) => Claim::MustWait,
            None => Claim::Void,
        }
    }

    /// Returns whether the worker may go on with a job. It may after its lease has run out, if nobody has
    /// the job yet and it needs no turn.
    pub fn renew(&self, id: u64, worker: u64) -> bool {
        let jobs = &mut self.table.lock().jobs;
        let assignment =
            jobs.get_mut(&id).filter(|assignment| assignment.turns.is_empty() || assignment.has_turns());
        assignment.is_some_and(|assignment| assignment.lease_to(worker).is_some())
    }

    /// A worker has stopped playing a job. Its result counts even if another has the job by now.
    pub fn settle(&self, id: u64, worker: u64, returned: Return) {
        let jobs = &mut self.table.lock().jobs;
        let Some(assignment) = jobs.get_mut(&id) else { return };
        if !assignment.is_anothers(worker) {
            assignment.give_back(returned);
            jobs.remove(&id);
        } else if !matches!(returned, Return::Declined) {
            assignment.give_back(returned);
        }
    }

    /// Takes back the jobs of a worker that has left.
    pub fn take_from(&self, worker: u64) {
        let is_its = |stage: &Stage| matches!(stage, Stage::Leased(lease) if lease.worker == worker);
        // Without their senders, they are declined.
        self.table.lock().jobs.retain(|_, assignment| !is_its(&assignment.stage));
    }

    /// Takes back the jobs whose leases have run out.
    pub fn take_from_the_silent(&self) {
        self.table.lock().jobs.retain(|_, assignment| {
            if let Stage::Leased(lease) = &assignment.stage
                && lease.renewed.elapsed() > LEASE
            {
                assignment.lost_with.insert(lease.worker);
                assignment.stage = Stage::Unqueued;
                self.has_unqueued.notify_one();
                if assignment.lost_with.len() == LOSSES {
                    assignment.give_back(Return::Failed(format!("a job was lost with {LOSSES} workers")));
                }
            }
            assignment.returns.is_some() || assignment.has_turns()
        });
    }

    /// Whether any worker may still be calling an address.
    pub fn has_turns(&self) -> bool {
        self.table.lock().jobs.values().any(Assignment::has_turns)
    }
}
