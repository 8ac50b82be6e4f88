//! Which agents an arena may use. Callers name agents; only the roster holds commands.

use std::{collections::BTreeMap, ffi::OsString};

use boneyard_proto::Address;

/// Where an agent comes from.
#[derive(Clone, Debug)]
pub enum Source {
    /// It is running already.
    Address(Address),
    /// The arena starts it, reads `listening on HOST:PORT` from its output, and stops it afterwards.
    Command {
        /// The program, looked up in `PATH` if it has no slash.
        program: OsString,
        /// Its arguments. No shell reads them.
        args: Vec<OsString>,
    },
}

type Builtins = dyn Fn(&str) -> Result<Source, String> + Send + Sync;

/// The agents that an arena's callers may enter. The default has none, and allows no addresses.
#[derive(Default)]
pub struct Roster {
    listed: BTreeMap<String, Found>,
    builtins: Option<Box<Builtins>>,
    addresses_allowed: bool,
}

#[derive(Clone)]
pub(crate) struct Found {
    pub source: Source,
    /// Whether its default name is the one that it gives, rather than the text that found it.
    pub names_itself: bool,
}

impl Roster {
    /// Lists an agent under a name, which is also its default name in tournaments.
    pub fn add(&mut self, name: &str, source: Source) {
        self.listed.insert(name.to_owned(), Found { source, names_itself: false });
    }

    /// Lists an agent under `key`, but leaves its default name to its answer to `Describe`.
    pub fn add_unnamed(&mut self, key: &str, source: Source) {
        self.listed.insert(key.to_owned(), Found { source, names_itself: true });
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
        if let Some(found) = self.listed.get(agent) {
            return Ok(found.clone());
        }
        if agent.starts_with("cmd:") {
            return Err(
                "an arena runs no command for its callers; start the agent, and enter its address".to_owned()
            );
        }
        if agent.contains("://") {
            if !self.addresses_allowed {
                return Err(format!(
                    "this arena does not connect to callers' addresses, such as {agent:?}; its operator can allow that"
                ));
            }
            let address = agent.parse::<Address>().map_err(|error| error.to_string())?;
            return Ok(Found { source: Source::Address(address), names_itself: true });
        }
        match &self.builtins {
            Some(find) => Ok(Found { source: find(agent)?, names_itself: false }),
            None => Err(format!("unknown agent {agent:?}; it is not in this arena's roster")),
        }
    }
}
