//! Building a roster: from the command line, a file, or a stored tournament.

mod entry;
mod file;
mod recipe;

use std::{collections::HashMap, env, path::Path};

use anyhow::Context;
use boneyard_agents::Builtin;
use boneyard_arena::{Launch, Roster, Source};

use self::recipe::Recipe;
pub use self::{
    entry::{AgentArg, needs_this_machine},
    file::TournamentFile,
    recipe::AgentOptions,
};
use crate::exit::wrong_usage;

/// The built-ins as callers may name them, with no files, and the agents in a roster file.
pub fn for_callers(file: Option<&Path>) -> anyhow::Result<Roster> {
    let (mut roster, program) = (Roster::default(), env::current_exe()?);
    roster.set_builtins(move |what| match Builtin::without_files(what) {
        Ok(_) => Ok(Source::Command(Launch::new(&program, ["agent", "serve", what]))),
        Err(error) => Err(error.to_string()),
    });
    Builtin::list().iter().for_each(|listing| roster.advertise(listing.name, listing.summary));
    if let Some(path) = file {
        add_file(&mut roster, &TournamentFile::read(path)?, &AgentOptions::default())?;
    }
    Ok(roster)
}

/// The agents on our own command line and in its file, which may name anything.
pub fn for_command_line(
    agents: &[AgentArg],
    file: &TournamentFile,
    given: &AgentOptions,
) -> anyhow::Result<Roster> {
    let mut roster = Roster::default();
    for AgentArg { what, .. } in agents.iter().filter(|agent| !given.leaves_to_workers(&agent.what)) {
        if file.agents.iter().any(|listed| listed.key() == what) {
            return Err(wrong_usage(format_args!(
                "{what:?} is an agent both in the file and on the command line"
            )));
        }
        Recipe::typed(what)?.with(given)?.add_to(&mut roster, what)?;
    }
    add_file(&mut roster, file, given)?;
    Ok(roster)
}

/// The agents of a stored tournament, as they were entered. Those without a recipe came from a
/// server's caller, so they get no command, file or token.
pub fn for_resuming(
    recipes: HashMap<String, Option<String>>,
    given: &AgentOptions,
) -> anyhow::Result<Roster> {
    let mut roster = for_callers(None)?;
    roster.allow_addresses();
    for (name, recipe) in recipes.into_iter().filter_map(|(name, recipe)| Some((name, recipe?))) {
        let recipe: Recipe =
            serde_json::from_str(&recipe).with_context(|| format!("the stored agent {name:?} is damaged"))?;
        recipe.with(given)?.add_to(&mut roster, &name)?;
    }
    Ok(roster)
}

fn add_file(roster: &mut Roster, file: &TournamentFile, given: &AgentOptions) -> anyhow::Result<()> {
    for listed in file.agents.iter().filter(|listed| !given.leaves_to_workers(&listed.agent)) {
        let added =
            Recipe::listed(listed, file).and_then(|recipe| recipe.with(given)?.add_to(roster, listed.key()));
        added.with_context(|| format!("cannot use the agent {:?}", listed.key()))?;
    }
    Ok(())
}
