//! Tournaments that workers play give the results of a local run, whatever goes wrong.

use std::{
    fs,
    process::Command,
    sync::atomic::{AtomicBool, Ordering},
    thread,
    time::Duration,
};

use serde_json::Value;

use crate::{
    broker::Broker,
    mock_agent::{MockAgent, Reaction, description},
    processes::descendants,
    rule_sets::{HOME_GAMES, OF_OLD, TELLS},
    scratch::{BINARY, Finished, Running, Scratch, faulty, played, wait_for},
};

/// Small batches make many short jobs.
const LONG_RUN: &str = "arena run h1 h2 random --matches 400 --max-batch 8 --seed 3";

/// Tournament 1 has the export of a local run of `command`, and each match is counted once.
#[track_caller]
pub fn assert_is_as_local(scratch: &Scratch, command: &str) {
    let (theirs, ours) = (scratch.json("arena show 1"), scratch.json(&command.replace("--max-batch 8", "")));
    assert!(scratch.text("arena export 1") == scratch.text(&format!("arena export {}", ours["id"])));
    assert_eq!(theirs["pairings"], ours["pairings"]);
    let workers = theirs["workers"].as_array().unwrap();
    assert_eq!(workers.iter().map(|worker| worker["matches"].as_u64().unwrap()).sum::<u64>(), played(&ours));
}

/// Waits until what the newest tournament says of a worker passes `test`.
#[track_caller]
pub fn wait_for_worker(scratch: &Scratch, name: &str, test: impl Fn(&Value) -> bool) -> Value {
    wait_for(name, || {
        let list = scratch.json("arena list");
        list[0]["workers"].as_array()?.iter().find(|worker| worker["name"] == name && test(worker)).cloned()
    })
}

pub fn has_played(worker: &Value) -> bool {
    worker["matches"] != 0
}

/// Writes a roster with one agent, named bot, and returns the option that gives it to a worker.
pub fn roster(scratch: &Scratch, file: &str, agent: &str) -> String {
    let agent = agent.trim_matches('"');
    fs::write(scratch.path(file), format!("[[agents]]\nname = \"bot\"\nagent = {agent:?}")).unwrap();
    format!("--roster {file}")
}

/// Unlike [`Running::finish`], it gives up on a command that hangs.
#[track_caller]
pub fn wait_for_end(mut running: Running) -> Finished {
    wait_for("the command to end", || running.child().try_wait().unwrap());
    running.finish()
}

#[test]
#[ignore = "needs nats-server"]
fn one_worker_or_four_give_the_export_of_a_local_run_and_leave_nothing_behind() {
    for count in [1, 4] {
        let scratch = Scratch::new();
        let broker = Broker::start(&scratch);
        let bot = faulty("lie 400");
        fs::write(scratch.path("r.toml"), format!("[[agents]]\nname = \"bot\"\nagent = {bot}")).unwrap();
        // Only the first has the bot, so the others must leave its jobs.
        let mut workers = vec![broker.worker(&scratch, "has-bot", "--roster r.toml")];
        workers.extend((1..count).map(|at| broker.worker(&scratch, &format!("w{at}"), "")));

        let command = format!("arena run h1 five=knn:k=5 bot={bot} --matches 300 --seed 3");
        let run = scratch.json(&format!("{command} --nats {}", broker.url));
        assert!(run["pairings"][0]["forfeits_a"] != 0 && broker.streams().is_empty());
        assert_is_as_local(&scratch, &command);
        assert_eq!(scratch.json("arena replay 1 0")["worker"], "has-bot");
    }
}

#[test]
#[ignore = "needs nats-server"]
fn workers_play_the_home_games_as_a_local_run_does() {
    for rules in HOME_GAMES {
        let scratch = Scratch::new();
        let broker = Broker::start(&scratch);
        let _workers = ["a", "b"].map(|name| broker.worker(&scratch, name, ""));
        let command = format!("arena run h1 random --rules {rules} --matches 20 --seed 3");
        scratch.text(&format!("{command} --nats {}", broker.url));
        assert_is_as_local(&scratch, &command);
    }
}

#[test]
#[ignore = "needs nats-server"]
fn a_worker_sends_its_agent_no_rule_set_that_it_does_not_list() {
    let scratch = Scratch::new();
    let broker = Broker::start(&scratch);
    scratch.write("bot.sh", format!("{OF_OLD}; {TELLS}"));
    let _worker = broker.worker(&scratch, "only", &roster(&scratch, "r.toml", "stdio:sh bot.sh"));
    let finished =
        scratch.run(&format!("arena run h1 bot --rules cuban --withdraw-after 1s --nats {}", broker.url));
    assert!(finished.code == Some(3) && finished.out.contains("it does not play cuban"), "{finished:?}");
    assert!(!scratch.path("sent").exists());
}

