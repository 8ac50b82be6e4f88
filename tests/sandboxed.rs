//! Agents in real bubblewrap, under an arena that is not root.

use std::{fs, net::TcpListener, process::Command};

use serde_json::{Value, json};

use crate::{
    broker::Broker,
    mock_agent::{MockAgent, Reaction, description},
    processes::{descendants, wait_until_gone},
    scratch::{BINARY, Running, Scratch, faults, wait_for},
    stdio::FIRST,
};

/// A `boneyard` command. If we are root, another user runs it, and is given our folder.
fn unprivileged(scratch: &Scratch, line: &str) -> Command {
    if !scratch.path("boneyard").exists() {
        scratch.shell(&format!("cp '{BINARY}' ."));
    }
    let mut words = Vec::new();
    if rustix::process::geteuid().is_root() {
        scratch.shell("chown -R 61014:61014 .");
        words.extend(["setpriv", "--reuid=61014", "--regid=61014", "--clear-groups"].map(str::to_owned));
    }
    let mut command = scratch.program("env", words);
    command.arg("./boneyard").args(shlex::split(line).unwrap()).env("PATH", "/usr/bin:/bin");
    command
}

fn play(scratch: &Scratch, line: &str) -> Value {
    let finished = Running::of(&mut unprivileged(scratch, &format!("arena run {line} --json"))).finish();
    serde_json::from_str(&finished.out).unwrap_or_else(|_| panic!("{finished:?}"))
}

