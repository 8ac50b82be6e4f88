//! The standings, as a table and as CSV, and the notes on agents that go with them.

use std::{collections::BTreeMap, io, time::Duration};

use boneyard_proto::arena::v1::{Estimate, FaultKind, Side, Standing, Tournament};

use super::export::fault_name;
use crate::output::{plain, table};

pub const FAULT_KINDS: [FaultKind; 4] =
    [FaultKind::Illegal, FaultKind::Error, FaultKind::Timeout, FaultKind::Crash];
const LISTED_OPPONENTS: usize = 5;

pub fn duration(wire: Option<boneyard_proto::Duration>) -> Option<Duration> {
    wire?.try_into().ok()
}

pub fn millis(wire: Option<boneyard_proto::Duration>) -> Option<f64> {
    duration(wire).map(|time| time.as_nanos() as f64 / 1e6)
}

pub fn time(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds @ ..1e-3 => format!("{:.1} µs", seconds * 1e6),
        seconds @ ..1.0 => format!("{:.1} ms", seconds * 1e3),
        seconds => format!("{seconds:.1} s"),
    }
}

/// Whether it is surely stronger than the next in the standings. `None` if no next has a rating.
pub fn is_told_apart(standing: &Standing) -> Option<bool> {
    standing.lead.map(|lead| lead.low > 0.0)
}

pub fn faults(standing: &Standing, kind: FaultKind) -> u64 {
    standing.faults.iter().filter(|fault| fault.kind() == kind).map(|fault| fault.count).sum()
}

pub fn paragraph(tournament: &Tournament) -> String {
    let rows = tournament.standings.iter().zip(1..).map(|(standing, rank)| {
        let signed = |elo: f64| format!("{:+}", elo.round() as i64);
        let (elo, interval) = standing
            .elo
            .map(|Estimate { value, low, high }| {
                (signed(value), format!("{} to {}", signed(low), signed(high)))
            })
            .unzip();
        let faults =
            standing.faults.iter().map(|fault| format!("{} {}", fault.count, fault_name(fault.kind())));
        let think = |wire| duration(wire).map(time).unwrap_or_default();
        vec![
            if elo.is_some() { rank.to_string() } else { "-".to_owned() },
            if is_told_apart(standing) == Some(false) { "≈" } else { "" }.to_owned(),
            plain(&standing.agent),
            elo.unwrap_or_default(),
            interval.unwrap_or("no results".to_owned()),
            standing.wins.to_string(),
            standing.losses.to_string(),
            think(standing.mean_think_time),
            think(standing.worst_think_time),
            faults.collect::<Vec<_>>().join(", "),
        ]
    });
    let header = ["#", "", "agent", "Elo", "95% interval", "won", "lost", "mean think", "worst", "faults"];
    let mut text = table(header, [0, 3, 4, 5, 6, 7, 8], rows);
    if tournament.standings.iter().any(|standing| is_told_apart(standing) == Some(false)) {
        text += "\n≈ is not yet told apart from the next below it.";
    }
    text
}

/// Changed versions, withdrawals and stopped pairings: of all agents, or of `only` one.
pub fn agent_notes(tournament: &Tournament, only: Option<&str>) -> Vec<String> {
    let mut notes: Vec<(&str, String)> = Vec::new();
    for entrant in tournament.entrants.iter().filter(|entrant| !entrant.changed_to.is_empty()) {
        let (was, now) = (&entrant.version, &entrant.changed_to);
        notes.push((
            &entrant.name,
            format!(
                "has changed: it began as version {was:?}, and was resumed as {now:?}. Its results mix both."
            ),
        ));
    }
    for standing in tournament.standings.iter().filter(|standing| !standing.withdrawn.is_empty()) {
        let reason: Vec<String> = standing.withdrawn.lines().map(plain).collect();
        notes.push((&standing.agent, format!("was withdrawn: {}", reason.join("\n    "))));
    }
    let mut stalled = BTreeMap::<&str, Vec<String>>::new();
    for pairing in &tournament.pairings {
        match pairing.stalled_by() {
            Side::A => stalled.entry(&pairing.a).or_default().push(plain(&pairing.b)),
            Side::B => stalled.entry(&pairing.b).or_default().push(plain(&pairing.a)),
            Side::Unspecified => {}
        }
    }
    for (agent, opponents) in stalled {
        let whom = if opponents.len() > LISTED_OPPONENTS {
            format!("{} opponents", opponents.len())
        } else {
            opponents.join(", ")
        };
        notes.push((
            agent,
            format!("timed out or crashed in ten matches in a row, which stopped its play against {whom}."),
        ));
    }
    let wanted = notes.into_iter().filter(|(agent, _)| only.is_none_or(|only| only == *agent));
    wanted.map(|(agent, note)| format!("{} {note}", plain(agent))).collect()
}

pub fn write_csv(out: impl io::Write, tournament: &Tournament, only: Option<&str>) -> io::Result<()> {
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
        let elo = |part: fn(Estimate) -> f64| {
            standing.elo.map(|elo| super::json::rounded(part(elo), 1).to_string())
        };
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
            millis(standing.mean_think_time).map(|time| time.to_string()),
            millis(standing.worst_think_time).map(|time| time.to_string()),
        ];
        let faults = FAULT_KINDS.map(|kind| faults(standing, kind).to_string());
        let note = as_text(&agent_notes(tournament, Some(name)).join(" "));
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
