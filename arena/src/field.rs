//! Gathering a tournament's agents, and refusing it before any match if one of them cannot play.

use std::sync::Arc;

use boneyard_proto::{
    arena::v1::Entry,
    status::{invalid, shortened},
};
use futures_util::future::join_all;
use tonic::Status;

use crate::{
    Roster, connection::Connection, limits, player::Player, roster::Found, tournament::Entrant, wire::Order,
};

/// A tournament's agents, connected and named, in the order of entry.
#[derive(Default)]
pub(crate) struct Field {
    pub entrants: Vec<Entrant>,
    pub players: Vec<Arc<Player>>,
}

impl Field {
    pub async fn gather(order: &Order, roster: &Roster) -> Result<Self, Status> {
        // All that can be refused without starting a process comes first.
        let mut found = Vec::new();
        for (position, entry) in order.entries.iter().enumerate() {
            let refuse = |problem| invalid(format_args!("entries[{position}].agent"), problem);
            found.push(roster.find(&entry.agent).map_err(refuse)?);
        }
        check_names(order.entries.iter().zip(&found).map(|(entry, found)| given_name(entry, found)))?;

        let connections = join_all(found.iter().map(|found| Connection::open(&found.source))).await;
        let mut field = Self::default();
        let mut refusal = None;
        for (position, opened) in connections.into_iter().enumerate() {
            if let Err(status) = field.admit(order, position, &found[position], opened) {
                refusal.get_or_insert(status);
            }
        }
        let names = field.entrants.iter().map(|entrant| Some(entrant.name.as_str()));
        if let Err(status) = refusal.map_or_else(|| check_names(names), Err) {
            field.dismiss().await;
            return Err(status);
        }
        Ok(field)
    }

    /// Stops the processes that were started for it.
    pub async fn dismiss(self) {
        for player in self.players {
            player.close().await;
        }
    }

    fn admit(
        &mut self,
        order: &Order,
        position: usize,
        found: &Found,
        opened: Result<Connection, String>,
    ) -> Result<(), Status> {
        let entry = &order.entries[position];
        let label = given_name(entry, found).unwrap_or(&entry.agent);
        let connection = opened.map_err(|problem| {
            Status::failed_precondition(shortened(format_args!(
                "the agent {label:?} is not ready: {problem}"
            )))
        })?;
        let description = connection.description.clone();
        let name = given_name(entry, found).unwrap_or(&description.name).to_owned();
        let version = description.version.chars().take(limits::VERSION_CHARS).collect();
        self.entrants.push(Entrant { name: name.clone(), agent: entry.agent.clone(), version });
        let player =
            Player::new(name, found.source.clone(), connection, order.settings.move_time, order.max_batch);
        self.players.push(Arc::new(player));

        let (rules, claimed) = (order.settings.rules.name(), description.rule_sets);
        if !claimed.iter().any(|claim| claim.eq_ignore_ascii_case(rules)) {
            let problem =
                format_args!("the agent {label:?} does not play {rules}; its Describe lists {claimed:?}");
            return Err(invalid(format_args!("entries[{position}].agent"), problem));
        }
        Ok(())
    }
}

/// An entry's name, unless that is left to the agent.
fn given_name<'a>(entry: &'a Entry, found: &Found) -> Option<&'a str> {
    if !entry.name.is_empty() {
        return Some(&entry.name);
    }
    (!found.names_itself).then_some(&entry.agent)
}

/// Checks those of the entries' names that are known.
fn check_names<'a>(names: impl Iterator<Item = Option<&'a str>>) -> Result<(), Status> {
    let mut earlier = Vec::new();
    for (position, name) in names.enumerate().filter_map(|(position, name)| Some((position, name?))) {
        let problem = if name.trim().is_empty() {
            format!("agent number {} has no name", position + 1)
        } else if name.len() > limits::NAME_BYTES {
            format!("the name {name:?} is longer than {} bytes", limits::NAME_BYTES)
        } else if earlier.contains(&name) {
            format!("duplicate name {name:?}: two agents have it")
        } else {
            earlier.push(name);
            continue;
        };
        return Err(invalid(
            format_args!("entries[{position}].name"),
            problem + "; name one yourself, as NAME=AGENT",
        ));
    }
    Ok(())
}
