//! `boneyard league report`: what an instructor hands in, and hands back.

use std::{collections::HashSet, fs, path::Path};

use anyhow::Context;
use boneyard_proto::{arena::v1::Estimate, league::v1 as pb};
use serde_json::json;

use super::{client::Client, page, tables};
use crate::{
    arena::{as_text, rounded},
    output, time,
};

const HEADER: &str = "rank entry owner version elo elo_low elo_high told_apart wins losses forfeits is_anchor submit_time hash page";

pub async fn write(client: &mut Client, league: &str, out: &Path, json: bool) -> anyhow::Result<()> {
    let league = client.league(league).await?;
    let save = |name: &str, bytes: &[u8]| {
        let path = out.join(name);
        fs::create_dir_all(out)
            .and_then(|()| fs::write(&path, bytes))
            .with_context(|| format!("cannot write {path:?}"))
    };
    let (mut csv, mut taken, mut pages) = (csv::Writer::from_writer(Vec::new()), HashSet::new(), Vec::new());
    csv.write_record(HEADER.split(' '))?;
    // Those that are not in the table come last, since they too need a grade.
    let listed = league.standings.iter().zip(1..).map(|(row, rank)| (&row.entry, Some((row, rank))));
    for (name, ranked) in listed.chain(league.unlisted_entries.iter().map(|name| (name, None))) {
        let (entry, file) = (client.entry(&league.name, name).await?, file_name(name, &mut taken));
        save(&file, page::of(&league, &entry, ranked).as_bytes())?;
        csv.write_record(row(&entry, ranked, &file))?;
        pages.push(file);
    }
    save("standings.csv", &csv.into_inner()?)?;
    tables::gaps(&league).iter().for_each(|gaps| output::note(gaps));
    let note = format!("Wrote standings.csv and {} pages to {out:?}.", pages.len());
    Ok(output::confirm(json, &json!({"standings": "standings.csv", "pages": pages}), &note)?)
}

fn row(entry: &pb::Entry, ranked: Option<(&pb::Standing, usize)>, file: &str) -> Vec<String> {
    let (standing, rank) = ranked.unzip();
    let results = standing.and_then(|standing| standing.results);
    let version = entry
        .versions
        .iter()
        .find(|version| standing.is_some_and(|standing| standing.version == version.number));
    let elo = |part: fn(Estimate) -> f64| Some(rounded(part(results?.elo?), 1).to_string());
    let cells = [
        results.and_then(|results| results.elo).and(rank).map(|rank| rank.to_string()),
        Some(as_text(&entry.name)),
        Some(as_text(&entry.owner)),
        version.map(|version| version.number.to_string()),
        elo(|elo| elo.value),
        elo(|elo| elo.low),
        elo(|elo| elo.high),
        standing.and_then(|standing| standing.lead).map(|lead| (lead.low > 0.0).to_string()),
        results.map(|results| results.wins.to_string()),
        results.map(|results| results.losses.to_string()),
        results.map(|results| results.forfeits.to_string()),
        Some(standing.is_some_and(|standing| standing.is_anchor).to_string()),
        version.and_then(|version| time::moment(version.submit_time)),
        version.map(|version| as_text(&version.hash)),
        Some(file.to_owned()),
    ];
    cells.map(Option::unwrap_or_default).into()
}

/// One that any file system takes, and that no other entry has in any letter case.
fn file_name(entry: &str, taken: &mut HashSet<String>) -> String {
    let words: Vec<&str> =
        entry.split(|symbol: char| !symbol.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let stem: String = words.join("-").chars().take(60).collect();
    let stem = match stem.to_lowercase().trim_end_matches(char::is_numeric) {
        _ if stem.is_empty() => "entry".to_owned(),
        // Windows keeps these for devices, whatever follows the dot.
        "aux" | "com" | "con" | "lpt" | "nul" | "prn" => format!("{stem}-entry"),
        _ => stem,
    };
    let names =
        [format!("{stem}.html")].into_iter().chain((2..).map(|number| format!("{stem}-{number}.html")));
    { names }.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
}
