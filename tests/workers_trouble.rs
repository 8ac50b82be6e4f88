//! The trouble of one worker costs no agent, and holds up little else.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    thread,
    time::Duration,
};

use serde_json::Value;

use crate::{
    broker::Broker,
    mock_agent::{MockAgent, Reaction, description},
    scratch::{Running, Scratch, faulty, played, signal, wait_for},
    workers::{assert_is_as_local, has_played, roster, wait_for_end, wait_for_worker},
};

#[test]
#[ignore = "needs nats-server"]
fn a_pairing_that_waits_for_one_job_runs_only_a_little_ahead_of_the_store() {
    let scratch = Scratch::new();
    let broker = Broker::start(&scratch);
    let frozen = MockAgent::start(description("bot"), |_| Reaction::Hang);
    let healthy = MockAgent::start(description("bot"), |_| Reaction::Choose(0));
    let rest = "h1 h2 --matches 800 --max-batch 8 --rules burrinho:target=2 --move-time 1h --seed 3";
    let stuck =
        broker.worker(&scratch, "stuck", &(roster(&scratch, "a.toml", &frozen.url) + " --concurrency 1"));
    let running = scratch.start(&format!("arena run bot {rest} --nats {}", broker.url));
    wait_for("the frozen call", || frozen.batches.lock().unwrap().first().map(drop));
    let _well =
        broker.worker(&scratch, "well", &(roster(&scratch, "b.toml", &healthy.url) + " --concurrency 1"));

    // The other two pairings end. Had the third kept up, the bot would have been asked twice as much.
    scratch.wait_for_matches(2 * 800 - 1);
    let asked: usize = healthy.batches.lock().unwrap().iter().map(Vec::len).sum();
    let stored = scratch.run("arena export 1 --decisions --agent bot").out.lines().count();
    assert!(stored < asked && asked < stored * 3 / 2, "{asked} decisions, and {stored} stored");

    stuck.stop("TERM");
    assert_eq!(wait_for_end(running).code, Some(0));
    assert_is_as_local(&scratch, &format!("arena run bot={} {rest}", healthy.url));
}

#[test]
#[ignore = "needs nats-server"]
fn a_pause_of_the_only_worker_with_an_agent_does_not_withdraw_it() {
    let scratch = Scratch::new();
    let broker = Broker::start(&scratch);
    let mut only = broker.worker(&scratch, "only", &roster(&scratch, "r.toml", &faulty("none 1")));
    let rest = format!(
        "--matches 200 --max-batch 2 --rules burrinho:target=4 --withdraw-after 1s --nats {}",
        broker.url
    );
    let running = scratch.start(&format!("arena run bot h1 {rest}"));
    wait_for_worker(&scratch, "only", has_played);
    signal(only.child().id(), "STOP");
    let _other = broker.worker(&scratch, "other", "");
    wait_for_worker(&scratch, "only", |worker| worker["is_live"] == false);
    thread::sleep(Duration::from_secs(3));
    signal(only.child().id(), "CONT");
    let finished = wait_for_end(running);
    assert_eq!(finished.code, Some(0), "{finished:?}");
}

#[test]
#[ignore = "needs nats-server"]
fn an_agent_that_fails_for_good_is_withdrawn_although_a_dead_worker_had_it() {
    let scratch = Scratch::new();
    let broker = Broker::start(&scratch);
    let agent = MockAgent::start(description("bot"), |_| Reaction::Choose(0));
    let [dead, _living] = ["dead", "living"].map(|name| broker.worker(&scratch, name, "--allow-addresses"));
    let rest = format!("--matches 100000000 --max-batch 4 --withdraw-after 1s --nats {}", broker.url);
    let running = scratch.start(&format!("arena run {} h1 {rest}", agent.url));
    for name in ["dead", "living"] {
        wait_for_worker(&scratch, name, has_played);
    }
    dead.stop("KILL");
    drop(agent);
    let finished = wait_for_end(running);
    assert!(finished.code == Some(3) && finished.out.contains("it was unreachable"), "{finished:?}");
}

