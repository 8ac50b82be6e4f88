//! A submission's `boneyard.toml`.

use serde::Deserialize;

use crate::{agent::launch::Protocol, tournament::limits};

pub(super) const NAME: &str = "boneyard.toml";
pub(super) const EXAMPLE: &str = "agent = \"stdio:python3 bot.py\"";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Manifest {
    pub agent: String,
    /// A line for `sh`.
    pub build: Option<String>,
}

impl Manifest {
    pub fn read(bytes: &[u8]) -> Result<Self, String> {
        // TOML keeps the line ends within a string, and `sh` takes a carriage return for a letter.
        let text = encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n");
        let Self { agent, build } =
            toml::from_str(&text).map_err(|error| format!("{NAME} cannot be read: {error}"))?;
        let agent = agent.trim().to_owned();
        let words = Protocol::of(&agent).and_then(|(_, command)| shlex::split(command));
        if words.is_none_or(|words| words.is_empty()) {
            return Err(format!(
                "the agent in {NAME} must be a stdio: or cmd: command with its quotes closed, as in {EXAMPLE}"
            ));
        }
        if build.iter().chain([&agent]).any(|line| line.len() > limits::AGENT_BYTES || line.contains('\0')) {
            return Err(format!("a command in {NAME} is text of at most {} bytes", limits::AGENT_BYTES));
        }
        if let Some(line) =
            build.iter().chain([&agent]).find(|line| line.contains(char::REPLACEMENT_CHARACTER))
        {
            return Err(format!("{line:?} in {NAME} is not UTF-8; save the file as UTF-8"));
        }
        Ok(Self { agent, build })
    }

    pub fn protocol(&self) -> Protocol {
        Protocol::of(&self.agent).map_or(Protocol::Stdio, |(protocol, _)| protocol)
    }
}
