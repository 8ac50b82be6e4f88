//! The AGENT argument.

use std::{str::FromStr, time::Duration};

use boneyard_agents::Builtin;
use boneyard_arena::relay::Protocol;
use boneyard_dominoes::spec::Spec;
use boneyard_proto::arena::v1::Entry;

use crate::{exit::wrong_usage, time};

/// `[NAME=]WHAT`.
#[derive(Clone, Debug, PartialEq)]
pub struct AgentArg {
    pub name: Option<String>,
    pub what: String,
    /// Its own, which only a file can give.
    pub move_time: Option<Duration>,
}

impl FromStr for AgentArg {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // An equals sign after a colon belongs to an option or a command.
        match text.split_once('=').filter(|(name, _)| !name.contains(':')) {
            Some((name, _)) if name.trim().is_empty() => Err("the name before the = is empty"),
            Some((name, what)) => {
                Ok(Self { name: Some(name.trim().to_owned()), ..Self::unnamed(what.trim()) })
            }
            None => Ok(Self::unnamed(text.trim())),
        }
    }
}

impl AgentArg {
    pub fn unnamed(what: &str) -> Self {
        Self { name: None, what: what.to_owned(), move_time: None }
    }

    pub fn entry(&self) -> Entry {
        Entry {
            agent: self.what.clone(),
            name: self.name.clone().unwrap_or_default(),
            move_time: time::to_wire(self.move_time),
        }
    }

    /// A league stores an added agent as text, and runs no command but a submission's.
    pub fn check_for_league(&self) -> anyhow::Result<()> {
        if needs_this_machine(&self.what) {
            return Err(wrong_usage(format_args!(
                "{:?} names a command or a file, which a league does not take; submit its folder, or put it in the server's --roster",
                self.what
            )));
        }
        Ok(())
    }

    /// Refuses what only an arena of our own may be given.
    pub fn check_remote(&self) -> anyhow::Result<()> {
        if needs_this_machine(&self.what) {
            return Err(wrong_usage(format_args!(
                "{:?} names a command or a file, which --arena does not take; put it in that arena's --roster, or serve it and give its address",
                self.what
            )));
        }
        Ok(())
    }
}

/// Whether it names a command or a file.
pub fn needs_this_machine(what: &str) -> bool {
    is_command(what) || Spec::parse(what).is_ok_and(|mut spec| spec.text("data").is_some())
}

pub fn is_command(what: &str) -> bool {
    Protocol::of(what).is_some()
}

pub fn is_address(what: &str) -> bool {
    !is_command(what) && what.contains("://")
}

pub fn names_a_builtin(what: &str) -> bool {
    let name = what.split(':').next().unwrap_or_default().trim();
    Builtin::list().iter().any(|listing| listing.name.eq_ignore_ascii_case(name))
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
            assert_eq!(
                text.parse(),
                Ok(AgentArg { name: name.map(str::to_owned), ..AgentArg::unnamed(what) })
            );
        }
        assert!("=h1".parse::<AgentArg>().is_err());
    }
}
