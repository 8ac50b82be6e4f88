//! What entrants are called.

use boneyard_proto::status::invalid;
use tonic::Status;

use super::request::TournamentRequest;
use crate::{
    agent::roster::FoundAgent,
    tournament::{entry::Entry, names::name_problem},
};

/// An entry's name, unless that is left to the agent.
pub(crate) fn given_name(entry: &Entry, found: &FoundAgent) -> Option<String> {
    let name =
        if entry.name.is_empty() { (!found.names_itself).then_some(&entry.agent) } else { Some(&entry.name) };
    name.cloned()
}

/// Checks those of the entries' names that are known.
pub(crate) fn check_names(request: &TournamentRequest, names: &[Option<String>]) -> Result<(), Status> {
    for (position, name) in
        names.iter().enumerate().filter_map(|(position, name)| Some((position, name.as_ref()?)))
    {
        let agent = &request.entries[position].agent;
        let twin = names[..position].iter().position(|other| other.as_ref() == Some(name));
        let problem = match (name_problem(name), twin) {
            (Some(problem), _) => format!("the agent {agent:?} has {problem}"),
            (None, Some(twin)) => {
                format!(
                    "duplicate name {name:?}: both {:?} and {agent:?} have it",
                    request.entries[twin].agent
                )
            }
            (None, None) => continue,
        };
        return Err(invalid(
            format_args!("entries[{position}].name"),
            problem + "; name one yourself, as NAME=AGENT",
        ));
    }
    Ok(())
}
