//! How the text that names an agent becomes commands or addresses.

use std::{
    collections::BTreeMap,
    env,
    path::{self, Path, PathBuf},
    time::Duration,
};

use anyhow::Context;
use boneyard_agents::Builtin;
use boneyard_arena::{Launch, Roster, Source, relay::Protocol};
use boneyard_proto::Token;
use serde::{Deserialize, Serialize};

use super::{
    entry::{is_address, is_command, names_a_builtin, needs_this_machine},
    file::{Listed, TournamentFile},
    options::AgentOptions,
    surroundings::Surroundings,
};
use crate::{access, exit::wrong_usage};

/// How to find an agent. It is stored with a tournament as JSON, so its keys can never change.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Recipe {
    /// A built-in, addresses or a command.
    agent: String,
    /// Where its command runs, and its paths start.
    folder: Option<PathBuf>,
    replicas: Option<u8>,
    start_time: Option<Duration>,
    user: Option<String>,
    token_file: Option<PathBuf>,
    tls_ca: Option<PathBuf>,
    /// Whether it is from a file, and so is not shown the command line's token.
    is_listed: bool,
    /// The file that lists it.
    file: Option<PathBuf>,
    env: BTreeMap<String, String>,
    sandbox: bool,
    share: Vec<PathBuf>,
    memory: Option<u64>,
    /// Whether that is its own, which no setting for all overrides.
    has_own_memory: bool,
    /// The tournament stores it apart.
    #[serde(skip)]
    move_time: Option<Duration>,
}

impl Recipe {
    pub fn typed(what: &str) -> anyhow::Result<Self> {
        if !is_command(what) && !is_address(what) {
            // Building it here finds a wrong option or a broken file before any process starts.
            check_builtin(what)?;
        }
        let folder = needs_this_machine(what).then(env::current_dir).transpose()?;
        Ok(Self { agent: what.to_owned(), folder, ..Self::default() })
    }

    /// The same, held in by what a file says for all.
    pub fn beside(self, file: &TournamentFile) -> Self {
        let share = file.share.iter().map(|path| file.folder.join(path)).collect();
        Self { file: file.path.clone(), sandbox: file.sandbox, share, memory: file.memory, ..self }
    }

    pub fn listed(listed: &Listed, file: &TournamentFile) -> anyhow::Result<Self> {
        let Listed { agent, replicas, start_time, user, token_file, tls_ca, env, move_time, .. } =
            listed.clone();
        if let Some(key) = listed.starting_key().filter(|_| is_address(&agent)) {
            return Err(wrong_usage(format_args!(
                "{key} is for an agent that is started; one that is running may list several addresses, and have a move_time"
            )));
        }
        if !is_address(&agent) && (token_file.is_some() || tls_ca.is_some()) {
            return Err(wrong_usage("token_file and tls_ca are for an agent that is given by its address"));
        }
        if !is_address(&agent) && !needs_this_machine(&agent) {
            check_builtin(&agent)?;
        }
        let own_folder = listed.folder.as_ref().map(|folder| file.folder.join(folder));
        Ok(Self {
            folder: own_folder.or(needs_this_machine(&agent).then(|| file.folder.clone())),
            agent,
            replicas,
            start_time: start_time.or(file.start_time),
            user,
            token_file: token_file.map(|path| file.folder.join(path)),
            tls_ca: tls_ca.map(|path| file.folder.join(path)),
            is_listed: true,
            file: file.path.clone(),
            env,
            sandbox: listed.sandbox.unwrap_or(file.sandbox),
            share: listed.share.iter().chain(&file.share).map(|path| file.folder.join(path)).collect(),
            memory: listed.memory.or(file.memory),
            has_own_memory: listed.memory.is_some(),
            move_time,
        })
    }

    pub fn with(mut self, given: &AgentOptions) -> anyhow::Result<Self> {
        let absolute = |file: &Option<PathBuf>| file.as_deref().map(path::absolute).transpose();
        if !is_address(&self.agent) {
            self.replicas = given.replicas.or(self.replicas);
            self.start_time = given.start_time.or(self.start_time);
            self.sandbox |= given.limits.sandbox;
            self.memory = given.limits.agent_memory.filter(|_| !self.has_own_memory).or(self.memory);
        } else if self.is_listed {
            self.tls_ca = self.tls_ca.or(absolute(&given.tls_ca)?);
        } else {
            self.token_file = absolute(&given.agent_token_file)?.or(self.token_file);
            self.tls_ca = absolute(&given.tls_ca)?.or(self.tls_ca);
        }
        Ok(self)
    }

