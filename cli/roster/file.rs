//! The TOML file that describes a tournament. A roster has the same form, and uses only its agents.

use std::{
    collections::HashSet,
    path::{self, Path, PathBuf},
    time::Duration,
};

use anyhow::Context;
use serde::{Deserialize, Deserializer, de::Error};

use super::entry::AgentArg;
use crate::{exit::wrong_usage, input, time};

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TournamentFile {
    pub rules: Option<String>,
    pub matches: Option<u32>,
    #[serde(default, deserialize_with = "seed")]
    pub seed: Option<String>,
    pub gauntlet: Option<String>,
    #[serde(default)]
    pub keep_going: bool,
    #[serde(default, deserialize_with = "duration")]
    pub move_time: Option<Duration>,
    #[serde(default, deserialize_with = "duration")]
    pub deadline: Option<Duration>,
    #[serde(default, deserialize_with = "duration")]
    pub withdraw_after: Option<Duration>,
    #[serde(default, deserialize_with = "duration")]
    pub start_time: Option<Duration>,
    #[serde(default)]
    pub agents: Vec<Listed>,
    /// Where its commands run, and its paths start.
    #[serde(skip)]
    pub folder: PathBuf,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Listed {
    #[serde(default, deserialize_with = "name")]
    pub name: Option<String>,
    #[serde(deserialize_with = "agent")]
    pub agent: String,
    #[serde(default, deserialize_with = "replicas")]
    pub replicas: Option<u8>,
    #[serde(default, deserialize_with = "duration")]
    pub start_time: Option<Duration>,
    pub user: Option<String>,
    pub token_file: Option<PathBuf>,
    pub tls_ca: Option<PathBuf>,
}

impl Listed {
    /// What a request calls it.
    pub fn key(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.agent)
    }

    /// Refuses the settings that only the roster of whoever starts or dials it can apply.
    pub fn for_another_roster(&self) -> anyhow::Result<AgentArg> {
        let setting = (self.replicas.map(|_| "replicas"))
            .or(self.start_time.map(|_| "start_time"))
            .or(self.user.as_ref().map(|_| "user"))
            .or(self.token_file.as_ref().map(|_| "token_file"))
            .or(self.tls_ca.as_ref().map(|_| "tls_ca"));
        match setting {
            Some(setting) => Err(wrong_usage(format_args!(
                "the {setting} of {:?} belongs in the --roster of the arena or the workers that play it",
                self.key()
            ))),
            None => Ok(AgentArg { name: self.name.clone(), what: self.agent.clone() }),
        }
    }
}

impl TournamentFile {
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let text = input::read_text(path)?;
        let file: Self =
            toml::from_str(&text).map_err(wrong_usage).with_context(|| format!("cannot use {path:?}"))?;
        let mut keys = HashSet::new();
        if let Some(twice) = file.agents.iter().map(Listed::key).find(|&key| !keys.insert(key)) {
            return Err(wrong_usage(format_args!("cannot use {path:?}: two agents are named {twice:?}")));
        }
        Ok(Self { folder: path::absolute(path)?.parent().map(Path::to_owned).unwrap_or_default(), ..file })
    }
}

fn name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    let name = Some(String::deserialize(deserializer)?).filter(|name| !name.trim().is_empty());
    name.map(Some).ok_or_else(|| D::Error::custom("the name is empty; write one, or leave this line out"))
}

fn agent<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    const EXPECTED: &str = "an agent is one text, such as \"cmd:python3 bot.py\", or a list of addresses";
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Agent {
        One(String),
        Addresses(Vec<String>),
    }
    match Agent::deserialize(deserializer) {
        Ok(Agent::One(text)) => Ok(text.trim().to_owned()),
        Ok(Agent::Addresses(list)) if !list.is_empty() && list.iter().all(|text| text.contains("://")) => {
            Ok(list.join(","))
        }
        _ => Err(D::Error::custom(EXPECTED)),
    }
}

fn replicas<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u8>, D::Error> {
    let count = u8::deserialize(deserializer).ok().filter(|count| (1..=64).contains(count));
    count.map(Some).ok_or_else(|| D::Error::custom("replicas is a whole number from 1 to 64"))
}

fn duration<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Duration>, D::Error> {
    let advice =
        |_| D::Error::custom("write a time in quotes and with its unit, such as \"250ms\" or \"8h\"");
    time::parse(&String::deserialize(deserializer).map_err(advice)?).map(Some).map_err(D::Error::custom)
}

/// TOML's integers end at 63 bits, so a longer seed is written in quotes.
fn seed<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "a seed is a whole number, which may be in quotes")]
    enum Seed {
        Number(u64),
        Text(String),
    }
    Ok(Some(match Seed::deserialize(deserializer)? {
        Seed::Number(number) => number.to_string(),
        Seed::Text(text) => text,
    }))
}
