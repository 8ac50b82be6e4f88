//! The calls that try an agent, and what counts as wrong in their answers.

use std::{slice, time::Duration};

use boneyard_dominoes::Rules;
use boneyard_proto::agent::v1::{DecideRequest, Decision};
use futures_util::future::join_all;
use tokio::time::Instant;

use super::{
    positions,
    positions::Position,
    report::{Check, Finding, Verdict},
};
use crate::{
    agent::{batch::BatchSize, connection::Connection, replica::answer, roster::Endpoint},
    tournament::{
        limits,
        record::{Fault, FaultKind, ThinkTime},
    },
};

/// A slow agent gets fewer ordinary positions and smaller batches, but all the rare positions.
const CHECK_TIME: Duration = Duration::from_secs(3);
/// For the ordinary positions of all rule sets together.
const ORDINARY_TIME: Duration = Duration::from_secs(12);
/// More would only repeat the same bug.
const FINDINGS_IN_A_CHECK: usize = 3;
/// Each costs a time limit and a restart.
const STALLS: usize = 2;
const CONCURRENT_CALLS: usize = 8;
const REPEATED: usize = 50;

pub(super) struct Trial<'a> {
    endpoint: &'a Endpoint,
    /// Empty once the agent cannot be tried further.
    connection: Option<Connection>,
    move_time: Duration,
    stalls: usize,
    /// The positions that it answered alone, and its moves.
    answered: Vec<(Position, usize)>,
    alone: ThinkTime,
    best_rate: f64,
    /// Those of the check in hand.
    findings: Vec<Finding>,
    checks: Vec<Check>,
}

impl<'a> Trial<'a> {
    pub fn new(endpoint: &'a Endpoint, connection: Connection, move_time: Duration) -> Self {
        Self {
            endpoint,
            connection: Some(connection),
            move_time,
            stalls: 0,
            answered: Vec::new(),
            alone: ThinkTime::default(),
            best_rate: 0.0,
            findings: Vec::new(),
            checks: Vec::new(),
        }
    }

    pub async fn run(mut self, rule_sets: &[Rules]) -> Vec<Check> {
        for &rules in rule_sets {
            let time = CHECK_TIME.min(ORDINARY_TIME / rule_sets.len() as u32);
            let [ordinary, rare] = positions::of(rules, self.move_time);
            self.one_by_one(format!("{rules}, ordinary"), ordinary, time).await;
            self.one_by_one(format!("{rules}, rare"), rare, Duration::MAX).await;
        }
        if !self.answered.is_empty() {
            let is_repeatable = self.repeat().await;
            self.batches(is_repeatable).await;
            self.concurrent_calls(is_repeatable).await;
            self.speed();
        }
        if let Some(connection) = self.connection {
            connection.close().await;
        }
        self.checks
    }

    async fn one_by_one(&mut self, name: String, positions: Vec<Position>, time: Duration) {
        let (started, mut tried) = (Instant::now(), 0);
        for position in positions {
            if !self.goes_on() || started.elapsed() > time {
                break;
            }
            tried += 1;
            if let Some((moves, took)) = self.call(slice::from_ref(&position)).await {
                self.alone += ThinkTime::of_call(1, took);
                self.answered.push((position, moves[0]));
            }
        }
        self.close_check(name, tried, format!("positions: {tried}"));
    }

    /// Returns whether every answer came again.
    async fn repeat(&mut self) -> bool {
        let (started, mut tried) = (Instant::now(), 0);
        for (position, first) in self.answered.clone().into_iter().rev().take(REPEATED) {
            if !self.goes_on() || !self.findings.is_empty() || started.elapsed() > CHECK_TIME {
                break;
            }
            tried += 1;
            let position = slice::from_ref(&position);
            if let Some((moves, _)) = self.call(position).await.filter(|(moves, _)| moves[0] != first) {
                let problem = format!(
                    "it chose move {first} and then move {}, so no seed repeats its matches; keep no state, and \
                     take all randomness from the observation's `random`",
                    moves[0]
                );
                self.report(Verdict::Warning, problem, position);
            }
        }
        let is_repeatable = self.findings.is_empty();
        self.close_check("repeatability".to_owned(), tried, format!("positions sent again: {tried}"));
        is_repeatable
    }

    /// Sizes grow as they would in a tournament, except that every agent that allows it gets a pair.
    async fn batches(&mut self, is_repeatable: bool) {
        let own_limit = self.connection.as_ref().map_or(0, |connection| connection.description.max_batch);
        let mut growth = BatchSize::new(limits::BATCH as usize, self.move_time);
        growth.limit(own_limit);
        let (mut size, mut largest) = (if own_limit == 1 { 1 } else { 2.min(self.calls_in_time()) }, 0);
        while size > largest && self.findings.is_empty() && self.goes_on() {
            let (batch, alone) = self.sample(0, size);
            largest = size;
            if let Some((moves, took)) = self.call(&batch).await {
                self.best_rate = self.best_rate.max(size as f64 / took.as_secs_f64());
                self.compare(&batch, &moves, &alone, is_repeatable, "in a batch");
                growth.answered(size, took);
                size = growth.get();
            }
        }
        self.close_check("batches".to_owned(), largest, format!("the largest: {largest}"));
    }

