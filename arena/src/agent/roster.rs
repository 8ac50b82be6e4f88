//! Which agents an arena may use. Callers name agents; only the roster holds commands.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use boneyard_proto::{
    Address, BadAddress,
    arena::v1::{ListAgentsResponse, ListedAgent},
};

use parking_lot::RwLock;

use super::{
    launch::{Launch, Protocol},
    log::Log,
    turns::{Turn, Turns},
};
use crate::tournament::limits;

/// Where a replica of an agent comes from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Source {
    /// It is running already.
    Address(Address),
    /// The arena starts it, reads `listening on HOST:PORT` from its output, and stops it afterwards.
    Command(Launch),
}

impl Source {
    /// The addresses in text such as `http://a:5001,http://b:5001`.
    #[doc(hidden)]
    pub fn addresses(text: &str) -> Result<Vec<Address>, BadAddress> {
        text.split(',').map(str::trim).filter(|part| !part.is_empty()).map(str::parse).collect()
    }
}

type Builtins = dyn Fn(&str) -> Result<Source, String> + Send + Sync;

/// The agents that an arena's callers may enter. The default has none, and allows no addresses.
#[derive(Default)]
pub struct Roster {
    listings: Arc<RwLock<Listings>>,
    builtins: Option<Box<Builtins>>,
    /// The names of built-ins, and their summaries.
    advertised: Vec<(String, String)>,
    addresses_allowed: bool,
    turns: Turns,
}

#[derive(Default)]
struct Listings {
    agents: BTreeMap<String, Listed>,
    /// How often they have been replaced.
    edition: u64,
}

#[derive(Clone)]
struct Listed {
    sources: Vec<Source>,
    names_itself: bool,
    recipe: Option<String>,
    portable: Option<String>,
    move_time: Option<Duration>,
}

impl Listed {
    fn new(sources: impl IntoIterator<Item = Source>, names_itself: bool) -> Self {
        Self {
            sources: sources.into_iter().collect(),
            names_itself,
            recipe: None,
            portable: None,
            move_time: None,
        }
    }
}

/// An agent that may be entered.
pub(crate) struct FoundAgent {
    /// One for each copy; none if only workers have it.
    pub endpoints: Vec<Endpoint>,
    /// Whether its default name is the one that it gives, rather than the text that found it.
    pub names_itself: bool,
    pub recipe: Option<String>,
    /// What to tell workers, unless they must look up its name in the tournament.
    pub portable: Option<String>,
    /// Its own time limit.
    pub move_time: Option<Duration>,
    pub log: Log,
}

impl FoundAgent {
    /// An agent that is left to the workers' rosters, if `agent` is a plain name.
    pub fn at_workers(agent: &str) -> Option<Self> {
        let (portable, log) = (Some(agent.to_owned()), Log::default());
        let is_plain = !agent.trim().is_empty() && !agent.contains(':');
        is_plain.then_some(Self {
            endpoints: Vec::new(),
            names_itself: false,
            recipe: None,
            portable,
            move_time: None,
            log,
        })
    }

    /// A program that is in no roster.
    pub fn started(launch: Launch, log: Log) -> Self {
        let endpoints =
            vec![Endpoint { source: Source::Command(launch), log: log.clone(), turn: Arc::default() }];
        Self { endpoints, names_itself: false, recipe: None, portable: None, move_time: None, log }
    }

    pub fn turns_at_addresses(&self) -> Vec<Arc<Turn>> {
        let addressed =
            self.endpoints.iter().filter(|endpoint| matches!(endpoint.source, Source::Address(_)));
        addressed.map(|endpoint| endpoint.turn.clone()).collect()
    }
}

/// How to reach one replica of an agent.
pub(crate) struct Endpoint {
    pub source: Source,
    pub log: Log,
    /// Held for each call, and shared by all who call the same address. So a call of one observation
    /// is alone in flight, and the wait for it is not on the agent's clock.
    pub turn: Arc<Turn>,
}

impl Roster {
    /// Lists an agent under a name, which is also its default name in tournaments. It has from 1 to
    /// 64 replicas, which share its calls.
    pub fn add(&mut self, name: &str, replicas: impl IntoIterator<Item = Source>) {
        let portable = Some(name.to_owned()).filter(|name| !name.contains(':'));
        self.listings
            .write()
            .agents
            .insert(name.to_owned(), Listed { portable, ..Listed::new(replicas, false) });
    }

    /// Lists an agent under `key`, but leaves its default name to its answer to `Describe`.
    #[doc(hidden)]
    pub fn add_unnamed(&mut self, key: &str, replicas: impl IntoIterator<Item = Source>) {
        self.listings.write().agents.insert(key.to_owned(), Listed::new(replicas, true));
    }

    /// Gives a listed agent a note on how to list it again. It is stored with each of its tournaments,
    /// for [`Store::recipes`](crate::Store::recipes), so it must hold no secret.
    #[doc(hidden)]
    pub fn set_recipe(&mut self, name: &str, recipe: String) {
        if let Some(found) = self.listings.write().agents.get_mut(name) {
            found.recipe = Some(recipe);
        }
    }

