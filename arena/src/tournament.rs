//! What a tournament is: its settings, its pairings, and the record of each match.

use std::time::{Duration, SystemTime};

use boneyard_dominoes::{MatchKey, Rules, Seed};

/// All that decides a tournament's results, besides who takes part.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Settings {
    pub rules: Rules,
    pub matches_per_pairing: u32,
    pub seed: Seed,
    pub move_time: Duration,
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

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entrant {
    pub name: String,
    /// How it was entered: a roster name, a built-in or an address.
    pub agent: String,
    pub version: String,
}

/// Two entrants and their results. Each pair of values is in the sorted order of the names.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pairing {
    /// Positions in the list of entrants.
    pub entrants: [usize; 2],
    pub wins: [u32; 2],
    pub forfeits: [u32; 2],
}

impl Pairing {
    /// Every pair of entrants, sorted by name, so that the order of entry changes nothing.
    pub fn round_robin(entrants: &[Entrant]) -> Vec<Self> {
        let mut sorted: Vec<usize> = (0..entrants.len()).collect();
        sorted.sort_by_key(|&position| &entrants[position].name);
        let pairs =
            sorted.iter().enumerate().flat_map(|(rank, &a)| sorted[rank + 1..].iter().map(move |&b| [a, b]));
        pairs.map(|entrants| Self { entrants, wins: [0, 0], forfeits: [0, 0] }).collect()
    }

    pub fn played(&self) -> u32 {
        self.wins[0] + self.wins[1]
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
    pub entrants: Vec<Entrant>,
    pub pairings: Vec<Pairing>,
    pub state: State,
}

impl Tournament {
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

/// A finished match. With the rules, its key and choices give back every deal and event.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Record {
    pub index: u32,
    pub key: MatchKey,
    pub choices: Vec<u8>,
    /// The side that won.
    pub winner: usize,
    /// Why the other side forfeited, if it did.
    pub fault: Option<Fault>,
}

/// An agent's failure to choose.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fault {
    pub kind: FaultKind,
    pub detail: String,
}

impl Fault {
    pub fn new(kind: FaultKind, detail: impl std::fmt::Display) -> Self {
        // A traceback says most at its end, so a long text loses its middle.
        Self { kind, detail: boneyard_proto::status::shortened(detail) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FaultKind {
    Illegal,
    Error,
    Timeout,
    Crash,
}

impl FaultKind {
    pub const ALL: [Self; 4] = [Self::Illegal, Self::Error, Self::Timeout, Self::Crash];

    /// Its name in the store.
    pub fn name(self) -> &'static str {
        match self {
            Self::Illegal => "illegal",
            Self::Error => "error",
            Self::Timeout => "timeout",
            Self::Crash => "crash",
        }
    }
}