    /// Tells of what other agents' sandboxes must not show.
    pub fn declare(&self, surroundings: &mut Surroundings) {
        surroundings.secrets.extend(self.token_file.clone());
        surroundings.private.extend(self.file.iter().chain(&self.folder).cloned());
    }

    pub fn add_to(&self, roster: &mut Roster, key: &str, surroundings: &Surroundings) -> anyhow::Result<()> {
        let what = self.agent.as_str();
        let replicas = match is_address(what) {
            true => self.addresses()?,
            false => vec![Source::Command(self.launch(surroundings)?); self.replicas.unwrap_or(1).into()],
        };
        if key == what && (is_command(what) || is_address(what)) {
            roster.add_unnamed(key, replicas);
        } else {
            roster.add(key, replicas);
        }
        if !needs_this_machine(what) {
            roster.set_portable(key, what);
        }
        self.move_time.inspect(|&time| roster.set_move_time(key, time));
        let text =
            serde_json::to_string(self).context("an agent's folder and files must have UTF-8 names")?;
        roster.set_recipe(key, text);
        Ok(())
    }

    pub fn launch(&self, surroundings: &Surroundings) -> anyhow::Result<Launch> {
        let what = self.agent.as_str();
        let mut launch = match Protocol::of(what) {
            Some((Protocol::Grpc, _)) if !self.sandbox => program(what)?,
            Some((protocol, _)) => self.behind_a_relay(protocol, surroundings)?,
            None => Launch::new(env::current_exe()?, ["agent", "serve", what]),
        };
        launch = self.env.iter().fold(launch, |launch, (name, value)| launch.with_variable(name, value));
        launch = with_memory(launch, self.memory)?;
        launch = self.folder.iter().fold(launch, Launch::in_folder);
        launch = self.user.iter().fold(launch, Launch::as_user);
        Ok(self.start_time.into_iter().fold(launch, Launch::with_start_time))
    }

    fn behind_a_relay(&self, protocol: Protocol, surroundings: &Surroundings) -> anyhow::Result<Launch> {
        program(&self.agent)?;
        if self.sandbox && self.user.is_some() {
            return Err(wrong_usage("an agent has either a sandbox or a user of its own; leave out one"));
        }
        let folder = self.folder.as_deref().unwrap_or(Path::new("."));
        let sandbox = self.sandbox.then(|| surroundings.sandbox(folder, &self.share)).transpose()?;
        Ok(Launch::relay(&env::current_exe()?, &self.agent, protocol, self.start_time, sandbox))
    }

    fn addresses(&self) -> anyhow::Result<Vec<Source>> {
        let secured =
            |address| Ok(Source::Address(access::secured(address, self.token()?, self.tls_ca.as_deref())?));
        Source::addresses(&self.agent).map_err(wrong_usage)?.into_iter().map(secured).collect()
    }

    /// Never `BONEYARD_TOKEN`, which opens an arena and must not be shown to its agents.
    fn token(&self) -> anyhow::Result<Option<Token>> {
        match self.is_listed {
            true => self.token_file.as_deref().map(access::token_in).transpose(),
            false => access::token(self.token_file.as_deref(), "BONEYARD_AGENT_TOKEN"),
        }
    }
}

/// The program of a `cmd:` or `stdio:` agent.
pub fn program(what: &str) -> anyhow::Result<Launch> {
    let words = Protocol::of(what).and_then(|(_, command)| shlex::split(command)).unwrap_or_default();
    let unclear = || wrong_usage(format_args!("{what:?} has no command, or an unclosed quote"));
    let (program, args) = words.split_first().ok_or_else(unclear)?;
    Ok(Launch::new(program, args))
}

pub fn with_memory(launch: Launch, memory: Option<u64>) -> anyhow::Result<Launch> {
    if memory.is_some() && !Path::new("/proc/self/smaps_rollup").exists() {
        return Err(wrong_usage("a limit on an agent's memory needs Linux, and its /proc"));
    }
    Ok(memory.into_iter().fold(launch, Launch::with_memory))
}

fn check_builtin(what: &str) -> anyhow::Result<()> {
    let hint = match names_a_builtin(what) {
        true => "",
        false => ". Another agent is entered as \"stdio:COMMAND\", \"cmd:COMMAND\" or http://HOST:PORT",
    };
    Builtin::new(what).map(drop).map_err(|error| wrong_usage(format_args!("{error}{hint}")))
}
