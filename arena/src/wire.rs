//! Conversions to and from the messages of `boneyard.arena.v1`.

use std::{num::NonZero, thread, time::Duration};

use boneyard_dominoes::{Match, Rules, Seed};
use boneyard_proto::{
    arena::v1 as pb,
    status::{invalid, shortened},
};
use tonic::Status;

use crate::{
    StoreError, limits,
    ratings::elo_ratings,
    statistics::{Estimate, win_rate},
    tournament::{FaultKind, Record, Settings, State, Tournament, occupant},
};

const DEFAULT_MOVE_TIME: Duration = Duration::from_secs(5);

/// A request for a tournament, checked, and with its defaults filled in.
pub(crate) struct Order {
    pub entries: Vec<pb::Entry>,
    pub settings: Settings,
    pub max_batch: u32,
    pub concurrency: usize,
}

impl TryFrom<pb::CreateTournamentRequest> for Order {
    type Error = Status;

    fn try_from(request: pb::CreateTournamentRequest) -> Result<Self, Status> {
        let entries = &request.entries;
        if !limits::ENTRANTS.contains(&entries.len()) {
            let (least, most) = limits::ENTRANTS.into_inner();
            return Err(invalid(
                "entries",
                format_args!("a tournament needs {least} to {most} agents, not {}", entries.len()),
            ));
        }
        if let Some(position) = entries.iter().position(|entry| entry.agent.len() > limits::AGENT_BYTES) {
            let problem = format_args!("an agent must be written in at most {} bytes", limits::AGENT_BYTES);
            return Err(invalid(format_args!("entries[{position}].agent"), problem));
        }
        let max_batch = match request.max_batch {
            0 => limits::BATCH,
            size @ ..=limits::BATCH => size,
            size => {
                return Err(invalid(
                    "max_batch",
                    format_args!("a batch may hold at most {} observations, not {size}", limits::BATCH),
                ));
            }
        };
        let concurrency = match request.concurrency {
            // Two jobs a core keep it busy while one waits for an agent. Each agent takes one call
            // at a time, so more jobs than agents would only wait.
            0 => (2 * thread::available_parallelism().map_or(1, NonZero::get)).min(entries.len()),
            jobs @ ..=limits::CONCURRENCY => jobs as usize,
            jobs => {
                return Err(invalid(
                    "concurrency",
                    format_args!("the concurrency may be at most {}, not {jobs}", limits::CONCURRENCY),
                ));
            }
        };
        Ok(Self { settings: settings(&request)?, entries: request.entries, max_batch, concurrency })
    }
}

fn settings(request: &pb::CreateTournamentRequest) -> Result<Settings, Status> {
    let rules = match request.rules.as_str() {
        "" => Rules::default(),
        text => text.parse().map_err(|error| invalid("rules", error))?,
    };
    let matches_per_pairing = request.matches_per_pairing;
    if !limits::MATCHES_PER_PAIRING.contains(&matches_per_pairing) {
        let (least, most) = limits::MATCHES_PER_PAIRING.into_inner();
        let problem = format_args!("a pairing needs {least} to {most} matches, not {matches_per_pairing}");
        return Err(invalid("matches_per_pairing", problem));
    }
    let seed = match request.seed.as_str() {
        "" => Seed::from(rand::random::<u128>()),
        text => text.parse().map_err(|error| invalid("seed", error))?,
    };
    let move_time = request.move_time.map_or(Ok(DEFAULT_MOVE_TIME), Duration::try_from).ok();
    let move_time = move_time
        .filter(|time| limits::MOVE_TIME.contains(time))
        .ok_or_else(|| invalid("move_time", "the move time must be from 1 ms to 1 hour"))?;
    // Agents and the store are told whole milliseconds, so that is what holds.
    let move_time = Duration::from_millis(move_time.as_millis() as u64);
    Ok(Settings { rules, matches_per_pairing, seed, move_time })
}

