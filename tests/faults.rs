//! An agent's fault forfeits the match that caused it, and no other.

use std::{
    collections::HashSet,
    sync::{
        Mutex,
        atomic::{AtomicUsize, Ordering},
    },
    time::{Duration, Instant},
};

use serde_json::{Value, json};

use crate::{
    mock_agent::{MockAgent, Reaction, description},
    scratch::{Scratch, faulty, standing},
};

fn play(scratch: &Scratch, agent: &MockAgent) -> (Value, Vec<Value>) {
    let run = scratch.json(&format!("arena run {} h1 --matches 40 --seed 8 --move-time 2s", agent.url));
    let matches = scratch.export(run["id"].as_u64().unwrap());
    (run, matches)
}

#[test]
fn each_kind_of_fault_forfeits_only_its_own_match() {
    let scratch = Scratch::new();
    let healthy = MockAgent::start(description("bot"), |_| Reaction::Choose(0));
    let (_, expected) = play(&scratch, &healthy);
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
        let (run, matches) = play(&scratch, &agent);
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
        assert!(scratch.text(&format!("arena replay {} {index}", run["id"])).contains(detail), "{detail}");
        spoilt.insert(index);
    }
    assert_eq!(spoilt.len(), 1);
}

#[test]
fn a_failure_that_does_not_recur_forfeits_nothing() {
    let scratch = Scratch::new();
    let (_, expected) = play(&scratch, &MockAgent::start(description("bot"), |_| Reaction::Choose(0)));
    let seen = AtomicUsize::new(0);
    let flaky =
        MockAgent::start(description("bot"), move |_| match seen.fetch_add(1, Ordering::Relaxed) % 500 {
            0 => Reaction::FailCall,
            _ => Reaction::Choose(0),
        });
    assert!(play(&scratch, &flaky).1 == expected);
}

#[test]
fn a_process_that_fails_on_rare_observations_forfeits_just_those_matches() {
    let scratch = Scratch::new();
    let play = |fault: &str| {
        let run = scratch.json(&format!(
            "arena run {} h1 --matches 80 --seed 3 --move-time 1s",
            faulty(&format!("{fault} 1500"))
        ));
        (scratch.export(run["id"].as_u64().unwrap()), run)
    };
    // A lie fails no call, so it shows which matches hold such an observation.
    let (healthy, lied) = (play("none").0, play("lie").0);
    let spoilt: Vec<usize> = (0..80).filter(|&index| lied[index] != healthy[index]).collect();
    assert!((2..10).contains(&spoilt.len()), "{spoilt:?}");
    for (fault, kind, detail) in [
        ("err", "error", "the handler threw"),
        ("hang", "timeout", "no answer within 1s"),
        ("exit", "crash", "the model is missing"),
    ] {
        let ((matches, run), mut expected) = (play(fault), lied.clone());
        spoilt.iter().for_each(|&index| expected[index]["fault"]["kind"] = json!(kind));
        assert!(matches == expected, "{fault}");
        assert_eq!(standing(&run, "bot")["faults"][kind], spoilt.len());
        assert!(scratch.text(&format!("arena show {} --agent bot", run["id"])).contains(detail), "{detail}");
    }
}

#[test]
fn dead_hung_crashing_and_lying_agents_change_nothing_for_the_healthy() {
    let scratch = Scratch::new();
    let healthy = "arena run h1 h2 --matches 40 --seed 6 --move-time 500ms";
    let [hung, crashing, liar] = ["hang 1", "exit 1", "lie 1"].map(faulty);
    let all = format!("{healthy} dead=cmd:false hung={hung} crashing={crashing} liar={liar}");
    scratch.refuses(&all, 1, "the agent \"dead\" is not ready");
    let finished = scratch.run(&format!("{all} --keep-going --json"));
    let run: Value = serde_json::from_str(&finished.out).unwrap();
    assert_eq!((finished.code, &run["complete"], &run["seed"]), (Some(3), &json!(false), &Value::Null));

    let pairing = |a: &str, b: &str| {
        run["pairings"]
            .as_array()
            .unwrap()
            .iter()
            .find(|pairing| pairing["a"] == a && pairing["b"] == b)
            .unwrap()
    };
    assert_eq!(pairing("h1", "h2"), &scratch.json(healthy)["pairings"][0]);
    let counts =
        |a, b| ["forfeits_a", "forfeits_b", "unplayed"].map(|key| pairing(a, b)[key].as_u64().unwrap());
    assert_eq!(
        [counts("dead", "h1"), counts("h1", "hung"), counts("crashing", "h1"), counts("h1", "liar")],
        [[0, 0, 40], [0, 10, 30], [10, 0, 30], [0, 40, 0]]
    );
    assert_eq!(
        (&standing(&run, "dead")["elo"], &standing(&run, "liar")["withdrawn"]),
        (&Value::Null, &Value::Null)
    );
    let table = scratch.run("arena show 1").out;
    for reason in
        ["dead was withdrawn: it ended without", "hung timed out or crashed in ten matches in a row"]
    {
        assert!(table.contains(reason), "{table}");
    }
}

