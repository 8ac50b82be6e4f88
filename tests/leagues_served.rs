//! Leagues on a server: whose turn it is, what the code may do, and what outlasts a kill.

use std::{collections::BTreeSet, fs};

use serde_json::{Value, json};

use crate::{
    leagues::{QUICK, bot, each, gate, gated, states, table, wait_for_states},
    processes::{descendants, wait_until_gone},
    scratch::{Scratch, Server, wait_for},
    stdio::FIRST,
};

const SERVE: &str = "arena serve --submissions --submission-share gates";

/// A script and a build that fail unless they are in the sandbox, and kept from the store.
pub fn confined(scratch: &Scratch) -> (String, String) {
    let test = format!("test -e /.relay/boneyard && ! test -e '{}'", scratch.path("store.db").display());
    (
        format!("{test} && test -s built && ! touch here 2>/dev/null || exit; {FIRST}"),
        format!("{test} && od -N8 /dev/urandom >>built"),
    )
}

fn call(scratch: &Scratch, server: &Server, line: &str) -> Value {
    scratch.json(&format!("league {line} --arena {}", server.url))
}

#[test]
fn a_server_without_submissions_takes_no_code_and_runs_none_that_its_store_has() {
    let scratch = Scratch::new();
    scratch.text(&format!("league create class {QUICK} --matches 2"));
    bot(&scratch, "ann", &format!("echo run >>'{}'; {FIRST}", scratch.path("starts").display()), "");
    scratch.text("league submit class ann");
    fs::remove_file(scratch.path("starts")).unwrap();

    let server = scratch.serve("arena serve");
    for line in ["submit class ann --as bob", "add class h1", "close class"] {
        scratch.refuses(
            &format!("league {line} --arena {}", server.url),
            1,
            "can allow that with --submissions",
        );
    }
    let agent = scratch.json("arena show 1")["entrants"][0]["agent"].take();
    assert!(agent.as_str().unwrap().starts_with("code/"));
    scratch.refuses(&format!("arena run h1 {agent} --arena {}", server.url), 2, "code/");
    assert!(!scratch.path("starts").exists());
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_server_builds_and_runs_code_in_the_sandbox_and_its_backup_holds_the_code() {
    let scratch = Scratch::new();
    let (script, build) = confined(&scratch);
    bot(&scratch, "ann", &script, &format!("test \"$LEVEL\" = 3 && {build}"));
    let server = scratch.serve("arena serve --submissions --submission-env LEVEL=3");
    call(&scratch, &server, &format!("create class {QUICK} --matches 2"));
    assert_eq!(call(&scratch, &server, "submit class ann --as ann --wait")["state"], "played");
    scratch.refuses("league add class h1", 1, "a server plays the league");
    scratch.text("arena backup backup.db");
    drop(server);

    scratch.shell("rm -r store.db*; mv backup.db store.db");
    scratch.text("league fetch class ann --out copy");
    scratch.shell("diff -r ann copy");
    let server = scratch.serve("arena serve --submissions --submission-env LEVEL=3");
    let closed = call(&scratch, &server, "close class");
    assert_eq!(each(&closed["standings"], "forfeits"), json!([0, 0]));
    assert_eq!(table(&scratch), ["ann v1: 2", "h2 v1: 2"]);
}

#[test]
#[ignore = "needs bubblewrap"]
fn one_players_many_submissions_keep_no_other_waiting_and_the_replaced_never_play() {
    let scratch = Scratch::new();
    scratch.text(&format!("league create class {QUICK} --matches 2"));
    for name in ["ann", "bob"] {
        scratch.write(name, scratch.text(&format!("user add {name} --role player")));
    }
    scratch.write("gates/build", "");
    let server = scratch.serve(&format!("{SERVE} --users"));
    let submit = |options: &str| call(&scratch, &server, &format!("submit class bot {options}"));
    for entry in ["ann", "a2", "a3", "a4", "a5", "ann"] {
        bot(&scratch, "bot", &format!("# {}", rand::random::<u64>()), &gate(&scratch, "build"));
        submit(&format!("--as {entry} --token-file ann"));
    }
    bot(&scratch, "bot", FIRST, "");
    assert_eq!(submit("--token-file bob --wait")["state"], "played");
    assert_eq!(scratch.json("league show class")["pending"].as_array().unwrap().len(), 5);

    // The gate stays shut, so only a build that gives up its place lets her last version play.
    submit("--token-file ann");
    for entry in ["a2", "a3", "a4", "a5"] {
        call(&scratch, &server, &format!("retire class {entry} --token-file ann"));
    }
    wait_for_states(&scratch, "ann", &["replaced", "replaced", "played"]);
    assert_eq!(table(&scratch), ["ann v3: 4", "bob v1: 4", "h2 v1: 4"]);
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_server_that_is_killed_at_every_stage_loses_nothing_and_plays_nothing_twice() {
    let scratch = Scratch::new();
    let (shut, open) = (
        |name: &str| scratch.write(&format!("gates/{name}"), ""),
        |name: &str| fs::remove_file(scratch.path("gates").join(name)).unwrap(),
    );
    let kill = |mut server: Server| {
        let family = descendants(&mut server.process);
        drop(server);
        wait_until_gone(&family);
    };
    // Returns what the tournament had stored.
    let kill_in_play = |server: Server, id: u64| {
        wait_for("the tournament", || (scratch.json("arena list")[0]["id"] == id).then_some(()));
        scratch.wait_for_matches(0);
        kill(server);
        (id, scratch.run(&format!("arena export {id}")).out)
    };
    bot(&scratch, "ann", &gated(&scratch, "play"), &gate(&scratch, "build"));
    bot(
        &scratch,
        "bob",
        &format!("test $(wc -l <built) = 1 && {FIRST}"),
        &format!("echo >>built; {}", gate(&scratch, "build")),
    );
    shut("build");
    let mut server = scratch.serve(SERVE);
    for league in ["class", "other"] {
        call(&scratch, &server, &format!("create {league} {QUICK} --matches 100"));
    }
    call(&scratch, &server, "submit class ann --as ann");
    call(&scratch, &server, "add other h1");
    kill(server);

    // A server that may not run the code says so, and goes on with the other league.
    server = scratch.serve("arena serve");
    wait_for("the trouble", || {
        scratch.text("league show class").contains("with --submissions").then_some(())
    });
    wait_for("the other league", || {
        (scratch.json("league show other")["pending"] == json!([])).then_some(())
    });
    kill(server);

    open("build");
    server = scratch.serve(SERVE);
    wait_for_states(&scratch, "ann", &["played"]);
    shut("build");
    call(&scratch, &server, "submit class bob --as bob");
    wait_for("the build", || {
        descendants(&mut server.process).iter().any(|one| one.command == "sleep 0.05").then_some(())
    });
    kill(server);
    assert_eq!(states(&scratch, "bob"), json!(["checking"]));

    open("build");
    shut("play");
    server = scratch.serve(SERVE);
    wait_for_states(&scratch, "bob", &["playing"]);
    bot(&scratch, "bob", FIRST, "");
    call(&scratch, &server, "submit class bob --as bob");
    let gauntlet = kill_in_play(server, 3);
    assert_eq!(states(&scratch, "bob"), json!(["playing", "waiting"]));

    open("play");
    server = scratch.serve(SERVE);
    wait_for_states(&scratch, "bob", &["played", "played"]);
    assert_eq!(table(&scratch), ["ann v1: 300", "bob v2: 200", "h2 v1: 300"]);
    shut("play");
    let _closing = scratch.start(&format!("league close class --arena {}", server.url));
    let last = kill_in_play(server, 5);
    assert_eq!(scratch.json("league show class")["state"], "closing");

    open("play");
    let _server = scratch.serve(SERVE);
    let league = wait_for("the final", || {
        Some(scratch.json("league show class")).filter(|now| now["state"] == "closed")
    });
    assert_eq!(
        [&each(&league["standings"], "forfeits"), &league["problem"]],
        [&json!([0, 0, 0]), &Value::Null]
    );
    assert_eq!(table(&scratch), ["ann v1: 200", "bob v2: 200", "h2 v1: 200"]);
    assert_eq!(each(&scratch.json("arena list"), "state"), json!(vec!["complete"; 5]));
    for ((id, before), matches) in [(gauntlet, 200), (last, 300)] {
        let after = scratch.text(&format!("arena export {id}"));
        let after: BTreeSet<_> = after.lines().collect();
        assert!(after.len() == matches && before.lines().all(|line| after.contains(line)));
    }
}
