//! The rule sets, through the arena.

use std::{collections::HashMap, fs, time::Duration};

use boneyard_agents::{Builtin, play_match};
use boneyard_dominoes::{Match, MatchKey, Rules};
use boneyard_proto::{
    agent::v1::DescribeResponse,
    arena::v1::{ListMatchesRequest, arena_service_client::ArenaServiceClient},
};
use serde_json::Value;
use sha2::{Digest, Sha256};
use tokio::runtime::Runtime;
use tonic::Code;

use crate::{
    mock_agent::{MockAgent, Reaction, description},
    scratch::{Scratch, faults},
};

pub const HOME_GAMES: [&str; 5] = ["fives", "latin", "cuban", "brazilian", "jamaican"];

/// The first line of a script that knows what a kit of the first release does.
pub const OF_OLD: &str =
    r#"echo '{"name": "bot", "version": "1", "rule_sets": ["burrinho", "block", "draw", "partners"]}'"#;

/// The rest of such a script. It leaves a file `sent` if it gets an observation.
pub const TELLS: &str = "while read -r line; do touch sent; echo 0; done";

/// A script of the same name and version, which plays every rule set.
pub const OF_TODAY: &str = r#"echo '{"name": "bot", "version": "1"}'"#;

/// The hashes are of what the first release prints.
#[test]
fn the_first_four_keep_their_exports_observations_moves_and_versions() {
    let scratch = Scratch::new();
    let agents = "h1 h2 knn first random heavy blocker knn-plus:matches=50,k=20 expert:samples=40";
    for (rules, released) in [
        ("burrinho", "c201c0136121c8d9"),
        ("block", "d54824901c62b4a6"),
        ("draw", "8e198e979041e200"),
        ("partners", "b10f2159f43f2bc0"),
    ] {
        let options =
            format!("--gauntlet expert:samples=40 --rules {rules} --matches 2 --seed 3 --move-time 1m");
        let run = scratch.json(&format!("arena run {agents} {options}"));
        let exports =
            ["", "--decisions"].map(|option| scratch.text(&format!("arena export {} {option}", run["id"])));
        let hash: String =
            Sha256::digest(exports.concat())[..8].iter().map(|byte| format!("{byte:02x}")).collect();
        assert_eq!(hash, released, "{rules}");
        assert!(["+145f9cef", "+67687ed9"].iter().all(|fingerprint| run.to_string().contains(fingerprint)));
    }
}

#[test]
fn every_built_in_plays_the_first_four_rule_sets_and_one_seed_repeats_it() {
    let scratch = Scratch::new();
    let agents = "h1 h2 knn first random heavy blocker knn-plus:matches=50,k=20 expert:samples=20";
    for rules in
        ["burrinho:target=3", "block:hand=5,target=150", "draw:hand=2", "partners", "partners:hand=3"]
    {
        let [batched, singly] = ["", "--max-batch 1"].map(|option| {
            let line = format!(
                "arena run {agents} --gauntlet expert:samples=20 --rules {rules} --matches 4 --seed 3"
            );
            let run = scratch.json(&format!("{line} --move-time 1m {option}"));
            scratch.export(run["id"].as_u64().unwrap())
        });
        assert!(batched.len() == 32 && batched == singly, "{rules}");
        assert!(batched.iter().all(|game| game["fault"].is_null() && game["rules"] == rules), "{rules}");
    }
}

#[test]
fn an_agent_that_lacks_the_rule_set_is_refused_by_name() {
    let agent = MockAgent::start(description("bot"), |_| Reaction::Choose(0));
    let finished = Scratch::new().run(&format!("arena run h1 ann={} --rules partners", agent.url));
    assert!(
        finished.code == Some(2) && finished.err.contains("\"ann\"") && finished.err.contains("partners"),
        "{finished:?}"
    );
}

#[test]
fn every_built_in_plays_the_home_games_that_it_lists_and_is_refused_for_the_others() {
    let scratch = Scratch::new();
    let listed = scratch.json("agent list");
    for rules in
        ["fives:target=60", "latin:target=60", "cuban:hand=13", "brazilian:target=3", "jamaican:target=2"]
    {
        let (name, _) = rules.split_once(':').unwrap();
        let mut agents = String::from("expert=expert:samples=20 knn-plus:matches=50,k=20");
        for agent in listed.as_array().unwrap() {
            let what = agent["name"].as_str().unwrap();
            if !agent["rule_sets"].as_array().unwrap().contains(&name.into()) {
                let cause = format!("{what:?} is unfit: it does not play {name}");
                scratch.refuses(&format!("arena run h1 {what} --rules {rules}"), 2, &cause);
            } else if !agents.contains(&format!("{what}:")) {
                agents += &format!(" {what}");
            }
        }
        let [batched, singly] = ["", "--max-batch 1"].map(|option| {
            let line = format!("arena run {agents} --gauntlet expert --rules {rules} --matches 4 --seed 3");
            scratch.export(scratch.json(&format!("{line} --move-time 1m {option}"))["id"].as_u64().unwrap())
        });
        assert_eq!(batched.len(), if ["fives", "cuban"].contains(&name) { 28 } else { 32 }, "{rules}");
        assert!(batched == singly, "{rules}");
        assert!(batched.iter().all(|game| game["fault"].is_null() && game["rules"] == rules), "{rules}");
    }
    assert!(scratch.text("agent list").contains("but knn does not play fives or cuban."));
}

