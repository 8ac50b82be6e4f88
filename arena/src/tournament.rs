//! What a tournament is: its settings, its entrants and its pairings.

use std::{
    fmt,
    time::{Duration, SystemTime},
};

use boneyard_dominoes::{Rules, Seed};

use crate::{
    limits,
    record::{Effort, FaultKind, Streaks},
    sprt::Sprt,
};

/// All that decides a tournament's results, besides who takes part.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Settings {
    pub rules: Rules,
    pub matches_per_pairing: u32,
    pub seed: Seed,
    pub move_time: Duration,
    /// A test of the first entrant against the second, whose verdict ends the tournament.
    pub test: Option<Sprt>,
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

    /// Whether the pairing needs no more matches.
    pub fn settles(&self, pairing: &Pairing) -> bool {
        pairing.played() >= self.matches_per_pairing
            || self.test.is_some_and(|test| test.verdict(pairing.wins_in_entry_order()).is_some())
    }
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
    pub fn patience(&self) -> Duration {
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

/// Who an agent says that it is.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Identity {
    pub name: String,
    pub version: String,
}

impl Identity {
    pub fn new(name: &str, version: &str) -> Self {
        let cut = |text: &str| text.chars().take(limits::VERSION_CHARS).collect();
        Self { name: cut(name), version: cut(version) }
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.name, self.version)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Entrant {
    pub name: String,
    /// How it was entered: a roster name, a built-in or an address.
    pub agent: String,
    /// The roster's note on how to find it again.
    pub recipe: Option<String>,
    /// As it first answered.
    pub identity: Option<Identity>,
    /// The last other identity that it gave.
    pub changed_to: Option<String>,
    /// Why the last run went on without it.
    pub withdrawn: Option<String>,
    pub effort: Effort,
    pub faults: Vec<FaultCount>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct FaultCount {
    pub kind: FaultKind,
    pub count: u64,
    pub first_match: u64,
}

/// Two entrants and their results. Each pair of values is in the sorted order of the names.
/// The played matches are those of the lowest indexes, without a gap.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Pairing {
    /// Positions in the list of entrants.
    pub entrants: [usize; 2],
    pub wins: [u32; 2],
    pub forfeits: [u32; 2],
    pub streaks: Streaks,
}

impl Pairing {
    /// Every pair of entrants, or every pair with the one that runs the gauntlet. They are sorted by
    /// name, so that the order of entry changes nothing.
    pub fn among(entrants: &[Entrant], gauntlet: Option<usize>) -> Vec<Self> {
        let mut sorted: Vec<usize> = (0..entrants.len()).collect();
        sorted.sort_by_key(|&position| &entrants[position].name);
        let pairs =
            sorted.iter().enumerate().flat_map(|(rank, &a)| sorted[rank + 1..].iter().map(move |&b| [a, b]));
        let wanted = pairs.filter(|pair| gauntlet.is_none_or(|runner| pair.contains(&runner)));
        wanted.map(|entrants| Self { entrants, ..Self::default() }).collect()
    }

    pub fn played(&self) -> u32 {
        self.wins[0] + self.wins[1]
    }

    pub fn wins_in_entry_order(&self) -> [u32; 2] {
        if self.entrants[0] < self.entrants[1] { self.wins } else { [self.wins[1], self.wins[0]] }
    }
}

/// Which of a pairing's two entrants has `seat` in match `index`. Seats alternate over independent
/// deals: an agent that played both sides of one deal would know the hidden tiles.
pub(crate) fn occupant(index: u32, seat: usize) -> usize {
    (index as usize + seat) % 2
}

/// A tournament as it stands.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Tournament {
    pub id: u64,
    pub created: SystemTime,
    pub settings: Settings,
    /// Those of its last run.
    pub options: RunOptions,
    pub entrants: Vec<Entrant>,
    pub gauntlet: Option<usize>,
    pub pairings: Vec<Pairing>,
    pub workers: Vec<WorkerState>,
    /// Whether it is a person's finished game.
    pub is_game: bool,
    pub state: State,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct WorkerState {
    pub name: String,
    pub matches: u64,
    pub is_live: bool,
    pub problem: Option<String>,
}

impl Tournament {
    /// Whether its last run played all that it could.
    pub fn has_run_out(&self) -> bool {
        self.pairings.iter().all(|pairing| {
            self.settings.settles(pairing)
                || pairing.streaks.stalled_by().is_some()
                || pairing.entrants.iter().any(|&entrant| self.entrants[entrant].withdrawn.is_some())
        })
    }

    pub fn names(&self, pairing: &Pairing) -> [&str; 2] {
        pairing.entrants.map(|position| self.entrants[position].name.as_str())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum State {
    Running,
    Complete,
    Stopped { reason: String },
}
