//! How the text that names an agent becomes commands or addresses.

use std::{
    env,
    path::{self, PathBuf},
    time::Duration,
};

use anyhow::Context;
use boneyard_agents::Builtin;
use boneyard_arena::{Launch, Roster, Source};
use boneyard_proto::Token;
use serde::{Deserialize, Serialize};

use super::{
    entry::{is_address, is_command, needs_this_machine},
    file::{Listed, TournamentFile},
};
use crate::{access, exit::wrong_usage, time};

/// What the command line says about its agents.
#[derive(Clone, Default, clap::Args)]
pub struct AgentOptions {
    /// Start so many replicas of each agent, which share its calls [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=64))]
    pub replicas: Option<u8>,
    /// How long a started agent may take to print `listening on` [default: 30s]
    #[arg(long, value_name = "DURATION", value_parser = time::parse)]
    start_time: Option<Duration>,
    /// The bearer token to send to every agent whose address is on the command line [default: $BONEYARD_AGENT_TOKEN]
    #[arg(long, value_name = "FILE")]
    agent_token_file: Option<PathBuf>,
    #[arg(skip)]
    pub tls_ca: Option<PathBuf>,
    #[arg(skip)]
    pub has_workers: bool,
}

impl AgentOptions {
    /// Whether it is a plain name, and no built-in's, which only the workers' rosters can know.
    pub fn leaves_to_workers(&self, what: &str) -> bool {
        self.has_workers && !what.contains(':') && !names_a_builtin(what)
    }

    /// One of its flags that was given.
    pub fn given_flag(&self) -> Option<&'static str> {
        (self.replicas.map(|_| "--replicas"))
            .or(self.start_time.map(|_| "--start-time"))
            .or(self.agent_token_file.as_ref().map(|_| "--agent-token-file"))
    }
}

/// How to find an agent. It is stored with a tournament as JSON, so its keys can never change.
#[derive(Default, Serialize, Deserialize)]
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

    pub fn listed(listed: &Listed, file: &TournamentFile) -> anyhow::Result<Self> {
        let Listed { agent, replicas, start_time, user, token_file, tls_ca, .. } = listed.clone();
        if is_address(&agent) && (replicas.is_some() || start_time.is_some() || user.is_some()) {
            return Err(wrong_usage(
                "replicas, start_time and user are for an agent that is started; one that is running may list \
                 several addresses",
            ));
        }
        if !is_address(&agent) && (token_file.is_some() || tls_ca.is_some()) {
            return Err(wrong_usage("token_file and tls_ca are for an agent that is given by its address"));
        }
        if !is_address(&agent) && !needs_this_machine(&agent) {
            check_builtin(&agent)?;
        }
        Ok(Self {
            folder: needs_this_machine(&agent).then(|| file.folder.clone()),
            agent,
            replicas,
            start_time: start_time.or(file.start_time),
            user,
            token_file: token_file.map(|path| file.folder.join(path)),
            tls_ca: tls_ca.map(|path| file.folder.join(path)),
            is_listed: true,
        })
    }

    pub fn with(mut self, given: &AgentOptions) -> anyhow::Result<Self> {
        let absolute = |file: &Option<PathBuf>| file.as_deref().map(path::absolute).transpose();
        if !is_address(&self.agent) {
            self.replicas = given.replicas.or(self.replicas);
            self.start_time = given.start_time.or(self.start_time);
        } else if self.is_listed {
            self.tls_ca = self.tls_ca.or(absolute(&given.tls_ca)?);
        } else {
            self.token_file = absolute(&given.agent_token_file)?.or(self.token_file);
            self.tls_ca = absolute(&given.tls_ca)?.or(self.tls_ca);
        }
        Ok(self)
    }

    pub fn add_to(&self, roster: &mut Roster, key: &str) -> anyhow::Result<()> {
        let what = self.agent.as_str();
        let replicas = match is_address(what) {
            true => self.addresses()?,
            false => vec![Source::Command(self.launch()?); self.replicas.unwrap_or(1).into()],
        };
        if key == what && (is_command(what) || is_address(what)) {
            roster.add_unnamed(key, replicas);
        } else {
            roster.add(key, replicas);
        }
        if !needs_this_machine(what) {
            roster.set_portable(key, what);
        }
        let text =
            serde_json::to_string(self).context("an agent's folder and files must have UTF-8 names")?;
        roster.set_recipe(key, text);
        Ok(())
    }

    fn launch(&self) -> anyhow::Result<Launch> {
        let what = self.agent.as_str();
        let mut launch = match what.strip_prefix("cmd:") {
            Some(command) => {
                let words = shlex::split(command).unwrap_or_default();
                let unclear = || wrong_usage(format_args!("{what:?} has no command, or an unclosed quote"));
                let (program, args) = words.split_first().ok_or_else(unclear)?;
                Launch::new(program, args)
            }
            None => Launch::new(env::current_exe()?, ["agent", "serve", what]),
        };
        launch = self.folder.iter().fold(launch, Launch::in_folder);
        launch = self.user.iter().fold(launch, Launch::as_user);
        Ok(self.start_time.into_iter().fold(launch, Launch::with_start_time))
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

fn names_a_builtin(what: &str) -> bool {
    let name = what.split(':').next().unwrap_or_default().trim();
    Builtin::list().iter().any(|listing| listing.name.eq_ignore_ascii_case(name))
}

fn check_builtin(what: &str) -> anyhow::Result<()> {
    let hint = match names_a_builtin(what) {
        true => "",
        false => ". Another agent is entered as http://HOST:PORT or \"cmd:COMMAND\"",
    };
    Builtin::new(what).map(drop).map_err(|error| wrong_usage(format_args!("{error}{hint}")))
}
