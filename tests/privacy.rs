//! What one user cannot learn of another, of the server, or of matches that are still to be played.

use std::collections::BTreeSet;

use base64::prelude::*;
use prost::Message;
use rusqlite::Connection;
use serde_json::{Value, json};
use tonic::Code;

use crate::{
    callers::{Caller, all_calls},
    scratch::{Scratch, Server, wait_for},
    stdio::FIRST,
};

/// With the players ann and bob, the viewer vi and the admin boss.
fn class() -> Scratch {
    let scratch = Scratch::new();
    for (name, role) in [("ann", "player"), ("bob", "player"), ("vi", "viewer"), ("boss", "admin")] {
        scratch.add_user(name, role);
    }
    scratch
}

fn store(scratch: &Scratch) -> Connection {
    Connection::open(scratch.path("store.db")).unwrap()
}

/// All who are neither ann nor an admin.
fn others(scratch: &Scratch, server: &Server) -> [Caller; 3] {
    [scratch.caller(server, "bob"), scratch.caller(server, "vi"), Caller::at(server, None)]
}

/// The bytes of every answer and refusal, for each call that reads, about the first tournaments and ann's entry.
fn all_told_to(caller: &Caller) -> String {
    let mut calls = all_calls();
    calls.retain(|call| {
        call.full_name().starts_with("boneyard.")
            && ["Get", "List", "Watch"].iter().any(|verb| call.name().starts_with(verb))
    });
    let mut told = Vec::new();
    for call in calls {
        let request = |(id, number)| {
            let mut fields = json!({
                "tournament_id": id, "number": number, "version": number, "league": "class", "entry": "ann",
                "page_size": 10, "include_rounds": true, "include_decisions": true,
            });
            fields.as_object_mut().unwrap().retain(|name, _| call.input().get_field_by_name(name).is_some());
            fields.to_string()
        };
        let requests: BTreeSet<_> =
            (1..=4).flat_map(|id| (0..4).map(move |number| (id, number))).map(request).collect();
        for request in requests {
            match caller.call(call.full_name(), serde_json::from_str(&request).unwrap()) {
                Ok(answer) => told.extend(answer.encode_to_vec()),
                Err(refusal) => told.extend([refusal.message().as_bytes(), refusal.details()].concat()),
            }
        }
    }
    String::from_utf8_lossy(&told).into_owned()
}

/// Those of `kinds` that stand in the text as `KIND-secret`. A script writes `KIND""-secret`, so its code shows none.
fn secrets_in<'a>(text: &str, kinds: &[&'a str]) -> Vec<&'a str> {
    kinds.iter().copied().filter(|kind| text.contains(&format!("{kind}-secret"))).collect()
}

