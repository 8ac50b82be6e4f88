//! The TOML file that describes a tournament. A roster has the same form, and uses only its agents.

use std::{
    collections::{BTreeMap, HashSet},
    path::{self, Path, PathBuf},
    time::Duration,
};

use anyhow::Context;
use serde::Deserialize;

use super::{entry::AgentArg, values};
use crate::{exit::wrong_usage, input};

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TournamentFile {
    pub rules: Option<String>,
    pub matches: Option<u32>,
    #[serde(default, deserialize_with = "values::seed")]
    pub seed: Option<String>,
    #[serde(default, deserialize_with = "values::names")]
    pub gauntlet: Vec<String>,
    #[serde(default)]
    pub keep_going: bool,
    #[serde(default, deserialize_with = "values::duration")]
    pub move_time: Option<Duration>,
    #[serde(default, deserialize_with = "values::duration")]
    pub deadline: Option<Duration>,
    #[serde(default, deserialize_with = "values::duration")]
    pub withdraw_after: Option<Duration>,
    #[serde(default, deserialize_with = "values::duration")]
    pub start_time: Option<Duration>,
    #[serde(default)]
    pub sandbox: bool,
    #[serde(default, deserialize_with = "values::memory")]
    pub memory: Option<u64>,
    #[serde(default, deserialize_with = "values::paths")]
    pub share: Vec<PathBuf>,
    #[serde(default)]
    pub agents: Vec<Listed>,
    /// Where its commands run, and its paths start.
    #[serde(skip)]
    pub folder: PathBuf,
    #[serde(skip)]
    pub path: Option<PathBuf>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Listed {
    #[serde(default, deserialize_with = "values::name")]
    pub name: Option<String>,
    #[serde(deserialize_with = "values::agent")]
    pub agent: String,
    #[serde(default, deserialize_with = "values::replicas")]
    pub replicas: Option<u8>,
    #[serde(default, deserialize_with = "values::duration")]
    pub start_time: Option<Duration>,
    #[serde(default, deserialize_with = "values::move_time")]
    pub move_time: Option<Duration>,
    pub folder: Option<PathBuf>,
    #[serde(default, deserialize_with = "values::variables")]
    pub env: BTreeMap<String, String>,
    pub sandbox: Option<bool>,
    #[serde(default, deserialize_with = "values::memory")]
    pub memory: Option<u64>,
    #[serde(default, deserialize_with = "values::paths")]
    pub share: Vec<PathBuf>,
    pub user: Option<String>,
    pub token_file: Option<PathBuf>,
    pub tls_ca: Option<PathBuf>,
}

impl Listed {
    /// What a request calls it.
    pub fn key(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.agent)
    }

    /// One of its settings that are for an agent that is started.
    pub fn starting_key(&self) -> Option<&'static str> {
        (self.replicas.map(|_| "replicas"))
            .or(self.start_time.map(|_| "start_time"))
            .or(self.user.as_ref().map(|_| "user"))
            .or(self.folder.as_ref().map(|_| "folder"))
            .or(self.env.first_key_value().map(|_| "env"))
            .or(self.sandbox.filter(|&is_on| is_on).map(|_| "sandbox"))
            .or(self.memory.map(|_| "memory"))
            .or(self.share.first().map(|_| "share"))
    }

    /// Refuses the settings that only the roster of whoever starts or dials it can apply.
    pub fn for_another_roster(&self) -> anyhow::Result<AgentArg> {
        let setting = self
            .starting_key()
            .or(self.token_file.as_ref().map(|_| "token_file"))
            .or(self.tls_ca.as_ref().map(|_| "tls_ca"));
        match setting {
            Some(setting) => Err(wrong_usage(format_args!(
                "the {setting} of {:?} belongs in the --roster of the arena or the workers that play it",
                self.key()
            ))),
            None => {
                Ok(AgentArg { name: self.name.clone(), what: self.agent.clone(), move_time: self.move_time })
            }
        }
    }
}

impl TournamentFile {
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let text = input::read_text(path)?;
        let mut file: Self =
            toml::from_str(&text).map_err(wrong_usage).with_context(|| format!("cannot use {path:?}"))?;
        for listed in file.agents.iter_mut().filter(|listed| listed.name.is_none()) {
            listed.name =
                listed.folder.as_deref().and_then(Path::file_name).map(|name| name.to_string_lossy().into());
        }
        let mut keys = HashSet::new();
        if let Some(twice) = file.agents.iter().map(Listed::key).find(|&key| !keys.insert(key)) {
            return Err(wrong_usage(format_args!(
                "cannot use {path:?}: two agents are named {twice:?}; give each a name of its own"
            )));
        }
        let path = path::absolute(path)?;
        Ok(Self { folder: path.parent().map(Path::to_owned).unwrap_or_default(), path: Some(path), ..file })
    }

    /// One of its settings for all that hold a started agent in.
    pub fn limiting_key(&self) -> Option<&'static str> {
        self.sandbox.then_some("sandbox").or(self.memory.map(|_| "memory"))
    }
}
