//! Damage to the store is reported, and hides nothing that is whole.

use std::{fs, os::unix::fs::FileExt};

use boneyard_proto::arena::v1::{arena_service_client::ArenaServiceClient, *};
use rusqlite::Connection;
use serde_json::Value;
use tonic::Code;

use crate::{
    mock_agent::{MockAgent, Reaction, description},
    scratch::Scratch,
};

fn alter(scratch: &Scratch, statements: &str) {
    let unchecked = format!("PRAGMA foreign_keys = OFF; PRAGMA ignore_check_constraints = ON; {statements}");
    Connection::open(scratch.path("store.db")).unwrap().execute_batch(&unchecked).unwrap();
}

/// Overwrites the second leaf page of a table, and returns how many rows it had.
fn corrupt_a_page(scratch: &Scratch, table: &str) -> usize {
    let query = "SELECT pgoffset, pgsize, ncell FROM dbstat WHERE name = ? AND pagetype = 'leaf' ORDER BY path LIMIT 1, 1";
    let store = Connection::open(scratch.path("store.db")).unwrap();
    let (offset, size, rows) = store.query_row(query, [table], |row| row.try_into()).unwrap();
    drop(store);
    let file = fs::File::options().write(true).open(scratch.path("store.db")).unwrap();
    file.write_all_at(&vec![0xA5; size], offset).unwrap();
    rows
}

fn number(line: &str) -> u64 {
    serde_json::from_str::<Value>(line).unwrap()["match"].as_u64().unwrap()
}

/// The output of a command that must end by naming this damage, and no other.
#[track_caller]
fn despite(scratch: &Scratch, line: &str, damage: &str) -> String {
    let finished = scratch.run(line);
    let is_named = finished.err.ends_with(&format!("error: damaged in the store, and left out: {damage}\n"));
    assert!(finished.code == Some(1) && is_named, "{line}: {:?}, {}", finished.code, finished.err);
    finished.out
}

#[test]
fn missing_and_altered_matches_are_named_and_all_others_are_exported() {
    let scratch = Scratch::new();
    scratch.text("arena run first h1 h2 --matches 50 --seed 1");
    let forms = ["", "--decisions", "--agent h2", "--agent h2 --decisions"]
        .map(|form| format!("arena export 1 {form}"));
    let whole = forms.each_ref().map(|line| scratch.text(line));
    alter(
        &scratch,
        "DELETE FROM matches WHERE number IN (0, 25, 49, 50, 99, 100, 149);
         UPDATE matches SET winner = 1 - winner WHERE number = 2;
         UPDATE matches SET winner = -1 WHERE number = 3;
         UPDATE matches SET choices = x'63' WHERE number = 4;
         UPDATE matches SET key = x'00' WHERE number = 5;
         UPDATE matches SET fault_kind = 'sulk' WHERE number = 6;
         UPDATE matches SET fault_kind = 'error', fault_detail = CAST(x'ff' AS TEXT) WHERE number = 7;
         UPDATE matches SET (key, choices, winner) = (SELECT key, choices, winner FROM matches WHERE number = 10)
         WHERE number = 8",
    );
    let damaged = [0, 2, 3, 4, 5, 6, 7, 8, 25, 49, 50, 99, 100, 149];
    let all = "matches 0, 2-8, 25, 49-50, 99-100, 149 of tournament 1";
    for (line, whole) in forms.iter().zip(whole) {
        let named = if line.contains("h2") { "matches 50, 99-100, 149 of tournament 1" } else { all };
        let expected = whole.lines().filter(|line| !damaged.contains(&number(line)));
        assert!(despite(&scratch, line, named).lines().eq(expected), "{line}");
    }
    for number in damaged {
        let cause = format!("match {number} of tournament 1 is damaged");
        scratch.refuses(&format!("arena replay 1 {number}"), 1, &cause);
    }
    scratch.text("arena replay 1 1");

    let train = "agent train --tournament 1 --out data.csv";
    despite(&scratch, train, all);
    assert!(scratch.path("data.csv").exists() && scratch.run(train).err.contains("from 136 matches"));
}

#[test]
fn a_damaged_forfeit_is_named_beside_its_agents_faults() {
    let scratch = Scratch::new();
    let quitter = MockAgent::start(description("quitter"), |_| Reaction::AnswerError("no"));
    scratch.text(&format!("arena run h1 {} --matches 2", quitter.url));
    alter(&scratch, "DELETE FROM matches WHERE number = 0");
    let shown = despite(&scratch, "arena show 1 --agent quitter", "match 0 of tournament 1");
    assert!(shown.contains("2 error"), "{shown}");
}

#[test]
fn a_corrupt_page_costs_only_its_own_matches() {
    let scratch = Scratch::new();
    scratch.text("arena run h1 h2 --matches 300 --seed 1");
    let whole = scratch.text("arena export 1");
    let rows = corrupt_a_page(&scratch, "matches");
    let left = scratch.run("arena export 1").out;
    let lost: Vec<u64> = whole.lines().filter(|line| !left.contains(line)).map(number).collect();
    // SQLite also looks for the row that follows a page by way of that page.
    assert_eq!((lost.len(), left.lines().count()), (rows + 1, 299 - rows));
    despite(&scratch, "arena export 1", &format!("matches {}-{} of tournament 1", lost[0], lost[rows]));
    scratch.refuses("arena backup backup.db", 1, "the store is damaged");
    assert!(!scratch.path("backup.db").exists());
}

