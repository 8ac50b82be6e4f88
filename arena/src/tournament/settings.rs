//! What decides a tournament's results, and how one run of it goes.

use std::time::{Duration, SystemTime};

use boneyard_dominoes::{Rules, Seed};

/// All that decides a tournament's results, besides who takes part.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Settings {
    pub rules: Rules,
    pub matches_per_pairing: u32,
    pub seed: Seed,
    pub move_time: Duration,
    /// A test of the first entrant against the second, whose verdict ends the tournament.
    pub test: Option<SequentialTest>,
}

impl Settings {
    /// The number of match `index` of the pairing at `position`.
    pub fn match_number(&self, position: usize, index: u32) -> u64 {
        position as u64 * u64::from(self.matches_per_pairing) + u64::from(index)
    }

    /// The pairing's position and the index of match `number`.
    pub fn locate(&self, number: u64) -> (usize, u32) {
        let size = u64::from(self.matches_per_pairing);
        ((number / size) as usize, (number % size) as u32)
    }
}

/// A test of whether one agent leads another by `elo1` rather than by `elo0`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SequentialTest {
    pub elo0: f64,
    pub elo1: f64,
    /// The chance of "better" when the lead is `elo0`.
    pub alpha: f64,
    /// The chance of "not better" when the lead is `elo1`.
    pub beta: f64,
}

/// How a run goes. None of it changes a match's result, and what is absent has its default.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct RunOptions {
    pub max_batch: Option<u32>,
    pub concurrency: Option<u32>,
    pub withdraw_after: Option<Duration>,
    pub stop_time: Option<SystemTime>,
    /// Whether workers play it. That is up to the arena, not the caller.
    pub is_distributed: bool,
}

impl RunOptions {
    /// How long an agent may be away.
    pub fn withdrawal_time(&self) -> Duration {
        self.withdraw_after.unwrap_or(Duration::from_secs(30))
    }

    /// What is absent stays as it was in the `earlier` run, except the time to stop.
    pub fn following(self, earlier: Self) -> Self {
        Self {
            max_batch: self.max_batch.or(earlier.max_batch),
            concurrency: self.concurrency.or(earlier.concurrency),
            withdraw_after: self.withdraw_after.or(earlier.withdraw_after),
            ..self
        }
    }
}
