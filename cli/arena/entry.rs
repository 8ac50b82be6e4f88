//! The AGENT argument, and the roster that lets an arena find it.

use std::{env, ffi::OsString, io, path::Path, str::FromStr};

use boneyard_agents::Builtin;
use boneyard_arena::{Roster, Source};
use boneyard_dominoes::spec::Spec;
use boneyard_proto::arena::v1::Entry;

use crate::exit::wrong_usage;

/// `[NAME=]WHAT`.
#[derive(Clone, Debug, PartialEq)]
pub struct AgentArg {
    name: Option<String>,
    what: String,
}

impl FromStr for AgentArg {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // An equals sign after a colon belongs to an option or a command.
        match text.split_once('=').filter(|(name, _)| !name.contains(':')) {
            Some((name, _)) if name.trim().is_empty() => Err("the name before the = is empty"),
            Some((name, what)) => {
                Ok(Self { name: Some(name.trim().to_owned()), what: what.trim().to_owned() })
            }
            None => Ok(Self { name: None, what: text.trim().to_owned() }),
        }
    }
}

impl AgentArg {
    pub fn entry(&self) -> Entry {
        Entry { agent: self.what.clone(), name: self.name.clone().unwrap_or_default() }
    }

    /// Refuses what only an arena of our own may be given.
    pub fn check_remote(&self) -> anyhow::Result<()> {
        let names_file = Spec::parse(&self.what).is_ok_and(|mut spec| spec.text("data").is_some());
        if self.what.starts_with("cmd:") || names_file {
            return Err(wrong_usage(format_args!(
                "{:?} names a command or a file, which --arena does not take; serve the agent yourself, and give its address",
                self.what
            )));
        }
        Ok(())
    }
}

/// A roster of the built-ins alone, as callers may name them: with no files.
pub fn builtins() -> io::Result<Roster> {
    let program = env::current_exe()?;
    let mut roster = Roster::default();
    roster.set_builtins(move |what| match Builtin::without_files(what) {
        Ok(_) => Ok(serve_builtin(&program, what)),
        Err(error) => Err(error.to_string()),
    });
    Ok(roster)
}

/// A roster of the agents on our own command line, which may name anything.
pub fn local_roster(agents: &[AgentArg]) -> anyhow::Result<Roster> {
    let mut roster = Roster::default();
    for AgentArg { what, .. } in agents {
        if let Some(command) = what.strip_prefix("cmd:") {
            let mut words = shlex::split(command).unwrap_or_default().into_iter().map(OsString::from);
            let program = words
                .next()
                .ok_or_else(|| wrong_usage(format_args!("{what:?} has no command, or an unclosed quote")))?;
            roster.add_unnamed(what, Source::Command { program, args: words.collect() });
        } else if what.contains("://") {
            roster.add_unnamed(what, Source::Address(what.parse().map_err(wrong_usage)?));
        } else {
            // Building it here finds a wrong option or a broken file before any process starts.
            Builtin::new(what).map_err(|error| wrong_usage(with_hint(what, error.to_string())))?;
            roster.add(what, serve_builtin(&env::current_exe()?, what));
        }
    }
    Ok(roster)
}

fn with_hint(what: &str, problem: String) -> String {
    let name = what.split(':').next().unwrap_or_default().trim();
    if Builtin::list().iter().any(|listing| listing.name.eq_ignore_ascii_case(name)) {
        return problem;
    }
    problem + ". Another agent is entered as http://HOST:PORT or \"cmd:COMMAND\""
}

fn serve_builtin(program: &Path, what: &str) -> Source {
    Source::Command { program: program.into(), args: ["agent", "serve", what].map(OsString::from).into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_equals_sign_before_any_colon_ends_a_name() {
        for (text, name, what) in [
            ("h1", None, "h1"),
            ("knn:k=5", None, "knn:k=5"),
            ("five=knn:k=5", Some("five"), "knn:k=5"),
            ("cmd:env A=1 ./bot", None, "cmd:env A=1 ./bot"),
            ("my bot = http://localhost:1", Some("my bot"), "http://localhost:1"),
        ] {
            assert_eq!(text.parse(), Ok(AgentArg { name: name.map(str::to_owned), what: what.to_owned() }));
        }
        assert!("=h1".parse::<AgentArg>().is_err());
    }
}
