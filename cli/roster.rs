//! Building a roster: from the command line, a file, or a stored tournament.

mod entry;
mod file;
mod options;
mod recipe;
mod surroundings;
mod values;

use std::{
    collections::HashMap,
    env,
    path::{Path, PathBuf},
};

use anyhow::Context;
use boneyard_agents::Builtin;
use boneyard_arena::{Launch, Roster, Source};

pub use self::{
    entry::{AgentArg, is_command, needs_this_machine},
    file::TournamentFile,
    options::{AgentLimits, AgentOptions, memory},
    recipe::program,
};
use self::{
    recipe::{Recipe, with_memory},
    surroundings::Surroundings,
};
use crate::exit::wrong_usage;

/// The built-ins as callers may name them, with no files, and the agents in a roster file.
pub fn for_callers(file: Option<&Path>, given: &AgentOptions) -> anyhow::Result<Roster> {
    let file = file.map(TournamentFile::read).transpose()?.unwrap_or_default();
    let roster = builtins(given.limits.agent_memory.or(file.memory))?;
    add(roster, listed(&file, given)?, given)
}

/// The agents on our own command line and in its file, which may name anything.
pub fn for_command_line(
    agents: &[AgentArg],
    file: &TournamentFile,
    given: &AgentOptions,
) -> anyhow::Result<Roster> {
    let mut recipes = Vec::new();
    for AgentArg { what, .. } in agents.iter().filter(|agent| !given.leaves_to_workers(&agent.what)) {
        if file.agents.iter().any(|listed| listed.key() == what) {
            return Err(wrong_usage(format_args!(
                "{what:?} is an agent both in the file and on the command line"
            )));
        }
        recipes.push((what.clone(), Recipe::typed(what)?.beside(file)));
    }
    recipes.extend(listed(file, given)?);
    add(Roster::default(), recipes, given)
}

/// The agents of a stored tournament, as they were entered. Those without a recipe came from a
/// server's caller, so they get no command, file or token.
pub fn for_resuming(
    recipes: HashMap<String, Option<String>>,
    given: &AgentOptions,
) -> anyhow::Result<Roster> {
    let mut roster = builtins(given.limits.agent_memory)?;
    roster.allow_addresses();
    let read = |(name, recipe): (String, String)| {
        let recipe =
            serde_json::from_str(&recipe).with_context(|| format!("the stored agent {name:?} is damaged"))?;
        Ok((name, recipe))
    };
    let recipes = recipes.into_iter().filter_map(|(name, recipe)| Some((name, recipe?))).map(read);
    add(roster, recipes.collect::<anyhow::Result<_>>()?, given)
}

/// What a league of one's own may enter besides submissions.
pub fn for_leagues() -> anyhow::Result<Roster> {
    let mut roster = builtins(None)?;
    roster.allow_addresses();
    Ok(roster)
}

/// Fails if there can be no sandbox, or if one with these paths would show a secret.
pub fn check_sharing(shared: &[PathBuf], secrets: Vec<PathBuf>) -> anyhow::Result<()> {
    Surroundings::keeping(secrets).sandbox(Path::new("/usr"), shared).map(drop)
}

/// How to start one `cmd:` or `stdio:` agent, as an arena would.
pub fn launch(what: &str, given: &AgentOptions) -> anyhow::Result<Launch> {
    Recipe::typed(what)?.with(given)?.launch(&Surroundings::keeping(given.secrets.clone()))
}

fn builtins(memory: Option<u64>) -> anyhow::Result<Roster> {
    let (mut roster, program) = (Roster::default(), env::current_exe()?);
    roster.set_builtins(move |what| {
        Builtin::without_files(what).map_err(|error| error.to_string())?;
        let launch = with_memory(Launch::new(&program, ["agent", "serve", what]), memory);
        launch.map(Source::Command).map_err(|error| error.to_string())
    });
    Builtin::list().iter().for_each(|listing| roster.advertise(listing.name, listing.summary));
    Ok(roster)
}

fn listed(file: &TournamentFile, given: &AgentOptions) -> anyhow::Result<Vec<(String, Recipe)>> {
    let ours = file.agents.iter().filter(|listed| !given.leaves_to_workers(&listed.agent));
    ours.map(|listed| {
        Ok((listed.key().to_owned(), Recipe::listed(listed, file).with_context(|| unusable(listed.key()))?))
    })
    .collect()
}

fn add(mut roster: Roster, recipes: Vec<(String, Recipe)>, given: &AgentOptions) -> anyhow::Result<Roster> {
    let mut surroundings =
        Surroundings::keeping(given.secrets.iter().chain(&given.agent_token_file).cloned().collect());
    if given.limits.sandbox {
        surroundings.require_sandboxes()?;
    }
    recipes.iter().for_each(|(_, recipe)| recipe.declare(&mut surroundings));
    for (key, recipe) in recipes {
        recipe.with(given)?.add_to(&mut roster, &key, &surroundings).with_context(|| unusable(&key))?;
    }
    Ok(roster)
}

fn unusable(agent: &str) -> String {
    format!("cannot use the agent {agent:?}")
}
