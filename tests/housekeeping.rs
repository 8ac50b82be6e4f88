//! Labelling, closing and deleting tournaments, and the rest of what weeks of use need.

use std::{
    collections::BTreeSet,
    fs,
    io::{BufRead, BufReader},
};

use serde_json::{Value, json};
use tonic::Code;

use crate::{
    callers::Caller,
    scratch::{Scratch, played, signal},
    stdio::FIRST,
};

const ENDLESS: &str = "arena run h1 h2 --matches 100000000 --max-batch 1 --concurrency 1";

fn column(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

fn ids(scratch: &Scratch) -> Value {
    column(&scratch.json("arena list"), "id")
}

#[test]
fn a_label_is_shown_replaced_and_taken_off() {
    let scratch = Scratch::new();
    scratch.text("arena run h1 h2 --matches 2");
    scratch.text("arena label 1 first");
    assert_eq!(scratch.json("arena label 1 ' week 3; \"ü\" '")["label"], "week 3; \"ü\"");
    scratch.refuses("arena label 1 'a\nb'", 2, "one line");
    scratch.refuses(&format!("arena label 1 {}", "a".repeat(201)), 2, "at most 200 bytes");
    scratch.refuses("arena label 2 text", 2, "no tournament 2");
    for line in ["arena list", "arena show 1"] {
        assert!(scratch.text(line).contains("week 3; \"ü\""), "{line}");
    }
    scratch.text("arena label 1 ''");
    assert_eq!(scratch.json("arena show 1")["label"], Value::Null);
    assert!(!scratch.text("arena list").contains("label"));
}

#[test]
fn deleting_takes_the_logs_gives_the_room_back_and_frees_no_id() {
    // A store of the first format is not made to shrink.
    for (first_format, next) in [(false, 1), (true, 9)] {
        let scratch = Scratch::new();
        if first_format {
            fs::copy("tests/released/1/store.db", scratch.path("store.db")).unwrap();
        }
        scratch.write("bot.sh", format!("echo loading >&2; {FIRST}"));
        let talker = "arena run 'stdio:sh bot.sh' h1 --matches 2";
        scratch.text(talker);
        let (kept, listed) = (scratch.export(next), scratch.json("arena list"));
        let size = || {
            ["store.db", "store.db-wal"]
                .iter()
                .flat_map(|name| fs::metadata(scratch.path(name)))
                .map(|file| file.len())
                .sum::<u64>()
        };
        let before = size();

        // The server keeps the store open, and is the one that deletes.
        let server = scratch.serve("arena serve");
        scratch.text(talker);
        assert_eq!(scratch.run("arena compare h1 h2 --matches 2").code, Some(3));
        scratch.text("arena run h1 h2 --matches 10000");
        assert!(size() > before + 400_000);
        let logs = |id: u64| scratch.path(&format!("store.db-logs/{id}")).exists();
        assert!(logs(next + 1));
        let doomed = [next + 1, next + 2, next + 3];
        let line =
            format!("arena delete {} {} {} {0} --arena {}", doomed[2], doomed[0], doomed[1], server.url);
        assert_eq!(scratch.json(&line), json!({"deleted": doomed}));
        assert!(size() < before + 20_000, "{} after {before}", size());
        assert!(logs(next) && !logs(next + 1));
        assert!(scratch.export(next) == kept && scratch.json("arena list") == listed);
        scratch.refuses(&format!("arena show {}", next + 3), 2, "there is no tournament");
        assert_eq!(scratch.json("arena run h1 h2 --matches 1")["id"], next + 4);

        let store = rusqlite::Connection::open(scratch.path("store.db")).unwrap();
        assert!(!store.prepare("PRAGMA foreign_key_check").unwrap().exists([]).unwrap());
    }
}

#[test]
fn nothing_is_deleted_if_one_is_unknown_running_or_a_leagues() {
    let scratch = Scratch::new();
    scratch.text("arena run h1 h2 --matches 1");
    scratch.text("league create class --matches 1");
    scratch.text("league add class h1");
    let running = scratch.start(ENDLESS);
    scratch.wait_for_matches(1);
    scratch.refuses("arena delete 1 2", 1, "tournament 2 is a part of the league \"class\"");
    scratch.refuses("arena delete 1 3", 1, "tournament 3 is running");
    scratch.refuses("arena close 3", 1, "tournament 3 is running");
    for id in [0, 4, u64::MAX] {
        scratch.refuses(&format!("arena delete 1 {id}"), 2, &format!("no tournament {id}"));
        scratch.refuses(&format!("arena close {id}"), 2, &format!("no tournament {id}"));
    }
    assert_eq!(ids(&scratch), json!([3, 2, 1]));
    running.stop("KILL");

    // Logs that cannot be removed keep no others, and do not hide the deletion.
    scratch.write("store.db-logs/1", "not a folder");
    scratch.write("store.db-logs/3/0-h1.log", "loading");
    scratch.refuses("arena delete 1 3", 1, "they are deleted, but");
    assert!(ids(&scratch) == json!([2]) && !scratch.path("store.db-logs/3").exists());
}

#[test]
fn a_tournament_can_be_deleted_the_moment_that_it_is_complete() {
    let scratch = Scratch::new();
    let server = scratch.serve("arena serve");
    let caller = Caller::at(&server, None);
    for id in 1..=5 {
        caller.json(
            "CreateTournament",
            json!({"entries": [{"agent": "h1"}, {"agent": "h2"}], "matches_per_pairing": 1}),
        );
        while caller.json("GetTournament", json!({"tournament_id": id}))["tournament"]["state"]
            == "TOURNAMENT_STATE_RUNNING"
        {}
        caller.json("DeleteTournaments", json!({"tournament_ids": [id]}));
    }
    assert_eq!(ids(&scratch), json!([]));
}

#[test]
fn closing_reveals_the_seed_and_nothing_resumes_it() {
    let scratch = Scratch::new();
    let server = scratch.serve("arena serve");
    let client = scratch.start(&format!("{ENDLESS} --seed 77 --arena {}", server.url));
    scratch.wait_for_matches(0);
    // The next server would go on with it.
    drop((server, client));
    let stopped = scratch.json("arena list")[0].take();
    assert_eq!([&stopped["seed"], &stopped["is_closed"]], [&Value::Null, &json!(false)]);

    let closed = scratch.json("arena close 1");
    assert_eq!([&closed["seed"], &closed["is_closed"]], [&json!("77"), &json!(true)]);
    assert!(scratch.text("arena close 1").contains("seed 77\nClosed after"));
    assert!(scratch.text("arena list").contains("closed"));
    let server = scratch.serve("arena serve");
    for place in [String::new(), format!("--arena {}", server.url)] {
        scratch.refuses(&format!("arena resume 1 {place}"), 1, "has been closed");
    }
    assert_eq!(server.process.stop("TERM").err, "");
    assert_eq!(played(&scratch.json("arena list")[0]), played(&stopped));
}

#[test]
fn several_newcomers_run_a_gauntlet_and_meet_each_other_once() {
    let scratch = Scratch::new();
    let run = "arena run h1 h2 first heavy --matches 2 --seed 1";
    let gauntlet = scratch.json(&format!("{run} --gauntlet heavy --gauntlet first --gauntlet heavy"));
    assert_eq!(
        [&gauntlet["gauntlet_agents"], &gauntlet["gauntlet"]],
        [&json!(["first", "heavy"]), &Value::Null]
    );
    assert_eq!(scratch.text("arena show 1").matches("The matches of").count(), 2);
    scratch.text(run);
    let [some, mut all] = [1, 2].map(|id| scratch.export(id));
    all.retain(|line| line["seats"] != json!(["h1", "h2"]) && line["seats"] != json!(["h2", "h1"]));
    assert!(some.len() == 10 && column(&some.into(), "rounds") == column(&all.into(), "rounds"));

    scratch.write("t.toml", "gauntlet = ['first', 'heavy']");
    assert_eq!(scratch.json(&format!("{run} --file t.toml"))["pairings"], gauntlet["pairings"]);
    scratch.refuses(&format!("{run} --gauntlet nobody --gauntlet first"), 2, "no agent is named \"nobody\"");
}

#[test]
fn the_csv_export_has_a_row_a_match_and_keeps_names_as_text() {
    let scratch = Scratch::new();
    scratch.write("liar.sh", "echo ready; while read -r line; do echo 99; done");
    let agents = [("=1+1", "h1"), ("a, \"b\";@c", "h2"), ("-liar", "stdio:sh liar.sh")];
    scratch.write(
        "t.toml",
        agents.map(|(name, agent)| format!("[[agents]]\nname = '{name}'\nagent = '{agent}'\n")).concat(),
    );
    scratch.text("arena run --file t.toml --matches 4 --rules block --seed 1");
    let text = scratch.text("arena export 1 --csv");
    let header = "match,index,first,second,winner,first_score,second_score,rounds,fault,fault_by\n";
    assert!(text.starts_with(header), "{text}");
    let rows: Vec<Vec<String>> =
        csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 12);
    for (row, line) in rows.iter().zip(scratch.export(1)) {
        let name = |side: &Value| match line["seats"]
            .get(side.as_u64().unwrap_or(2) as usize)
            .and_then(Value::as_str)
        {
            Some("=1+1") => "'=1+1",
            Some("-liar") => "'-liar",
            Some(_) => "a, \"b\";'@c",
            None => "",
        };
        let rounds = line["rounds"].as_array().unwrap();
        let score = |side: u64| {
            rounds
                .iter()
                .filter(|round| round["winner"] == side)
                .map(|round| round["points"].as_u64().unwrap())
                .sum::<u64>()
        };
        let expected = [
            &line["match"].to_string(),
            &line["index"].to_string(),
            name(&json!(0)),
            name(&json!(1)),
            name(&line["winner"]),
            &score(0).to_string(),
            &score(1).to_string(),
            &rounds.len().to_string(),
            line["fault"]["kind"].as_str().unwrap_or_default(),
            name(&line["fault"]["seat"]),
        ]
        .map(|cell: &str| cell.to_owned());
        assert_eq!(row[..], expected);
    }
    assert_eq!(rows.iter().filter(|row| row[8] == "illegal").count(), 8);
    assert_eq!(scratch.text("arena export 1 --csv --agent=-liar").lines().count(), 9);
    scratch.refuses("arena export 1 --csv --agent nobody", 2, "no agent named");
    scratch.refuses("arena --json export 1 --csv", 2, "--csv cannot be used with --json");

    scratch.run("arena run h1 'stdio:false' --keep-going");
    assert_eq!(scratch.run("arena export 2 --csv").out, header);
}