    /// One arena never overlaps its calls, but two arenas or workers that share an address do.
    async fn concurrent_calls(&mut self, is_repeatable: bool) {
        let Some(connection) = &self.connection else { return };
        let count = CONCURRENT_CALLS.min(self.calls_in_time());
        let samples: Vec<_> = (0..count).map(|start| self.sample(start, 1)).collect();
        let calls = samples
            .iter()
            .map(|(batch, _)| async { connection.decide(&request(batch), self.move_time).await.0 });
        for (outcome, (batch, alone)) in join_all(calls).await.into_iter().zip(&samples) {
            match outcome.and_then(|decisions| moves(decisions, batch)) {
                Ok(moves) => self.compare(batch, &moves, alone, is_repeatable, "beside other calls"),
                Err(fault) => self.report(Verdict::Failed, fault.detail, batch),
            }
        }
        self.findings.truncate(FINDINGS_IN_A_CHECK);
        self.close_check("concurrent calls".to_owned(), count, format!("at once: {count}"));
    }

    fn speed(&mut self) {
        let (mean, worst) = (self.alone.mean().unwrap_or_default(), self.alone.worst);
        if worst > self.move_time / 2 {
            let problem = format!(
                "a move took {worst:.1?} of its {:?}; a busier machine may time it out",
                self.move_time
            );
            self.findings.push(Finding::general(Verdict::Warning, problem));
        }
        let rate = self.best_rate.max(mean.as_secs_f64().recip());
        let summary =
            format!("alone {mean:.1?} a move, at worst {worst:.1?}; up to {rate:.0} moves a second");
        self.close_check("speed".to_owned(), self.answered.len(), summary);
    }

    /// How many of its slowest moves safely fit in one time limit; at least one.
    fn calls_in_time(&self) -> usize {
        (self.move_time.div_duration_f64(self.alone.worst * 2) as usize).max(1)
    }

    /// Answered positions from `start` on, and their moves.
    fn sample(&self, start: usize, size: usize) -> (Vec<Position>, Vec<usize>) {
        self.answered.iter().cycle().skip(start).take(size).cloned().unzip()
    }

    /// A neural network's rounding can depend on the batch, so a few changed moves are no failure.
    fn compare(
        &mut self,
        batch: &[Position],
        moves: &[usize],
        alone: &[usize],
        is_repeatable: bool,
        how: &str,
    ) {
        if let Some(at) = (0..batch.len()).find(|&at| is_repeatable && moves[at] != alone[at]) {
            let problem = format!(
                "for observation {at} it chose move {} {how}, but move {} alone; are its answers in order, \
                 and independent of each other?",
                moves[at], alone[at]
            );
            self.report(Verdict::Warning, problem, batch);
        }
    }

    /// The moves and the time taken, unless the call ends in a finding.
    async fn call(&mut self, batch: &[Position]) -> Option<(Vec<usize>, Duration)> {
        let (outcome, took) = self.connection.as_ref()?.decide(&request(batch), self.move_time).await;
        let Fault { kind, mut detail } = match outcome.and_then(|decisions| moves(decisions, batch)) {
            Ok(moves) => return Some((moves, took)),
            Err(fault) => fault,
        };
        if let Some(broken) = self.connection.take_if(|_| kind.is_stall()) {
            detail += &broken.close().await;
            self.stalls += 1;
            if self.stalls < STALLS {
                self.connection = Connection::open(self.endpoint).await.ok();
            }
            if self.connection.is_none() {
                detail += "\nNothing more was tried.";
            }
        }
        let cause = match batch {
            [only] => only.kind.to_owned(),
            _ => format!("a batch of {}", batch.len()),
        };
        self.report(Verdict::Failed, format!("{} on {cause}: {detail}", kind.name()), batch);
        None
    }

    fn goes_on(&self) -> bool {
        self.connection.is_some() && self.findings.len() < FINDINGS_IN_A_CHECK
    }

    fn report(&mut self, verdict: Verdict, problem: String, batch: &[Position]) {
        let observations = batch.iter().map(|position| (&position.seen).into()).collect();
        self.findings.push(Finding { verdict, problem, observations });
    }

    /// A check that made no call is left out, rather than passed.
    fn close_check(&mut self, name: String, calls: usize, summary: String) {
        if calls > 0 {
            self.checks.push(Check { name, summary, findings: self.findings.split_off(0) });
        }
    }
}

fn request(batch: &[Position]) -> DecideRequest {
    let mut request = DecideRequest::default();
    batch.iter().for_each(|position| request.push(&(&position.seen).into()));
    request
}

fn moves(decisions: Vec<Decision>, batch: &[Position]) -> Result<Vec<usize>, Fault> {
    decisions.into_iter().zip(batch).map(|(decision, position)| legal(answer(decision)?, position)).collect()
}

fn legal(index: usize, position: &Position) -> Result<usize, Fault> {
    let moves = position.seen.moves().len();
    let out_of_range =
        format_args!("the index {index} is out of range: there are {moves} legal moves, counted from 0");
    if index < moves { Ok(index) } else { Err(Fault::new(FaultKind::Illegal, out_of_range)) }
}
