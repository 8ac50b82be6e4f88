//! A tournament as it stands.

use std::time::{Duration, SystemTime};

use super::{
    entrant::Entrant,
    pairing::Pairing,
    settings::{RunOptions, Settings},
};

/// A tournament as it stands.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Tournament {
    pub id: u64,
    pub created: SystemTime,
    pub settings: Settings,
    /// Those of its last run.
    pub options: RunOptions,
    pub entrants: Vec<Entrant>,
    pub pairings: Vec<Pairing>,
    pub workers: Vec<WorkerState>,
    /// Whether it is a person's finished game.
    pub is_game: bool,
    /// The name of the league that it is a part of.
    pub league: Option<String>,
    pub label: String,
    /// Whether it can never be resumed.
    pub is_closed: bool,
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
    /// The time limit of each call to an entrant.
    pub fn move_time_of(&self, entrant: usize) -> Duration {
        self.entrants[entrant].move_time.unwrap_or(self.settings.move_time)
    }

    /// The names of those that run its gauntlet.
    pub fn gauntlet(&self) -> Vec<String> {
        self.entrants
            .iter()
            .filter(|entrant| entrant.runs_gauntlet)
            .map(|entrant| entrant.name.clone())
            .collect()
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
