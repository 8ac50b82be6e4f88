//! Where a run's jobs are played: on this machine, or by workers.

use std::{num::NonZero, sync::Arc, thread};

use super::{
    referee,
    referee::{Job, Unplayed},
};
use crate::{agent::replicas::Agent, tournament::record::Played};

/// Agents are named by their positions among the entrants.
pub(crate) trait JobRunner {
    /// How many jobs keep it busy.
    fn capacity(&self) -> usize;

    /// Whether the agent's jobs are likely to wait for long.
    fn is_stalling(&self, entrant: usize) -> bool;

    /// The matches to put in a pairing's next job, when the tournament has so many left to hand out.
    fn job_size(&self, pair: [usize; 2], matches_left: u64) -> u32;

    /// The most matches that a quick pairing's job may have instead.
    fn largest_quick_job(&self, _pair: [usize; 2]) -> u32 {
        0
    }

    /// Dropping the future stops the play.
    fn play(
        &self,
        pair: [usize; 2],
        job: Job,
    ) -> impl Future<Output = Result<Played, Unplayed>> + Send + 'static;
}

/// Two jobs a core keep it busy while one waits for an agent.
pub(crate) fn jobs_for_this_machine() -> usize {
    2 * thread::available_parallelism().map_or(1, NonZero::get)
}

impl JobRunner for Vec<Arc<Agent>> {
    /// Each agent takes one call at a time, so more jobs than agents would only wait.
    fn capacity(&self) -> usize {
        jobs_for_this_machine().min(self.len())
    }

    fn is_stalling(&self, entrant: usize) -> bool {
        self[entrant].is_stalling()
    }

    /// No more matches than the slower agent takes at once, so that each step is one call to each.
    fn job_size(&self, [a, b]: [usize; 2], _: u64) -> u32 {
        self[a].batch().min(self[b].batch()) as u32
    }

    /// The agents' batches grow to this in the job's first step.
    fn largest_quick_job(&self, [a, b]: [usize; 2]) -> u32 {
        self[a].largest_batch().min(self[b].largest_batch()) as u32
    }

    fn play(
        &self,
        pair: [usize; 2],
        job: Job,
    ) -> impl Future<Output = Result<Played, Unplayed>> + Send + 'static {
        let [a, b] = pair.map(|entrant| self[entrant].clone());
        async move { referee::play(job, [&a, &b]).await }
    }
}