#[test]
fn a_damaged_tournament_is_named_and_hides_no_other() {
    let scratch = Scratch::new();
    for _ in 0..3 {
        scratch.text("arena run first h1 h2 --matches 2");
    }
    let (whole, mut others) = (fs::read(scratch.path("store.db")).unwrap(), scratch.json("arena list"));
    others.as_array_mut().unwrap().remove(1);
    for damage in [
        "DELETE FROM tournaments WHERE id = 2",
        "UPDATE tournaments SET rules = 'chess' WHERE id = 2",
        "UPDATE tournaments SET matches_per_pairing = 0 WHERE id = 2",
        "UPDATE tournaments SET gauntlet = 9 WHERE id = 2",
        "DELETE FROM entrants WHERE tournament = 2 AND position = 1",
        "DELETE FROM pairings WHERE tournament = 2 AND position = 0",
        "DELETE FROM pairings WHERE tournament = 2 AND position = 2",
        "UPDATE pairings SET wins_a = 4294967295, wins_b = 1 WHERE tournament = 2",
        "UPDATE pairings SET forfeits_a = 3 WHERE tournament = 2",
        "INSERT INTO fault_counts VALUES (2, 9, 'error', 1, 0)",
    ] {
        fs::write(scratch.path("store.db"), &whole).unwrap();
        alter(&scratch, damage);
        let listed = despite(&scratch, "arena list --json", "tournament 2");
        assert_eq!(serde_json::from_str::<Value>(&listed).unwrap(), others, "{damage}");
        for line in ["arena show 2", "arena export 2", "arena replay 2 0", "arena resume 2"] {
            scratch.refuses(line, 1, "tournament 2 is damaged");
        }
        despite(&scratch, "agent train --games", "tournament 2");
    }
}

#[test]
fn a_corrupt_page_costs_only_its_own_tournaments_also_on_a_server() {
    let scratch = Scratch::new();
    scratch.text("arena run h1 h2 --matches 1");
    alter(
        &scratch,
        "CREATE TEMP TABLE ids AS WITH RECURSIVE ids (n) AS (VALUES (2) UNION SELECT n + 1 FROM ids WHERE n < 300)
         SELECT n FROM ids;
         INSERT INTO tournaments (id, created_ms, rules, matches_per_pairing, seed, move_time_ms)
         SELECT n, created_ms, rules, 1, seed, 1 FROM ids, tournaments;
         INSERT INTO entrants (tournament, position, name, agent) SELECT n, position, name, agent FROM ids, entrants;
         INSERT INTO pairings (tournament, position, a, b) SELECT n, 0, 0, 1 FROM ids",
    );
    let rows = corrupt_a_page(&scratch, "tournaments");
    let server = scratch.serve("arena serve");
    let list = format!("arena list --json --arena {}", server.url);
    let listed: Vec<Value> = serde_json::from_str(&scratch.run(&list).out).unwrap();
    let lost: Vec<u64> = (1..=300).filter(|&id| listed.iter().all(|listed| listed["id"] != id)).collect();
    assert_eq!(lost.len(), rows);
    despite(&scratch, &list, &format!("tournaments {}-{}", lost[0], lost[rows - 1]));
}

#[tokio::test]
async fn a_caller_gets_data_loss_unless_it_asks_to_skip_what_is_damaged() {
    let scratch = Scratch::new();
    for _ in 0..2 {
        scratch.text("arena run h1 h2 --matches 5");
    }
    alter(&scratch, "DELETE FROM matches WHERE number IN (2, 3); DELETE FROM pairings WHERE tournament = 2");
    let server = scratch.serve("arena serve");
    let mut arena = ArenaServiceClient::new(server.channel().await);

    let mut request = ListMatchesRequest { tournament_id: 1, page_size: 2, ..Default::default() };
    request.page_token = arena.list_matches(request.clone()).await.unwrap().into_inner().next_page_token;
    for refusal in [
        arena.list_matches(request.clone()).await.unwrap_err(),
        arena.get_match(GetMatchRequest { tournament_id: 1, number: 3 }).await.unwrap_err(),
        arena.list_tournaments(ListTournamentsRequest::default()).await.unwrap_err(),
        arena.get_tournament(GetTournamentRequest { tournament_id: 2 }).await.unwrap_err(),
    ] {
        assert_eq!(refusal.code(), Code::DataLoss, "{refusal}");
    }

    request.skip_damaged = true;
    let page = arena.list_matches(request.clone()).await.unwrap().into_inner();
    assert_eq!((page.matches.len(), page.damaged_numbers), (0, vec![2, 3]));
    request.page_token = page.next_page_token;
    let page = arena.list_matches(request).await.unwrap().into_inner();
    assert_eq!((page.matches[0].number, &*page.next_page_token), (4, ""));
    let request = ListTournamentsRequest { skip_damaged: true, ..Default::default() };
    let page = arena.list_tournaments(request).await.unwrap().into_inner();
    assert_eq!((page.tournaments[0].id, page.damaged_ids), (1, vec![2]));
}

#[test]
fn a_damaged_game_is_listed_as_such() {
    let scratch = Scratch::new();
    fs::copy("tests/released/1/store.db", scratch.path("store.db")).unwrap();
    assert_eq!(scratch.json("arena games")[0]["state"], "open");
    alter(&scratch, "UPDATE games SET choices = x'ffff' WHERE tournament IS NULL");
    assert_eq!(scratch.json("arena games")[0]["state"], "damaged");
}
