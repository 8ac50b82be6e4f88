//! Playing tournaments from the command line, and reading them back.

use std::{collections::HashSet, fs, io::Read};

use serde_json::{Value, json};

use crate::{
    mock_agent::{MockAgent, Reaction, description},
    scratch::{BINARY, Scratch, played},
};

#[test]
fn the_totals_are_those_of_the_stored_matches() {
    let scratch = Scratch::new();
    let run = scratch.json("arena run random lean=h1:count=max blocker --matches 60 --seed 5");
    assert_eq!(
        [&run["id"], &run["rules"], &run["seed"], &run["complete"]],
        [&json!(1), &json!("burrinho"), &json!("5"), &json!(true)]
    );
    assert_eq!(scratch.json("arena show 1"), run);
    assert_eq!(scratch.json("arena list"), json!([run]));

    let matches = scratch.export(1);
    assert_eq!(matches.len(), 180);
    for (position, [a, b]) in
        [["blocker", "lean"], ["blocker", "random"], ["lean", "random"]].into_iter().enumerate()
    {
        let mut wins_a = 0;
        for (index, game) in matches[position * 60..][..60].iter().enumerate() {
            let seats = if index % 2 == 0 { [a, b] } else { [b, a] };
            assert_eq!(
                [&game["match"], &game["index"], &game["seats"]],
                [&json!(position * 60 + index), &json!(index), &json!(seats)]
            );
            let rounds_won =
                game["rounds"].as_array().unwrap().iter().filter(|round| round["winner"] == game["winner"]);
            assert_eq!(rounds_won.count(), 11);
            wins_a += usize::from(seats[game["winner"].as_u64().unwrap() as usize] == a);
        }
        let keys = ["a", "b", "wins_a", "wins_b", "forfeits_a", "forfeits_b", "unplayed"];
        assert_eq!(
            json!(keys.map(|key| &run["pairings"][position][key])),
            json!([a, b, wins_a, 60 - wins_a, 0, 0, 0])
        );
    }

    let best = &run["standings"][0];
    assert_eq!(best["agent"], "blocker");
    assert!(
        ["elo_low", "elo", "elo_high"]
            .map(|key| best[key].as_f64().unwrap())
            .is_sorted_by(|a, b| 0.0 < *a && a < b)
    );
}

#[test]
fn one_seed_gives_the_same_bytes_whatever_the_batches_concurrency_and_order() {
    let scratch = Scratch::new();
    let export = |arguments: &str| {
        let id = &scratch.json(&format!("arena run {arguments} --matches 24"))["id"];
        scratch.text(&format!("arena export {id}"))
    };
    let expected = export("h2 knn random --seed 9");
    for variant in [
        "h2 knn random --max-batch 1 --concurrency 1",
        "h2 knn random --max-batch 7 --concurrency 16",
        "random h2 knn --max-batch 3",
    ] {
        assert!(export(&format!("{variant} --seed 9")) == expected, "{variant}");
    }
    assert!(expected.starts_with(&export("h2 knn --seed 9")), "a pairing depends on who else takes part");
    assert!(!expected.starts_with(&export("h2 knn --seed 10")));
}

/// The deal is the one that `keys_shuffles_and_random_numbers_never_change` pins.
#[test]
fn the_export_and_the_replay_tell_the_match_as_documented() {
    let scratch = Scratch::new();
    scratch.text("arena run h1 h2 --matches 1 --seed 1");
    let line = scratch.text("arena export 1");
    let start = r#"{"match":0,"index":0,"rules":"burrinho","seats":["h1","h2"],"winner":"#;
    let deal = r#""rounds":[{"hands":[["2-2","4-1","4-3"],["6-5","5-1","6-1"]],"stock":["6-4","3-1","#;
    let opening = r#""events":[{"seat":0,"play":"2-2"},{"seat":1,"draw":"6-4"},{"seat":1,"draw":"3-1"},"#;
    let first_fit = r#"{"seat":1,"draw":"4-2"},{"seat":1,"play":"4-2","on":2,"end":0},"#;
    assert!(
        line.starts_with(start) && [deal, opening, first_fit].iter().all(|part| line.contains(part)),
        "{line}"
    );
    assert_eq!(scratch.text("arena replay 1 0 --json"), line);

    let replay = scratch.text("arena replay 1 0").split_whitespace().collect::<Vec<_>>().join(" ");
    for part in [
        "h1 is dealt 2-2 4-1 4-3",
        "h1 opens 2-2 2 2 4-1 4-3",
        "h2 plays 4-2 on 2 4 2",
        "wins the match, 11 to",
    ] {
        assert!(replay.contains(part), "{part}: {replay}");
    }
}