#[test]
fn a_bots_code_logs_and_failures_are_for_its_owner_and_admins() {
    let scratch = class();
    scratch.text("league create class --matches 3 --rules block");
    let ready = r#"echo '{"max_batch": 4}'"#;
    // Each is checked at its first start, and plays from its second on.
    for (number, build, in_play, code) in [
        (
            1,
            r#"echo build""-secret"#,
            format!(r#"echo play""-secret >&2; {ready}; while read -r line; do echo fault""-secret; done"#),
            0,
        ),
        (2, r#"echo broken""-secret; exit 1"#, String::new(), 1),
        (3, "true", r#"echo withdrawn""-secret >&2"#.to_owned(), 1),
    ] {
        let mark = scratch.path(&format!("started-{number}"));
        let script = format!(
            "# code-secret\nif [ -e {mark:?} ]; then {in_play}\nexit; fi\ntouch {mark:?}; echo check\"\"-secret >&2\n\
             {ready}; while read -r line; do echo 0; done"
        );
        scratch.write("ann/bot.sh", script);
        scratch.write("ann/boneyard.toml", format!("agent = 'stdio:sh bot.sh'\nbuild = '{build}'"));
        let finished = scratch.run("league submit class ann");
        assert_eq!(finished.code, Some(code), "{finished:?}");
    }
    let server = scratch.serve("arena serve --users --public");
    let kinds = ["code", "build", "check", "play", "fault", "broken", "withdrawn"];
    for name in ["ann", "boss"] {
        assert_eq!(secrets_in(&all_told_to(&scratch.caller(&server, name)), &kinds), kinds, "{name}");
    }
    for caller in others(&scratch, &server) {
        let told = all_told_to(&caller);
        assert!(
            told.contains("ann v3") && secrets_in(&told, &kinds).is_empty(),
            "{:?}",
            secrets_in(&told, &kinds)
        );
    }

    for (name, expected) in [("ann", &["fault", "withdrawn"][..]), ("bob", &[])] {
        let run =
            |line| scratch.run(&format!("arena {line} --arena {} --token-file {name}.token", server.url)).out;
        let printed =
            ["show 1 --agent 'ann v1'", "replay 1 0 --json", "export 1", "show 2 --csv", "list --json"]
                .map(run);
        assert!(printed.iter().all(|text| text.contains("ann v")), "{printed:?}");
        assert_eq!(secrets_in(&printed.concat(), &kinds), expected);
    }

    // A version's hash is public, and is no way to its code.
    let bob = scratch.caller(&server, "bob");
    let entered_as = scratch.json("arena show 1")["entrants"][0]["agent"].take();
    let hash =
        bob.json("GetVersion", json!({"league": "class", "entry": "ann", "version": 1}))["version"]["hash"]
            .take();
    assert!(entered_as.as_str().unwrap().contains(hash.as_str().unwrap()));
    for agent in [entered_as, hash] {
        assert_eq!(bob.code("CreateGame", json!({"opponent": {"agent": agent}})), Code::InvalidArgument);
    }
}

#[test]
fn the_servers_commands_and_troubles_are_for_admins() {
    let scratch = class();
    scratch.write("bot.sh", FIRST);
    scratch.write("dead.sh", "echo startup-secret >&2");
    scratch.write("wrong.sh", "echo ready; while read -r line; do echo fault-secret; done");
    let agents = [
        "agent = 'stdio:sh bot.sh roster-secret'",
        "name = 'dead'\nagent = 'stdio:sh dead.sh'",
        "name = 'wrong'\nagent = 'stdio:sh wrong.sh'",
    ];
    scratch.write("roster.toml", agents.map(|agent| format!("[[agents]]\n{agent}\n")).concat());
    scratch.text("arena run 'stdio:sh bot.sh command-secret' h1 --matches 1");
    scratch.text("league create class");
    let server = scratch.serve("arena serve --users --public --roster roster.toml");
    let [ann, boss] = ["ann", "boss"].map(|name| scratch.caller(&server, name));

    let against = |agent| json!({"opponent": {"agent": agent}, "rules": "block"});
    for (caller, is_told) in [(&ann, false), (&boss, true)] {
        let refusal = caller.call("CreateGame", against("dead")).unwrap_err();
        assert_eq!(
            (refusal.code(), refusal.message().contains("secret")),
            (Code::FailedPrecondition, is_told)
        );
    }
    assert_eq!(ann.code("CreateGame", against("stdio:sh bot.sh roster-secret")), Code::PermissionDenied);
    let end = ann.finish_game(ann.json("CreateGame", against("wrong"))["game"].take());
    assert!(end["fault"]["kind"] == "FAULT_KIND_ERROR" && !end.to_string().contains("secret"), "{end}");

    let troubles = "UPDATE leagues SET problem = 'league-secret';
        INSERT INTO workers (tournament, name, problem) VALUES (1, 'far', 'worker-secret');
        CREATE TRIGGER fails BEFORE INSERT ON matches BEGIN SELECT raise(ABORT, 'store-secret'); END";
    store(&scratch).execute_batch(troubles).unwrap();
    scratch.refuses(
        &format!("arena run h1 h2 --arena {} --token-file boss.token", server.url),
        1,
        "store-secret",
    );

    let kinds = ["roster", "command", "fault", "league", "worker", "store"];
    assert_eq!(secrets_in(&all_told_to(&boss), &kinds), kinds);
    for caller in others(&scratch, &server).iter().chain([&ann]) {
        assert_eq!(secrets_in(&all_told_to(caller), &kinds), [""; 0]);
    }
}

#[test]
fn a_game_in_play_is_its_users_alone() {
    let scratch = class();
    let server = scratch.serve("arena serve --users");
    let [ann, bob, boss] = ["ann", "bob", "boss"].map(|name| scratch.caller(&server, name));
    let game = ann
        .json("CreateGame", json!({"opponent": {"agent": "h2"}, "person": "bob", "rules": "block"}))["game"]
        .take();
    assert_eq!(game["seats"], json!(["ann", "h2"]));
    let (hers, none) = (json!({"game_id": game["id"]}), json!({"game_id": "none"}));
    for call in ["GetGame", "PlayMove", "ResignGame"] {
        let [one, other] = [&hers, &none].map(|request| bob.call(call, request.clone()).unwrap_err());
        assert_eq!((one.code(), one.message()), (Code::NotFound, other.message()));
    }
    assert_eq!(bob.json("ListGames", json!({})), json!({}));
    for caller in [&ann, &boss] {
        assert_eq!(caller.json("GetGame", hers.clone())["game"], game);
        assert_eq!(caller.json("ListGames", json!({}))["games"][0]["id"], game["id"]);
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn nobody_submits_or_retires_as_another() {
    let scratch = class();
    scratch.text("league create class --matches 1");
    let server = scratch.serve("arena serve --users --submissions");
    let [ann, bob, boss] = ["ann", "bob", "boss"].map(|name| scratch.caller(&server, name));
    let submit = |caller: &Caller, entry: &str, remark: &str| {
        let manifest = BASE64_STANDARD.encode(format!("agent = 'stdio:true' # {remark}"));
        let folder = json!({"files": [{"path": "boneyard.toml", "content": manifest}]});
        caller.code("Submit", json!({"league": "class", "entry": entry, "folder": folder}))
    };
    let named = |entry| json!({"league": "class", "entry": entry});
    // Her name is hers before she has used it.
    assert_eq!(submit(&bob, "ann", "his"), Code::PermissionDenied);
    assert_eq!(
        [submit(&ann, "", "hers"), submit(&ann, "team", "hers"), submit(&boss, "staff", "")],
        [Code::Ok; 3]
    );
    for entry in ["ann", "ANN", " ann ", "team", "staff", "h2"] {
        let codes =
            [submit(&bob, entry, "his"), submit(&bob, entry, "hers"), bob.code("RetireEntry", named(entry))];
        assert_eq!(codes, [Code::PermissionDenied; 3], "{entry}");
        let kept = boss.json("GetEntry", named(entry))["entry"].take();
        assert!(kept["versions"].as_array().unwrap().len() == 1 && kept["is_retired"].is_null(), "{kept}");
    }
    assert_eq!(submit(&boss, "ann", "mended"), Code::Ok);
    assert_eq!(ann.json("GetCode", named("ann"))["version"]["number"], 2);
    assert_eq!(
        [ann.code("RetireEntry", named("ann")), boss.code("RetireEntry", named("team"))],
        [Code::Ok; 2]
    );
}

#[test]
fn no_seed_or_deal_is_shown_while_it_may_still_be_played() {
    let scratch = class();
    assert_eq!(scratch.run("arena run h1 h2 --matches 100000000 --deadline 1ms").code, Some(3));
    scratch.text("league create class --matches 100000000 --anchor h1 --anchor h2");
    let server = scratch.serve("arena serve --users --public");
    let [ann, boss] = ["ann", "boss"].map(|name| scratch.caller(&server, name));
    let seed_of = |id: u64| -> String {
        let select = "SELECT seed FROM tournaments WHERE id = ?";
        wait_for("a tournament", || store(&scratch).query_row(select, [id], |row| row.get(0)).ok())
    };
    let is_hidden = |id: u64| {
        let seed = seed_of(id);
        assert_eq!(ann.code("GetMatch", json!({"tournament_id": id, "number": 99_999_999})), Code::NotFound);
        !all_told_to(&ann).contains(&seed)
    };
    assert!(is_hidden(1), "a stopped tournament");
    boss.json("AddAgent", json!({"league": "class", "agent": {"agent": "first", "name": "ann"}}));
    assert!(is_hidden(2), "a gauntlet");

    // A gauntlet that is given up shows its seed, so it can never go on.
    boss.json("RetireEntry", json!({"league": "class", "entry": "ann"}));
    let tournament =
        |id: u64| -> Value { ann.json("GetTournament", json!({"tournament_id": id}))["tournament"].take() };
    wait_for("the gauntlet to be closed", || tournament(2)["is_closed"].as_bool());
    assert!(!is_hidden(2));
    assert_eq!(tournament(2)["state"], "TOURNAMENT_STATE_STOPPED");
    assert_eq!(boss.code("ResumeTournament", json!({"tournament_id": 2})), Code::FailedPrecondition);

    boss.json("CloseLeague", json!({"league": "class"}));
    assert!(is_hidden(3) && tournament(3)["label"] == "class: final", "the final");
    assert_eq!(BTreeSet::from([1, 2, 3].map(seed_of)).len(), 3);

    // The next server goes on with it.
    server.process.stop("TERM");
    assert_eq!(scratch.json("arena list")[0]["seed"], Value::Null);
}
