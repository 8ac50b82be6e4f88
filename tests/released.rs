//! What a release has promised still holds. `scripts/freeze.py` wrote each folder of `tests/released`.

use std::{collections::BTreeSet, fs, path::PathBuf};

use rusqlite::Connection;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::{
    broker::Broker,
    callers::Caller,
    scraping::{METRICS, Target, monitored},
    scratch::Scratch,
    web::ask,
};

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

/// The same for those after the first, which had no leagues, users or metrics, and no list of columns.
fn later_releases() -> Vec<(PathBuf, Scratch)> {
    let mut releases = releases();
    releases.retain(|(folder, _)| !folder.ends_with("1"));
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
fn a_released_stores_open_league_goes_on_to_its_final() {
    for (_, scratch) in later_releases() {
        // The same files have the same hash, so they are no new version.
        scratch.text("league fetch mine bot --out bot");
        assert_eq!(scratch.json("league submit mine bot")["is_new"], false);
        let newcomer = scratch.json("league submit mine bot --as twin");
        assert_keeps(&newcomer, &json!({"version": 1, "state": "played"}), "the newcomer");

        let league = scratch.json("league close mine");
        let row = |row: &Value| {
            let played = row["wins"].as_u64().unwrap() + row["losses"].as_u64().unwrap();
            format!("{} v{}: {played}, {}", row["entry"].as_str().unwrap(), row["version"], row["forfeits"])
        };
        let mut table: Vec<_> = league["standings"].as_array().unwrap().iter().map(row).collect();
        table.sort();
        assert_eq!(table, ["blocker v1: 6, 0", "bot v2: 6, 0", "h2 v1: 6, 0", "twin v1: 6, 0"]);
        scratch.refuses("league submit class bot", 1, "closed");
    }
}

#[test]
fn a_released_stores_user_keeps_their_token_and_what_is_theirs() {
    for (_, scratch) in later_releases() {
        // No token is published, so this one is stored as that release would have stored it.
        let token = "0123456789abcdef".repeat(4);
        let change = "UPDATE users SET token_hash = ? WHERE name = 'ann'";
        Connection::open(scratch.path("store.db"))
            .unwrap()
            .execute(change, [&Sha256::digest(&token)[..]])
            .unwrap();

        let server = scratch.serve("arena serve --users");
        let ann = Caller::at(&server, Some(&token));
        assert_keeps(
            &ann.json("GetCaller", json!({})),
            &json!({"user": {"name": "ann", "role": "ROLE_PLAYER"}}),
            "ann",
        );
        let games = json!({"games": [{"person": "ann", "state": "GAME_STATE_RESIGNED"}]});
        assert_keeps(&ann.json("ListGames", json!({})), &games, "her games");
        let code = ann.json("GetCode", json!({"league": "class", "entry": "ann"}));
        assert_eq!(code["folder"]["files"][0]["path"], "boneyard.toml");
    }
}

#[test]
fn every_released_csv_column_keeps_its_place() {
    for (folder, scratch) in later_releases() {
        for line in fs::read_to_string(folder.join("columns.tsv")).unwrap().lines() {
            let [command, file, columns] = line.split('\t').collect::<Vec<_>>().try_into().unwrap();
            let printed = scratch.text(command);
            let table =
                if file.is_empty() { printed } else { fs::read_to_string(scratch.path(file)).unwrap() };
            let header = table.lines().next().unwrap();
            assert!(format!("{header},").starts_with(&format!("{columns},")), "{command}: {header}");
        }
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
            let finished = scratch.run(&format!("{command} --json"));
            let answer = values(&finished.out).pop().unwrap_or_else(|| panic!("{command}: {}", finished.err));
            keys.split(' ')
                .for_each(|key| assert!(answer.pointer(key).is_some(), "{command} has lost {key}"));
        }
    }
}

/// Checks the processes that need a broker if there is one, and else the others.
fn assert_keeps_metrics(broker: Option<&Broker>) {
    for (folder, scratch) in later_releases() {
        let list = fs::read_to_string(folder.join("metrics.tsv")).unwrap();
        let lines: Vec<_> = list.lines().filter(|line| line.contains("NATS") == broker.is_some()).collect();
        assert!(!lines.is_empty());
        for line in lines {
            let [command, caller, series] = line.split('\t').collect::<Vec<_>>().try_into().unwrap();
            let command = command.replace("NATS", broker.map_or("", |broker| &broker.url));
            let scraped = if command.starts_with("arena worker") {
                let mut worker = scratch.start(&format!("{command} {METRICS}"));
                let target = Target::of(&mut worker);
                worker.first_line();
                target.scrape()
            } else {
                let (server, target) = monitored(&scratch, &command);
                match caller {
                    "" => assert_eq!(ask(&server, "GET /", &[], "").0, 200),
                    _ => drop(scratch.text(&caller.replace("URL", &server.url))),
                }
                target.scrape()
            };
            let without_values =
                |series: &String| series.split('"').step_by(2).collect::<String>().replace('=', "");
            let now: BTreeSet<_> =
                scraped.keys().map(|series| format!("boneyard_{}", without_values(series))).collect();
            series.split(' ').for_each(|series| assert!(now.contains(series), "{command} has lost {series}"));
        }
    }
}

#[test]
fn every_released_metric_is_still_there_with_its_labels() {
    assert_keeps_metrics(None);
}

#[test]
#[ignore = "needs nats-server"]
fn so_is_every_released_metric_of_a_worker_and_its_arena() {
    let scratch = Scratch::new();
    assert_keeps_metrics(Some(&Broker::start(&scratch)));
}
