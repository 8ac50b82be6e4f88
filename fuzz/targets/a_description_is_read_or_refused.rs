//! Any text, as an AGENT argument, a rule set, a seed, a time, a moment, a size, a token, addresses and a tournament file.
//! Nothing is started or dialled.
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
use boneyard_dominoes::{Match, Rules, Seed};
use boneyard_fuzz::in_a_file;
use boneyard_proto::{Origin, Token};
use cli::*;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(rules) = text.parse::<Rules>() {
        assert_eq!(rules.to_string().parse::<Rules>().unwrap(), rules);
        let mut game = Match::new(rules, [0; 32].into());
        while game.choose(0).is_ok() {}
        assert!(game.winner().is_some());
    }
    if let Ok(seed) = text.parse::<Seed>() {
        assert_eq!(seed.to_string().parse::<Seed>().unwrap(), seed);
    }
    if let Ok(bytes) = size::parse(text) {
        assert!(bytes > 0 && text.parse::<f64>().is_err());
    }
    if let Ok(token) = text.parse::<Token>() {
        assert!(token.is(Token::secret_in(format!("bearer {}", text.trim()).as_bytes()).unwrap()));
    }
    assert!(text.parse::<Origin>().is_err() || text == "*" || text.contains("://"));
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
        for listed in &file.agents {
            assert!(listed.replicas.is_none_or(|count| count > 0));
            assert!(listed.memory.iter().chain(&file.memory).all(|&bytes| bytes >= 16 << 20));
            assert!(listed.move_time.is_none_or(|time| (1..=3_600_000).contains(&time.as_millis())));
            for (name, value) in &listed.env {
                assert_eq!(format!("{name}={value}").split_once('='), Some((&**name, &**value)));
            }
            assert_eq!(file.agents.iter().filter(|other| other.key() == listed.key()).count(), 1);
        }
    }
});
