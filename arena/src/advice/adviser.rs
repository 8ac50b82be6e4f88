//! An agent that offers the Advice service: calling it, and checking its answers.

use std::{num::NonZero, thread, time::Duration};

use boneyard_dominoes::{Observation, Rules};
use boneyard_proto::{
    advice::v1::{Advice, AdviseRequest},
    agent::v1::DescribeResponse,
    status::{explain, shortened},
};
use futures_util::{StreamExt, stream};
use tokio::sync::Semaphore;
use tonic::Code;

use crate::agent::{
    admission::{STARTING_AT_ONCE, Unfit, open_replicas},
    clock::timeout,
    connection::{Connection, is_broken},
    roster::Roster,
};

/// The positions in a call. Advice takes milliseconds, so more would save nothing, and leave cores idle at the end.
const BATCH: usize = 4;

/// For each legal move, the chance that its side wins the match; or the adviser's reason for giving none.
pub type Chances = Result<Vec<f64>, String>;

/// Why an adviser is of no use. The text is about "it".
#[derive(Debug, thiserror::Error)]
pub enum AdviceError {
    /// It is the wrong agent to ask.
    #[error("{0}")]
    Unsuited(String),
    /// It did not start, or did not answer as the contract says.
    #[error("{0}")]
    Failed(String),
}

/// A started or dialled adviser. Dropping it ends its processes.
pub struct Adviser {
    /// Empty after a failure.
    replicas: Vec<Connection>,
    description: DescribeResponse,
    patience: Duration,
    has_given_chances: bool,
}

/// A call that failed, and whether the end of the adviser's output may tell why.
struct Failure {
    error: AdviceError,
    is_stall: bool,
}

impl Adviser {
    /// Starts or dials an agent that must play these rules. It is given up if it answers no call for as long as `patience`.
    pub async fn open(
        roster: &Roster,
        agent: &str,
        rules: Rules,
        patience: Duration,
    ) -> Result<Self, AdviceError> {
        let found = roster.find(agent).map_err(AdviceError::Unsuited)?;
        let opened = open_replicas(&found, rules, &Semaphore::new(STARTING_AT_ONCE)).await;
        let replicas = opened.map_err(|unfit| match unfit {
            Unfit::Unwilling(problem) => AdviceError::Unsuited(problem),
            Unfit::NotReady(problem) | Unfit::Shortage(problem) => AdviceError::Failed(problem),
        })?;
        let description = replicas[0].description.clone();
        Ok(Self { replicas, description, patience, has_given_chances: false })
    }

    /// Who it says that it is.
    pub fn description(&self) -> &DescribeResponse {
        &self.description
    }

    /// The chances in each position, in order. `progress` is told how many are done. The adviser may decline
    /// some, but it fails if it has declined all that it was ever asked.
    pub async fn advise(
        &mut self,
        positions: &[&Observation],
        progress: impl FnMut(usize),
    ) -> Result<Vec<Chances>, AdviceError> {
        if self.replicas.is_empty() {
            return Err(AdviceError::Failed("it has failed before".to_owned()));
        }
        let all = match self.call_side_by_side(positions, progress).await {
            Ok(all) => all,
            Err((replica, Failure { error, is_stall })) => {
                let ending = self.replicas.split_off(0).swap_remove(replica).close().await;
                return Err(if is_stall { AdviceError::Failed(format!("{error}{ending}")) } else { error });
            }
        };
        self.has_given_chances |= all.iter().any(Result::is_ok);
        match all.first() {
            Some(Err(reason)) if !self.has_given_chances => {
                Err(AdviceError::Failed(format!("it gave no chances: {reason}")))
            }
            _ => Ok(all),
        }
    }

    /// Waits until its processes have ended.
    pub async fn close(self) {
        for replica in self.replicas {
            replica.close().await;
        }
    }

    /// A failure comes with the index of its replica.
    async fn call_side_by_side(
        &self,
        positions: &[&Observation],
        mut progress: impl FnMut(usize),
    ) -> Result<Vec<Chances>, (usize, Failure)> {
        let at_once = thread::available_parallelism().map_or(1, NonZero::get).max(self.replicas.len());
        let size = match self.description.max_batch as usize {
            0 => BATCH,
            most => most.min(BATCH),
        };
        // An adviser may take its calls in turn, so one can wait for all the others.
        let deadline = self.patience.saturating_mul(at_once as u32);
        let calls = positions.chunks(size).enumerate().map(|(place, batch)| async move {
            let replica = place % self.replicas.len();
            (place, self.call(replica, batch, deadline).await.map_err(|failure| (replica, failure)))
        });
        let mut waiting: Vec<_> = positions.chunks(size).map(|_| None).collect();
        let (mut answers, mut done) = (stream::iter(calls).buffer_unordered(at_once), 0);
        loop {
            let Some(answer) = timeout(self.patience, answers.next()).await else {
                let oldest = waiting.iter().position(Option::is_none).unwrap_or(0);
                return Err((oldest % self.replicas.len(), self.silence()));
            };
            let Some((place, chances)) = answer else {
                return Ok(waiting.into_iter().flatten().flatten().collect());
            };
            done += waiting[place].insert(chances?).len();
            progress(done);
        }
    }

    async fn call(
        &self,
        replica: usize,
        batch: &[&Observation],
        deadline: Duration,
    ) -> Result<Vec<Chances>, Failure> {
        let failed = |problem, is_stall| Failure { error: AdviceError::Failed(problem), is_stall };
        let request = AdviseRequest { observations: batch.iter().map(|&seen| seen.into()).collect() };
        let advice = match self.replicas[replica].advise(&request, deadline).await {
            Ok(response) => response.advice,
            Err(None) => return Err(self.silence()),
            Err(Some(status)) if status.code() == Code::Unimplemented => {
                let problem = "it gives no advice. `expert` does, as does any gRPC agent that also serves \
                               boneyard.advice.v1.AdviceService; a stdio: script cannot";
                return Err(Failure { error: AdviceError::Unsuited(problem.to_owned()), is_stall: false });
            }
            Err(Some(status)) if is_broken(&status) => {
                return Err(failed(
                    format!("it crashed, or its connection broke: {}", explain(&status)),
                    true,
                ));
            }
            Err(Some(status)) => {
                return Err(failed(format!("its call failed: {}", shortened(explain(&status))), false));
            }
        };
        if advice.len() != batch.len() {
            return Err(failed(
                format!("it gave {} answers for a batch of {}", advice.len(), batch.len()),
                false,
            ));
        }
        let each = advice.into_iter().zip(batch).map(|(advice, seen)| checked(advice, seen.moves().len()));
        each.collect::<Result<_, _>>().map_err(|problem| failed(problem, false))
    }

    fn silence(&self) -> Failure {
        let problem =
            format!("it gave no answer within {:?}; if it is only slow, raise --advice-time", self.patience);
        Failure { error: AdviceError::Failed(problem), is_stall: true }
    }
}

pub(super) fn checked(Advice { win_chances, error }: Advice, moves: usize) -> Result<Chances, String> {
    if !error.is_empty() {
        return Ok(Err(shortened(error)));
    }
    if win_chances.len() != moves {
        return Err(format!("it gave {} chances for {moves} legal moves", win_chances.len()));
    }
    match win_chances.iter().find(|chance| !(0.0..=1.0).contains(*chance)) {
        Some(chance) => Err(format!("it gave the chance {chance:?}, which is not a number from 0 to 1")),
        // Adding 0 takes the sign off a zero, which would otherwise sort below it.
        None => Ok(Ok(win_chances.iter().map(|chance| chance + 0.0).collect())),
    }
}
