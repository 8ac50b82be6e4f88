//! Checking requests, and filling in their defaults.

use std::{
    ops::RangeInclusive,
    time::{Duration, SystemTime},
};

use boneyard_dominoes::{Rules, Seed};
use boneyard_proto::{arena::v1 as pb, status::invalid, std_duration};
use tonic::Status;

use crate::{
    service::request::TournamentRequest,
    tournament::{
        limits,
        settings::{RunOptions, SequentialTest, Settings},
    },
};

const DEFAULT_ELO_GAP: f64 = 10.0;
const DEFAULT_ERROR_RATE: f64 = 0.05;

impl TryFrom<pb::CreateTournamentRequest> for TournamentRequest {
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
        let entry = |(position, wire): (usize, &pb::Entry)| {
            wire.clone()
                .try_into()
                .map_err(|(field, problem)| invalid(format_args!("entries[{position}].{field}"), problem))
        };
        let entries = entries.iter().enumerate().map(entry).collect::<Result<Vec<_>, _>>()?;
        if request.comparison.is_some() && entries.len() != 2 {
            return Err(invalid(
                "entries",
                format_args!("a comparison needs 2 agents, not {}", entries.len()),
            ));
        }
        if request.request_id.len() > limits::REQUEST_ID_BYTES {
            return Err(invalid(
                "request_id",
                format_args!("a request id has at most {} bytes", limits::REQUEST_ID_BYTES),
            ));
        }
        if request.gauntlet_agents.len() > *limits::ENTRANTS.end() {
            return Err(invalid("gauntlet_agents", "there are more of them than a tournament has agents"));
        }
        let unless_empty = |text: String| Some(text).filter(|text| !text.is_empty());
        Ok(Self {
            settings: settings(&request)?,
            has_chosen_seed: !request.seed.is_empty(),
            options: run_options(request.options)?,
            entries,
            gauntlet: unless_empty(request.gauntlet).into_iter().chain(request.gauntlet_agents).collect(),
            keep_going: request.keep_going,
            request_id: unless_empty(request.request_id),
            label: String::new(),
            league: None,
        })
    }
}

pub(crate) fn run_options(wire: Option<pb::RunOptions>) -> Result<RunOptions, Status> {
    let wire = wire.unwrap_or_default();
    if wire.max_batch > limits::BATCH {
        let problem =
            format_args!("a batch may hold at most {} observations, not {}", limits::BATCH, wire.max_batch);
        return Err(invalid("options.max_batch", problem));
    }
    if wire.concurrency > limits::CONCURRENCY {
        let problem =
            format_args!("the concurrency may be at most {}, not {}", limits::CONCURRENCY, wire.concurrency);
        return Err(invalid("options.concurrency", problem));
    }
    let deadline = duration(
        wire.deadline,
        limits::DEADLINE,
        "options.deadline",
        "the deadline must be from 1 ms to 1 year",
    )?;
    let problem = "the time before a withdrawal must be from 1 ms to 1 day";
    Ok(RunOptions {
        max_batch: Some(wire.max_batch).filter(|&size| size > 0),
        concurrency: Some(wire.concurrency).filter(|&jobs| jobs > 0),
        withdraw_after: duration(
            wire.withdraw_after,
            limits::WITHDRAW_AFTER,
            "options.withdraw_after",
            problem,
        )?,
        stop_time: deadline.map(|deadline| SystemTime::now() + deadline),
        is_distributed: false,
    })
}

pub(crate) fn settings(request: &pb::CreateTournamentRequest) -> Result<Settings, Status> {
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
    let move_time = duration(
        request.move_time,
        limits::MOVE_TIME,
        "move_time",
        "the move time must be from 1 ms to 1 hour",
    )?;
    let test = request.comparison.map(sequential_test).transpose()?;
    Ok(Settings {
        rules,
        matches_per_pairing,
        seed,
        move_time: move_time.unwrap_or(limits::DEFAULT_MOVE_TIME),
        test,
    })
}

fn sequential_test(wire: pb::SequentialTest) -> Result<SequentialTest, Status> {
    let (elo0, elo1) = (wire.elo0, wire.elo1.unwrap_or(wire.elo0 + DEFAULT_ELO_GAP));
    if !(-limits::ELO <= elo0 && elo0 < elo1 && elo1 <= limits::ELO) {
        let problem =
            format_args!("elo1 must be above elo0, and both within ±{}, not {elo1} and {elo0}", limits::ELO);
        return Err(invalid("comparison", problem));
    }
    let rate = |name, rate: Option<f64>| match rate.unwrap_or(DEFAULT_ERROR_RATE) {
        rate @ 1e-12..0.5 => Ok(rate),
        rate => Err(invalid(
            format_args!("comparison.{name}"),
            format_args!("{name} must be above 0 and below 0.5, not {rate}"),
        )),
    };
    Ok(SequentialTest { elo0, elo1, alpha: rate("alpha", wire.alpha)?, beta: rate("beta", wire.beta)? })
}

/// Agents and the store are told whole milliseconds, so that is what holds.
fn duration(
    wire: Option<boneyard_proto::Duration>,
    allowed: RangeInclusive<Duration>,
    field: &str,
    problem: &str,
) -> Result<Option<Duration>, Status> {
    let Some(wire) = wire else { return Ok(None) };
    let time =
        std_duration(wire).filter(|time| allowed.contains(time)).ok_or_else(|| invalid(field, problem))?;
    Ok(Some(Duration::from_millis(time.as_millis() as u64)))
}

pub(crate) fn label(text: &str) -> Result<String, Status> {
    let label = text.trim();
    if label.len() > limits::LABEL_BYTES || label.contains(char::is_control) {
        return Err(invalid(
            "label",
            format_args!("a label is one line of at most {} bytes", limits::LABEL_BYTES),
        ));
    }
    Ok(label.to_owned())
}

/// Each once.
pub(crate) fn ids_to_delete(mut ids: Vec<u64>) -> Result<Vec<u64>, Status> {
    ids.sort_unstable();
    ids.dedup();
    if ids.len() > limits::DELETED_AT_ONCE {
        return Err(invalid(
            "tournament_ids",
            format_args!("at most {} tournaments are deleted at once", limits::DELETED_AT_ONCE),
        ));
    }
    Ok(ids)
}