    /// Says that a listed agent is just this built-in or address, which workers need no roster for.
    #[doc(hidden)]
    pub fn set_portable(&mut self, name: &str, agent: &str) {
        if let Some(found) = self.listings.write().agents.get_mut(name) {
            found.portable = Some(agent.to_owned());
        }
    }

    /// Gives a listed agent a time limit of its own, from 1 ms to 1 hour.
    #[doc(hidden)]
    pub fn set_move_time(&mut self, name: &str, time: Duration) {
        if let Some(found) = self.listings.write().agents.get_mut(name) {
            found.move_time = Some(Duration::from_millis(time.as_millis() as u64));
        }
    }

    /// Sets what becomes of any other name. `find` receives callers' text as it came, so it must
    /// bound the options, and take no path or command from it.
    #[doc(hidden)]
    pub fn set_builtins(&mut self, find: impl Fn(&str) -> Result<Source, String> + Send + Sync + 'static) {
        self.builtins = Some(Box::new(find));
    }

    /// Tells callers of a name that [`set_builtins`](Self::set_builtins) takes, and how it plays.
    #[doc(hidden)]
    pub fn advertise(&mut self, name: &str, summary: &str) {
        self.advertised.push((name.to_owned(), summary.to_owned()));
    }

    /// Lets callers enter any address, and so make the arena connect wherever they say.
    pub fn allow_addresses(&mut self) {
        self.addresses_allowed = true;
    }

    /// What gives this roster another's listed agents, even once it is in use. Tournaments keep the agents that they have.
    #[doc(hidden)]
    pub fn replacer(&self) -> impl Fn(Self) + Send + use<> {
        let listings = self.listings.clone();
        move |other| {
            let (agents, mut listings) = (other.listings.read().agents.clone(), listings.write());
            *listings = Listings { agents, edition: listings.edition + 1 };
        }
    }

    pub(crate) fn edition(&self) -> u64 {
        self.listings.read().edition
    }

    pub(crate) fn move_time_of(&self, agent: &str) -> Option<Duration> {
        self.listings.read().agents.get(agent)?.move_time
    }

    fn lists(&self, name: &str) -> bool {
        self.listings.read().agents.contains_key(name)
    }

    pub(crate) fn offer(&self) -> ListAgentsResponse {
        let listed: Vec<_> =
            self.listings.read().agents.keys().map(|name| (name.clone(), String::new())).collect();
        let builtins = self.advertised.iter().filter(|(name, _)| !self.lists(name)).cloned();
        let agents = listed.into_iter().chain(builtins).map(|(name, summary)| ListedAgent { name, summary });
        ListAgentsResponse { agents: agents.collect(), allows_addresses: self.addresses_allowed }
    }

    pub(crate) fn find(&self, agent: &str) -> Result<FoundAgent, String> {
        let Listed { sources, names_itself, recipe, portable, move_time } = self.look_up(agent)?;
        if !limits::REPLICAS.contains(&sources.len()) {
            let (least, most) = limits::REPLICAS.into_inner();
            return Err(format!(
                "an agent has {least} to {most} replicas or addresses, not {}",
                sources.len()
            ));
        }
        let log = Log::default();
        let endpoint = |source| Endpoint { turn: self.turn_at(&source), source, log: log.clone() };
        Ok(FoundAgent {
            endpoints: sources.into_iter().map(endpoint).collect(),
            names_itself,
            recipe,
            portable,
            move_time,
            log,
        })
    }

    /// A worker's own copy of an agent comes before the address that the tournament has for it.
    pub(crate) fn find_for_worker(&self, agent: &str, name: &str) -> Result<FoundAgent, String> {
        let is_address = agent.contains("://");
        let key = if is_address && self.lists(name) { name } else { agent };
        self.find(key).map_err(|problem| match is_address {
            _ if self.lists(key) => problem,
            true if self.addresses_allowed => problem,
            true => format!("the worker may not connect to {agent:?}; list {name:?} in its --roster, or give it --allow-addresses"),
            false => format!("{agent:?} is not in the worker's --roster, nor a built-in that needs no file"),
        })
    }

    /// A command starts a process for each entry, but all the entries of one address share its agent.
    fn turn_at(&self, source: &Source) -> Arc<Turn> {
        let Source::Address(address) = source else { return Arc::default() };
        self.turns.at(address)
    }

    fn look_up(&self, agent: &str) -> Result<Listed, String> {
        if let Some(found) = self.listings.read().agents.get(agent) {
            return Ok(found.clone());
        }
        if Protocol::of(agent).is_some() {
            return Err("an arena runs no command for its callers, only those in its roster".to_owned());
        }
        let portable = Some(agent.to_owned());
        if agent.contains("://") {
            if !self.addresses_allowed {
                return Err(format!(
                    "this arena does not connect to callers' addresses, such as {agent:?}; its operator can allow that"
                ));
            }
            let addresses = Source::addresses(agent).map_err(|error| error.to_string())?;
            return Ok(Listed { portable, ..Listed::new(addresses.into_iter().map(Source::Address), true) });
        }
        match &self.builtins {
            Some(find) => Ok(Listed { portable, ..Listed::new([find(agent)?], false) }),
            None => Err(format!("unknown agent {agent:?}; it is not in this arena's roster")),
        }
    }
}
