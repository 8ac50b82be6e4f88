//! Tournaments as tables.

use std::{collections::HashMap, iter, time::SystemTime};

use boneyard_proto::arena::v1::{Estimate, Tournament, TournamentState};

use crate::output::{plain, table};

/// A wider cross table is cut into parts of this many columns, so that each fits a terminal.
const CROSS_COLUMNS: usize = 6;
/// The width of a cell such as `47.4-53.6`. A longer name is replaced by its rank in the header.
const CROSS_WIDTH: usize = 9;
const LISTED_NAMES: usize = 6;

pub fn total(tournament: &Tournament) -> u64 {
    tournament.pairings.len() as u64 * u64::from(tournament.matches_per_pairing)
}

pub fn played(tournament: &Tournament) -> u64 {
    tournament.pairings.iter().map(|pairing| u64::from(pairing.wins_a) + u64::from(pairing.wins_b)).sum()
}

pub fn state_name(tournament: &Tournament) -> &'static str {
    match tournament.state() {
        TournamentState::Running => "running",
        TournamentState::Complete => "complete",
        TournamentState::Stopped => "stopped",
        TournamentState::Unspecified => "unknown",
    }
}

/// When it was created, as RFC 3339 in UTC.
pub fn created(tournament: &Tournament) -> Option<String> {
    // humantime writes only the years 1970 to 9999.
    let time = tournament.create_time.filter(|time| (0..253_402_300_800).contains(&time.seconds))?;
    Some(humantime::format_rfc3339_seconds(SystemTime::try_from(time).ok()?).to_string())
}

/// Each agent's win rate against each other that it has played.
pub fn win_rates(tournament: &Tournament) -> HashMap<(&str, &str), Estimate> {
    let mut rates = HashMap::new();
    for pairing in &tournament.pairings {
        if let Some(rate) = pairing.win_rate_a {
            let (a, b) = (pairing.a.as_str(), pairing.b.as_str());
            rates.insert((a, b), rate);
            rates.insert(
                (b, a),
                Estimate { value: 1.0 - rate.value, low: 1.0 - rate.high, high: 1.0 - rate.low },
            );
        }
    }
    rates
}

pub fn percent(share: f64) -> String {
    format!("{:.1}", 100.0 * share)
}

/// The whole report of one tournament.
pub fn paragraphs(tournament: &Tournament) -> Vec<String> {
    let mut paragraphs = vec![heading(tournament)];
    if played(tournament) > 0 {
        paragraphs.push(standings(tournament));
        paragraphs
            .push("Percent of matches won by the row against the column, with its 95% interval:".to_owned());
        paragraphs.extend(cross_tables(tournament));
    }
    paragraphs
}

pub fn heading(tournament: &Tournament) -> String {
    let Tournament { id, rules, matches_per_pairing, seed, stop_reason, .. } = tournament;
    let matches = if *matches_per_pairing == 1 { "match" } else { "matches" };
    let settings = format!("Tournament {id}: {}, {matches_per_pairing} {matches} a pairing", plain(rules));
    let progress = format!("{} of {} matches", played(tournament), total(tournament));
    match tournament.state() {
        TournamentState::Complete => {
            format!("{settings}, seed {}", plain(seed.as_deref().unwrap_or_default()))
        }
        TournamentState::Running => format!("{settings}\nRunning: {progress} are played."),
        _ => format!("{settings}\nStopped after {progress}: {}", plain(stop_reason)),
    }
}

fn standings(tournament: &Tournament) -> String {
    let mut totals: HashMap<&str, [u64; 3]> = HashMap::new();
    for pairing in &tournament.pairings {
        for (name, counts) in [
            (&pairing.a, [pairing.wins_a, pairing.wins_b, pairing.forfeits_a]),
            (&pairing.b, [pairing.wins_b, pairing.wins_a, pairing.forfeits_b]),
        ] {
            iter::zip(totals.entry(name).or_default(), counts)
                .for_each(|(total, count)| *total += u64::from(count));
        }
    }
    let rows = tournament.standings.iter().zip(1..).map(|(standing, rank)| {
        let Estimate { value, low, high } = standing.elo.unwrap_or_default();
        let [value, low, high] = [value, low, high].map(|elo| format!("{:+}", elo.round() as i64));
        let counts = totals.get(standing.agent.as_str()).copied().unwrap_or_default();
        let mut row = vec![format!("{rank}"), plain(&standing.agent), value, format!("{low} to {high}")];
        row.extend(counts.map(|count| count.to_string()));
        row
    });
    table(["#", "agent", "Elo", "95% interval", "won", "lost", "forfeited"], [0, 2, 3, 4, 5, 6], rows)
}

fn cross_tables(tournament: &Tournament) -> Vec<String> {
    let rates = win_rates(tournament);
    let ranked: Vec<(&str, usize)> =
        tournament.standings.iter().map(|standing| standing.agent.as_str()).zip(1..).collect();
    let cell = |row, column| match rates.get(&(row, column)) {
        Some(rate) => format!("{}\n{}-{}", percent(rate.value), percent(rate.low), percent(rate.high)),
        None if row == column => String::new(),
        None => "unplayed".to_owned(),
    };
    let label = |&(name, rank): &(&str, usize)| match plain(name) {
        name if name.chars().count() <= CROSS_WIDTH => name,
        _ => format!("#{rank}"),
    };
    let parts = ranked.chunks(CROSS_COLUMNS).map(|columns| {
        let header = ["#".to_owned(), "agent".to_owned()].into_iter().chain(columns.iter().map(label));
        let rows = ranked.iter().map(|&(row, rank)| {
            [rank.to_string(), plain(row)]
                .into_iter()
                .chain(columns.iter().map(|&(column, _)| cell(row, column)))
                .collect()
        });
        table(header, iter::once(0).chain(2..2 + columns.len()), rows)
    });
    parts.collect()
}

/// One line for each tournament.
pub fn list(tournaments: &[Tournament]) -> String {
    let rows = tournaments.iter().map(|tournament| {
        let mut names: Vec<String> =
            tournament.entrants.iter().take(LISTED_NAMES).map(|entrant| plain(&entrant.name)).collect();
        if tournament.entrants.len() > LISTED_NAMES {
            names.push(format!("and {} more", tournament.entrants.len() - LISTED_NAMES));
        }
        vec![
            tournament.id.to_string(),
            created(tournament).unwrap_or_default(),
            plain(&tournament.rules),
            format!("{}/{}", played(tournament), total(tournament)),
            state_name(tournament).to_owned(),
            names.join(", "),
        ]
    });
    table(["id", "created", "rules", "matches", "state", "agents"], [0, 3], rows)
}
