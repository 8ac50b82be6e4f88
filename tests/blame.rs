//! What one agent does costs it alone, and what the arena or the machine does costs no agent.

use std::{
    fs, io,
    net::{Shutdown, TcpListener, TcpStream},
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

use serde_json::Value;

use crate::{
    mock_agent::{MockAgent, Reaction, description},
    processes::{descendants, wait_until_gone},
    scratch::{BINARY, Running, Scratch, faults, faulty, signal, standing, wait_for},
};

#[test]
fn one_agent_of_each_bad_kind_changes_nothing_for_the_good() {
    let scratch = Scratch::new();
    let good = "arena run h1 h2 --matches 12 --seed 6 --move-time 1s --gauntlet h1 --json";
    let kinds = ["bad-header", "bad-trailer", "stop", "goaway", "gzip"];
    let bad = kinds.map(|kind| format!("{kind}={}", faulty(&format!("{kind} 1")))).join(" ");
    fs::write(
        scratch.path("term.sh"),
        format!("trap '' TERM; kill -s TERM 0; exec '{BINARY}' agent serve first"),
    )
    .unwrap();
    let others = "'term=cmd:sh term.sh' \"asks=cmd:sh -c 'read password </dev/tty'\"";
    let finished = scratch.run(&format!("{good} {bad} {others} --keep-going"));
    assert_eq!(finished.code, Some(3), "{finished:?}");
    let run: Value = serde_json::from_str(&finished.out).unwrap();
    assert_eq!(
        kinds.map(|kind| faults(&run, kind)),
        [[0, 12, 0, 0], [0, 12, 0, 0], [0, 0, 10, 0], [0; 4], [0; 4]]
    );

    scratch.text(&format!("{good} goaway=first gzip=first term=first"));
    for agent in ["h2", "goaway", "gzip", "term"] {
        let rounds = |id| {
            let export = scratch.run(&format!("arena export {id} --agent {agent}")).out;
            export.lines().map(|line| line.split_once("\"index\"").unwrap().1.to_owned()).collect::<Vec<_>>()
        };
        assert!(rounds(1).len() == 12 && rounds(1) == rounds(2), "{agent}");
    }
}

#[test]
fn a_graceful_close_is_no_crash() {
    let scratch = Scratch::new();
    for calls in [1, 3] {
        let agent = faulty(&format!("goaway {calls}"));
        let mut command =
            scratch.command(&format!("arena run {agent} h1 --matches 30 --max-batch 4 --seed 1"));
        let finished = Running::of(command.env("RUST_LOG", "boneyard_arena=info")).finish();
        assert!(finished.code == Some(0) && finished.err.contains("a run ends"), "{finished:?}");
        assert!(!finished.err.contains("a call failed"), "{}", finished.err);
    }
}

#[test]
fn an_agent_that_signals_its_group_still_ends_with_the_arena() {
    for name in ["TERM", "STOP"] {
        let scratch = Scratch::new();
        let script = format!("trap '' TERM HUP; sleep 600 & touch sent; kill -s {name} 0; wait");
        let mut running = scratch.start(&format!("arena run h1 \"cmd:sh -c \\\"{script}\\\"\""));
        wait_for("the signal", || scratch.path("sent").exists().then_some(()));
        let family = wait_for("its child", || {
            Some(descendants(&mut running))
                .filter(|all| all.iter().any(|one| one.command.contains("sleep 600")))
        });
        running.stop("KILL");
        wait_until_gone(&family);
    }
}

#[test]
#[ignore = "needs util-linux's script"]
fn an_agent_has_no_terminal_to_wait_on() {
    let scratch = Scratch::new();
    fs::write(scratch.path("bot.sh"), format!("read password </dev/tty; exec '{BINARY}' agent serve h2"))
        .unwrap();
    let run = "true </dev/tty && boneyard arena run h1 'cmd:sh bot.sh' --matches 2";
    scratch.shell(&format!("timeout 100 script --quiet --return --command \"{run}\" /dev/null"));
    assert!(fs::read_to_string(scratch.path("store.db-logs/1/1-h2.log")).unwrap().contains("/dev/tty"));
}

/// Passes each new connection on to the port that `target` then has. Returns its URL, and the connections so far.
fn forwarder(target: Arc<Mutex<String>>) -> (String, Arc<Mutex<Vec<TcpStream>>>) {
    let (listener, callers) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<Mutex<Vec<_>>>::default());
    let made = (format!("http://{}", listener.local_addr().unwrap()), callers.clone());
    thread::spawn(move || {
        for caller in listener.incoming().flatten() {
            let agent = TcpStream::connect(target.lock().unwrap().trim_start_matches("http://")).unwrap();
            for (from, to) in [(&caller, &agent), (&agent, &caller)] {
                let (mut from, mut to) = (from.try_clone().unwrap(), to.try_clone().unwrap());
                to.set_nodelay(true).unwrap();
                thread::spawn(move || io::copy(&mut from, &mut to).and_then(|_| to.shutdown(Shutdown::Both)));
            }
            callers.lock().unwrap().push(caller);
        }
    });
    made
}