#[test]
fn sighup_reads_the_roster_again_and_a_bad_one_changes_nothing() {
    let scratch = Scratch::new();
    let listing = |name: &str| format!("[[agents]]\nname = '{name}'\nagent = 'h1'\n");
    scratch.write("roster.toml", listing("ann"));
    let mut server = scratch.serve("arena serve --roster roster.toml");
    let (caller, id) = (Caller::at(&server, None), server.process.child().id());
    let mut notes = BufReader::new(server.process.child().stderr.take().unwrap()).lines().map(Result::unwrap);
    let mut reload = || {
        signal(id, "HUP");
        notes.find(|note| note.contains("he roster")).unwrap()
    };
    let offered = || caller.json("ListAgents", json!({}))["agents"][0]["name"].take();
    let _running = scratch.start(&format!("{ENDLESS} ann --gauntlet ann --arena {}", server.url));
    scratch.wait_for_matches(0);

    scratch.write("roster.toml", listing("bob"));
    assert!(reload().contains("again") && offered() == "bob");
    let run = format!("arena run h2 --matches 1 --arena {}", server.url);
    scratch.refuses(&format!("{run} ann"), 2, "unknown agent");
    // A tournament keeps the agents that it has.
    scratch.wait_for_matches(scratch.wait_for_matches(0));

    for bad in
        ["[[agents".to_owned(), listing("cy").repeat(2), listing("cy") + &listing("di").replace("h1", "h3")]
    {
        scratch.write("roster.toml", bad);
        assert!(reload().contains("stays as it was") && offered() == "bob");
    }
    fs::remove_file(scratch.path("roster.toml")).unwrap();
    assert!(reload().contains("stays as it was"));
    scratch.text(&format!("{run} bob"));
}