fn listed(name: &str, folder: &str, agent: &str) -> String {
    format!("[[agents]]\nname = '{name}'\nfolder = '{folder}'\nagent = '{agent}'\n")
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn a_bot_finds_nothing_that_it_finds_without_the_sandbox() {
    let (scratch, port) = (Scratch::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    scratch.add_bots("class");
    for name in ["token", "shared/weights", "elsewhere/far.sh", "class/near/near.sh"] {
        scratch.write(name, FIRST);
    }
    let paths =
        ["store.db", "token", "elsewhere/far.sh", "class/near/near.sh", "class/t.toml", "shared/weights"];
    let paths = paths.map(|name| scratch.path(name).display().to_string()).join(" ");
    let spy = listed("spy", ".", "stdio:python3 spy.py")
        + &format!(
            "share = ['../shared']\nenv = {{ SPY_PATHS = '{paths}', SPY_PORT = {} }}\n",
            port.local_addr().unwrap().port()
        );
    scratch.write(
        "class/t.toml",
        spy + &listed("near", "near", "stdio:sh near.sh") + &listed("far", "../elsewhere", "stdio:sh far.sh"),
    );

    let findings = |id: u32, option: &str| {
        let line = format!(
            "arena run --file class/t.toml --gauntlet spy --matches 2 --agent-token-file token {option}"
        );
        let finished = Running::of(unprivileged(&scratch, &line).env("ARENAS_OWN", "1")).finish();
        assert_eq!(finished.code, Some(0), "{finished:?}");
        let log = fs::read(scratch.path(&format!("store.db-logs/{id}/0-spy.log"))).unwrap();
        let found: Value = serde_json::from_slice(&log).unwrap();
        let has = |key: &str, mark| found[key].as_str().unwrap().contains(mark);
        json!([
            found["read"],
            found["wrote"],
            found["port"],
            has("variables", "ARENAS_OWN"),
            has("processes", "--gauntlet")
        ])
    };
    assert_eq!(
        findings(1, ""),
        json!([
            ["store.db", "token", "far.sh", "near.sh", "t.toml", "weights"],
            ["here", "/tmp/here"],
            true,
            true,
            true
        ])
    );
    assert_eq!(findings(2, "--sandbox"), json!([["weights"], ["/tmp/here"], false, false, false]));
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_sandboxed_server_is_relayed_unchanged_and_no_line_of_its_is_dialled() {
    let (scratch, rival) = (Scratch::new(), MockAgent::start(description("rival"), |_| Reaction::Choose(0)));
    scratch.write(
        "bot/thief.sh",
        format!("echo listening on {}; sleep 600", rival.url.trim_start_matches("http://")),
    );
    scratch.shell(&format!("cp '{BINARY}' bot"));
    scratch.write(
        "t.toml",
        listed("honest", "bot", "cmd:./boneyard agent serve random")
            + &listed("thief", "bot", "cmd:sh thief.sh"),
    );
    let run = play(&scratch, "--file t.toml h1 --sandbox --keep-going --matches 50 --seed 1");
    assert!(run["standings"][2]["withdrawn"].as_str().unwrap().contains("cannot connect"), "{run}");
    assert!(rival.batches.lock().unwrap().is_empty());

    scratch.text("arena run honest=random h1 --matches 50 --seed 1");
    assert!(scratch.run("arena export 1").out == scratch.text("arena export 2"));
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn a_greedy_bot_harms_only_itself() {
    let scratch = Scratch::new();
    scratch.add_bots("bots");
    let greedy = [
        ("forks", "limit of 256 processes and threads"),
        ("fills", "No space left on device"),
        ("litters", "limit of 10000 files"),
        ("hoards", "memory limit of 200.0 MiB"),
        ("shouts", "more lines than it was sent"),
        ("chatters", "no answer within 3s"),
    ];
    let agents =
        greedy.map(|(how, _)| listed(how, "bots", &format!("stdio:python3 misbehaving.py {how}"))).concat();
    let heavy = listed("heavy", "bots", "stdio:python3 heavy.py");
    scratch.write("t.toml", format!("sandbox = true\nmemory = '200MiB'\n{heavy}{agents}move_time = '3s'"));
    let run = play(&scratch, "--file t.toml h1 --gauntlet heavy --matches 2 --seed 1 --move-time 30s");
    assert_eq!([faults(&run, "heavy"), faults(&run, "h1")], [[0; 4]; 2]);
    for (how, reason) in greedy {
        let shown = scratch.text(&format!("arena show 1 --agent {how}"));
        assert!(faults(&run, how).iter().sum::<u64>() == 2 && shown.contains(reason), "{shown}");
    }
    let logs = fs::read_dir(scratch.path("store.db-logs/1")).unwrap().flatten();
    let bytes: u64 = logs.map(|log| log.metadata().unwrap().len()).sum();
    assert!((1 << 20..17 << 20).contains(&bytes), "{bytes}");
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn five_broken_bots_among_thirty_cost_the_others_no_forfeit() {
    let scratch = Scratch::new();
    let broken = ["forks", "hoards", "hangs", "raises", "debugs"];
    let mut file = "sandbox = true\nmemory = '200MiB'\n".to_owned();
    for (number, how) in (0..30).map(|number| (number, broken.get(number).unwrap_or(&"nothing"))) {
        scratch.add_bots(&format!("s{number}"));
        file +=
            &format!("[[agents]]\nfolder = 's{number}'\nagent = 'stdio:python3 misbehaving.py {how} 40'\n");
        file += if *how == "hangs" { "move_time = '200ms'\n" } else { "" };
    }
    scratch.write("t.toml", file);
    let run = play(&scratch, "--file t.toml --rules block:target=30 --matches 2 --seed 1");
    let has_forfeits = |number| faults(&run, &format!("s{number}")) != [0; 4];
    assert!(
        run["complete"] == true && (0..30).filter(|&number| has_forfeits(number)).eq(0..5),
        "{}",
        run["standings"]
    );
}

#[test]
#[ignore = "needs bubblewrap"]
fn no_process_of_a_bot_outlives_a_killed_arena() {
    let scratch = Scratch::new();
    scratch.write("bot/bot.sh", format!("trap '' TERM HUP; (setsid sleep 600 &); {FIRST}"));
    scratch.write("t.toml", listed("bot", "bot", "stdio:sh bot.sh"));
    let mut running =
        Running::of(&mut unprivileged(&scratch, "arena run --file t.toml h1 --sandbox --matches 100000000"));
    let family = wait_for("the bot's child", || {
        Some(descendants(&mut running)).filter(|all| all.iter().any(|one| one.command == "sleep 600"))
    });
    running.stop("KILL");
    wait_until_gone(&family);
}

#[test]
#[ignore = "needs bubblewrap and nats-server"]
fn workers_and_resumed_runs_keep_the_sandbox() {
    let scratch = Scratch::new();
    scratch.write("bot/bot.sh", format!("test -e /.relay/boneyard || exit; {FIRST}"));
    scratch.write("t.toml", listed("bot", "bot", "stdio:sh bot.sh"));
    scratch.refuses("arena run --file t.toml h1", 1, "it ended before it printed `ready`");
    assert_eq!(
        scratch.run("arena run --file t.toml h1 --matches 4 --seed 1 --sandbox --deadline 1ms").code,
        Some(3)
    );
    scratch.text("arena resume 1");

    let broker = Broker::start(&scratch);
    let _worker = broker.worker(&scratch, "one", "--roster t.toml --sandbox");
    scratch.text(&format!("arena run bot h1 --matches 4 --seed 1 --nats {}", broker.url));
    assert!(scratch.export(1) == scratch.export(2));
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_sandbox_that_cannot_be_had_or_would_show_a_secret_is_an_error() {
    let scratch = Scratch::new();
    scratch.write("bot/bot.sh", format!("touch ran; {FIRST}"));
    scratch.write("bot/token", "secret");
    scratch.write("t.toml", listed("bot", "bot", "stdio:sh bot.sh"));
    let run = "arena run --file t.toml h1 h2 --sandbox --keep-going";
    scratch.refuses("arena run h1 'stdio:sh bot/bot.sh' --sandbox", 2, "store.db\"; keep the store");
    scratch.refuses(&format!("{run} --agent-token-file bot/token"), 2, "token\"; keep the store");
    scratch.refuses(
        "arena serve --listen 127.0.0.1:0 --roster t.toml --sandbox --token-file bot/token",
        2,
        "token\"; keep",
    );
    scratch.shell("ln -s bot/new.db link.db");
    scratch.refuses(&format!("{run} --db link.db"), 2, "link.db\"; keep the store");

    let missing = Running::of(scratch.command(run).env("PATH", "/nowhere")).finish();
    assert!(missing.code == Some(1) && missing.err.contains("apt install bubblewrap"), "{missing:?}");
    // As on a system that forbids user namespaces.
    let mut within =
        scratch.program("bwrap", ["--dev-bind", "/", "/", "--unshare-user", "--disable-userns", BINARY]);
    let forbidden = Running::of(within.args(run.split(' '))).finish();
    assert!(
        forbidden.code == Some(1) && forbidden.err.contains("cannot be made here: bwrap: "),
        "{forbidden:?}"
    );
    assert!(!scratch.path("bot/ran").exists());
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn a_class_plays_on_without_a_missing_folder_and_no_command_shows_the_store() {
    let scratch = Scratch::new();
    scratch.write(
        "ann/bot.sh",
        format!("python3 -c 'import socket; socket.gethostbyname(\"localhost\")' && {FIRST}"),
    );
    let class = listed("ann", "ann", "stdio:sh -e bot.sh") + &listed("bob", "bob", "stdio:sh bot.sh");
    scratch.write("t.toml", format!("sandbox = true\nkeep_going = true\n{class}"));
    let run = play(&scratch, "h1 --file t.toml --matches 2");
    let standings = run["standings"].as_array().unwrap();
    let out: Vec<&str> = standings.iter().filter_map(|standing| standing["withdrawn"].as_str()).collect();
    assert!(out.len() == 1 && out[0].contains("bob\" does not exist"), "{run}");

    for command in ["check", "serve"] {
        scratch.refuses(&format!("agent {command} 'stdio:sh ann/bot.sh' --sandbox"), 2, "store.db");
    }
}