#[test]
fn the_help_and_a_refusal_name_every_rule_set() {
    let scratch = Scratch::new();
    let mut texts = Vec::from(
        ["arena run", "arena compare", "league create", "agent check"]
            .map(|line| scratch.text(&format!("{line} --help"))),
    );
    texts.push(scratch.run("arena run h1 h2 --rules muggins").err);
    for text in texts {
        assert!(Rules::ALL.iter().all(|rules| text.contains(rules.name())), "{text}");
    }
}

#[test]
fn an_agent_of_the_first_four_is_refused_for_the_home_games_and_sent_nothing() {
    let scratch = Scratch::new();
    scratch.write("bot.sh", format!("{OF_OLD}; {TELLS}"));
    for rules in HOME_GAMES {
        let line = format!("arena run h1 h2 'stdio:sh bot.sh' --rules {rules} --matches 1");
        let cause = format!("it does not play {rules}; its Describe lists");
        scratch.refuses(&line, 2, &cause);
        let went_on = scratch.run(&format!("{line} --keep-going"));
        assert!(went_on.code == Some(3) && went_on.out.contains(&cause), "{went_on:?}");
    }
    assert!(!scratch.path("sent").exists());
    scratch.text("arena run h1 'stdio:sh bot.sh' --matches 1");
    assert!(scratch.path("sent").exists());
}

#[test]
fn an_agent_that_comes_back_without_the_rule_set_is_withdrawn_and_sent_nothing() {
    let scratch = Scratch::new();
    scratch.write(
        "bot.sh",
        format!("if [ -e ran ]; then {OF_OLD}; {TELLS}; else touch ran; {OF_TODAY}; read -r line; fi"),
    );
    let finished = scratch.run("arena run h1 'stdio:sh bot.sh' --rules fives --matches 5 --json");
    let run: Value = serde_json::from_str(&finished.out).unwrap();
    assert!(finished.out.contains("it came back, but it does not play fives"), "{finished:?}");
    assert_eq!((finished.code, faults(&run, "bot")), (Some(3), [0; 4]));
    assert!(!scratch.path("sent").exists());
}

/// The references come from an independent implementation of the rules, each with the half-width of its 95% interval.
#[test]
fn heavy_does_as_well_against_first_as_the_reference_has_it() {
    let [heavy, first] = ["heavy", "first"].map(|name| Builtin::new(name).unwrap());
    for (rules, matches, references) in [
        (Rules::FIVES, 10_000, [(0.532, 0.010), (6.37, 0.03)]),
        (Rules::LATIN, 10_000, [(0.665, 0.010), (12.27, 0.06)]),
        (Rules::CUBAN, 10_000, [(0.729, 0.009), (4.43, 0.03)]),
        (Rules::BRAZILIAN, 10_000, [(0.493, 0.010), (7.31, 0.04)]),
        (Rules::JAMAICAN, 4_000, [(0.498, 0.016), (53.9, 1.5)]),
    ] {
        let play = |index: u32| {
            let (mut sides, side) = ([first.strategy(); 2], index as usize % 2);
            sides[side] = heavy.strategy();
            let game =
                play_match(rules, MatchKey::derive(1.into(), &rules, ["first", "heavy"], index), sides)
                    .unwrap();
            [f64::from(game.winner() == Some(side)), (game.round_number() + 1) as f64]
        };
        let (results, count): (Vec<_>, _) = ((0..matches).map(play).collect(), f64::from(matches));
        for (column, (reference, half_width)) in references.into_iter().enumerate() {
            let values = || results.iter().map(|result| result[column]);
            let mean = values().sum::<f64>() / count;
            let variance = values().map(|value| (value - mean).powi(2)).sum::<f64>() / count;
            let error = (variance / count).sqrt().hypot(half_width / 1.96);
            assert!((mean - reference).abs() < 3.5 * error, "{rules}: {mean}, not {reference}");
        }
    }
}

