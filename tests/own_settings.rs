//! An agent's own folder, environment, time limit and memory.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::{
    broker::Broker,
    mock_agent::{MockAgent, Reaction, description},
    sandbox::{Sandbox, faults},
};

#[test]
fn one_script_enters_twice_from_its_own_folder_with_two_environments_and_resumes_so() {
    let sandbox = Sandbox::new();
    sandbox.write("class/ann/bot.sh", "echo ready; while read -r line; do echo \"$MOVE\"; done");
    let agent = "[[agents]]\nfolder = 'ann'\nagent = 'stdio:sh bot.sh'\n";
    sandbox
        .write("class/t.toml", format!("{agent}env = {{ MOVE = 0 }}\n{agent}name = 'other'\nenv.MOVE = '1'"));
    assert_eq!(sandbox.run("arena run --file class/t.toml --matches 4 --deadline 1ms").code, Some(3));
    sandbox.text("arena resume 1");
    let decisions = sandbox.text("arena export 1 --decisions");
    let move_of = |line| {
        serde_json::from_str::<Value>(line).map(|made| format!("{} {}", made["agent"], made["move_index"]))
    };
    let moves: BTreeSet<_> = decisions.lines().map(|line| move_of(line).unwrap()).collect();
    assert_eq!(Vec::from_iter(moves), ["\"ann\" 0", "\"other\" 1"]);
}

/// Plays a tournament in which an agent has 300 ms against the others' 20 s, and hangs on some observations.
fn check_odds(sandbox: &Sandbox, options: &str) {
    let quick = MockAgent::start(description("quick"), |seen| {
        if seen.random % 300 == 0 { Reaction::Hang } else { Reaction::Choose(0) }
    });
    sandbox.write("t.toml", format!("[[agents]]\nagent = '{}'\nmove_time = '300ms'", quick.url));
    let run =
        sandbox.json(&format!("arena run --file t.toml h1 --matches 6 --seed 1 --move-time 20s {options}"));
    assert_eq!([0, 1].map(|at| &run["entrants"][at]["move_time_ms"]), [&json!(300.0), &Value::Null]);
    assert!(
        faults(&run, "quick")[2] > 0
            && quick.batches.lock().unwrap().iter().flatten().all(|seen| seen.move_time_ms == 300)
    );

    let shown = sandbox.text(&format!("arena show {} --agent quick", run["id"]));
    assert!(
        shown.contains("quick has a time limit of 300.0 ms") && shown.contains("no answer within 300ms"),
        "{shown}"
    );
    for (agent, limit) in [("quick", 300), ("h1", 20_000)] {
        let decisions = sandbox.text(&format!("arena export {} --decisions --agent {agent}", run["id"]));
        assert!(
            !decisions.is_empty()
                && decisions.lines().all(|line| line.contains(&format!("\"move_time_ms\":{limit},")))
        );
    }
}

#[test]
fn an_agents_own_time_limit_holds_and_is_shown() {
    let sandbox = Sandbox::new();
    check_odds(&sandbox, "");
    sandbox.write("roster.toml", "[[agents]]\nname = 'hasty'\nagent = 'h2'\nmove_time = '2s'");
    let server = sandbox.serve("arena serve --allow-addresses --roster roster.toml");
    check_odds(&sandbox, &format!("--arena {}", server.url));
    let run = sandbox.json(&format!("arena run hasty h1 --matches 1 --arena {}", server.url));
    assert_eq!(run["entrants"][0]["move_time_ms"], 2000.0);
}

#[test]
#[ignore = "needs nats-server"]
fn an_agents_own_time_limit_holds_on_workers() {
    let sandbox = Sandbox::new();
    let broker = Broker::start(&sandbox);
    let _worker = broker.worker(&sandbox, "one", "--allow-addresses");
    check_odds(&sandbox, &format!("--nats {}", broker.url));
}

#[test]
#[ignore = "needs Python and Linux"]
fn an_agent_that_passes_its_memory_forfeits_without_a_sandbox_too() {
    let sandbox = Sandbox::new();
    sandbox.add_bots(".");
    let agent = |name: &str, how: &str| {
        format!("[[agents]]\nname = '{name}'\nagent = 'stdio:python3 misbehaving.py {how}'\n")
    };
    let agents = ["nothing", "hoards", "breeds"].map(|how| agent(how, how)).concat();
    sandbox.write("t.toml", agents + &agent("allowed", "hoards 400") + "memory = '8GiB'");
    let run = sandbox.json(
        "arena run --file t.toml h1 --gauntlet h1 --matches 3 --seed 1 --agent-memory 100MiB --move-time 60s",
    );
    assert_eq!(
        ["h1", "nothing", "allowed", "hoards", "breeds"].map(|agent| faults(&run, agent)[3]),
        [0, 0, 0, 3, 3]
    );
    assert!(sandbox.text("arena show 1 --agent breeds").contains("it passed its memory limit of 100.0 MiB"));

    // No one observation is to blame for a leak.
    let run = sandbox.json(
        "arena run 'bot=stdio:python3 misbehaving.py leaks' h1 --matches 200 --seed 1 --agent-memory 64MiB",
    );
    assert!((1..100).contains(&faults(&run, "bot")[3]), "{run}");
}

#[test]
fn a_mistaken_setting_is_named() {
    let sandbox = Sandbox::new();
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
        sandbox.write("t.toml", format!("[[agents]]\nagent = '{agent}'\n{setting}"));
        sandbox.refuses("arena run h1 --file t.toml", 2, cause);
    }
    sandbox.write("t.toml", "sandbox = true");
    for elsewhere in ["--arena http://127.0.0.1:1", "--nats nats://127.0.0.1:1"] {
        sandbox.refuses(
            &format!("arena run ann h1 --file t.toml {elsewhere}"),
            2,
            "sandbox holds only for agents that are started here",
        );
    }
}
