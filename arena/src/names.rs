//! What entrants are called.

use boneyard_proto::{arena::v1::Entry, status::invalid};
use tonic::Status;

use crate::{limits, roster::Found, wire::Order};

/// An entry's name, unless that is left to the agent.
pub(crate) fn given_name(entry: &Entry, found: &Found) -> Option<String> {
    let name =
        if entry.name.is_empty() { (!found.names_itself).then_some(&entry.agent) } else { Some(&entry.name) };
    name.cloned()
}

/// Two versions of one agent are what a comparison is for, so they may share a name.
pub(crate) fn told_apart(order: &Order, names: Vec<Option<String>>) -> Vec<Option<String>> {
    match &names[..] {
        [Some(new), Some(old)] if new == old && order.settings.test.is_some() => {
            vec![Some(format!("{new} (new)")), Some(format!("{old} (old)"))]
        }
        _ => names,
    }
}

/// Checks those of the entries' names that are known.
pub(crate) fn check_names(order: &Order, names: &[Option<String>]) -> Result<(), Status> {
    for (position, name) in
        names.iter().enumerate().filter_map(|(position, name)| Some((position, name.as_ref()?)))
    {
        let agent = &order.entries[position].agent;
        let twin = names[..position].iter().position(|other| other.as_ref() == Some(name));
        let problem = match (name_problem(name), twin) {
            (Some(problem), _) => format!("the agent {agent:?} has {problem}"),
            (None, Some(twin)) => {
                format!("duplicate name {name:?}: both {:?} and {agent:?} have it", order.entries[twin].agent)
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

pub(crate) fn name_problem(name: &str) -> Option<String> {
    if name.trim().is_empty() {
        return Some("no name".to_owned());
    }
    (name.len() > limits::NAME_BYTES)
        .then(|| format!("a name that is longer than {} bytes", limits::NAME_BYTES))
}
