//! A request for a tournament, once it is checked.

use std::collections::HashSet;

use tonic::Status;

use crate::tournament::{
    entry::Entry,
    league::LeaguePart,
    settings::{RunOptions, Settings},
    state::Tournament,
};

/// A request for a tournament, checked.
pub(crate) struct TournamentRequest {
    pub entries: Vec<Entry>,
    pub settings: Settings,
    pub has_chosen_seed: bool,
    pub options: RunOptions,
    /// The names of those that run it; none in a round robin.
    pub gauntlet: Vec<String>,
    pub keep_going: bool,
    pub request_id: Option<String>,
    pub label: String,
    pub league: Option<LeaguePart>,
}

impl TournamentRequest {
    /// The tournament that an earlier request with the same id created, if it is the one asked for.
    pub fn repeats(&self, earlier: Tournament) -> Result<Tournament, Status> {
        let seed = if self.has_chosen_seed { self.settings.seed } else { earlier.settings.seed };
        let given = self.entries.iter().map(|entry| Some(entry.name.clone()).filter(|name| !name.is_empty()));
        let names = told_apart(self, given.collect());
        let is_same = Settings { seed, ..self.settings } == earlier.settings
            && HashSet::<&String>::from_iter(&self.gauntlet) == HashSet::from_iter(&earlier.gauntlet())
            && self.entries.len() == earlier.entrants.len()
            && self.entries.iter().zip(names).zip(&earlier.entrants).all(|((entry, name), entrant)| {
                entry.agent == entrant.agent
                    && entry
                        .move_time
                        .is_none_or(|own| own == entrant.move_time.unwrap_or(earlier.settings.move_time))
                    && name.is_none_or(|name| name == entrant.name)
            });
        if !is_same {
            let id = earlier.id;
            return Err(Status::already_exists(format!(
                "this request id created tournament {id}, which has other agents or settings"
            )));
        }
        Ok(earlier)
    }
}

/// Two versions of one agent are what a comparison is for, so they may share a name.
pub(crate) fn told_apart(request: &TournamentRequest, names: Vec<Option<String>>) -> Vec<Option<String>> {
    match &names[..] {
        [Some(new), Some(old)] if new == old && request.settings.test.is_some() => {
            vec![Some(format!("{new} (new)")), Some(format!("{old} (old)"))]
        }
        _ => names,
    }
}