impl From<&Tournament> for pb::Tournament {
    fn from(tournament: &Tournament) -> Self {
        let settings = &tournament.settings;
        let (state, stop_reason) = match &tournament.state {
            State::Running => (pb::TournamentState::Running, String::new()),
            State::Complete => (pb::TournamentState::Complete, String::new()),
            State::Stopped { reason } => (pb::TournamentState::Stopped, reason.clone()),
        };
        let entrants = tournament.entrants.iter().cloned();
        Self {
            id: tournament.id,
            state: state.into(),
            stop_reason,
            create_time: Some(tournament.created.into()),
            rules: settings.rules.to_string(),
            matches_per_pairing: settings.matches_per_pairing,
            seed: (tournament.state == State::Complete).then(|| settings.seed.to_string()),
            move_time: settings.move_time.try_into().ok(),
            entrants: entrants
                .map(|entrant| pb::Entrant {
                    name: entrant.name,
                    agent: entrant.agent,
                    version: entrant.version,
                })
                .collect(),
            pairings: pairings(tournament),
            standings: standings(tournament),
        }
    }
}

fn pairings(tournament: &Tournament) -> Vec<pb::Pairing> {
    let pairings = tournament.pairings.iter().map(|pairing| {
        let [a, b] = tournament.names(pairing).map(str::to_owned);
        pb::Pairing {
            a,
            b,
            wins_a: pairing.wins[0],
            wins_b: pairing.wins[1],
            forfeits_a: pairing.forfeits[0],
            forfeits_b: pairing.forfeits[1],
            unplayed: tournament.settings.matches_per_pairing.saturating_sub(pairing.played()),
            win_rate_a: win_rate(pairing.wins[0], pairing.wins[1]).map(pb::Estimate::from),
        }
    });
    pairings.collect()
}

fn standings(tournament: &Tournament) -> Vec<pb::Standing> {
    let ratings = elo_ratings(tournament.entrants.len(), &tournament.pairings);
    let mut rated: Vec<_> = tournament.entrants.iter().map(|entrant| &entrant.name).zip(ratings).collect();
    rated.sort_by(|(a, elo_a), (b, elo_b)| elo_b.value.total_cmp(&elo_a.value).then(a.cmp(b)));
    rated.into_iter().map(|(name, elo)| pb::Standing { agent: name.clone(), elo: Some(elo.into()) }).collect()
}

impl From<Estimate> for pb::Estimate {
    fn from(Estimate { value, low, high }: Estimate) -> Self {
        Self { value, low, high }
    }
}

/// Plays a stored match again, and refuses it unless that leads to its stored result.
pub(crate) fn replayed(
    tournament: &Tournament,
    number: u64,
    record: Record,
    with_rounds: bool,
) -> Result<pb::Match, Status> {
    let damaged = || {
        Status::data_loss(format!("match {number} of tournament {} is damaged in the store", tournament.id))
    };
    let rules = tournament.settings.rules;
    let (game, rounds) = Match::replay(rules, record.key, &record.choices).map_err(|_| damaged())?;
    let fault = match (record.fault, game.turn()) {
        (None, None) if game.winner() == Some(record.winner) => None,
        (Some(fault), Some(seat)) if seat % 2 != record.winner => Some(pb::Fault {
            seat: seat as u32,
            kind: pb::FaultKind::from(fault.kind).into(),
            detail: fault.detail,
        }),
        _ => return Err(damaged()),
    };
    let (position, index) = tournament.settings.locate(number);
    let names = tournament.names(tournament.pairings.get(position).ok_or_else(damaged)?);
    Ok(pb::Match {
        number,
        index,
        rules: Some((&rules).into()),
        seats: [0, 1].map(|side| names[occupant(index, side)].to_owned()).into(),
        winner: record.winner as u32,
        scores: game.scores().into(),
        fault,
        rounds: if with_rounds { rounds.iter().map(Into::into).collect() } else { Vec::new() },
    })
}

impl From<FaultKind> for pb::FaultKind {
    fn from(kind: FaultKind) -> Self {
        match kind {
            FaultKind::Illegal => Self::Illegal,
            FaultKind::Error => Self::Error,
            FaultKind::Timeout => Self::Timeout,
            FaultKind::Crash => Self::Crash,
        }
    }
}

impl From<StoreError> for Status {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::NoTournament(_) => Self::not_found(error.to_string()),
            _ => Self::internal(shortened(error)),
        }
    }
}
