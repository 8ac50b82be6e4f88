//! Gathering a tournament's agents, and refusing it before any match if one of them cannot play.

use std::{path::Path, sync::Arc};

use boneyard_dominoes::Rules;
use boneyard_proto::{
    arena::v1::Entry,
    status::{invalid, shortened},
};
use futures_util::future::join_all;
use tokio::sync::Semaphore;
use tonic::Status;

use crate::{
    Roster,
    connection::Connection,
    limits,
    player::Player,
    replica::Terms,
    roster::{Found, Place},
    tournament::{Entrant, Identity, RunOptions, Tournament},
    wire::Order,
};

/// Agents that load all at once on a few cores would run out of time to start.
pub(crate) const STARTING_AT_ONCE: usize = 8;

/// A tournament's agents, in the order of entry.
pub(crate) struct Field {
    pub entrants: Vec<Entrant>,
    found: Vec<Found>,
    /// To each of an agent's copies, or to none.
    connections: Vec<Vec<Connection>>,
    /// The entrants that only workers have, and that may come back as another version.
    changeable: Vec<usize>,
}

impl Field {
    /// The agents of a new tournament, connected and named.
    pub async fn gather(order: &Order, roster: &Roster) -> Result<Self, Status> {
        // All that can be refused without starting a process comes first.
        let mut found = Vec::new();
        for (position, entry) in order.entries.iter().enumerate() {
            found.push(
                find(roster, &entry.agent, order.options).map_err(|problem| bad_agent(position, problem))?,
            );
        }
        let given: Vec<_> =
            order.entries.iter().zip(&found).map(|(entry, found)| given_name(entry, found)).collect();
        check_names(order, &told_apart(order, given.clone()))?;

        let (mut entrants, mut connections) = (Vec::new(), Vec::new());
        for (position, opened) in open_all(&found, order.settings.rules).await.into_iter().enumerate() {
            let agent = order.entries[position].agent.clone();
            let label = given[position].as_ref().unwrap_or(&agent);
            let (opened, withdrawn) = match opened {
                Ok(opened) => (opened, None),
                Err(Unfit::NotReady(problem) | Unfit::Unwilling(problem)) if order.keep_going => {
                    (Vec::new(), Some(shortened(problem)))
                }
                Err(Unfit::NotReady(problem)) => {
                    return Err(Status::failed_precondition(shortened(format_args!(
                        "the agent {label:?} is not ready: {problem}"
                    ))));
                }
                Err(Unfit::Unwilling(problem)) => {
                    return Err(bad_agent(position, format!("the agent {label:?} is unfit: {problem}")));
                }
            };
            // With `keep_going`, no agent's own answer may refuse the others their tournament.
            let is_taken = |name: &String| {
                given
                    .iter()
                    .flatten()
                    .chain(entrants.iter().map(|entrant: &Entrant| &entrant.name))
                    .any(|other| other == name)
            };
            let own_name = opened.first().map(|connection| connection.description.name.clone());
            let own_name = own_name
                .filter(|name| !order.keep_going || (name_problem(name).is_none() && !is_taken(name)));
            let name = given[position].clone().or(own_name);
            entrants.push(Entrant {
                name: name
                    .unwrap_or_else(|| agent[..agent.floor_char_boundary(limits::NAME_BYTES)].to_owned()),
                agent,
                recipe: found[position].recipe.clone(),
                identity: opened.first().map(Connection::identity),
                withdrawn,
                ..Entrant::default()
            });
            connections.push(opened);
        }
        let names = told_apart(order, entrants.iter().map(|entrant| Some(entrant.name.clone())).collect());
        check_names(order, &names)?;
        entrants.iter_mut().zip(names.into_iter().flatten()).for_each(|(entrant, name)| entrant.name = name);
        Ok(Self { entrants, found, connections, changeable: Vec::new() })
    }

    /// The agents of a tournament that is resumed. One that is away gets the usual time to come back.
    pub async fn regather(
        tournament: &Tournament,
        options: RunOptions,
        roster: &Roster,
    ) -> Result<Self, Status> {
        let refind = |Entrant { name, agent, .. }: &Entrant| {
            let refuse = |problem| {
                format!(
                    "the agent {name:?} cannot be found: {problem}. Resume it where it was created, and with any --nats that it had"
                )
            };
            find(roster, agent, options)
                .map_err(|problem| Status::failed_precondition(shortened(refuse(problem))))
        };
        let found: Vec<Found> = tournament.entrants.iter().map(refind).collect::<Result<_, _>>()?;
        let (mut entrants, mut connections) = (tournament.entrants.clone(), Vec::new());
        for (entrant, opened) in entrants.iter_mut().zip(open_all(&found, tournament.settings.rules).await) {
            entrant.withdrawn = match &opened {
                Ok(copies) => {
                    if let Some(now) = copies.first().map(Connection::identity)
                        && *entrant.identity.get_or_insert_with(|| now.clone()) != now
                    {
                        entrant.changed_to = Some(now.to_string());
                    }
                    None
                }
                Err(Unfit::NotReady(_)) if entrant.withdrawn.is_none() => None,
                Err(Unfit::NotReady(problem) | Unfit::Unwilling(problem)) => Some(shortened(problem)),
            };
            connections.push(opened.unwrap_or_default());
        }
        let is_changeable = |&position: &usize| {
            let Entrant { withdrawn, changed_to, .. } = &tournament.entrants[position];
            found[position].places.is_empty() && (withdrawn.is_some() || changed_to.is_some())
        };
        let changeable = (0..found.len()).filter(is_changeable).collect();
        Ok(Self { entrants, found, connections, changeable })
    }

