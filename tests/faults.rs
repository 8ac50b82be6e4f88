//! An agent's fault forfeits the match that caused it, and no other.

use std::{
    collections::HashSet,
    sync::atomic::{AtomicUsize, Ordering},
};

use serde_json::{Value, json};

use crate::{
    mock_agent::{MockAgent, Reaction, description},
    sandbox::Sandbox,
};

fn play(sandbox: &Sandbox, agent: &MockAgent) -> (Value, Vec<Value>) {
    let run = sandbox.json(&format!("arena run {} h1 --matches 40 --seed 8 --move-time 2s", agent.url));
    let matches = sandbox.export(run["id"].as_u64().unwrap());
    (run, matches)
}

#[test]
fn each_kind_of_fault_forfeits_only_its_own_match() {
    let sandbox = Sandbox::new();
    let healthy = MockAgent::start(description("bot"), |_| Reaction::Choose(0));
    let (_, expected) = play(&sandbox, &healthy);
    // The random number tells observations apart. This one came in the largest batch.
    let poison = healthy.batches.lock().unwrap().iter().max_by_key(|batch| batch.len()).unwrap()[0].random;

    let mut spoilt = HashSet::new();
    for (reaction, kind, detail) in [
        (Reaction::Choose(99), "illegal", "chose move 99"),
        (Reaction::AnswerNothing, "illegal", "neither a move nor an error"),
        (Reaction::OmitAnswer, "illegal", "gave 0 decisions for a batch of 1"),
        (Reaction::AnswerError("no idea"), "error", "no idea"),
        (Reaction::FailCall, "error", "the handler threw"),
        (Reaction::Hang, "timeout", "no answer within 2s"),
    ] {
        let agent = MockAgent::start(description("bot"), move |seen| {
            if seen.random == poison { reaction } else { Reaction::Choose(0) }
        });
        let (run, matches) = play(&sandbox, &agent);
        assert_eq!(
            [&run["pairings"][0]["forfeits_a"], &run["pairings"][0]["forfeits_b"]],
            [1, 0],
            "{detail}"
        );

        let changed: Vec<usize> = (0..40).filter(|&index| matches[index] != expected[index]).collect();
        let &[index] = changed.as_slice() else { panic!("{detail}: matches {changed:?} changed") };
        let seat = index % 2;
        assert_eq!(
            (&matches[index]["fault"], &matches[index]["winner"]),
            (&json!({"seat": seat, "kind": kind}), &json!(1 - seat))
        );
        assert!(sandbox.text(&format!("arena replay {} {index}", run["id"])).contains(detail), "{detail}");
        spoilt.insert(index);
    }
    assert_eq!(spoilt.len(), 1);
}

#[test]
fn a_failure_that_does_not_recur_forfeits_nothing() {
    let sandbox = Sandbox::new();
    let (_, expected) = play(&sandbox, &MockAgent::start(description("bot"), |_| Reaction::Choose(0)));
    let seen = AtomicUsize::new(0);
    let flaky =
        MockAgent::start(description("bot"), move |_| match seen.fetch_add(1, Ordering::Relaxed) % 500 {
            0 => Reaction::FailCall,
            _ => Reaction::Choose(0),
        });
    assert!(play(&sandbox, &flaky).1 == expected);
}

#[test]
fn an_agent_that_stays_away_stops_the_tournament_and_forfeits_nothing() {
    let sandbox = Sandbox::new();
    let agent = sandbox.serve("agent serve h2");
    let running = sandbox.start(&format!("arena run h1 {} --matches 100000000 --json", agent.url));
    sandbox.wait_for_matches(0);
    drop(agent);

    let finished = running.finish();
    let tournament: Value = serde_json::from_str(&finished.out).unwrap();
    assert_eq!((finished.code, &tournament["pairings"][0]["forfeits_b"]), (Some(3), &json!(0)));
    assert!(tournament["stop_reason"].as_str().unwrap().contains("\"h2\" was unreachable"), "{tournament}");
}

#[test]
fn another_agent_on_the_same_port_is_not_taken_for_the_first() {
    let sandbox = Sandbox::new();
    let agent = sandbox.serve("agent serve blocker");
    let url = agent.url.clone();
    let running = sandbox.start(&format!("arena run h1 {url} --matches 100000000"));
    sandbox.wait_for_matches(0);
    drop(agent);
    let _other = sandbox.start(&format!("agent serve random --listen {}", url.trim_start_matches("http://")));
    let finished = running.finish();
    assert!(finished.code == Some(3) && finished.out.contains("came back as \"random"), "{finished:?}");
}
