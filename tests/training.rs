//! `agent train`, and `knn` on what it writes.

use std::fs;

use crate::sandbox::Sandbox;

#[test]
fn the_default_data_is_what_train_writes_also_after_a_spreadsheet_saved_it() {
    let sandbox = Sandbox::new();
    sandbox.text("agent train --out clean.csv");
    let clean = fs::read_to_string(sandbox.path("clean.csv")).unwrap();
    let saved =
        format!("\u{feff}My games;;\r\n\r\n{}", clean.to_uppercase().replace(',', ";").replace('\n', "\r\n"));
    fs::write(sandbox.path("saved.csv"), saved).unwrap();
    sandbox.text("agent train --seed 2 --out other.csv");

    for what in ["knn", "knn:data=clean.csv", "knn:k=10,data=saved.csv", "knn:data=other.csv", "knn:k=3"] {
        sandbox.text(&format!("arena run knn={what} h1 --matches 5 --seed 1"));
    }
    let same: Vec<bool> = (2..=5).map(|id| sandbox.export(id) == sandbox.export(1)).collect();
    assert_eq!(same, [true, true, false, false]);

    // Replicas on other machines keep the data elsewhere, and must still agree on the name.
    fs::write(sandbox.path("12:30.csv"), clean).unwrap();
    assert_eq!(sandbox.json("agent check knn:data=12:30.csv,k=3")["name"], "knn:k=3");
}

#[test]
fn a_stored_tournament_gives_a_row_for_each_tile_laid_after_a_rounds_first() {
    let sandbox = Sandbox::new();
    sandbox.text("arena run h2 blocker --matches 4 --seed 6");
    let data = sandbox.text("agent train --tournament 1");
    assert_eq!(data, sandbox.text("agent train h2 blocker --matches 4 --seed 6"));

    // Own tiles, table, opponent's tiles and the label, counted afresh from the export.
    let mut expected = Vec::new();
    for round in sandbox.export(1).iter().flat_map(|game| game["rounds"].as_array().unwrap()) {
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
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("data.csv"), "precious").unwrap();
    sandbox.refuses("agent train h1 h3 --out data.csv", 2, "unknown agent");
    sandbox.refuses("agent train --tournament 1 --out data.csv", 2, "there is no store");
    sandbox.refuses("agent train --db other.db --out data.csv", 2, "--tournament");
    // This one fails halfway, as on a full disk.
    let said = sandbox.shell("trap '' XFSZ; ulimit -f 8; boneyard agent train --out data.csv 2>&1 || true");
    assert!(said.contains("File too large"), "{said}");
    assert_eq!(fs::read_to_string(sandbox.path("data.csv")).unwrap(), "precious");
}

#[test]
fn training_never_overwrites_the_store() {
    let sandbox = Sandbox::new();
    sandbox.text("arena run h1 h2 --matches 2");
    sandbox.refuses("agent train --tournament 1 --out store.db", 2, "left untouched");
    assert_eq!(sandbox.export(1).len(), 2);
    sandbox.refuses("arena --db store.db list --arena http://127.0.0.1:1", 2, "cannot be used with");
}