    /// What the agents print goes to files in `logs`.
    pub fn into_players(self, tournament: &Tournament, logs: &Path) -> Vec<Arc<Player>> {
        let Tournament { settings, options, entrants, .. } = tournament;
        let mut players = Vec::new();
        for (position, (found, connections)) in self.found.into_iter().zip(self.connections).enumerate() {
            let Entrant { name, identity, .. } = entrants[position].clone();
            found.log.place(logs, position, &name);
            let terms = Terms { name, identity, move_time: settings.move_time, options: *options };
            players.push(Arc::new(Player::new(terms, found, connections)));
        }
        players
    }

    /// Stops the agents, which were started only to learn who they are. Returns what to tell workers of
    /// each, and who it must be.
    pub async fn dismiss(self) -> Vec<(String, Option<Identity>)> {
        let mut agents = Vec::new();
        for ((entrant, found), copies) in self.entrants.into_iter().zip(self.found).zip(&self.connections) {
            // Without one, it is whoever the first worker finds.
            let known = entrant.identity.filter(|_| !self.changeable.contains(&agents.len()));
            agents.push((
                found.portable.unwrap_or(entrant.name),
                copies.first().map(Connection::identity).or(known),
            ));
        }
        join_all(self.connections.into_iter().flatten().map(Connection::close)).await;
        agents
    }
}

fn find(roster: &Roster, agent: &str, options: RunOptions) -> Result<Found, String> {
    roster
        .find(agent)
        .or_else(|problem| Found::at_workers(agent).filter(|_| options.is_distributed).ok_or(problem))
}

pub(crate) enum Unfit {
    NotReady(String),
    /// It does not play these rules.
    Unwilling(String),
}

async fn open_all(found: &[Found], rules: Rules) -> Vec<Result<Vec<Connection>, Unfit>> {
    let room = Semaphore::new(STARTING_AT_ONCE);
    join_all(found.iter().map(|found| open_copies(found, rules, &room))).await
}

pub(crate) async fn open_copies(
    found: &Found,
    rules: Rules,
    room: &Semaphore,
) -> Result<Vec<Connection>, Unfit> {
    let opened = join_all(found.places.iter().map(|place| open(place, rules, room))).await;
    let copies = opened.into_iter().collect::<Result<Vec<_>, _>>()?;
    difference(&copies).map_or(Ok(copies), |problem| Err(Unfit::NotReady(problem)))
}

pub(crate) fn difference(copies: &[Connection]) -> Option<String> {
    let mut neighbours = copies.windows(2).map(|pair| (pair[0].identity(), pair[1].identity()));
    let (first, other) = neighbours.find(|(a, b)| a != b)?;
    Some(format!("its copies differ: one is {:?}, and another {:?}", first.to_string(), other.to_string()))
}

async fn open(place: &Place, rules: Rules, room: &Semaphore) -> Result<Connection, Unfit> {
    let _room = room.acquire().await;
    let connection = Connection::open(place).await.map_err(Unfit::NotReady)?;
    let (rules, claimed) = (rules.name(), &connection.description.rule_sets);
    if !claimed.iter().any(|claim| claim.eq_ignore_ascii_case(rules)) {
        return Err(Unfit::Unwilling(format!("it does not play {rules}; its Describe lists {claimed:?}")));
    }
    Ok(connection)
}

fn bad_agent(position: usize, problem: String) -> Status {
    invalid(format_args!("entries[{position}].agent"), problem)
}

/// An entry's name, unless that is left to the agent.
fn given_name(entry: &Entry, found: &Found) -> Option<String> {
    let name =
        if entry.name.is_empty() { (!found.names_itself).then_some(&entry.agent) } else { Some(&entry.name) };
    name.cloned()
}

/// Two versions of one agent are what a comparison is for, so they may share a name.
fn told_apart(order: &Order, names: Vec<Option<String>>) -> Vec<Option<String>> {
    match &names[..] {
        [Some(new), Some(old)] if new == old && order.settings.test.is_some() => {
            vec![Some(format!("{new} (new)")), Some(format!("{old} (old)"))]
        }
        _ => names,
    }
}

/// Checks those of the entries' names that are known.
fn check_names(order: &Order, names: &[Option<String>]) -> Result<(), Status> {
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
