//! Whatever stops a tournament, nothing stored is lost, and resuming gives what an unbroken run would.

use std::{fs, process::Command, thread, time::Duration};

use rand::{RngExt, SeedableRng, rngs::SmallRng};
use serde_json::Value;

use crate::{
    mock_agent::{MockAgent, Reaction, description},
    scratch::{BINARY, Scratch, faulty, played, wait_for},
};

#[test]
fn twenty_kills_at_random_moments_change_no_byte() {
    let (scratch, mut random) = (Scratch::new(), SmallRng::seed_from_u64(1));
    let command = "arena run h1 blocker random --matches 600 --seed 5";
    let first = scratch.start(&format!("{command} --max-batch 2"));
    let mut stored = scratch.wait_for_matches(0);
    first.stop("KILL");
    for kill in 1..20 {
        let running = scratch.start("arena resume 1");
        // Every other kill may land while the store is opened or the agents start.
        if kill % 2 == 0 {
            stored = scratch.wait_for_matches(stored);
        }
        thread::sleep(Duration::from_millis(random.random_range(0..80)));
        assert_eq!(running.stop("KILL").code, None, "it ended before kill {kill}");
    }
    assert_eq!(scratch.json("arena resume 1 --max-batch 4096")["complete"], true);
    scratch.text(command);
    assert!(scratch.text("arena export 1") == scratch.text("arena export 2"));
}

#[test]
fn an_agent_that_is_away_is_waited_for_and_then_withdrawn_and_resumed() {
    let scratch = Scratch::new();
    let agent = scratch.serve_apart("agent serve h2");
    let again = format!("agent serve h2 --listen {}", agent.url.trim_start_matches("http://"));
    let command = format!("arena run h1 {} --matches 600 --seed 5", agent.url);
    let running = scratch.start(&format!("{command} --max-batch 2 --withdraw-after 4s --json"));
    scratch.wait_for_matches(0);
    drop(agent);
    let agent = scratch.start(&again);
    scratch.wait_for_matches(played(&scratch.json("arena list")[0]) + 10);
    drop(agent);

    let finished = running.finish();
    let stopped: Value = serde_json::from_str(&finished.out).unwrap();
    assert_eq!((finished.code, stopped["pairings"][0]["forfeits_b"].as_u64()), (Some(3), Some(0)));
    assert!(scratch.run("arena show 1").out.contains("h2 was withdrawn: it was unreachable for 4s"));

    let _agent = scratch.start(&again);
    wait_for("the agent to be back", || {
        (scratch.run("arena resume 1 --max-batch 4096").code == Some(0)).then_some(())
    });
    scratch.text(&command);
    assert!(scratch.text("arena export 1") == scratch.text("arena export 2"));
}

/// With one range of at most four matches in play, that holds whenever the deadline comes.
#[test]
fn a_deadline_stops_all_pairings_about_evenly() {
    let scratch = Scratch::new();
    let mut command = "arena run h1 h2 first random --matches 100000000 --concurrency 1 --max-batch 4";
    wait_for("ten matches a pairing", || {
        let finished = scratch.run(&format!("{command} --deadline 1s --json"));
        command = "arena resume 1";
        let tournament: Value = serde_json::from_str(&finished.out).unwrap();
        assert_eq!(
            (finished.code, tournament["stop_reason"].as_str()),
            (Some(3), Some("its deadline passed"))
        );
        let pairings = tournament["pairings"].as_array().unwrap().iter();
        let left: Vec<u64> = pairings.map(|pairing| pairing["unplayed"].as_u64().unwrap()).collect();
        assert!(left.iter().max().unwrap() - left.iter().min().unwrap() <= 4, "{left:?}");
        (played(&tournament) >= 60).then_some(())
    });
}

#[test]
fn a_resume_keeps_the_options_that_it_is_not_given() {
    let scratch = Scratch::new();
    let agent = MockAgent::start(description("bot"), |_| Reaction::Choose(0));
    let command =
        format!("arena run h1 {} --matches 100000000 --max-batch 3 --move-time 1m --deadline 1ms", agent.url);
    assert_eq!(scratch.run(&command).code, Some(3));
    let _running = scratch.start("arena resume 1");
    scratch.wait_for_matches(50);
    assert_eq!(agent.batches.lock().unwrap().iter().map(Vec::len).max(), Some(3));
}

#[test]
fn a_local_resume_runs_commands_in_their_folder_and_says_what_changed() {
    let scratch = Scratch::new();
    fs::write(scratch.path("version"), "1.0").unwrap();
    let running = scratch.start(&format!("arena run h1 {} --matches 2000 --max-batch 2", faulty("none 1")));
    scratch.wait_for_matches(0);
    scratch.refuses("arena resume 1", 1, "another process is running tournament 1");
    assert_eq!(running.stop("INT").code, Some(3));

    let server = scratch.serve("arena serve");
    scratch.refuses(&format!("arena resume 1 --arena {}", server.url), 1, "runs no command for its callers");

    fs::write(scratch.path("version"), "2.0").unwrap();
    let elsewhere = scratch.command("arena resume 1 --max-batch 4096").current_dir("/").output().unwrap();
    let change = "bot has changed: it began as version \"1.0\", and was resumed as \"bot 2.0\"";
    assert!(
        elsewhere.status.success() && String::from_utf8_lossy(&elsewhere.stderr).contains(change),
        "{elsewhere:?}"
    );
    assert!(scratch.text("arena show 1").contains(change));
}