#[test]
fn games_are_listed_and_resigned_and_stay_out_of_the_list_of_tournaments() {
    let scratch = Scratch::new();
    assert_eq!(scratch.json("arena games"), json!([]));
    scratch.refuses("arena games", 0, "No games yet");
    scratch.text("arena run h1 h2 --matches 1");
    let server = scratch.serve("arena serve");
    let caller = Caller::at(&server, None);
    let deal = |person: &str| {
        caller.json("CreateGame", json!({"opponent": {"agent": "h2"}, "person": person, "rules": "block"}))["game"].take()
    };
    let (finished, resigned) = (caller.finish_game(deal("zed")), deal("quitter"));
    // More than a page.
    (0..100).for_each(|_| drop(deal("idler")));

    let resign = |game: &Value| format!("arena resign {}", game["id"]);
    for _ in 0..2 {
        assert_eq!(scratch.json(&resign(&resigned))["state"], "resigned");
    }
    scratch.refuses(&resign(&finished), 1, "played to its end");
    scratch.refuses("arena resign none", 2, "no such game");
    assert_eq!(caller.code("PlayMove", json!({"game_id": resigned["id"]})), Code::FailedPrecondition);
    let end = caller.json("GetGame", json!({"game_id": resigned["id"]}))["game"].take();
    assert!(end["winner"] == 0 && end["seats"][0] == "h2" && end["observation"].is_null(), "{end}");

    let games = scratch.json("arena games");
    let all = games.as_array().unwrap();
    assert_eq!(
        (all.len(), BTreeSet::from_iter(all.iter().map(|game| game["id"].as_str())).len()),
        (102, 102)
    );
    assert!(all.iter().map(|game| game["create_time"].as_str()).rev().is_sorted());
    let of = |person: &str| all.iter().find(|game| game["person"] == person).unwrap();
    let result = if finished["winner"] == 1 { "won" } else { "lost" };
    assert_eq!(
        [&of("idler")["state"], &of("quitter")["state"], &of("zed")["state"]],
        ["open", "resigned", result]
    );
    assert_eq!([&of("zed")["person_score"], &of("zed")["tournament"]], [&finished["scores"][1], &json!(2)]);
    assert_eq!(scratch.text("arena games").matches("idler").count(), 100);

    let listed = scratch.text("arena list");
    assert!(listed.contains("h1, h2") && !listed.contains("zed"), "{listed}");
    let page = caller.json("ListTournaments", json!({"without_games": true, "page_size": 1}));
    assert!(column(&page["tournaments"], "id") == json!([1]) && page["next_page_token"].is_null(), "{page}");
    // Scripts have always found them here.
    assert_eq!(ids(&scratch), json!([2, 1]));
    scratch.text("arena delete 2");
    assert!(!scratch.text("arena games").contains("zed"));
}
