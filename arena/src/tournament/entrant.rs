//! An agent as a tournament knows it.

use std::{fmt, time::Duration};

use super::{
    limits,
    record::{FaultKind, ThinkTime},
};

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
    /// Its own time limit, if that differs from the tournament's.
    pub move_time: Option<Duration>,
    /// Whether it is one of those whose pairings alone are played.
    pub runs_gauntlet: bool,
    /// What it is to the league that has entered it.
    pub member: Option<Member>,
    /// As it first answered.
    pub identity: Option<Identity>,
    /// The last other identity that it gave.
    pub changed_to: Option<String>,
    /// Why the last run went on without it.
    pub withdrawn: Option<String>,
    pub think_time: ThinkTime,
    pub faults: Vec<FaultCount>,
}

/// A version of a league's entry.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Member {
    /// Its id.
    pub version: u64,
    pub owner: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct FaultCount {
    pub kind: FaultKind,
    pub count: u64,
    pub first_match: u64,
}
