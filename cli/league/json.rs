//! Leagues as `--json` prints them. Scripts rely on these keys: add to them, and change none.

use boneyard_proto::{arena::v1::Estimate, league::v1 as pb};
use serde_json::{Value, json};

use crate::{
    arena::{faults, rounded},
    output::word_for,
    time,
};

pub fn settings(league: &pb::League) -> Value {
    json!({
        "name": league.name,
        "rules": league.rules,
        "state": word_for(league.state().as_str_name()),
        "matches_per_pairing": league.matches_per_pairing,
        "move_time_ms": time::millis(league.move_time),
        "agent_memory_bytes": league.agent_memory_bytes,
        "create_time": time::moment(league.create_time),
        "due_time": time::moment(league.due_time),
        "problem": unless_empty(&league.problem),
    })
}

pub fn league(league: &pb::League) -> Value {
    let standing = |row: &pb::Standing| {
        let told_apart = row.lead.map(|lead| lead.low > 0.0);
        with_results(
            json!({"entry": row.entry, "version": row.version, "is_anchor": row.is_anchor, "told_apart": told_apart}),
            row.results,
        )
    };
    let mut value = settings(league);
    value["standings"] = league.standings.iter().map(standing).collect();
    value["pending"] = league.pending.iter().map(version).collect();
    value["unlisted_entries"] = league.unlisted_entries.clone().into();
    value["unplayed"] = league.unplayed.into();
    value["final_tournaments"] = league.final_tournament_ids.clone().into();
    value
}

pub fn version(version: &pb::Version) -> Value {
    let value = json!({
        "entry": version.entry,
        "version": version.number,
        "hash": unless_empty(&version.hash),
        "submit_time": time::moment(version.submit_time),
        "state": word_for(version.state().as_str_name()),
        "problem": unless_empty(&version.problem),
        "tournaments": version.tournament_ids,
        "told_apart": version.lead.map(|lead| lead.low > 0.0),
    });
    with_results(value, version.results)
}

pub fn entry(entry: &pb::Entry) -> Value {
    let opponent = |one: &pb::Opponent| json!({"entry": one.entry, "version": one.version, "wins": one.wins, "losses": one.losses, "forfeits": one.forfeits, "tournament": one.tournament_id});
    let fault = |one: &pb::Fault| json!({"kind": faults::name(one.kind()), "count": one.count, "tournament": one.tournament_id, "match": one.match_number, "detail": unless_empty(&one.detail)});
    json!({
        "entry": entry.name,
        "owner": unless_empty(&entry.owner),
        "is_retired": entry.is_retired,
        "versions": entry.versions.iter().map(version).collect::<Value>(),
        "opponents": entry.opponents.iter().map(opponent).collect::<Value>(),
        "faults": entry.faults.iter().map(fault).collect::<Value>(),
    })
}

pub fn log(log: &pb::GetLogResponse) -> Value {
    let mut value = version(&log.version.clone().unwrap_or_default());
    value["check_log"] = log.check_log.clone().into();
    value["play_log"] = log.play_log.clone().into();
    value
}

/// Those that the answer does not have are null.
fn with_results(mut value: Value, results: Option<pb::Results>) -> Value {
    let elo = |part: fn(Estimate) -> f64| {
        results.and_then(|results| results.elo).map(|elo| rounded(part(elo), 1)).into()
    };
    value["elo"] = elo(|elo| elo.value);
    value["elo_low"] = elo(|elo| elo.low);
    value["elo_high"] = elo(|elo| elo.high);
    value["wins"] = results.map(|results| results.wins).into();
    value["losses"] = results.map(|results| results.losses).into();
    value["forfeits"] = results.map(|results| results.forfeits).into();
    value
}

fn unless_empty(text: &str) -> Option<&str> {
    Some(text).filter(|text| !text.is_empty())
}