#[test]
fn an_agent_that_is_replaced_between_two_calls_has_no_move_stored() {
    let scratch = Scratch::new();
    let old = MockAgent::start(description("old"), |_| Reaction::Choose(0));
    let new = MockAgent::start(description("new"), |_| Reaction::Choose(1));
    let target = Arc::new(Mutex::new(old.url.clone()));
    let (url, callers) = forwarder(target.clone());
    // The swap comes while the arena waits for the opponent. A job of one match has no other call in flight.
    let (asked, next) = (old.batches.clone(), new.url.clone());
    let opponent = MockAgent::start(description("opponent"), move |_| {
        if asked.lock().unwrap().len() > 300 && *target.lock().unwrap() != next {
            target.lock().unwrap().clone_from(&next);
            callers.lock().unwrap().drain(..).for_each(|caller| caller.shutdown(Shutdown::Both).unwrap());
            thread::sleep(Duration::from_millis(200));
        }
        Reaction::Choose(0)
    });
    let options = "--matches 20 --max-batch 1 --concurrency 1 --seed 1";
    let finished = scratch.run(&format!("arena run {url} {} {options}", opponent.url));
    assert!(finished.code == Some(3) && finished.out.contains("came back as \"new 1\""), "{finished:?}");
    let decisions = scratch.run("arena export 1 --decisions").out;
    assert!(decisions.contains("\"move_index\":0") && !decisions.contains("\"move_index\":1"));
}

#[test]
fn a_call_that_a_stopped_run_left_behind_costs_the_next_run_nothing() {
    let (scratch, is_busy) = (Scratch::new(), Arc::new(AtomicBool::new(true)));
    let busy = is_busy.clone();
    let agent = MockAgent::start(description("bot"), move |_| {
        if busy.load(Relaxed) { Reaction::Hang } else { Reaction::Choose(0) }
    });
    let calls = || agent.batches.lock().unwrap().len();
    let running =
        scratch.start(&format!("arena run {} h1 --matches 5 --seed 1 --move-time 500ms", agent.url));
    wait_for("a call", || (calls() > 0).then_some(()));
    assert_eq!(running.stop("INT").code, Some(3));

    let (resumed, before) = (scratch.start("arena resume 1 --json"), calls());
    wait_for("enough time-outs for two forfeits", || (calls() > before + 4).then_some(()));
    is_busy.store(false, Relaxed);
    let run: Value = serde_json::from_str(&resumed.finish().out).unwrap();
    assert!(run["complete"] == true && faults(&run, "bot") == [0; 4], "{run}");
}

#[test]
fn an_address_that_never_answers_still_forfeits() {
    let agent = MockAgent::start(description("bot"), |_| Reaction::Hang);
    let run = Scratch::new().json(&format!(
        "arena run {} h1 --matches 2 --seed 1 --move-time 100ms --withdraw-after 1s",
        agent.url
    ));
    assert_eq!(faults(&run, "bot"), [0, 0, 2, 0]);
}

