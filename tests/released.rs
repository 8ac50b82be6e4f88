//! What a release has promised still holds. `scripts/freeze.py` wrote each folder of `tests/released`.

use std::{fs, path::PathBuf};

use serde_json::{Value, json};

use crate::{scratch::Scratch, web::ask};

/// Each release's folder, and a scratch folder with a copy of its store.
fn releases() -> Vec<(PathBuf, Scratch)> {
    let folders = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released")).unwrap();
    let with_store = |folder: PathBuf| {
        let scratch = Scratch::new();
        fs::copy(folder.join("store.db"), scratch.path("store.db")).unwrap();
        (folder, scratch)
    };
    let releases: Vec<_> = folders.map(|entry| with_store(entry.unwrap().path())).collect();
    assert!(!releases.is_empty());
    releases
}

fn values(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// `now` may have more keys than `then`, and differs in nothing else.
#[track_caller]
fn assert_keeps(now: &Value, then: &Value, path: &str) {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            for (key, value) in then {
                let path = format!("{path}/{key}");
                assert_keeps(now.get(key).unwrap_or_else(|| panic!("{path} is gone")), value, &path);
            }
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            for (index, (now, then)) in now.iter().zip(then).enumerate() {
                assert_keeps(now, then, &format!("{path}/{index}"));
            }
        }
        _ => assert_eq!(now, then, "{path}"),
    }
}

#[test]
fn a_released_store_opens_whole() {
    for (folder, scratch) in releases() {
        for record in values(&fs::read_to_string(folder.join("stored.jsonl")).unwrap()) {
            let command = record["command"].as_str().unwrap();
            assert_keeps(&values(&scratch.run(command).out).into(), &record["prints"], command);
        }
    }
}

#[test]
fn a_released_stores_tournament_and_game_go_on() {
    for (folder, scratch) in releases() {
        scratch.text("arena resume 1");
        let unbroken = scratch.json("arena run h1 bob=h2 --matches 4 --seed 1");
        assert!(scratch.export(1) == scratch.export(unbroken["id"].as_u64().unwrap()));

        let game = values(&fs::read_to_string(folder.join("game.json")).unwrap()).remove(0);
        let server = scratch.serve("web");
        let call = |method: &str, request: Value| {
            let route = format!("POST /api/boneyard.arena.v1.ArenaService/{method}");
            let (_, answer) = ask(&server, &route, &[], &request.to_string());
            values(answer.split_once("\r\n\r\n").unwrap().1)[0]["game"].take()
        };
        assert_keeps(&call("GetGame", json!({"game_id": game["id"]})), &game, "the game");
        let next = call("PlayMove", json!({"game_id": game["id"], "turn": game["turn"], "move_index": 0}));
        assert_eq!(next["turn"], game["turn"].as_u64().unwrap() + 1);
    }
}

#[test]
fn every_released_flag_and_json_key_is_still_there() {
    for (folder, scratch) in releases() {
        let [flags, keys] =
            ["flags.tsv", "keys.tsv"].map(|name| fs::read_to_string(folder.join(name)).unwrap());
        for (command, flags) in flags.lines().map(|line| line.split_once('\t').unwrap()) {
            let help = scratch.text(&format!("{command} -h"));
            let offered: Vec<_> = help.lines().flat_map(|line| line.split_whitespace().take(2)).collect();
            flags.split(' ').for_each(|flag| assert!(offered.contains(&flag), "{command} has lost {flag}"));
        }
        for (command, keys) in keys.lines().map(|line| line.split_once('\t').unwrap()) {
            let answer = values(&scratch.run(&format!("{command} --json")).out).remove(0);
            keys.split(' ')
                .for_each(|key| assert!(answer.pointer(key).is_some(), "{command} has lost {key}"));
        }
    }
}
