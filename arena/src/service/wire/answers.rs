//! Putting tournaments and matches into messages.

use std::time::Duration;

use boneyard_dominoes::{Match, MatchKey, Rules};
use boneyard_proto::arena::v1 as pb;
use tonic::Status;

use crate::{
    blocking::spawn_blocking,
    statistics::{
        interval::{Estimate, win_rate},
        ratings::ranking,
        sprt::is_settled,
    },
    store::{error::StoreError, matches::Stored},
    tournament::{
        pairing::Pairing,
        record::{Fault, occupant, winner},
        settings::{SequentialTest, Settings},
        state::{State, Tournament, WorkerState},
    },
};

/// Rating a large tournament, or replaying a page of matches, would hold up the runs that share the async runtime.
pub(crate) async fn off_runtime<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Status> {
    spawn_blocking(work).await.map_err(|error| Status::internal(error.to_string()))
}

impl From<&Tournament> for pb::Tournament {
    fn from(tournament: &Tournament) -> Self {
        let settings = &tournament.settings;
        let (state, stop_reason) = match &tournament.state {
            State::Running => (pb::TournamentState::Running, String::new()),
            State::Complete => (pb::TournamentState::Complete, String::new()),
            State::Stopped { reason } => (pb::TournamentState::Stopped, reason.clone()),
        };
        let (entrants, gauntlet_agents) = (tournament.entrants.iter().cloned(), tournament.gauntlet());
        Self {
            id: tournament.id,
            state: state.into(),
            stop_reason,
            create_time: Some(tournament.created.into()),
            rules: settings.rules.to_string(),
            matches_per_pairing: settings.matches_per_pairing,
            seed: (tournament.state == State::Complete || tournament.is_closed)
                .then(|| settings.seed.to_string()),
            move_time: settings.move_time.try_into().ok(),
            entrants: entrants
                .map(|entrant| pb::Entrant {
                    name: entrant.name,
                    agent: entrant.agent,
                    version: entrant.identity.map(|identity| identity.version).unwrap_or_default(),
                    changed_to: entrant.changed_to.unwrap_or_default(),
                    move_time: entrant.move_time.and_then(|time| time.try_into().ok()),
                })
                .collect(),
            pairings: pairings(tournament),
            standings: standings(tournament),
            gauntlet: if let [only] = &gauntlet_agents[..] { only.clone() } else { String::new() },
            gauntlet_agents,
            label: tournament.label.clone(),
            is_closed: tournament.is_closed,
            comparison: settings.test.map(|test| comparison(test, &tournament.pairings[0])),
            is_distributed: tournament.options.is_distributed,
            workers: tournament.workers.iter().cloned().map(Into::into).collect(),
            is_game: tournament.is_game,
            league: tournament.league.clone().unwrap_or_default(),
        }
    }
}

fn pairings(tournament: &Tournament) -> Vec<pb::Pairing> {
    let pairings = tournament.pairings.iter().map(|pairing| {
        let [a, b] = tournament.names(pairing).map(str::to_owned);
        let stalled_by = pairing.streaks.stalled_by().filter(|_| !is_settled(&tournament.settings, pairing));
        pb::Pairing {
            a,
            b,
            wins_a: pairing.wins[0],
            wins_b: pairing.wins[1],
            forfeits_a: pairing.forfeits[0],
            forfeits_b: pairing.forfeits[1],
            unplayed: tournament.settings.matches_per_pairing.saturating_sub(pairing.played()),
            win_rate_a: win_rate(pairing.wins[0], pairing.wins[1]).map(pb::Estimate::from),
            stalled_by: stalled_by
                .map_or(pb::PairingMember::Unspecified, |side| {
                    [pb::PairingMember::A, pb::PairingMember::B][side]
                })
                .into(),
        }
    });
    pairings.collect()
}

fn comparison(test: SequentialTest, pairing: &Pairing) -> pb::Comparison {
    let (results, [llr_low, llr_high]) = (pairing.wins_in_entry_order(), test.bounds());
    let verdict = match test.verdict(results) {
        None => pb::Verdict::Undecided,
        Some(true) => pb::Verdict::Better,
        Some(false) => pb::Verdict::NotBetter,
    };
    let SequentialTest { elo0, elo1, alpha, beta } = test;
    pb::Comparison {
        test: Some(pb::SequentialTest { elo0, elo1: Some(elo1), alpha: Some(alpha), beta: Some(beta) }),
        verdict: verdict.into(),
        llr: test.llr(results),
        llr_low,
        llr_high,
    }
}