#[test]
fn a_pause_of_the_arena_counts_against_no_limit_and_no_think_time() {
    const PAUSE: Duration = Duration::from_millis(3500);
    let (scratch, arena) = (Scratch::new(), Arc::new(Mutex::new(None)));
    // It pauses the arena in its first four calls. It fails the first two, as if it had seen their deadlines pass.
    let (id, calls) = (arena.clone(), Mutex::new(0));
    let agent = MockAgent::start(description("bot"), move |_| {
        let mut calls = calls.lock().unwrap();
        *calls += 1;
        if *calls <= 4 {
            let arena = wait_for("the arena's id", || *id.lock().unwrap());
            signal(arena, "STOP");
            thread::sleep(PAUSE);
            signal(arena, "CONT");
        }
        if *calls <= 2 { Reaction::Hang } else { Reaction::Choose(0) }
    });
    let mut running = scratch.start(&format!(
        "arena run {} h1 --matches 3 --seed 1 --move-time 3s --withdraw-after 3s --json",
        agent.url
    ));
    *arena.lock().unwrap() = Some(running.child().id());
    let run: Value = serde_json::from_str(&running.finish().out).unwrap();
    assert!(run["complete"] == true && faults(&run, "bot") == [0; 4], "{run}");
    assert!(
        standing(&run, "bot")["worst_think_ms"].as_f64().unwrap() < PAUSE.as_secs_f64() * 1000.0,
        "{run}"
    );
}

#[test]
fn a_pause_while_an_agent_is_away_does_not_withdraw_it() {
    let scratch = Scratch::new();
    let agent = scratch.serve_apart("agent serve h2");
    let address = agent.url.trim_start_matches("http://").to_owned();
    let mut running =
        scratch.start(&format!("arena run h1 {} --matches 300 --max-batch 2 --withdraw-after 3s", agent.url));
    scratch.wait_for_matches(0);
    drop(agent);
    assert!(running.first_error_line().contains("waiting up to 3s"));
    signal(running.child().id(), "STOP");
    let _agent = scratch.serve_on("agent serve h2", &address);
    thread::sleep(Duration::from_secs(4));
    assert_eq!(running.stop("CONT").code, Some(0));
}

#[test]
fn a_lack_of_files_is_the_arenas_own_and_a_soft_limit_is_none() {
    let scratch = Scratch::new();
    let agents: String = (0..50).map(|number| format!(" a{number}=first")).collect();
    let run = |limit: &str| {
        let script =
            format!("ulimit {limit}; exec boneyard arena run{agents} --gauntlet a0 --matches 1 --keep-going");
        Running::of(&mut scratch.program("sh", ["-c", &script])).finish()
    };
    let short = run("-n 200");
    assert!(short.code == Some(1) && short.err.contains("the arena has run out of open files"), "{short:?}");
    assert_eq!(run("-Sn 200").code, Some(0));
}

#[test]
#[ignore = "needs root and util-linux"]
fn a_lack_of_processes_is_the_arenas_own() {
    let scratch = Scratch::new();
    let agents: String = (0..50).map(|number| format!(" a{number}=first")).collect();
    // No other test uses this user, whose processes the limit counts.
    let script = format!(
        "chmod 777 . && cp '{BINARY}' . && exec prlimit --nproc=60 setpriv --reuid 61007 --regid 61007 --clear-groups \
         env TOKIO_WORKER_THREADS=2 ./boneyard arena run{agents} --keep-going"
    );
    let short = Running::of(&mut scratch.program("sh", ["-c", &script])).finish();
    assert!(short.code == Some(1) && short.err.contains("the arena has run out of processes"), "{short:?}");
}

#[test]
fn a_frozen_server_is_given_up() {
    let scratch = Scratch::new();
    let (mut arena, mut solver) = (scratch.serve("arena serve"), scratch.serve("pegs serve"));
    let endless =
        format!("arena run h1 h2 --matches 100000000 --max-batch 1 --request-id one --arena {}", arena.url);
    let [waiting, interrupted] = [0; 2].map(|_| scratch.start(&endless));
    scratch.wait_for_matches(scratch.wait_for_matches(20));
    [&mut arena, &mut solver].into_iter().for_each(|server| signal(server.process.child().id(), "STOP"));
    let listing = scratch.start(&format!("arena list --arena {}", arena.url));
    let solving = scratch.start(&format!("pegs boards --solver {}", solver.url));

    let finished = interrupted.stop("INT");
    assert!(finished.code == Some(1) && finished.err.contains("may still be running"), "{finished:?}");
    for finished in [waiting, listing, solving].map(Running::finish) {
        assert!(finished.code == Some(1) && finished.err.contains("still up and answering"), "{finished:?}");
    }
}