#[test]
#[ignore = "needs nats-server"]
fn an_agent_that_a_dead_workers_successor_cannot_start_is_withdrawn() {
    let scratch = Scratch::new();
    let broker = Broker::start(&scratch);
    scratch.write("bot.sh", crate::stdio::FIRST);
    let options = roster(&scratch, "r.toml", "stdio:sh bot.sh");
    let dead = broker.worker(&scratch, "dead", &options);
    let rest = format!("--matches 100000000 --max-batch 4 --withdraw-after 1s --nats {}", broker.url);
    let running = scratch.start(&format!("arena run bot h1 {rest}"));
    wait_for_worker(&scratch, "dead", has_played);
    dead.stop("KILL");
    scratch.write("bot.sh", "exit 1");
    let _successor = broker.worker(&scratch, "successor", &options);
    let finished = wait_for_end(running);
    assert!(finished.code == Some(3) && finished.out.contains("no worker can play it"), "{finished:?}");
}

#[test]
#[ignore = "needs nats-server"]
fn a_pause_of_the_coordinator_is_not_time_in_which_no_worker_had_an_agent() {
    let scratch = Scratch::new();
    let broker = Broker::start(&scratch);
    let _lacking = broker.worker(&scratch, "lacking", "");
    let mut running =
        scratch.start(&format!("arena run bot h1 --matches 4 --withdraw-after 6s --nats {}", broker.url));
    wait_for_worker(&scratch, "lacking", |worker| worker["problem"].is_string());
    signal(running.child().id(), "STOP");
    let _having = broker.worker(&scratch, "having", &roster(&scratch, "r.toml", &faulty("none 1")));
    thread::sleep(Duration::from_millis(6500));
    signal(running.child().id(), "CONT");
    let finished = wait_for_end(running);
    assert_eq!(finished.code, Some(0), "{finished:?}");
}

#[test]
#[ignore = "needs nats-server"]
fn a_worker_that_runs_out_of_files_has_no_agent_withdrawn() {
    let scratch = Scratch::new();
    let broker = Broker::start(&scratch);
    let script = format!("ulimit -n 48; exec boneyard arena worker --nats {} 2>/dev/null", broker.url);
    let _worker = Running::of(&mut scratch.program("bash", ["-c", &script]));
    let agents: String = (0..12).map(|number| format!(" a{number}=h1")).collect();
    let rest = format!("--matches 2 --withdraw-after 1s --concurrency 66 --json --nats {}", broker.url);
    let finished = wait_for_end(scratch.start(&format!("arena run {agents} {rest} --gauntlet a0")));
    let run: Value = serde_json::from_str(&finished.out).unwrap();
    assert!(
        run["standings"].as_array().unwrap().iter().all(|standing| standing["withdrawn"].is_null()),
        "{run}"
    );
    assert!(run["stop_reason"].as_str().unwrap().contains("run out of open files"), "{run}");
}

#[test]
#[ignore = "needs nats-server"]
fn a_worker_that_is_cut_off_from_everything_costs_a_remote_agent_nothing() {
    for withdraw_after in ["1s", "1m"] {
        let scratch = Scratch::new();
        let mut broker = Broker::start(&scratch);
        // Without its network, the worker hears nothing from the broker, and next to nothing from the agent.
        let is_down = Arc::new(AtomicBool::new(false));
        let (hangs, first) = (is_down.clone(), std::sync::OnceLock::new());
        let agent = MockAgent::start(description("bot"), move |seen| {
            let is_probe = *first.get_or_init(|| seen.random) == seen.random && withdraw_after == "1m";
            if hangs.load(SeqCst) && !is_probe { Reaction::Hang } else { Reaction::Choose(0) }
        });
        let _worker = broker.worker(&scratch, "w", &roster(&scratch, "r.toml", &agent.url));
        let rest = format!(
            "--matches 200 --max-batch 2 --rules burrinho:target=4 --move-time 500ms --withdraw-after {withdraw_after}"
        );
        let running = scratch.start(&format!("arena run bot h1 {rest} --json --nats {}", broker.url));
        scratch.wait_for_matches(0);

        signal(broker.process.child().id(), "STOP");
        is_down.store(true, SeqCst);
        thread::sleep(Duration::from_secs(5));
        is_down.store(false, SeqCst);
        signal(broker.process.child().id(), "CONT");
        let run: Value = serde_json::from_str(&wait_for_end(running).out).unwrap();
        assert_eq!((played(&run), &run["pairings"][0]["forfeits_a"]), (200, &0.into()), "{run}");
    }
}