#[test]
#[ignore = "needs nats-server"]
fn results_that_outgrow_the_brokers_messages_come_in_parts() {
    let scratch = Scratch::new();
    let broker = Broker::configured(&scratch, "max_payload: 24KB");
    let line = format!("arena worker --nats {} --concurrency 1", broker.url);
    let worker = Running::of(scratch.command(&line).env("RUST_LOG", "boneyard_arena::queue=info"));
    let command = "arena run first heavy --rules jamaican:target=8 --matches 64 --seed 3";
    scratch.text(&format!("{command} --nats {}", broker.url));
    assert!(worker.stop("TERM").err.contains("is cut to fit"));
    assert_is_as_local(&scratch, command);
}

#[test]
#[ignore = "needs nats-server"]
fn killing_workers_the_broker_and_the_coordinator_loses_no_match() {
    let scratch = Scratch::new();
    let mut broker = Broker::start(&scratch);
    let running = scratch.start(&format!("{LONG_RUN} --nats {}", broker.url));
    for (name, signal) in [("killed", "KILL"), ("stopped", "TERM")] {
        let worker = broker.worker(&scratch, name, "");
        wait_for_worker(&scratch, name, has_played);
        assert_eq!(worker.stop(signal).code, (signal == "TERM").then_some(0));
        // Matches are stored in order, so until its leases end the next worker would play on unseen.
        wait_for_worker(&scratch, name, |worker| worker["is_live"] == false);
    }
    let _lasting = broker.worker(&scratch, "lasting", "");
    wait_for_worker(&scratch, "lasting", has_played);

    broker = broker.replace(&scratch);
    scratch.wait_for_matches(scratch.wait_for_matches(0) + 50);
    assert_eq!(running.stop("KILL").code, None);
    assert_eq!(scratch.json("arena list")[0]["complete"], false);

    scratch.text(&format!("arena resume 1 --nats {}", broker.url));
    assert!(broker.streams().is_empty());
    assert_is_as_local(&scratch, LONG_RUN);
}

#[test]
#[ignore = "needs nats-server and Python"]
fn a_python_agent_that_only_the_workers_have_plays_as_it_would_locally() {
    let scratch = Scratch::new();
    scratch.shell("boneyard agent new python bot; python3 -m venv venv; venv/bin/pip install -q ./bot");
    fs::write(scratch.path("r.toml"), "[[agents]]\nname = \"ann\"\nagent = \"cmd:venv/bin/bot\"").unwrap();
    let broker = Broker::start(&scratch);
    let _workers = ["a", "b"].map(|name| broker.worker(&scratch, name, "--roster r.toml"));
    let run = scratch.json(&format!("arena run ann h2 --matches 200 --seed 3 --nats {}", broker.url));
    assert_eq!(run["entrants"][0]["version"], "1");
    assert_is_as_local(&scratch, "arena run ann=cmd:venv/bin/bot h2 --matches 200 --seed 3");
}

#[test]
#[ignore = "needs nats-server"]
fn a_small_tournament_passes_a_huge_one_and_cancelling_stops_the_workers() {
    let scratch = Scratch::new();
    let broker = Broker::start(&scratch);
    let server = scratch.serve(&format!("arena serve --nats {}", broker.url));
    let mut huge = scratch.start(&format!("arena run h1 h2 --matches 100000000 --arena {}", server.url));
    assert!(huge.first_error_line().contains("no workers"));

    let mut worker = broker.worker(&scratch, "only", "--concurrency 1");
    scratch.wait_for_matches(0);
    let verdict = scratch.json(&format!("arena compare blocker first --seed 1 --nats {}", broker.url));
    assert_eq!(verdict["verdict"], "better");
    assert_eq!(broker.streams().len(), 1);

    scratch.text(&format!("arena cancel 1 --arena {}", server.url));
    assert!(broker.streams().is_empty());
    wait_for("the worker's agents to end", || descendants(&mut worker).is_empty().then_some(()));
    let finished = huge.finish();
    assert!(finished.code == Some(3) && finished.out.contains("only"), "{finished:?}");
}

