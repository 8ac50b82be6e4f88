//! Tournaments as tables.

use std::{collections::HashMap, iter};

use boneyard_proto::arena::v1::{Estimate, Tournament, TournamentState};

use super::{notes, standings, verdict, workers};
use crate::{
    output::{plain, table},
    time,
};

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

/// The whole report of one tournament, or what concerns `only` one agent.
pub fn paragraphs(tournament: &Tournament, only: Option<&str>) -> Vec<String> {
    let mut paragraphs = vec![heading(tournament)];
    if played(tournament) > 0 {
        paragraphs.push(standings::paragraph(tournament));
    }
    let notes = [notes::on_agents(tournament, only), notes::first_faults(tournament, only)].concat();
    paragraphs.extend((!notes.is_empty()).then(|| notes.join("\n")));
    let runner = Some(tournament.gauntlet.as_str()).filter(|name| !name.is_empty());
    match (only.or(runner), &tournament.comparison) {
        (None, Some(comparison)) => {
            paragraphs.push(verdict::paragraph(tournament, comparison, played(tournament)))
        }
        (Some(agent), _) => {
            paragraphs.extend([format!("The matches of {}:", plain(agent)), opponents(tournament, agent)])
        }
        (None, None) if tournament.gauntlet_agents.len() > 1 => {
            for agent in &tournament.gauntlet_agents {
                paragraphs
                    .extend([format!("The matches of {}:", plain(agent)), opponents(tournament, agent)]);
            }
        }
        (None, None) if played(tournament) > 0 => {
            paragraphs.push(
                "Percent of matches won by the row against the column, with its 95% interval:".to_owned(),
            );
            paragraphs.extend(cross_tables(tournament));
        }
        (None, None) => {}
    }
    paragraphs.extend(workers::paragraph(tournament).filter(|_| only.is_none()));
    paragraphs
}

fn opponents(tournament: &Tournament, agent: &str) -> String {
    let rates = win_rates(tournament);
    let rows = tournament.pairings.iter().filter_map(|pairing| {
        let (opponent, counts) = match agent {
            _ if pairing.a == agent => {
                (&pairing.b, [pairing.wins_a, pairing.wins_b, pairing.forfeits_a, pairing.unplayed])
            }
            _ if pairing.b == agent => {
                (&pairing.a, [pairing.wins_b, pairing.wins_a, pairing.forfeits_b, pairing.unplayed])
            }
            _ => return None,
        };
        let rate = rates.get(&(agent, opponent.as_str()));
        let (rate, interval) = rate
            .map(|rate| (percent(rate.value), format!("{}-{}", percent(rate.low), percent(rate.high))))
            .unzip();
        let cells = [plain(opponent), rate.unwrap_or_default(), interval.unwrap_or_default()];
        Some(cells.into_iter().chain(counts.map(|count| count.to_string())).collect())
    });
    table(["opponent", "% won", "95% interval", "won", "lost", "forfeited", "unplayed"], 1..7, rows)
}

pub fn heading(tournament: &Tournament) -> String {
    let Tournament { id, rules, matches_per_pairing, seed, stop_reason, .. } = tournament;
    let matches = if *matches_per_pairing == 1 { "match" } else { "matches" };
    let label =
        if tournament.label.is_empty() { String::new() } else { format!(" ({})", plain(&tournament.label)) };
    let settings =
        format!("Tournament {id}{label}: {}, {matches_per_pairing} {matches} a pairing", plain(rules));
    let progress = format!("{} of {} matches", played(tournament), total(tournament));
    match tournament.state() {
        TournamentState::Complete => {
            format!("{settings}, seed {}", plain(seed.as_deref().unwrap_or_default()))
        }
        _ if is_cut_short(tournament) => format!(
            "{settings}, seed {}\nClosed after {progress}.",
            plain(seed.as_deref().unwrap_or_default())
        ),
        TournamentState::Running => format!("{settings}\nRunning: {progress} are played."),
        _ => format!(
            "{settings}\nStopped after {progress}: {}. `boneyard arena resume {id}{}` goes on.",
            plain(stop_reason),
            if tournament.is_distributed { " --nats URL" } else { "" }
        ),
    }
}

fn is_cut_short(tournament: &Tournament) -> bool {
    tournament.is_closed && tournament.state() != TournamentState::Complete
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
    let has_labels = tournaments.iter().any(|tournament| !tournament.label.is_empty());
    let rows = tournaments.iter().map(|tournament| {
        let mut names: Vec<String> =
            tournament.entrants.iter().take(LISTED_NAMES).map(|entrant| plain(&entrant.name)).collect();
        if tournament.entrants.len() > LISTED_NAMES {
            names.push(format!("and {} more", tournament.entrants.len() - LISTED_NAMES));
        }
        let mut cells = vec![
            tournament.id.to_string(),
            time::moment(tournament.create_time).unwrap_or_default(),
            plain(&tournament.rules),
            format!("{}/{}", played(tournament), total(tournament)),
            if is_cut_short(tournament) { "closed" } else { state_name(tournament) }.to_owned(),
        ];
        cells.extend(has_labels.then(|| plain(&tournament.label)));
        cells.push(names.join(", "));
        cells
    });
    let header = ["id", "created", "rules", "matches", "state", "label", "agents"];
    table(header.into_iter().filter(|&name| has_labels || name != "label"), [0, 3], rows)
}
