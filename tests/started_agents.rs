//! Starting agents: what is said when that fails, their logs, their replicas and their user.

use std::{
    fs::{self, Permissions},
    os::unix::fs::PermissionsExt,
};

use crate::{
    mock_agent::{MockAgent, Reaction, description},
    processes::{descendants, wait_until_gone},
    scratch::{BINARY, Running, Scratch, wait_for},
};

#[test]
fn a_command_that_cannot_start_is_told_what_to_do() {
    let scratch = Scratch::new();
    for (name, text, mode) in [
        ("plain.py", "", 0o644),
        ("lost.py", "#!/usr/bin/python9\n", 0o755),
        ("dos.sh", "#!/bin/sh\r\n", 0o755),
    ] {
        fs::write(scratch.path(name), text).unwrap();
        fs::set_permissions(scratch.path(name), Permissions::from_mode(mode)).unwrap();
    }
    for (agent, advice) in [
        ("'cmd:python9 plain.py'", "it is not in PATH; install it"),
        ("cmd:plain.py", "write ./ before it"),
        ("cmd:./plain.py", "make it executable"),
        ("cmd:./lost.py", "the interpreter in its #! line is missing"),
        ("cmd:./dos.sh", "a Windows ending"),
        ("'cmd:sleep 600' --start-time 200ms", "give it more with --start-time"),
    ] {
        scratch.refuses(&format!("arena run {agent} http://127.0.0.1:1"), 1, advice);
    }
}

#[test]
fn replicas_print_to_one_log_and_change_no_result() {
    let scratch = Scratch::new();
    let script = format!("echo loading; echo slowly >&2; exec '{BINARY}' agent serve random");
    fs::write(scratch.path("bot.sh"), script).unwrap();
    let finished = scratch.run("arena run h1 'my bot=cmd:sh bot.sh' --replicas 3 --matches 200 --seed 1");
    assert!(finished.code == Some(0) && finished.err.contains("store.db-logs/1"), "{finished:?}");
    let log = fs::read_to_string(scratch.path("store.db-logs/1/1-my_bot.log")).unwrap();
    assert_eq!([log.matches("loading\n").count(), log.matches("slowly\n").count()], [3, 3]);

    scratch.text("arena run h1 'my bot=random' --matches 200 --seed 1");
    assert!(scratch.export(1) == scratch.export(2) && !scratch.path("store.db-logs/2").exists());
}

#[test]
fn a_long_line_reaches_the_log_whole() {
    let (scratch, line) = (Scratch::new(), format!("a{}\n", "é".repeat(2000)));
    fs::write(scratch.path("bot.sh"), format!("echo {line}exec '{BINARY}' agent serve h2")).unwrap();
    scratch.text("arena run 'cmd:sh bot.sh' h1 --matches 1");
    assert_eq!(fs::read_to_string(scratch.path("store.db-logs/1/0-h2.log")).unwrap(), line);
}

#[test]
fn several_addresses_share_the_calls_and_outlast_the_loss_of_one() {
    let scratch = Scratch::new();
    let [kept, lost] = [(); 2].map(|()| MockAgent::start(description("bot"), |_| Reaction::Choose(0)));
    let file = format!("withdraw_after = \"300ms\"\n[[agents]]\nagent = [{:?}, {:?}]", kept.url, lost.url);
    fs::write(scratch.path("t.toml"), file).unwrap();
    let running = scratch.start("arena run --file t.toml h1 --matches 600 --max-batch 8 --seed 1");
    scratch.wait_for_matches(0);
    assert!([&kept, &lost].iter().all(|agent| agent.batches.lock().unwrap().len() > 10));
    drop(lost);
    let finished = running.finish();
    assert!(finished.code == Some(0) && finished.err.contains("is given up"), "{finished:?}");

    scratch.text("arena run bot=first h1 --matches 600 --seed 1");
    assert!(scratch.export(1) == scratch.export(2));

    let other = MockAgent::start(description("other"), |_| Reaction::Choose(0));
    scratch.refuses(&format!("arena run h1 {},{}", kept.url, other.url), 1, "its replicas differ");
}

/// The arena runs as `daemon` and the bot as `nobody`. The rule that allows it exists only in a mount
/// namespace of this test's.
#[test]
#[ignore = "needs root, sudo and Linux's namespaces"]
fn a_bot_of_another_user_cannot_read_the_store_and_ends_with_the_arena() {
    let scratch = Scratch::new();
    fs::set_permissions(scratch.path(""), Permissions::from_mode(0o777)).unwrap();
    fs::copy(BINARY, scratch.path("boneyard")).unwrap();
    fs::create_dir(scratch.path("sudoers.d")).unwrap();
    for (name, text) in [
        ("sudoers.d/rule", "daemon ALL=(nobody) NOPASSWD: ALL\n"),
        ("bot.sh", "id -un; ls store.db; cat store.db; sleep 600 & exec ./boneyard agent serve h2"),
        ("t.toml", "[[agents]]\nagent = \"cmd:sh bot.sh\"\nuser = \"nobody\""),
    ] {
        fs::write(scratch.path(name), text).unwrap();
    }
    let script = "mount --bind sudoers.d /etc/sudoers.d && exec setpriv --reuid daemon --regid daemon --clear-groups \
                  ./boneyard arena run h1 --file t.toml --db store.db --matches 100000000";
    for (id, signal) in [(1, "KILL"), (2, "TERM")] {
        let mut running = Running::of(&mut scratch.program("unshare", ["--mount", "sh", "-c", script]));
        let log = scratch.path(&format!("store.db-logs/{id}/0-h2.log"));
        wait_for("the log", || log.exists().then_some(()));
        let family = descendants(&mut running);
        assert!(family.iter().any(|process| process.command == "sleep 600"));
        running.stop(signal);
        wait_until_gone(&family);

        let log = fs::read_to_string(log).unwrap();
        assert!(log.contains("nobody\n") && log.contains("store.db: Permission denied"), "{log}");
    }
    // Root may kill the other user's guard, and must not.
    for name in ["KILL", "TERM", "INT"] {
        let mut running =
            scratch.start(&format!("arena run h1 --file t.toml --db {name}.db --matches 100000000"));
        let family = wait_for("the bot", || {
            Some(descendants(&mut running)).filter(|all| all.iter().any(|one| one.command == "sleep 600"))
        });
        running.stop(name);
        wait_until_gone(&family);
    }
}