#[test]
#[ignore = "needs nats-server"]
fn a_job_that_outlasts_its_lease_stays_with_its_worker() {
    let scratch = Scratch::new();
    let broker = Broker::start(&scratch);
    // One call takes 12 s. A second delivery of the job would show as a repeated observation.
    let is_first = AtomicBool::new(true);
    let slow = MockAgent::start(description("slow"), move |_| {
        if is_first.swap(false, Ordering::Relaxed) {
            tokio::task::block_in_place(|| thread::sleep(Duration::from_secs(12)));
        }
        Reaction::Choose(0)
    });
    let _workers = ["a", "b"].map(|name| broker.worker(&scratch, name, "--allow-addresses"));
    scratch.text(&format!("arena run h1 {} --matches 1 --move-time 1m --nats {}", slow.url, broker.url));
    let batches = slow.batches.lock().unwrap();
    assert_eq!(batches.iter().filter(|batch| **batch == batches[0]).count(), 1);
}

#[test]
#[ignore = "needs nats-server"]
fn workers_never_call_one_address_at_the_same_time() {
    let scratch = Scratch::new();
    let broker = Broker::start(&scratch);
    let is_busy = AtomicBool::new(false);
    let agent = MockAgent::start(description("shared"), move |_| {
        let was_busy = is_busy.swap(true, Ordering::SeqCst);
        tokio::task::block_in_place(|| thread::sleep(Duration::from_millis(5)));
        is_busy.store(false, Ordering::SeqCst);
        Reaction::Choose(if was_busy { 99 } else { 0 })
    });
    let _workers = ["a", "b", "c"].map(|name| broker.worker(&scratch, name, "--allow-addresses"));
    let rest = format!("--matches 40 --rules burrinho:target=2 --nats {}", broker.url);
    assert_eq!(scratch.json(&format!("arena run h1 {} {rest}", agent.url))["pairings"][0]["forfeits_b"], 0);
}

#[test]
#[ignore = "needs nats-server"]
fn a_small_tournament_does_not_wait_for_another_ones_long_job() {
    let scratch = Scratch::new();
    let broker = Broker::start(&scratch);
    let hung = MockAgent::start(description("hung"), |_| Reaction::Hang);
    let _worker = broker.worker(&scratch, "only", "--allow-addresses --concurrency 1");
    let _long = scratch.start(&format!("arena run h1 {} --move-time 1h --nats {}", hung.url, broker.url));
    wait_for("the long job", || hung.batches.lock().unwrap().first().map(drop));
    scratch.text(&format!("arena run h1 h2 --matches 10 --deadline 2m --nats {}", broker.url));
}

/// Network namespaces, which are deleted when this is dropped.
struct Hosts([String; 3]);

impl Drop for Hosts {
    fn drop(&mut self) {
        for host in &self.0 {
            Command::new("ip").args(["netns", "delete", host]).status().unwrap();
        }
    }
}

#[test]
#[ignore = "needs nats-server, root and Linux's namespaces"]
fn a_worker_on_another_host_can_be_cut_off_and_let_back() {
    let scratch = Scratch::new();
    let hosts = Hosts(["hub", "near", "far"].map(|name| format!("boneyard-{}-{name}", std::process::id())));
    let [hub, spokes @ ..] = &hosts.0;
    for host in &hosts.0 {
        scratch.shell(&format!("ip netns add {host}; ip -n {host} link set lo up"));
    }
    for (net, host) in spokes.iter().enumerate() {
        scratch.shell(&format!(
            "ip -n {hub} link add wire{net} up type veth peer name wire netns {host}; ip -n {host} link set wire up
             ip -n {hub} address add 10.9.{net}.1/24 dev wire{net}; ip -n {host} address add 10.9.{net}.2/24 dev wire"
        ));
    }
    let on = |host: &str, line: String| {
        let words =
            ["netns", "exec", host, BINARY].map(String::from).into_iter().chain(shlex::split(&line).unwrap());
        Running::of(&mut scratch.program("ip", words))
    };
    let _broker = Broker::with(&scratch, &format!("ip netns exec {hub} nats-server -js"));
    let running = on(hub, format!("{LONG_RUN} --nats nats://127.0.0.1:4222"));
    let _far = on(&spokes[1], "arena worker --name far --nats nats://10.9.1.1:4222".into());
    wait_for_worker(&scratch, "far", has_played);

    scratch.shell(&format!("ip -n {hub} link set wire1 down"));
    let before = wait_for_worker(&scratch, "far", |worker| worker["is_live"] == false);
    // The other worker gets the jobs whose leases have run out, and leaves before the end.
    let near = on(&spokes[0], "arena worker --name near --nats nats://10.9.0.1:4222".into());
    wait_for_worker(&scratch, "near", has_played);
    near.stop("TERM");

    scratch.shell(&format!("ip -n {hub} link set wire1 up"));
    assert_eq!(running.finish().code, Some(0));
    wait_for_worker(&scratch, "far", |worker| worker["matches"].as_u64() > before["matches"].as_u64());
    assert_is_as_local(&scratch, LONG_RUN);
}