#[test]
fn paper_prints_our_table_beside_the_papers_and_judges_its_conclusions() {
    let scratch = Scratch::new();
    let run = scratch.json("arena paper --matches 150 --seed 1");
    assert_eq!(played(&run), 1500);
    assert!(
        run["paper"]
            .as_array()
            .unwrap()
            .contains(&json!({"a": "h1", "b": "knn", "wins_a": 717, "wins_b": 284}))
    );
    let verdict = |claim| {
        &run["conclusions"].as_array().unwrap().iter().find(|found| found["claim"] == claim).unwrap()["verdict"]
    };
    assert_eq!([verdict("h1 beats knn"), verdict("h2 beats h1")], ["holds", "undecided"]);

    let text = scratch.text("arena paper --matches 2");
    assert!(text.lines().any(|line| line.contains("h2 v first") && line.ends_with("74.0")), "{text}");
    let field = scratch.json("arena run --matches 1")["entrants"].clone();
    assert_eq!(field, run["entrants"]);
}

#[test]
fn the_cross_table_gives_each_side_its_rate_and_interval() {
    let scratch = Scratch::new();
    let quitter = MockAgent::start(description("quitter"), |_| Reaction::AnswerError("no"));
    let text = scratch.text(&format!("arena run h1 {} --matches 10", quitter.url));
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(words.ends_with("1 h1 100.0 72.2-100.0 2 quitter 0.0 0.0-27.8"), "{text}");
}

#[test]
fn an_agent_plays_the_same_as_a_built_in_an_address_or_a_command() {
    let scratch = Scratch::new();
    let server = scratch.serve("agent serve heavy");
    for agent in ["heavy", &server.url, &format!("\"cmd:'{BINARY}' agent serve heavy\"")] {
        scratch.text(&format!("arena run {agent} h1 --matches 10 --seed 3 --rules burrinho:target=4"));
    }
    assert_eq!(scratch.export(1)[0]["rules"], "burrinho:target=4");
    assert!(scratch.export(1) == scratch.export(2) && scratch.export(1) == scratch.export(3));
}

#[test]
fn batches_start_at_one_grow_and_keep_within_the_agents_limit() {
    let scratch = Scratch::new();
    let mut limited = description("limited");
    limited.max_batch = 16;
    let agent = MockAgent::start(limited, |_| Reaction::Choose(0));
    scratch.text(&format!("arena run h1 {} --matches 100 --move-time 1m", agent.url));

    let batches = agent.batches.lock().unwrap();
    let largest = batches.iter().map(Vec::len).max().unwrap();
    assert!(batches[0].len() == 1 && (8..=16).contains(&largest), "{largest}");
    let numbers: HashSet<u64> = batches.iter().flatten().map(|seen| seen.random).collect();
    assert_eq!(numbers.len(), batches.iter().map(Vec::len).sum::<usize>());
    assert!(batches.iter().flatten().all(|seen| seen.move_tiles.len() > 1 && seen.move_time_ms == 60_000));
}

#[test]
fn the_default_seed_is_random_and_repeats_the_run_once_known() {
    let scratch = Scratch::new();
    let seeds =
        [(); 2].map(|()| scratch.json("arena run h1 h2 --matches 3")["seed"].as_str().unwrap().to_owned());
    assert!(seeds[0] != seeds[1] && seeds.iter().all(|seed| seed.parse::<u128>().unwrap() > u64::MAX.into()));
    scratch.text(&format!("arena run h1 h2 --matches 3 --seed {}", seeds[0]));
    assert_eq!(scratch.export(3), scratch.export(1));
}

#[test]
fn ctrl_c_keeps_what_was_played_and_the_seed_stays_secret() {
    let scratch = Scratch::new();
    let running = scratch.start("arena run h1 h2 --matches 100000000 --seed 1 --json");
    scratch.wait_for_matches(0);
    assert_eq!(scratch.json("arena list")[0]["state"], "running");
    scratch.refuses("arena cancel 1", 1, "another process is running tournament 1");

    let stopped = running.stop("INT");
    let tournament: Value = serde_json::from_str(&stopped.out).unwrap();
    assert_eq!(
        (stopped.code, &tournament["complete"], &tournament["seed"]),
        (Some(3), &json!(false), &Value::Null)
    );
    assert_eq!(played(&tournament) + tournament["pairings"][0]["unplayed"].as_u64().unwrap(), 100_000_000);

    let export = scratch.run("arena export 1");
    assert_eq!((export.code, export.out.lines().count() as u64), (Some(3), played(&tournament)));
    assert!(scratch.run("arena show 1").out.contains("it was cancelled"));
    scratch.refuses("arena replay 1 99999999", 2, "has not been played");
}