#[test]
fn a_replay_says_what_each_rule_set_scored_and_why() {
    let scratch = Scratch::new();
    for (rules, parts) in [
        (
            "fives",
            &[
                "ends count scores its hand",
                "opens 5-5, the spinner 5 5 10 10",
                "(end 2)",
                "reaches 150, which ends the match in mid-round.",
            ][..],
        ),
        ("cuban", &["in each side's lightest hand: "]),
        (
            "brazilian",
            &[
                "goes out, and wins 1 point.",
                "with a double, and wins 2 points.",
                "a tile that fits both ends, and wins 3 points.",
            ],
        ),
        ("jamaican:target=3", &["wins the round, so both sides go back to 0. Score: "]),
    ] {
        let id = scratch.json(&format!("arena run h1 h2 --rules {rules} --matches 10 --seed 1"))["id"].take();
        let replays: String =
            (0..10).map(|number| scratch.text(&format!("arena replay {id} {number}"))).collect();
        let replays = replays.split_whitespace().collect::<Vec<_>>().join(" ");
        parts.iter().for_each(|part| assert!(replays.contains(part), "{rules}: {part}"));
        assert!(!replays.contains("is to choose"), "{rules}");
    }
}

/// Choices, by their observations' `random`, that keep a match going for so many rounds.
fn prolonged(mut game: Match, rounds: u64) -> (Match, HashMap<u64, u32>) {
    let (mut answers, mut attempt) = (HashMap::new(), 0);
    while game.winner().is_none() {
        let mut next = game.clone();
        while let Some(seen) =
            next.observe(Duration::MAX).filter(|_| next.round_number() == game.round_number())
        {
            let index = (seen.random() >> attempt) as usize % seen.moves().len();
            answers.insert(seen.random(), index as u32);
            next.choose(index).unwrap();
        }
        if next.winner().is_some() && game.round_number() < rounds && attempt < 50 {
            attempt += 1;
        } else {
            (game, attempt) = (next, 0);
        }
    }
    (game, answers)
}

#[test]
fn a_match_that_is_larger_than_a_usual_grpc_message_is_exported_whole() {
    let (scratch, rules) = (Scratch::new(), "jamaican:target=8".parse().unwrap());
    let (game, answers) =
        prolonged(Match::new(rules, MatchKey::derive(1.into(), &rules, ["a", "b"], 0)), 2400);
    let said = DescribeResponse { rule_sets: vec!["jamaican".into()], ..description("bot") };
    let agent = MockAgent::start(said, move |seen| Reaction::Choose(answers[&seen.random]));
    scratch.text(&format!("arena run a={0} b={0} --rules {rules} --matches 1 --seed 1", agent.url));

    let server = scratch.serve("arena serve");
    let request = ListMatchesRequest {
        tournament_id: 1,
        include_rounds: true,
        include_decisions: true,
        ..Default::default()
    };
    let usual = async { ArenaServiceClient::new(server.channel().await).list_matches(request).await };
    assert_eq!(
        Runtime::new().unwrap().block_on(usual).err().map(|status| status.code()),
        Some(Code::OutOfRange)
    );
    let decisions = scratch.text(&format!("arena export 1 --decisions --arena {}", server.url));
    assert_eq!(decisions.lines().count(), game.choices().len());
}

#[test]
#[ignore = "needs Python"]
fn an_independent_referee_agrees_on_every_move_and_score_of_the_home_games() {
    let scratch = Scratch::new();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/home_referee.py");
    // With the rare endings that each must have met.
    for (rules, matches, endings) in [
        ("fives", 300, &["unfinished", "blocked", "went_out for 0"][..]),
        ("fives:hand=2,target=40", 200, &["unfinished"]),
        ("latin", 100, &["blocked for 0"]),
        ("cuban", 200, &["blocked for 0"]),
        ("brazilian", 300, &["blocked for 0", "blocked for 1", "went_out for 3", "went_out for 4"]),
        ("jamaican", 20, &["blocked for 0", "reset"]),
        ("jamaican:hand=3,target=3", 50, &["reset"]),
    ] {
        let id = scratch
            .json(&format!("arena run random blocker --rules {rules} --matches {matches} --seed 11"))["id"]
            .take();
        let met = scratch.shell(&format!(
            "boneyard arena export {id} > matches; boneyard arena export {id} --decisions > decisions
             boneyard arena export {id} --csv > rows; python3 '{script}' matches decisions rows"
        ));
        assert!(endings.iter().all(|ending| met.contains(&format!("{ending:?}"))), "{rules}: {met}");
    }
}

#[test]
#[ignore = "needs Python with benches/requirements.txt"]
fn pypi_dominoes_agrees_on_a_thousand_rounds_of_partners() {
    let scratch = Scratch::new();
    scratch.text("arena run random blocker --rules partners --matches 200 --seed 11");
    fs::write(scratch.path("matches"), scratch.text("arena export 1")).unwrap();
    fs::write(scratch.path("decisions"), scratch.text("arena export 1 --decisions")).unwrap();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/peer_referee.py");
    let rounds: u32 = scratch.shell(&format!("python3 '{script}' matches decisions")).trim().parse().unwrap();
    assert!(rounds >= 1000, "{rounds}");
}
