//! Standings and matches as CSV.

use std::io;

use boneyard_proto::arena::v1::{Estimate, Tournament};

use super::{faults, json::rounded, notes, played::PlayedMatch, standings::is_told_apart};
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

pub const MATCH_HEADER: &str =
    "match,index,first,second,winner,first_score,second_score,rounds,fault,fault_by\n";

pub fn write_match(mut out: impl io::Write, game: &PlayedMatch) -> io::Result<()> {
    let [first, second] = game.seats.each_ref().map(|name| as_text(name));
    let (fault, by) = game
        .fault
        .as_ref()
        .map(|fault| (faults::name(fault.kind()), as_text(&game.seats[fault.seat as usize % 2])))
        .unzip();
    let (winner, [first_score, second_score]) = (as_text(&game.seats[game.winner]), game.scores);
    // Gathered first, since the writer hides the kind of an error, such as a closed pipe.
    let mut row = csv::Writer::from_writer(Vec::new());
    row.serialize((
        game.number,
        game.index,
        first,
        second,
        winner,
        first_score,
        second_score,
        game.rounds.len(),
        fault,
        by,
    ))?;
    out.write_all(&row.into_inner().map_err(|error| error.into_error())?)
}

/// A cell that no spreadsheet takes for a formula, not even one that splits cells at semicolons.
pub fn as_text(text: &str) -> String {
    let guarded = |part: &str| {
        if part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']) {
            format!("'{part}")
        } else {
            part.to_owned()
        }
    };
    plain(text).split(';').map(guarded).collect::<Vec<_>>().join(";")
}
