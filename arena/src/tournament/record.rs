//! What playing yields: each match's record, and the time that the agents took.

use std::{fmt::Display, ops::AddAssign, time::Duration};

use boneyard_dominoes::{Match, MatchKey};
use boneyard_proto::{arena::v1 as pb, status::shortened};

/// The time-out or crash forfeits in a row that stop a pairing.
pub(crate) const LONGEST_STREAK: usize = 10;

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
    /// The store's id of the worker that played it.
    pub worker: Option<u64>,
}

impl Record {
    /// Which of the pairing's two entrants won.
    pub fn victor(&self) -> usize {
        occupant(self.index, self.winner)
    }
}

/// Which of a pairing's two entrants has `seat` in match `index`. Seats alternate over independent
/// deals: an agent that played both sides of one deal would know the hidden tiles.
pub(crate) fn occupant(index: u32, seat: usize) -> usize {
    (index as usize + seat) % 2
}

/// The side that has won `game`, if one has. With a fault, the seat to move forfeits; after the end there is none.
pub(crate) fn winner(game: &Match, fault: Option<&Fault>) -> Option<usize> {
    if fault.is_some() { game.turn().map(|seat| 1 - seat % 2) } else { game.winner() }
}

/// An agent's failure to choose.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fault {
    pub kind: FaultKind,
    pub detail: String,
}

impl Fault {
    /// A traceback says most at its end, so a long text loses its middle.
    pub fn new(kind: FaultKind, detail: impl Display) -> Self {
        Self { kind, detail: shortened(detail) }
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

    /// Whether it costs a wait and a new connection, which is why too many stop a pairing.
    pub fn is_stall(self) -> bool {
        matches!(self, Self::Timeout | Self::Crash)
    }
}

impl From<FaultKind> for pb::FaultKind {
    fn from(kind: FaultKind) -> Self {
        match kind {
            FaultKind::Illegal => Self::Illegal,
            FaultKind::Error => Self::Error,
            FaultKind::Timeout => Self::Timeout,
            FaultKind::Crash => Self::Crash,
        }
    }
}

/// The time-out and crash forfeits in a row of each of a pairing's entrants, in match order.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Streaks(pub [usize; 2]);

impl Streaks {
    /// The entrant whose streak has stopped the pairing, if there is one.
    pub fn stalled_by(self) -> Option<usize> {
        self.0.iter().position(|&streak| streak >= LONGEST_STREAK)
    }

    pub fn add(&mut self, record: &Record) {
        let loser = 1 - record.victor();
        // A forfeit says nothing of the winner, who may never have been asked.
        match &record.fault {
            Some(fault) if fault.kind.is_stall() => self.0[loser] += 1,
            Some(_) => self.0[loser] = 0,
            None => self.0 = [0, 0],
        }
    }
}

/// The time that an agent's calls took.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ThinkTime {
    pub decisions: u64,
    pub time: Duration,
    /// The longest call. Any one of its decisions may have taken all of that.
    pub worst: Duration,
}

impl ThinkTime {
    pub fn of_call(decisions: usize, time: Duration) -> Self {
        Self { decisions: decisions as u64, time, worst: time }
    }

    pub fn mean(&self) -> Option<Duration> {
        (self.decisions > 0).then(|| self.time.div_f64(self.decisions as f64))
    }
}

impl AddAssign for ThinkTime {
    fn add_assign(&mut self, more: Self) {
        self.decisions += more.decisions;
        self.time += more.time;
        self.worst = self.worst.max(more.worst);
    }
}

/// Consecutive matches of one pairing, and what they cost each of its entrants.
#[derive(Clone, Debug, Default)]
pub(crate) struct Played {
    pub records: Vec<Record>,
    pub think_times: [ThinkTime; 2],
}
