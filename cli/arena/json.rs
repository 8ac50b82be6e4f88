//! A tournament as `--json` prints it. Scripts rely on these keys: add to them, and change none.

use boneyard_proto::arena::v1::{Estimate, Pairing, Standing, Tournament, TournamentState};
use serde::Serialize;

use super::report;

#[derive(Serialize)]
pub struct TournamentJson<'a> {
    id: u64,
    rules: &'a str,
    seed: Option<&'a str>,
    complete: bool,
    state: &'static str,
    stop_reason: Option<&'a str>,
    created: Option<String>,
    matches_per_pairing: u32,
    entrants: Vec<EntrantJson<'a>>,
    pairings: Vec<PairingJson<'a>>,
    standings: Vec<StandingJson<'a>>,
}

#[derive(Serialize)]
struct EntrantJson<'a> {
    name: &'a str,
    agent: &'a str,
    version: &'a str,
}

#[derive(Serialize)]
struct PairingJson<'a> {
    a: &'a str,
    b: &'a str,
    wins_a: u32,
    wins_b: u32,
    forfeits_a: u32,
    forfeits_b: u32,
    unplayed: u32,
    win_rate_a: Option<f64>,
    win_rate_a_low: Option<f64>,
    win_rate_a_high: Option<f64>,
}

#[derive(Serialize)]
struct StandingJson<'a> {
    agent: &'a str,
    elo: f64,
    elo_low: f64,
    elo_high: f64,
}

/// Rounds away the digits that mean nothing, and the sign of a zero.
pub fn rounded(value: f64, decimals: i32) -> f64 {
    let scale = 10_f64.powi(decimals);
    (value * scale).round() / scale + 0.0
}

impl<'a> From<&'a Tournament> for TournamentJson<'a> {
    fn from(tournament: &'a Tournament) -> Self {
        let entrants = tournament.entrants.iter();
        Self {
            id: tournament.id,
            rules: &tournament.rules,
            seed: tournament.seed.as_deref(),
            complete: tournament.state() == TournamentState::Complete,
            state: report::state_name(tournament),
            stop_reason: Some(tournament.stop_reason.as_str()).filter(|reason| !reason.is_empty()),
            created: report::created(tournament),
            matches_per_pairing: tournament.matches_per_pairing,
            entrants: entrants
                .map(|entrant| EntrantJson {
                    name: &entrant.name,
                    agent: &entrant.agent,
                    version: &entrant.version,
                })
                .collect(),
            pairings: tournament.pairings.iter().map(Into::into).collect(),
            standings: tournament.standings.iter().map(Into::into).collect(),
        }
    }
}

impl<'a> From<&'a Pairing> for PairingJson<'a> {
    fn from(pairing: &'a Pairing) -> Self {
        let rate = |part: fn(Estimate) -> f64| pairing.win_rate_a.map(|rate| rounded(part(rate), 6));
        Self {
            a: &pairing.a,
            b: &pairing.b,
            wins_a: pairing.wins_a,
            wins_b: pairing.wins_b,
            forfeits_a: pairing.forfeits_a,
            forfeits_b: pairing.forfeits_b,
            unplayed: pairing.unplayed,
            win_rate_a: rate(|rate| rate.value),
            win_rate_a_low: rate(|rate| rate.low),
            win_rate_a_high: rate(|rate| rate.high),
        }
    }
}

impl<'a> From<&'a Standing> for StandingJson<'a> {
    fn from(standing: &'a Standing) -> Self {
        let Estimate { value, low, high } = standing.elo.unwrap_or_default();
        Self {
            agent: &standing.agent,
            elo: rounded(value, 1),
            elo_low: rounded(low, 1),
            elo_high: rounded(high, 1),
        }
    }
}