#[test]
fn an_agent_that_starts_to_hang_in_a_large_batch_still_stops_after_ten() {
    let scratch = Scratch::new();
    let answered = Mutex::new(HashSet::new());
    // It answers nothing new after so many, which is in a range of some hundred matches.
    let agent = MockAgent::start(description("bot"), move |seen| {
        let mut answered = answered.lock().unwrap();
        if answered.len() < 14_000 {
            answered.insert(seen.random);
        }
        if answered.contains(&seen.random) { Reaction::Choose(0) } else { Reaction::Hang }
    });
    let finished = scratch.run(&format!(
        "arena run {} h1 --matches 100000 --move-time 500ms --concurrency 1 --seed 1 --json",
        agent.url
    ));
    let pairing = &serde_json::from_str::<Value>(&finished.out).unwrap()["pairings"][0];
    assert!(pairing["stalled_by"] == "bot" && pairing["forfeits_a"].as_u64() < Some(50), "{pairing}");
}

#[test]
fn another_agent_on_the_same_port_is_not_taken_for_the_first() {
    let scratch = Scratch::new();
    let agent = scratch.serve_apart("agent serve blocker");
    let url = agent.url.clone();
    let running = scratch.start(&format!("arena run h1 {url} --matches 100000000"));
    scratch.wait_for_matches(0);
    drop(agent);
    let _other = scratch.start(&format!("agent serve random --listen {}", url.trim_start_matches("http://")));
    let finished = running.finish();
    assert!(finished.code == Some(3) && finished.out.contains("came back as \"random"), "{finished:?}");
}

#[test]
fn a_call_that_an_agent_is_still_busy_with_costs_no_other_match() {
    let scratch = Scratch::new();
    let forfeited = |agent: MockAgent| {
        let run =
            scratch.json(&format!("arena run {} h1 --matches 40 --seed 3 --move-time 500ms", agent.url));
        let matches = scratch.export(run["id"].as_u64().unwrap());
        (0..40).filter(|&index| !matches[index]["fault"].is_null()).collect::<Vec<_>>()
    };
    let liar = MockAgent::start(description("bot"), |seen| {
        Reaction::Choose(if seen.random % 1500 == 0 { 99 } else { 0 })
    });
    // As behind a lock: Describe still answers, but no Decide does until the slow one is over.
    let busy_until = Mutex::new(Instant::now());
    let slow = MockAgent::start(description("bot"), move |seen| {
        let mut busy_until = busy_until.lock().unwrap();
        if seen.random % 1500 == 0 {
            *busy_until = Instant::now() + Duration::from_secs(2);
        }
        if Instant::now() < *busy_until { Reaction::Hang } else { Reaction::Choose(0) }
    });
    let expected = forfeited(liar);
    assert!(!expected.is_empty());
    assert_eq!(forfeited(slow), expected);
}

#[test]
fn with_keep_going_no_agents_own_name_refuses_the_rest() {
    let scratch = Scratch::new();
    let agents =
        ["", "twin", "twin"].map(|name| MockAgent::start(description(name), |_| Reaction::Choose(0)));
    let [nameless, first, second] = agents.each_ref().map(|agent| agent.url.as_str());
    scratch.refuses(&format!("arena run {first} {second}"), 2, &format!("both {first:?} and {second:?}"));
    let run = scratch.json(&format!("arena run {nameless} {first} {second} --matches 1 --keep-going"));
    assert_eq!([0, 1, 2].map(|position| &run["entrants"][position]["name"]), [nameless, "twin", second]);
}
