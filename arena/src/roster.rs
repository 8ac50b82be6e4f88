//! Which agents an arena may use. Callers name agents; only the roster holds commands.

use std::{
    collections::{BTreeMap, HashMap},
    ffi::OsString,
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError, Weak},
};

use boneyard_proto::Address;

/// Where an agent comes from.
#[derive(Clone, Debug)]
pub enum Source {
    /// It is running already.
    Address(Address),
    /// The arena starts it, reads `listening on HOST:PORT` from its output, and stops it afterwards.
    Command(Launch),
}

/// A program to start. It gets the arena's environment, without any `BONEYARD_*TOKEN`.
#[derive(Clone, Debug)]
pub struct Launch {
    pub(crate) program: OsString,
    pub(crate) args: Vec<OsString>,
    pub(crate) folder: Option<PathBuf>,
}

impl Launch {
    /// The program is looked up in `PATH` if it has no slash. No shell reads the arguments.
    pub fn new(program: impl Into<OsString>, args: impl IntoIterator<Item: Into<OsString>>) -> Self {
        Self { program: program.into(), args: args.into_iter().map(Into::into).collect(), folder: None }
    }

    /// Runs it in this folder, rather than the arena's.
    pub fn in_folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..self }
    }
}

type Turn = tokio::sync::Mutex<()>;
type Builtins = dyn Fn(&str) -> Result<Source, String> + Send + Sync;

/// The agents that an arena's callers may enter. The default has none, and allows no addresses.
#[derive(Default)]
pub struct Roster {
    listed: BTreeMap<String, Found>,
    builtins: Option<Box<Builtins>>,
    addresses_allowed: bool,
    /// By address, for as long as anyone plays there.
    turns: Mutex<HashMap<String, Weak<Turn>>>,
}

#[derive(Clone)]
pub(crate) struct Found {
    pub source: Source,
    /// Whether its default name is the one that it gives, rather than the text that found it.
    pub names_itself: bool,
    pub recipe: Option<String>,
    /// The right to call it.
    pub turn: Arc<Turn>,
}

impl Found {
    fn new(source: Source, names_itself: bool) -> Self {
        Self { source, names_itself, recipe: None, turn: Arc::default() }
    }
}

impl Roster {
    /// Lists an agent under a name, which is also its default name in tournaments.
    pub fn add(&mut self, name: &str, source: Source) {
        self.listed.insert(name.to_owned(), Found::new(source, false));
    }

    /// Lists an agent under `key`, but leaves its default name to its answer to `Describe`.
    pub fn add_unnamed(&mut self, key: &str, source: Source) {
        self.listed.insert(key.to_owned(), Found::new(source, true));
    }

    /// Gives a listed agent a note on how to list it again. It is stored with each of its tournaments,
    /// for [`Store::recipes`](crate::Store::recipes), so it must hold no secret.
    pub fn set_recipe(&mut self, name: &str, recipe: String) {
        if let Some(found) = self.listed.get_mut(name) {
            found.recipe = Some(recipe);
        }
    }

    /// Sets what becomes of any other name. `find` receives callers' text as it came, so it must
    /// bound the options, and take no path or command from it.
    pub fn set_builtins(&mut self, find: impl Fn(&str) -> Result<Source, String> + Send + Sync + 'static) {
        self.builtins = Some(Box::new(find));
    }

    /// Lets callers enter any address, and so make the arena connect wherever they say.
    pub fn allow_addresses(&mut self) {
        self.addresses_allowed = true;
    }

    pub(crate) fn find(&self, agent: &str) -> Result<Found, String> {
        // A command starts a process for each entry, but all the entries of one address share its agent.
        let mut found = Found { turn: Arc::default(), ..self.look_up(agent)? };
        if let Source::Address(address) = &found.source {
            let mut turns = self.turns.lock().unwrap_or_else(PoisonError::into_inner);
            turns.retain(|_, turn| turn.strong_count() > 0);
            let shared = turns.entry(address.to_string()).or_default();
            found.turn = shared.upgrade().unwrap_or(found.turn);
            *shared = Arc::downgrade(&found.turn);
        }
        Ok(found)
    }

    fn look_up(&self, agent: &str) -> Result<Found, String> {
        if let Some(found) = self.listed.get(agent) {
            return Ok(found.clone());
        }
        if agent.starts_with("cmd:") {
            return Err("an arena runs no command for its callers, only those in its roster".to_owned());
        }
        if agent.contains("://") {
            if !self.addresses_allowed {
                return Err(format!(
                    "this arena does not connect to callers' addresses, such as {agent:?}; its operator can allow that"
                ));
            }
            let address = agent.parse::<Address>().map_err(|error| error.to_string())?;
            return Ok(Found::new(Source::Address(address), true));
        }
        match &self.builtins {
            Some(find) => Ok(Found::new(find(agent)?, false)),
            None => Err(format!("unknown agent {agent:?}; it is not in this arena's roster")),
        }
    }
}
