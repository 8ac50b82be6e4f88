//! Building an arena's roster: from the command line, a roster file, or a stored tournament.

use std::{
    collections::HashMap,
    env,
    path::{self, Path, PathBuf},
};

use anyhow::Context;
use boneyard_agents::Builtin;
use boneyard_arena::{Launch, Roster, Source};
use boneyard_dominoes::spec::Spec;
use boneyard_proto::Token;
use serde::{Deserialize, Serialize};

use super::{entry::AgentArg, file::TournamentFile};
use crate::{access, exit::wrong_usage};

/// How to find an agent. It is stored with a tournament as JSON, so its keys can never change.
#[derive(Serialize, Deserialize)]
struct Recipe {
    /// A built-in, an address or a command.
    agent: String,
    /// Where its command runs, and its paths start.
    folder: Option<PathBuf>,
    token_file: Option<PathBuf>,
    tls_ca: Option<PathBuf>,
    /// Whether it is from a roster file, and so has no part in what the command line gives to agents.
    is_listed: bool,
}

/// What the command line gives for the agents that it names by address.
#[derive(Default)]
pub struct AgentAccess {
    pub token_file: Option<PathBuf>,
    pub tls_ca: Option<PathBuf>,
}

/// The built-ins as callers may name them, with no files, and the agents in a roster file.
pub fn for_callers(file: Option<&Path>) -> anyhow::Result<Roster> {
    let (mut roster, program) = (Roster::default(), env::current_exe()?);
    roster.set_builtins(move |what| match Builtin::without_files(what) {
        Ok(_) => Ok(Source::Command(Launch::new(&program, ["agent", "serve", what]))),
        Err(error) => Err(error.to_string()),
    });
    if let Some(path) = file {
        add_file(&mut roster, &TournamentFile::read(path)?)?;
    }
    Ok(roster)
}

pub fn add_file(roster: &mut Roster, file: &TournamentFile) -> anyhow::Result<()> {
    for listed in &file.agents {
        let [token_file, tls_ca] =
            [&listed.token_file, &listed.tls_ca].map(|path| Some(file.folder.join(path.as_ref()?)));
        let folder = needs_this_machine(&listed.agent).then(|| file.folder.clone());
        let recipe = Recipe { agent: listed.agent.clone(), folder, token_file, tls_ca, is_listed: true };
        recipe
            .add_to(roster, listed.key())
            .with_context(|| format!("cannot use the agent {:?}", listed.key()))?;
    }
    Ok(())
}

/// The agents on our own command line, which may name anything.
pub fn for_command_line(agents: &[AgentArg], given: &AgentAccess) -> anyhow::Result<Roster> {
    let mut roster = Roster::default();
    for AgentArg { what, .. } in agents {
        if !is_command(what) && !is_address(what) {
            // Building it here finds a wrong option or a broken file before any process starts.
            Builtin::new(what).map_err(|error| wrong_usage(with_hint(what, error.to_string())))?;
        }
        let folder = needs_this_machine(what).then(env::current_dir).transpose()?;
        let recipe = Recipe { agent: what.clone(), folder, token_file: None, tls_ca: None, is_listed: false };
        recipe.with(given)?.add_to(&mut roster, what)?;
    }
    Ok(roster)
}

/// The agents of a stored tournament, as they were entered. Those without a recipe came from a
/// server's caller, so they get no command, file or token.
pub fn for_resuming(recipes: HashMap<String, Option<String>>, given: &AgentAccess) -> anyhow::Result<Roster> {
    let mut roster = for_callers(None)?;
    roster.allow_addresses();
    for (name, recipe) in recipes.into_iter().filter_map(|(name, recipe)| Some((name, recipe?))) {
        let recipe: Recipe =
            serde_json::from_str(&recipe).with_context(|| format!("the stored agent {name:?} is damaged"))?;
        recipe.with(given)?.add_to(&mut roster, &name)?;
    }
    Ok(roster)
}

/// Whether it names a command or a file.
pub fn needs_this_machine(what: &str) -> bool {
    is_command(what) || Spec::parse(what).is_ok_and(|mut spec| spec.text("data").is_some())
}

impl Recipe {
    fn with(self, given: &AgentAccess) -> anyhow::Result<Self> {
        if self.is_listed || !is_address(&self.agent) {
            return Ok(self);
        }
        let absolute = |file: &Option<PathBuf>| file.as_deref().map(path::absolute).transpose();
        Ok(Self {
            token_file: absolute(&given.token_file)?.or(self.token_file),
            tls_ca: absolute(&given.tls_ca)?.or(self.tls_ca),
            ..self
        })
    }

    fn add_to(&self, roster: &mut Roster, key: &str) -> anyhow::Result<()> {
        let what = self.agent.as_str();
        let in_folder = |launch: Launch| Source::Command(self.folder.iter().fold(launch, Launch::in_folder));
        let source = if let Some(command) = what.strip_prefix("cmd:") {
            let words = shlex::split(command).unwrap_or_default();
            let unclear = || wrong_usage(format_args!("{what:?} has no command, or an unclosed quote"));
            let (program, args) = words.split_first().ok_or_else(unclear)?;
            in_folder(Launch::new(program, args))
        } else if is_address(what) {
            Source::Address(access::secured(
                what.parse().map_err(wrong_usage)?,
                self.token()?,
                self.tls_ca.as_deref(),
            )?)
        } else {
            if !needs_this_machine(what) {
                Builtin::new(what).map_err(|error| wrong_usage(with_hint(what, error.to_string())))?;
            }
            in_folder(Launch::new(env::current_exe()?, ["agent", "serve", what]))
        };
        if key == what && (is_command(what) || is_address(what)) {
            roster.add_unnamed(key, source);
        } else {
            roster.add(key, source);
        }
        roster.set_recipe(
            key,
            serde_json::to_string(self).context("an agent's folder and files must have UTF-8 names")?,
        );
        Ok(())
    }

    /// Never `BONEYARD_TOKEN`, which opens an arena and must not be shown to its agents.
    fn token(&self) -> anyhow::Result<Option<Token>> {
        match self.is_listed {
            true => self.token_file.as_deref().map(access::token_in).transpose(),
            false => access::token(self.token_file.as_deref(), "BONEYARD_AGENT_TOKEN"),
        }
    }
}

fn is_command(what: &str) -> bool {
    what.starts_with("cmd:")
}

fn is_address(what: &str) -> bool {
    !is_command(what) && what.contains("://")
}

fn with_hint(what: &str, problem: String) -> String {
    let name = what.split(':').next().unwrap_or_default().trim();
    if Builtin::list().iter().any(|listing| listing.name.eq_ignore_ascii_case(name)) {
        return problem;
    }
    problem + ". Another agent is entered as http://HOST:PORT or \"cmd:COMMAND\""
}
