//! Gathering a tournament's agents, and refusing it before any match if one of them cannot play.

use std::sync::Arc;

use boneyard_proto::status::{invalid, shortened};
use futures_util::future::join_all;
use tonic::Status;

use super::{
    finder::{Finder, save_play_log},
    names::{check_names, given_name},
    request::{TournamentRequest, told_apart},
};
use crate::{
    agent::{
        admission::{Unfit, open_all},
        connection::Connection,
        replica::CallSettings,
        replicas::Agent,
        roster::FoundAgent,
    },
    queue::coordinator::DelegatedAgent,
    store::file::Store,
    tournament::{entrant::Entrant, limits, names::name_problem, settings::RunOptions, state::Tournament},
};

/// A tournament's agents, in the order of entry.
pub(super) struct ConnectedEntrants {
    pub entrants: Vec<Entrant>,
    found: Vec<FoundAgent>,
    /// To each of an agent's replicas, or to none.
    connections: Vec<Vec<Connection>>,
    /// The entrants that only workers have, and that may come back as another version.
    changeable: Vec<usize>,
}

impl ConnectedEntrants {
    /// The agents of a new tournament, connected and named.
    pub async fn gather(request: &TournamentRequest, finder: &Finder) -> Result<Self, Status> {
        // All that can be refused without starting a process comes first.
        let mut found = Vec::new();
        for (position, entry) in request.entries.iter().enumerate() {
            let sought =
                finder.find(&entry.agent, entry.member.as_ref(), request.options.is_distributed).await?;
            found.push(sought.map_err(|problem| bad_agent(position, problem))?);
        }
        let given: Vec<_> =
            request.entries.iter().zip(&found).map(|(entry, found)| given_name(entry, found)).collect();
        check_names(request, &told_apart(request, given.clone()))?;

        let (mut entrants, mut connections) = (Vec::new(), Vec::new());
        for (position, opened) in open_all(&found, request.settings.rules).await.into_iter().enumerate() {
            let agent = request.entries[position].agent.clone();
            let label = given[position].as_ref().unwrap_or(&agent);
            let (opened, withdrawn) = match opened {
                Ok(opened) => (opened, None),
                Err(Unfit::Shortage(lack)) => return Err(Status::resource_exhausted(lack)),
                Err(Unfit::NotReady(problem) | Unfit::Unwilling(problem)) if request.keep_going => {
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
                .filter(|name| !request.keep_going || (name_problem(name).is_none() && !is_taken(name)));
            let name = given[position].clone().or(own_name);
            let own_time = request.entries[position].move_time.or(found[position].move_time);
            entrants.push(Entrant {
                name: name
                    .unwrap_or_else(|| agent[..agent.floor_char_boundary(limits::NAME_BYTES)].to_owned()),
                agent,
                recipe: found[position].recipe.clone(),
                move_time: own_time.filter(|&own| own != request.settings.move_time),
                identity: opened.first().map(Connection::identity),
                member: request.entries[position].member.clone(),
                withdrawn,
                ..Entrant::default()
            });
            connections.push(opened);
        }
        let names = told_apart(request, entrants.iter().map(|entrant| Some(entrant.name.clone())).collect());
        check_names(request, &names)?;
        entrants.iter_mut().zip(names.into_iter().flatten()).for_each(|(entrant, name)| entrant.name = name);
        for name in &request.gauntlet {
            let unknown =
                || invalid("gauntlet", format_args!("no agent is named {name:?}, to run the gauntlet"));
            entrants.iter_mut().find(|entrant| entrant.name == *name).ok_or_else(unknown)?.runs_gauntlet =
                true;
        }
        Ok(Self { entrants, found, connections, changeable: Vec::new() })
    }

    /// The agents of a tournament that is resumed. One that is away gets the usual time to come back.
    pub async fn regather(
        tournament: &Tournament,
        options: RunOptions,
        finder: &Finder,
    ) -> Result<Self, Status> {
        let mut found = Vec::new();
        for Entrant { name, agent, member, .. } in &tournament.entrants {
            let refuse = |problem| {
                Status::failed_precondition(shortened(format_args!(
                    "the agent {name:?} cannot be found: {problem}. Resume it where it was created, and with any --nats that it had"
                )))
            };
            found.push(finder.find(agent, member.as_ref(), options.is_distributed).await?.map_err(refuse)?);
        }
        let (mut entrants, mut connections) = (tournament.entrants.clone(), Vec::new());
        for (entrant, opened) in entrants.iter_mut().zip(open_all(&found, tournament.settings.rules).await) {
            entrant.withdrawn = match &opened {
                Ok(replicas) => {
                    if let Some(now) = replicas.first().map(Connection::identity)
                        && *entrant.identity.get_or_insert_with(|| now.clone()) != now
                    {
                        entrant.changed_to = Some(now.to_string());
                    }
                    None
                }
                Err(Unfit::Shortage(lack)) => return Err(Status::resource_exhausted(lack)),
                Err(Unfit::NotReady(_)) if entrant.withdrawn.is_none() => None,
                Err(Unfit::NotReady(problem) | Unfit::Unwilling(problem)) => Some(shortened(problem)),
            };
            connections.push(opened.unwrap_or_default());
        }
        let is_changeable = |&position: &usize| {
            let Entrant { withdrawn, changed_to, .. } = &tournament.entrants[position];
            found[position].endpoints.is_empty() && (withdrawn.is_some() || changed_to.is_some())
        };
        let changeable = (0..found.len()).filter(is_changeable).collect();
        Ok(Self { entrants, found, connections, changeable })
    }

    /// What the agents print goes to files beside the store.
    pub fn into_agents(self, tournament: &Tournament, store: &Store) -> Vec<Arc<Agent>> {
        let Tournament { settings, options, entrants, .. } = tournament;
        let mut agents = Vec::new();
        for (position, (found, connections)) in self.found.into_iter().zip(self.connections).enumerate() {
            let Entrant { name, identity, member, .. } = entrants[position].clone();
            match member {
                Some(member) => save_play_log(&found.log, store, member.version),
                None => found.log.save_in(&store.logs_of(tournament.id), position, &name),
            }
            let settings = CallSettings {
                name,
                identity,
                rules: settings.rules,
                move_time: tournament.move_time_of(position),
                options: *options,
            };
            agents.push(Arc::new(Agent::new(settings, found, connections)));
        }
        agents
    }

    /// Stops the agents, which were started only to learn who they are. Workers play them.
    pub async fn dismiss(self) -> Vec<DelegatedAgent> {
        let mut agents = Vec::new();
        for ((entrant, found), replicas) in self.entrants.into_iter().zip(self.found).zip(&self.connections) {
            // Without one, it is whoever the first worker finds.
            let known = entrant.identity.filter(|_| !self.changeable.contains(&agents.len()));
            let (turns, agent) = (found.turns_at_addresses(), found.portable.unwrap_or(entrant.name));
            agents.push(DelegatedAgent {
                turns: if agent.contains("://") { turns } else { Vec::new() },
                identity: replicas.first().map(Connection::identity).or(known),
                agent,
            });
        }
        join_all(self.connections.into_iter().flatten().map(Connection::close)).await;
        agents
    }
}

fn bad_agent(position: usize, problem: String) -> Status {
    invalid(format_args!("entries[{position}].agent"), problem)
}
