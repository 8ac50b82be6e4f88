//! A match between a person and an agent.

use std::time::SystemTime;

use boneyard_dominoes::{Match, MatchKey, Round};
use tonic::Status;

use super::{entrant::Entrant, record::Fault, settings::Settings};

/// A game as it is stored.
#[derive(Clone)]
pub(crate) struct Game {
    pub id: String,
    pub created: SystemTime,
    /// Whose it is, if a user began it.
    pub user: Option<String>,
    pub settings: Settings,
    pub person: String,
    pub opponent: Entrant,
    pub choices: Vec<u8>,
    /// Of the seat to move, which is one of the agent's.
    pub fault: Option<Fault>,
    /// The tournament that it has become.
    pub tournament: Option<u64>,
    pub is_resigned: bool,
}

impl Game {
    /// By side, as in match 0 of any pairing.
    pub fn names(&self) -> [&str; 2] {
        let [person, opponent] = [self.person.as_str(), &self.opponent.name];
        [person.min(opponent), person.max(opponent)]
    }

    /// The person's.
    pub fn seat(&self) -> usize {
        usize::from(self.person > self.opponent.name)
    }

    pub fn key(&self) -> MatchKey {
        MatchKey::derive(self.settings.seed, &self.settings.rules, self.names(), 0)
    }

    pub fn replay(&self) -> Result<(Match, Vec<Round>), Status> {
        Match::replay(self.settings.rules, self.key(), &self.choices)
            .map_err(|_| Status::data_loss("the game is damaged in the store"))
    }

    /// Turns count these alone, since whether the agent had a choice tells something of its hand.
    pub fn persons_choices(&self) -> Vec<usize> {
        let mut now = Match::new(self.settings.rules, self.key());
        let is_persons = |&index: &usize| (now.turn() == Some(self.seat())) & now.choose(index).is_ok();
        self.choices.iter().map(|&index| index.into()).filter(is_persons).collect()
    }

    /// The side that won. `now` is its replay. A fault is the agent's loss, also in the seat of the person's partner.
    pub fn winner(&self, now: &Match) -> Option<usize> {
        match self.fault {
            Some(_) => Some(self.seat()),
            None if self.is_resigned => Some(1 - self.seat()),
            None => now.winner(),
        }
    }
}
