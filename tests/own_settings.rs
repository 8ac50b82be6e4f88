//! An agent's own folder, environment, time limit and memory.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::{
    broker::Broker,
    mock_agent::{MockAgent, Reaction, description},
    scratch::{Scratch, faults},
};

#[test]
fn one_script_enters_twice_from_its_own_folder_with_two_environments_and_resumes_so() {
    let scratch = Scratch::new();
    scratch.write("class/ann/bot.sh", "echo ready; while read -r line; do echo \"$MOVE\"; done");
    let agent = "[[agents]]\nfolder = 'ann'\nagent = 'stdio:sh bot.sh'\n";
    scratch
        .write("class/t.toml", format!("{agent}env = {{ MOVE = 0 }}\n{agent}name = 'other'\nenv.MOVE = '1'"));
    assert_eq!(scratch.run("arena run --file class/t.toml --matches 4 --deadline 1ms").code, Some(3));
    scratch.text("arena resume 1");
    let decisions = scratch.text("arena export 1 --decisions");
    let move_of = |line| {
        serde_json::from_str::<Value>(line).map(|made| format!("{} {}", made["agent"], made["move_index"]))
    };
    let moves: BTreeSet<_> = decisions.lines().map(|line| move_of(line).unwrap()).collect();
    assert_eq!(Vec::from_iter(moves), ["\"ann\" 0", "\"other\" 1"]);
}

/// Plays a tournament in which an agent has 300 ms against the others' 20 s, and hangs on some observations.
fn check_odds(scratch: &Scratch, options: &str) {
    let quick = MockAgent::start(description("quick"), |seen| {
        if seen.random % 300 == 0 { Reaction::Hang } else { Reaction::Choose(0) }
    });
    scratch.write("t.toml", format!("[[agents]]\nagent = '{}'\nmove_time = '300ms'", quick.url));
    let run =
        scratch.json(&format!("arena run --file t.toml h1 --matches 6 --seed 1 --move-time 20s {options}"));
    assert_eq!([0, 1].map(|at| &run["entrants"][at]["move_time_ms"]), [&json!(300.0), &Value::Null]);
    assert!(
        faults(&run, "quick")[2] > 0
            && quick.batches.lock().unwrap().iter().flatten().all(|seen| seen.move_time_ms == 300)
    );

    let shown = scratch.text(&format!("arena show {} --agent quick", run["id"]));
    assert!(
        shown.contains("quick has a time limit of 300.0 ms") && shown.contains("no answer within 300ms"),
        "{shown}"
    );
    for (agent, limit) in [("quick", 300), ("h1", 20_000)] {
        let decisions = scratch.text(&format!("arena export {} --decisions --agent {agent}", run["id"]));
        assert!(
            !decisions.is_empty()
                && decisions.lines().all(|line| line.contains(&format!("\"move_time_ms\":{limit},")))
        );
    }
}

#[test]
fn an_agents_own_time_limit_holds_and_is_shown() {
    let scratch = Scratch::new();
    check_odds(&scratch, "");
    scratch.write("roster.toml", "[[agents]]\nname = 'hasty'\nagent = 'h2'\nmove_time = '2s'");
    let server = scratch.serve("arena serve --allow-addresses --roster roster.toml");
    check_odds(&scratch, &format!("--arena {}", server.url));
    let run = scratch.json(&format!("arena run hasty h1 --matches 1 --arena {}", server.url));
    assert_eq!(run["entrants"][0]["move_time_ms"], 2000.0);
}

#[test]
#[ignore = "needs nats-server"]
fn an_agents_own_time_limit_holds_on_workers() {
    let scratch = Scratch::new();
    let broker = Broker::start(&scratch);
    let _worker = broker.worker(&scratch, "one", "--allow-addresses");
    check_odds(&scratch, &format!("--nats {}", broker.url));
}

#[test]
#[ignore = "needs Python and Linux"]
fn an_agent_that_passes_its_memory_forfeits_without_a_sandbox_too() {
    let scratch = Scratch::new();
    scratch.add_bots(".");
    let agent = |name: &str, how: &str| {
        format!("[[agents]]\nname = '{name}'\nagent = 'stdio:python3 misbehaving.py {how}'\n")
    };
    let agents = ["nothing", "hoards", "breeds"].map(|how| agent(how, how)).concat();
    scratch.write("t.toml", agents + &agent("allowed", "hoards 400") + "memory = '8GiB'");
    let run = scratch.json(
        "arena run --file t.toml h1 --gauntlet h1 --matches 3 --seed 1 --agent-memory 100MiB --move-time 60s",
    );
    assert_eq!(
        ["h1", "nothing", "allowed", "hoards", "breeds"].map(|agent| faults(&run, agent)[3]),
        [0, 0, 0, 3, 3]
    );
    assert!(scratch.text("arena show 1 --agent breeds").contains("it passed its memory limit of 100.0 MiB"));

    // No one observation is to blame for a leak.
    let run = scratch.json(
        "arena run 'bot=stdio:python3 misbehaving.py leaks' h1 --matches 200 --seed 1 --agent-memory 64MiB",
    );
    assert!((1..100).contains(&faults(&run, "bot")[3]), "{run}");
}

#[test]
fn a_mistaken_setting_is_named() {
    let scratch = Scratch::new();
    for (agent, setting, cause) in [
        ("h2", "memory = 512", "in quotes and with its unit"),
        ("h2", "memory = '512'", "with its unit"),
        ("h2", "memory = '1MB'", "at least 16MiB"),
        ("h2", "move_time = '2h'", "from 1 ms to 1 hour"),
        ("h2", "env = { 'A=B' = 'c' }", "cannot be an environment variable"),
        ("h2", "env = { RATE = 0.10 }", "in quotes"),
        ("http://127.0.0.1:1", "sandbox = true", "sandbox is for an agent that is started"),
        ("cmd:true", "sandbox = true\nuser = 'bots'", "either a sandbox or a user"),
    ] {
        scratch.write("t.toml", format!("[[agents]]\nagent = '{agent}'\n{setting}"));
        scratch.refuses("arena run h1 --file t.toml", 2, cause);
    }
    scratch.write("t.toml", "sandbox = true");
    for elsewhere in ["--arena http://127.0.0.1:1", "--nats nats://127.0.0.1:1"] {
        scratch.refuses(
            &format!("arena run ann h1 --file t.toml {elsewhere}"),
            2,
            "sandbox holds only for agents that are started here",
        );
    }
}
