//! Any text, as an AGENT argument, a rule set, a time, a moment, addresses and a tournament file. Nothing is started or dialled.
#![no_main]

#[path = "../../cli"]
#[allow(dead_code, unused_imports, reason = "the command's own modules, of which this needs the readers")]
mod cli {
    pub mod access;
    pub mod default_store;
    pub mod exit;
    pub mod input;
    pub mod logs;
    pub mod output;
    pub mod roster;
    pub mod size;
    pub mod time;
}

use boneyard_agents::Builtin;
use boneyard_arena::Source;
use boneyard_dominoes::{Match, Rules};
use boneyard_fuzz::in_a_file;
use cli::*;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(rules) = text.parse::<Rules>() {
        assert_eq!(rules.to_string().parse::<Rules>().unwrap(), rules);
        let mut game = Match::new(rules, [0; 32].into());
        while game.choose(0).is_ok() {}
        assert!(game.winner().is_some());
    }
    assert_eq!(time::from_wire(time::to_wire(time::parse(text).ok())), time::parse(text).ok());
    if let Ok(moment) = time::parse_moment(text) {
        assert!((0..1_000_000_000).contains(&moment.nanos));
        if let Some(written) = time::moment(Some(moment)) {
            assert_eq!(time::parse_moment(&written).unwrap().seconds, moment.seconds);
        }
    }
    if let Ok(agent) = text.parse::<roster::AgentArg>() {
        let is_builtin = Builtin::without_files(&agent.what).is_ok();
        assert!(!is_builtin || agent.check_remote().is_ok());
        for address in Source::addresses(&agent.what).unwrap_or_default() {
            assert!(address.to_string().to_lowercase().starts_with("http"));
        }
    }
    if let Ok(file) = in_a_file(text.as_bytes(), roster::TournamentFile::read) {
        assert!(file.agents.iter().all(|listed| listed.replicas.is_none_or(|count| count > 0)));
    }
});
