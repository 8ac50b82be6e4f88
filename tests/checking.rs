//! `agent check`.

use std::{
    fs,
    sync::atomic::{AtomicU32, Ordering},
};

use boneyard_proto::{agent::v1::DescribeResponse, dominoes::v1::Observation};
use serde_json::Value;

use crate::{
    mock_agent::{MockAgent, Reaction, description},
    scratch::{Scratch, faulty},
};

/// The exit status, and the findings of all checks.
fn check(agent: &str) -> (Option<i32>, Vec<Value>) {
    let finished = Scratch::new().run(&format!("agent check {agent} --json"));
    let report: Value = serde_json::from_str(&finished.out).unwrap();
    let checks = report["checks"].as_array().unwrap();
    (finished.code, checks.iter().flat_map(|check| check["findings"].as_array().unwrap().clone()).collect())
}

#[track_caller]
fn assert_says(finding: &Value, cause: &str) {
    assert!(finding["problem"].as_str().unwrap().contains(cause), "{cause}: {}", finding["problem"]);
}

#[test]
fn a_sound_agent_passes_every_check() {
    let report = Scratch::new().json("agent check random");
    let names: Vec<&Value> =
        report["checks"].as_array().unwrap().iter().map(|check| &check["name"]).collect();
    for name in [
        "describe",
        "burrinho, ordinary",
        "burrinho, rare",
        "fives, ordinary",
        "jamaican, rare",
        "repeatability",
        "batches",
        "concurrent calls",
        "speed",
    ] {
        assert!(names.iter().any(|one| *one == name), "{name}");
    }
    assert_eq!(report["verdict"], "passed");
}

#[test]
fn a_fault_on_a_rare_position_is_caught_with_that_position() {
    for (reaction, cause) in [
        (Reaction::Choose(99), "the index 99 is out of range"),
        (Reaction::OmitAnswer, "gave 0 decisions for a batch of 1"),
        (Reaction::AnswerNothing, "neither a move nor an error"),
        (Reaction::AnswerError("no idea"), "no idea"),
        (Reaction::FailCall, "the handler threw"),
        (Reaction::Hang, "no answer within 2s"),
    ] {
        let agent = MockAgent::start(description("bot"), move |seen| {
            if seen.hand.len() > 18 { reaction } else { Reaction::Choose(0) }
        });
        let (code, findings) = check(&format!("{} --move-time 2s", agent.url));
        assert_eq!(code, Some(1));
        assert_says(&findings[0], cause);
        assert!(findings[0]["request"]["observations"][0]["hand"].as_array().unwrap().len() > 18);
    }
}

#[test]
fn an_agent_that_claims_a_home_game_is_tried_on_what_is_new_in_it() {
    type IsNew = fn(&Observation) -> bool;
    let is_new: [(&str, IsNew); 2] = [
        ("fives", |seen| seen.move_points.iter().any(|&points| points >= 30)),
        ("cuban", |seen| seen.move_tiles.contains(&99)),
    ];
    for (rules, is_new) in is_new {
        let said = DescribeResponse { rule_sets: vec![rules.into()], ..description("bot") };
        let agent = MockAgent::start(said, move |seen| Reaction::Choose(if is_new(seen) { 99 } else { 0 }));
        let (code, findings) = check(&agent.url);
        assert_eq!(code, Some(1));
        let kind = if rules == "fives" { "on a move that scores" } else { "on the tile 9-9" };
        assert!(
            findings.iter().any(|finding| finding["problem"].as_str().unwrap().contains(kind)),
            "{findings:?}"
        );
    }
}

#[test]
fn too_few_answers_to_a_batch_are_caught() {
    let agent = faulty("short 1");
    let (code, findings) = check(&agent);
    assert_eq!((code, findings.len()), (Some(1), 1));
    assert_says(&findings[0], "gave 1 decisions for a batch of 2");

    let text = Scratch::new().run(&format!("agent check {agent}")).out;
    let request = text.lines().find_map(|line| serde_json::from_str::<Value>(line).ok());
    assert_eq!(request.as_ref(), Some(&findings[0]["request"]));
}

#[test]
fn a_crash_is_shown_with_the_agents_last_output() {
    let (code, findings) = check(&faulty("exit 50"));
    assert_eq!(code, Some(1));
    assert_says(&findings[0], "the model is missing");
}

#[test]
fn an_agent_that_does_not_repeat_itself_gets_a_warning() {
    let calls = AtomicU32::new(0);
    let agent = MockAgent::start(description("bot"), move |_| {
        Reaction::Choose(calls.fetch_add(1, Ordering::Relaxed) % 2)
    });
    let (code, findings) = check(&agent.url);
    assert_eq!((code, findings.len(), &findings[0]["verdict"]), (Some(0), 1, &"warning".into()));
    assert_says(&findings[0], "no seed repeats its matches");
}

#[test]
fn what_is_not_a_fit_agent_fails_before_any_position() {
    let solver = Scratch::new().serve("pegs serve");
    let chess = DescribeResponse { rule_sets: vec!["chess".into()], ..description("bot") };
    let [chess, nameless] =
        [chess, description(" ")].map(|said| MockAgent::start(said, |_| Reaction::Choose(0)));
    for (agent, cause) in [
        (solver.url.as_str(), "is not an agent"),
        (&chess.url, "it plays no rule set"),
        (&nameless.url, "it has no name"),
        ("'cmd:sleep 600' --start-time 200ms", "must print that line to standard output and flush it"),
        ("'cmd:cd bot'", "no shell reads"),
        ("'cmd:python9 bot.py'", "install it"),
    ] {
        let (code, findings) = check(agent);
        assert_eq!(code, Some(1));
        assert_says(&findings[0], cause);
    }
}

#[test]
fn a_file_gives_one_verdict_for_each_entrant() {
    let scratch = Scratch::new();
    let entrants = [("ann", "\"h1\""), ("bob", &faulty("lie 20")), ("cy", "\"cmd:./absent\"")];
    let file = entrants.map(|(name, agent)| format!("[[agents]]\nname = \"{name}\"\nagent = {agent}\n"));
    fs::write(scratch.path("t.toml"), file.concat()).unwrap();
    let finished = scratch.run("agent check --file t.toml");
    let rows =
        finished.out.lines().rev().take(3).map(|line| line.split_whitespace().take(2).collect::<Vec<_>>());
    assert_eq!(rows.collect::<Vec<_>>(), [["cy", "failed"], ["bob", "failed"], ["ann", "passed"]]);
    assert_eq!(finished.code, Some(1));
}

#[test]
fn a_dead_copy_and_a_file_without_agents_do_not_pass() {
    let scratch = Scratch::new();
    let [alive, dead] = [(); 2].map(|()| scratch.serve("agent serve h1"));
    dead.process.stop("TERM");
    let (code, findings) = check(&format!("{},{}", alive.url, dead.url));
    assert_eq!(code, Some(1));
    assert_says(&findings[0], dead.url.trim_start_matches("http://"));

    fs::write(scratch.path("t.toml"), "matches = 10").unwrap();
    scratch.refuses("agent check --file t.toml", 2, "agents");
}
