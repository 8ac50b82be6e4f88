//! The standings as CSV.

use std::io;

use boneyard_proto::arena::v1::{Estimate, Tournament};

use super::{faults, json::rounded, notes, standings::is_told_apart};
use crate::{output::plain, time};

pub fn write(out: impl io::Write, tournament: &Tournament, only: Option<&str>) -> io::Result<()> {
    let mut csv = csv::Writer::from_writer(out);
    let header = "rank agent elo elo_low elo_high told_apart wins losses unplayed mean_think_ms worst_think_ms illegal error timeout crash note";
    csv.write_record(header.split(' '))?;
    for (standing, rank) in tournament
        .standings
        .iter()
        .zip(1..)
        .filter(|(standing, _)| only.is_none_or(|only| only == standing.agent))
    {
        let name = standing.agent.as_str();
        let own = tournament.pairings.iter().filter(|pairing| pairing.a == name || pairing.b == name);
        let elo = |part: fn(Estimate) -> f64| standing.elo.map(|elo| rounded(part(elo), 1).to_string());
        let cells = [
            standing.elo.map(|_| format!("{rank}")),
            Some(as_text(name)),
            elo(|elo| elo.value),
            elo(|elo| elo.low),
            elo(|elo| elo.high),
            is_told_apart(standing).map(|is| is.to_string()),
            Some(standing.wins.to_string()),
            Some(standing.losses.to_string()),
            Some(own.map(|pairing| u64::from(pairing.unplayed)).sum::<u64>().to_string()),
            time::millis(standing.mean_think_time).map(|time| time.to_string()),
            time::millis(standing.worst_think_time).map(|time| time.to_string()),
        ];
        let faults = faults::counts(standing).map(|(_, count)| count.to_string());
        let note = as_text(&notes::on_agents(tournament, Some(name)).join(" "));
        csv.write_record(cells.map(Option::unwrap_or_default).into_iter().chain(faults).chain([note]))?;
    }
    csv.flush()
}

/// A cell that no spreadsheet takes for a formula, not even one that splits cells at semicolons.
fn as_text(text: &str) -> String {
    let guarded = |part: &str| {
        if part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']) {
            format!("'{part}")
        } else {
            part.to_owned()
        }
    };
    plain(text).split(';').map(guarded).collect::<Vec<_>>().join(";")
}
