//! What the command line says about all its agents.

use std::{path::PathBuf, time::Duration};

use super::entry::names_a_builtin;
use crate::{size, time};

/// The relay takes a few of these itself.
const LEAST_MEMORY: u64 = 16 << 20;

#[derive(Clone, Default, clap::Args)]
pub struct AgentOptions {
    /// Start so many replicas of each agent, which share its calls [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=64))]
    pub replicas: Option<u8>,
    /// How long a started agent may take to print `ready` or `listening on` [default: 30s]
    #[arg(long, value_name = "DURATION", value_parser = time::parse)]
    pub start_time: Option<Duration>,
    #[command(flatten)]
    pub limits: AgentLimits,
    /// The bearer token to send to every agent whose address is on the command line [default: $BONEYARD_AGENT_TOKEN]
    #[arg(long, value_name = "FILE")]
    pub agent_token_file: Option<PathBuf>,
    #[arg(skip)]
    pub tls_ca: Option<PathBuf>,
    #[arg(skip)]
    pub has_workers: bool,
    /// The store, the tokens and the keys that this command uses. No sandbox may show one.
    #[arg(skip)]
    pub secrets: Vec<PathBuf>,
}

/// What holds a started agent in.
#[derive(Clone, Copy, Default, clap::Args)]
pub struct AgentLimits {
    /// Run each cmd: and stdio: agent in a sandbox, where it sees only its folder and the system's programs
    #[arg(long)]
    pub sandbox: bool,
    /// The memory of all a started agent's processes together, such as 512MiB [default: none, or 2GiB in a sandbox]
    #[arg(long, value_name = "SIZE", value_parser = memory)]
    pub agent_memory: Option<u64>,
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
            .or(self.limits.given_flag())
            .or(self.agent_token_file.as_ref().map(|_| "--agent-token-file"))
    }
}

impl AgentLimits {
    pub fn given_flag(&self) -> Option<&'static str> {
        self.sandbox.then_some("--sandbox").or(self.agent_memory.map(|_| "--agent-memory"))
    }

    pub fn keeping(self, secrets: Vec<PathBuf>) -> AgentOptions {
        AgentOptions { limits: self, secrets, ..AgentOptions::default() }
    }
}

pub fn memory(text: &str) -> Result<u64, &'static str> {
    Some(size::parse(text)?).filter(|&bytes| bytes >= LEAST_MEMORY).ok_or("an agent needs at least 16MiB")
}