#[test]
fn several_commands_share_one_store() {
    let scratch = Scratch::new();
    let runs = [(); 4].map(|()| scratch.start("arena run h1 first --matches 50 --seed 2"));
    for finished in runs.map(|running| running.finish()) {
        assert_eq!(finished.code, Some(0), "{}", finished.err);
    }
    assert!((2..=4).all(|id| scratch.export(id) == scratch.export(1)));
}

#[test]
fn the_store_is_the_flag_then_the_variable_then_in_the_data_folder() {
    let scratch = Scratch::new();
    scratch.text("arena run h1 h2 --matches 1 --db flag.db");
    assert_eq!(scratch.json("arena list"), json!([]));
    assert!(scratch.path("flag.db").exists() && !scratch.path("store.db").exists());

    let mut command = scratch.command("arena run h1 h2 --matches 1");
    command.env_remove("BONEYARD_DB").env_remove("XDG_DATA_HOME").env("HOME", scratch.path("home"));
    assert!(command.output().unwrap().status.success());
    let data = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".local/share" };
    assert!(scratch.path(&format!("home/{data}/boneyard/boneyard.db")).exists());
}

#[test]
fn a_match_takes_under_a_kibibyte_of_the_store() {
    let scratch = Scratch::new();
    scratch.text("arena run h1 h2 first --matches 500");
    let files = ["store.db", "store.db-wal"]
        .map(|name| fs::metadata(scratch.path(name)).map_or(0, |file| file.len()));
    assert!((1500 * 100..1500 * 1024).contains(&files.iter().sum::<u64>()), "{files:?}");
}

#[test]
fn a_reader_that_leaves_early_ends_the_export_quietly() {
    let scratch = Scratch::new();
    scratch.text("arena run h1 h2 --matches 100");
    let mut export = scratch.start("arena export 1");
    export.child().stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let finished = export.finish();
    assert_eq!((finished.code, finished.err.as_str()), (Some(0), ""));
}

#[test]
fn an_agents_own_text_cannot_steer_the_terminal() {
    let scratch = Scratch::new();
    let name = "\u{1b}[2J'); DROP TABLE matches;\n\u{202e}";
    let agent = MockAgent::start(description(name), |_| Reaction::AnswerError("\u{1b}[31mred\r"));
    let run = scratch.text(&format!("arena run h1 {} --matches 2", agent.url));
    for text in [run, scratch.text("arena list"), scratch.text("arena replay 1 0")] {
        assert!(text.contains(r"\u{1b}[2J'); DROP TABLE matches;\n\u{202e}"), "{text}");
        assert!(!text.contains(['\u{1b}', '\r', '\u{202e}']));
    }
    assert_eq!(scratch.json("arena show 1")["pairings"][0]["a"], name);
}

#[test]
fn exported_decisions_are_just_what_the_agent_was_sent_and_answered() {
    let scratch = Scratch::new();
    let agent = MockAgent::start(description("bot"), |seen| {
        Reaction::Choose((seen.random % seen.move_tiles.len() as u64) as u32)
    });
    scratch.text(&format!("arena run {} h1 --matches 6", agent.url));
    let read = |options| -> Vec<Value> {
        scratch
            .text(&format!("arena export 1 --decisions {options}"))
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    };
    let (lines, matches, sent) =
        (read("--agent bot"), scratch.export(1), agent.batches.lock().unwrap().concat());
    assert!(lines.len() == sent.len() && read("").len() > sent.len());
    for line in lines {
        let observation = &line["observation"];
        let seen = sent.iter().find(|seen| observation["random"] == seen.random).unwrap();
        let lists = ["hand", "ends", "move_tiles", "table_tiles", "history_seats", "scores"]
            .map(|key| &observation[key]);
        assert_eq!(
            json!(lists),
            json!([seen.hand, seen.ends, seen.move_tiles, seen.table_tiles, seen.history_seats, seen.scores])
        );
        assert_eq!(line["move_index"], seen.random % seen.move_tiles.len() as u64);
        let game = &matches[line["match"].as_u64().unwrap() as usize];
        let round = &game["rounds"][line["round"].as_u64().unwrap() as usize];
        assert_eq!([&line["round_winner"], &line["match_winner"]], [&round["winner"], &game["winner"]]);
    }
}