#[test]
fn a_server_resumes_what_it_was_running_and_nothing_else() {
    for signal in ["KILL", "TERM"] {
        let scratch = Scratch::new();
        let server = scratch.serve("arena serve");
        let local = "arena run h1 h2 --matches 100000000 --max-batch 8";
        let remote = format!("{local} --arena {}", server.url);
        let start = |command: &str, id: u64| {
            let running = scratch.start(command);
            wait_for("its first matches", || {
                let newest = &scratch.json("arena list")[0];
                (newest["id"] == id && played(newest) > 0).then_some(())
            });
            running
        };
        start(local, 1).stop("KILL");
        start(local, 2).stop("TERM");
        // Ctrl-C cancels it.
        start(&remote, 3).stop("INT");
        assert_eq!(scratch.run(&format!("{remote} --deadline 1ms")).code, Some(3));
        let _client = start(&remote, 5);
        server.process.stop(signal);

        let before = scratch.json("arena list");
        let server = scratch.serve_program("env RUST_LOG=info boneyard arena serve --listen 127.0.0.1:0");
        scratch.wait_for_matches(played(&before[0]) + 50);
        let after = scratch.json("arena list");
        assert_eq!(after[0]["state"], "running");
        assert_eq!(after.as_array().unwrap()[1..], before.as_array().unwrap()[1..]);
        // One whose deadline has passed would stop again at once, so only the log would tell.
        let log = server.process.stop("TERM").err;
        assert_eq!(log.matches("a run starts").count(), 1, "{log}");
    }
}

#[test]
fn commands_that_repeat_a_request_id_share_one_tournament() {
    let scratch = Scratch::new();
    let running =
        [0; 4].map(|_| scratch.start("arena run h1 h2 --matches 200 --request-id homework-3 --json"));
    for finished in running.map(|running| running.finish()) {
        assert!(finished.code == Some(0) && finished.out.starts_with("{\"id\":1,"), "{finished:?}");
    }
    scratch.refuses(
        "arena run h1 first --matches 200 --request-id homework-3",
        2,
        "other agents or settings",
    );
    scratch.refuses("arena run h2=h1 h1=h2 --matches 200 --request-id homework-3", 2, "other agents");
    for other in ["--seed 1", "--gauntlet h1", "--rules block", "--move-time 1s"] {
        scratch.refuses(
            &format!("arena run h1 h2 --matches 200 --request-id homework-3 {other}"),
            2,
            "or settings",
        );
    }
    assert_eq!(scratch.json("arena list").as_array().unwrap().len(), 1);

    // A comparison stores two agents of one name under other names.
    let compare =
        || scratch.json("arena compare b=blocker b=first --elo1 400 --seed 1 --request-id q")["id"].take();
    assert_eq!([compare(), compare()], [2, 2]);
}

/// A limit on the size of files fails writes as a full disk does, and needs no privileges.
#[test]
fn a_store_that_cannot_grow_fails_clearly_and_keeps_what_it_has() {
    let scratch = Scratch::new();
    let command = "arena run h1 h2 --matches 3000 --seed 5";
    let script = format!("trap '' XFSZ; ulimit -f 800; exec \"$0\" {command}");
    let full = Command::new("sh")
        .args(["-c", &script, BINARY])
        .env("BONEYARD_DB", scratch.path("store.db"))
        .output()
        .unwrap();
    let error = String::from_utf8_lossy(&full.stderr);
    assert!(
        full.status.code() == Some(1) && error.contains("can be resumed: the store failed: disk I/O error"),
        "{error}"
    );
    assert!((1..3000).contains(&played(&scratch.json("arena list")[0])));

    scratch.text("arena resume 1");
    scratch.text(command);
    assert!(scratch.text("arena export 1") == scratch.text("arena export 2"));
}

#[test]
fn a_kill_does_not_restart_the_count_of_ten_in_a_row() {
    let scratch = Scratch::new();
    let running = scratch.start(&format!("arena run h1 {} --matches 40 --move-time 400ms", faulty("hang 1")));
    scratch.wait_for_matches(0);
    assert_eq!(running.stop("KILL").code, None);
    // The second resume is a second chance.
    for forfeits in [10, 20] {
        assert_eq!(scratch.run("arena resume 1").code, Some(3));
        assert_eq!(scratch.json("arena list")[0]["pairings"][0]["forfeits_a"], forfeits);
    }
}
