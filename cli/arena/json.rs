//! A tournament as `--json` prints it. Scripts rely on these keys: add to them, and change none.

use std::collections::BTreeMap;

use boneyard_proto::arena::v1::{
    Comparison, Estimate, Pairing, PairingMember, Standing, Tournament, TournamentState, Verdict,
};
use serde::Serialize;

use super::{faults, report, standings};
use crate::time;

#[derive(Serialize)]
pub struct TournamentJson<'a> {
    id: u64,
    rules: &'a str,
    seed: Option<&'a str>,
    complete: bool,
    state: &'static str,
    stop_reason: Option<&'a str>,
    create_time: Option<String>,
    matches_per_pairing: u32,
    move_time_ms: Option<f64>,
    entrants: Vec<EntrantJson<'a>>,
    pairings: Vec<PairingJson<'a>>,
    standings: Vec<StandingJson<'a>>,
    gauntlet: Option<&'a str>,
    gauntlet_agents: &'a [String],
    label: Option<&'a str>,
    is_closed: bool,
    is_game: bool,
    is_distributed: bool,
    workers: Vec<WorkerJson<'a>>,
    #[serde(flatten)]
    comparison: Option<ComparisonJson>,
}

#[derive(Serialize)]
struct ComparisonJson {
    verdict: &'static str,
    elo0: f64,
    elo1: f64,
    alpha: f64,
    beta: f64,
    llr: f64,
    llr_low: f64,
    llr_high: f64,
}

#[derive(Serialize)]
struct WorkerJson<'a> {
    name: &'a str,
    matches: u64,
    is_live: bool,
    problem: Option<&'a str>,
}

#[derive(Serialize)]
struct EntrantJson<'a> {
    name: &'a str,
    agent: &'a str,
    version: &'a str,
    changed_to: Option<&'a str>,
    move_time_ms: Option<f64>,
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
    stalled_by: Option<&'a str>,
}

#[derive(Serialize)]
struct StandingJson<'a> {
    agent: &'a str,
    elo: Option<f64>,
    elo_low: Option<f64>,
    elo_high: Option<f64>,
    told_apart: Option<bool>,
    wins: u64,
    losses: u64,
    decisions: u64,
    mean_think_ms: Option<f64>,
    worst_think_ms: Option<f64>,
    faults: BTreeMap<&'static str, u64>,
    withdrawn: Option<&'a str>,
}

impl TournamentJson<'_> {
    /// Keeps the pairings and the standing of one agent.
    pub fn keep_only(&mut self, agent: &str) {
        self.pairings.retain(|pairing| [pairing.a, pairing.b].contains(&agent));
        self.standings.retain(|standing| standing.agent == agent);
    }
}

fn unless_empty(text: &str) -> Option<&str> {
    Some(text).filter(|text| !text.is_empty())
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
            stop_reason: unless_empty(&tournament.stop_reason),
            create_time: time::moment(tournament.create_time),
            move_time_ms: time::millis(tournament.move_time),
            matches_per_pairing: tournament.matches_per_pairing,
            entrants: entrants
                .map(|entrant| EntrantJson {
                    name: &entrant.name,
                    agent: &entrant.agent,
                    version: &entrant.version,
                    changed_to: unless_empty(&entrant.changed_to),
                    move_time_ms: time::millis(entrant.move_time),
                })
                .collect(),
            pairings: tournament.pairings.iter().map(Into::into).collect(),
            standings: tournament.standings.iter().map(Into::into).collect(),
            gauntlet: unless_empty(&tournament.gauntlet),
            gauntlet_agents: &tournament.gauntlet_agents,
            label: unless_empty(&tournament.label),
            is_closed: tournament.is_closed,
            is_game: tournament.is_game,
            is_distributed: tournament.is_distributed,
            workers: tournament
                .workers
                .iter()
                .map(|worker| WorkerJson {
                    name: &worker.name,
                    matches: worker.matches,
                    is_live: worker.is_live,
                    problem: unless_empty(&worker.problem),
                })
                .collect(),
            comparison: tournament.comparison.as_ref().map(Into::into),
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
            stalled_by: match pairing.stalled_by() {
                PairingMember::A => Some(&pairing.a),
                PairingMember::B => Some(&pairing.b),
                PairingMember::Unspecified => None,
            },
        }
    }
}

impl<'a> From<&'a Standing> for StandingJson<'a> {
    fn from(standing: &'a Standing) -> Self {
        let elo = |part: fn(Estimate) -> f64| standing.elo.map(|elo| rounded(part(elo), 1));
        Self {
            agent: &standing.agent,
            elo: elo(|elo| elo.value),
            elo_low: elo(|elo| elo.low),
            elo_high: elo(|elo| elo.high),
            told_apart: standings::is_told_apart(standing),
            wins: standing.wins,
            losses: standing.losses,
            decisions: standing.decisions,
            mean_think_ms: time::millis(standing.mean_think_time),
            worst_think_ms: time::millis(standing.worst_think_time),
            faults: faults::counts(standing).into(),
            withdrawn: unless_empty(&standing.withdrawn),
        }
    }
}

impl From<&Comparison> for ComparisonJson {
    fn from(comparison: &Comparison) -> Self {
        let test = comparison.test.unwrap_or_default();
        let [llr, llr_low, llr_high] =
            [comparison.llr, comparison.llr_low, comparison.llr_high].map(|llr| rounded(llr, 4));
        let verdict = match comparison.verdict() {
            Verdict::Better => "better",
            Verdict::NotBetter => "not_better",
            Verdict::Undecided | Verdict::Unspecified => "undecided",
        };
        Self {
            verdict,
            elo0: test.elo0,
            elo1: test.elo1(),
            alpha: test.alpha(),
            beta: test.beta(),
            llr,
            llr_low,
            llr_high,
        }
    }
}
