//! `agent train`, and `knn` on what it writes.

use std::fs;

use crate::scratch::Scratch;

#[test]
fn the_default_data_is_what_train_writes_also_after_a_spreadsheet_saved_it() {
    let scratch = Scratch::new();
    scratch.text("agent train --out clean.csv");
    let clean = fs::read_to_string(scratch.path("clean.csv")).unwrap();
    let saved =
        format!("\u{feff}My games;;\r\n\r\n{}", clean.to_uppercase().replace(',', ";").replace('\n', "\r\n"));
    fs::write(scratch.path("saved.csv"), saved).unwrap();
    scratch.text("agent train --seed 2 --out other.csv");

    for what in ["knn", "knn:data=clean.csv", "knn:k=10,data=saved.csv", "knn:data=other.csv", "knn:k=3"] {
        scratch.text(&format!("arena run knn={what} h1 --matches 5 --seed 1"));
    }
    let same: Vec<bool> = (2..=5).map(|id| scratch.export(id) == scratch.export(1)).collect();
    assert_eq!(same, [true, true, false, false]);

    // Replicas on other machines keep the data elsewhere, and must still agree on the name.
    fs::write(scratch.path("12:30.csv"), clean).unwrap();
    assert_eq!(scratch.json("agent check knn:data=12:30.csv,k=3")["name"], "knn:k=3");
}

#[test]
fn a_stored_tournament_gives_a_row_for_each_tile_laid_after_a_rounds_first() {
    let scratch = Scratch::new();
    scratch.text("arena run h2 blocker --matches 4 --seed 6");
    let data = scratch.text("agent train --tournament 1");
    assert_eq!(data, scratch.text("agent train h2 blocker --matches 4 --seed 6"));

    // Own tiles, table, opponent's tiles and the label, counted afresh from the export.
    let mut expected = Vec::new();
    for round in scratch.export(1).iter().flat_map(|game| game["rounds"].as_array().unwrap()) {
        let (mut held, mut table) = ([0, 1].map(|seat| round["hands"][seat].as_array().unwrap().len()), 0);
        for event in round["events"].as_array().unwrap() {
            let seat = event["seat"].as_u64().unwrap() as usize;
            if event["on"].is_number() {
                expected.push([held[seat], table, held[1 - seat], usize::from(round["winner"] == seat)]);
            }
            let laid = usize::from(event["play"].is_string());
            held[seat] = held[seat] + usize::from(event["draw"].is_string()) - laid;
            table += laid;
        }
    }
    let rows = data
        .lines()
        .skip(1)
        .map(|line| line.split(',').map(|cell| cell.parse().unwrap()).collect::<Vec<usize>>());
    assert_eq!(rows.map(|row| [row[0], row[1], row[2], row[11]]).collect::<Vec<_>>(), expected);
}

#[test]
fn a_mistake_overwrites_no_data() {
    let scratch = Scratch::new();
    fs::write(scratch.path("data.csv"), "precious").unwrap();
    scratch.refuses("agent train h1 h3 --out data.csv", 2, "unknown agent");
    scratch.refuses("agent train --tournament 1 --out data.csv", 2, "there is no store");
    scratch.refuses("agent train --db other.db --out data.csv", 2, "--tournament");
    // This one fails halfway, as on a full disk.
    let said = scratch.shell("trap '' XFSZ; ulimit -f 8; boneyard agent train --out data.csv 2>&1 || true");
    assert!(said.contains("File too large"), "{said}");
    assert_eq!(fs::read_to_string(scratch.path("data.csv")).unwrap(), "precious");
}

#[test]
fn training_never_overwrites_the_store() {
    let scratch = Scratch::new();
    scratch.text("arena run h1 h2 --matches 2");
    scratch.refuses("agent train --tournament 1 --out store.db", 2, "left untouched");
    assert_eq!(scratch.export(1).len(), 2);
    scratch.refuses("arena --db store.db list --arena http://127.0.0.1:1", 2, "cannot be used with");
}

#[test]
fn rules_that_the_columns_cannot_describe_are_refused() {
    let scratch = Scratch::new();
    for (id, rules) in [(1, "fives"), (2, "cuban")] {
        scratch.text(&format!("arena run h1 h2 --matches 1 --rules {rules}"));
        for source in
            [format!("--tournament {id}"), format!("--rules {rules}"), format!("--games --rules {rules}")]
        {
            scratch.refuses(
                &format!("agent train {source}"),
                2,
                &format!("cannot describe matches of {rules}"),
            );
        }
    }
    scratch.text("agent train --rules brazilian --out data.csv");
    scratch.text("arena run h1 knn:data=data.csv --matches 2 --rules brazilian");
}