fn standings(tournament: &Tournament) -> Vec<pb::Standing> {
    let mut standings: Vec<_> = tournament
        .entrants
        .iter()
        .map(|entrant| pb::Standing {
            agent: entrant.name.clone(),
            decisions: entrant.think_time.decisions,
            mean_think_time: entrant.think_time.mean().and_then(|mean| mean.try_into().ok()),
            worst_think_time: entrant
                .think_time
                .mean()
                .and_then(|_| entrant.think_time.worst.try_into().ok()),
            faults: entrant
                .faults
                .iter()
                .map(|fault| pb::FaultCount {
                    kind: pb::FaultKind::from(fault.kind).into(),
                    count: fault.count,
                    first_match: fault.first_match,
                })
                .collect(),
            withdrawn: entrant.withdrawn.clone().unwrap_or_default(),
            ..pb::Standing::default()
        })
        .collect();
    for Pairing { entrants, wins, .. } in &tournament.pairings {
        for side in 0..2 {
            standings[entrants[side]].wins += u64::from(wins[side]);
            standings[entrants[side]].losses += u64::from(wins[1 - side]);
        }
    }
    let mut ranked = Vec::new();
    for rank in ranking(&tournament.pairings) {
        let (elo, lead) = (Some(rank.elo.into()), rank.lead.map(Into::into));
        ranked.push(pb::Standing { elo, lead, ..standings[rank.entrant].clone() });
    }
    ranked.extend(standings.into_iter().filter(|standing| standing.wins + standing.losses == 0));
    ranked
}

impl From<WorkerState> for pb::Worker {
    fn from(WorkerState { name, matches, is_live, problem }: WorkerState) -> Self {
        Self { name, matches, is_live, problem: problem.unwrap_or_default() }
    }
}

impl From<Estimate> for pb::Estimate {
    fn from(Estimate { value, low, high }: Estimate) -> Self {
        Self { value, low, high }
    }
}

/// Plays a stored match again, and refuses it unless it has the deals of its number and reaches its stored result.
pub(crate) fn replayed(
    tournament: &Tournament,
    Stored { number, record, worker_name }: Stored,
    with_rounds: bool,
    with_decisions: bool,
) -> Result<pb::Match, StoreError> {
    let damaged = || StoreError::damaged_match(tournament.id, number);
    let Settings { rules, seed, .. } = tournament.settings;
    let (position, index) = tournament.settings.locate(number);
    let pairing = &tournament.pairings[position];
    let names = tournament.names(pairing);
    let (game, rounds) = Match::replay(rules, record.key, &record.choices).map_err(|_| damaged())?;
    // A person is the first entrant.
    let person = pairing.entrants.iter().position(|&entrant| entrant == 0).filter(|_| tournament.is_game);
    let found = match winner(&game, record.fault.as_ref()) {
        // They win by any fault, though the agent may have made it on their side.
        Some(_) if tournament.is_game && record.fault.is_some() => person,
        found => found,
    };
    if found != Some(record.winner) || record.key != MatchKey::derive(seed, &rules, names, index) {
        return Err(damaged());
    }
    let move_times = [0, 1].map(|side| tournament.move_time_of(pairing.entrants[occupant(index, side)]));
    Ok(pb::Match {
        number,
        index,
        rules: Some((&rules).into()),
        seats: [0, 1].map(|side| names[occupant(index, side)].to_owned()).into(),
        winner: record.winner as u32,
        scores: game.scores().into(),
        fault: game.turn().zip(record.fault).map(|(seat, fault)| fault_of(seat, fault)),
        worker: worker_name.unwrap_or_default(),
        person_seat: person.map(|seat| seat as u32),
        rounds: if with_rounds { rounds.iter().map(Into::into).collect() } else { Vec::new() },
        decisions: if with_decisions { decisions(rules, move_times, &game) } else { Vec::new() },
    })
}

pub(super) fn fault_of(seat: usize, Fault { kind, detail }: Fault) -> pb::Fault {
    pb::Fault { seat: seat as u32, kind: pb::FaultKind::from(kind).into(), detail }
}

/// `move_times` are by side.
fn decisions(rules: Rules, move_times: [Duration; 2], played: &Match) -> Vec<pb::RecordedDecision> {
    let mut game = Match::new(rules, played.key());
    let decision = |&index: &u8| {
        let round = game.round_number() as u32;
        let observation = (&game.observe(move_times[game.turn()? % 2])?).into();
        game.choose(index.into()).ok()?;
        Some(pb::RecordedDecision { round, observation: Some(observation), move_index: index.into() })
    };
    played.choices().iter().map_while(decision).collect()
}
