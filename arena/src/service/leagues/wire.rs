//! Conversions to and from the messages of `boneyard.league.v1`.

use std::time::SystemTime;

use boneyard_proto::{arena::v1 as arena, league::v1 as pb, status::invalid};
use tonic::Status;

use crate::{
    league::table::{Results, Row, Table},
    service::wire::requests::settings,
    tournament::{
        league::{
            Competitor, Content, League, LeagueEntry, LeagueSettings, LeagueState, VersionFault, VersionState,
        },
        limits,
        user::Caller,
    },
};

const MATCHES: u32 = 100;
const AGENT_MEMORY: u64 = 512 << 20;

pub(super) fn league_settings(request: &pb::CreateLeagueRequest) -> Result<LeagueSettings, Status> {
    let matches_per_pairing =
        Some(request.matches_per_pairing).filter(|&matches| matches > 0).unwrap_or(MATCHES);
    let (rules, move_time) = (request.rules.clone(), request.move_time);
    let usual = settings(&arena::CreateTournamentRequest {
        rules,
        matches_per_pairing,
        move_time,
        ..Default::default()
    })?;
    let agent_memory = Some(request.agent_memory_bytes).filter(|&bytes| bytes > 0).unwrap_or(AGENT_MEMORY);
    if !limits::AGENT_MEMORY.contains(&agent_memory) {
        return Err(invalid("agent_memory_bytes", "an agent's memory is from 16 MiB to 1 TiB"));
    }
    let closes = |time: boneyard_proto::Timestamp| {
        // Up to the year 9999, as protobuf has it.
        let time = Some(time).filter(|time| (0..253_402_300_800).contains(&time.seconds) && time.nanos >= 0);
        time.and_then(|time| SystemTime::try_from(time).ok())
            .ok_or_else(|| invalid("due_time", "a time is from 1970 to 9999"))
    };
    let closes = request.due_time.map(closes).transpose()?;
    Ok(LeagueSettings {
        rules: usual.rules,
        matches_per_pairing,
        move_time: usual.move_time,
        agent_memory,
        closes,
    })
}

/// Without its table.
pub(super) fn league(caller: &Caller, league: &League) -> pb::League {
    let LeagueSettings { rules, matches_per_pairing, move_time, agent_memory, closes } = league.settings;
    let state = match league.state {
        LeagueState::Open => pb::LeagueState::Open,
        LeagueState::Closing => pb::LeagueState::Closing,
        LeagueState::Closed => pb::LeagueState::Closed,
    };
    let told = |problem: &String| {
        if caller.is_admin() {
            problem.clone()
        } else {
            "the server has trouble, of which its admins are told".to_owned()
        }
    };
    pb::League {
        name: league.name.clone(),
        rules: rules.to_string(),
        matches_per_pairing,
        move_time: move_time.try_into().ok(),
        agent_memory_bytes: agent_memory,
        due_time: closes.map(Into::into),
        create_time: Some(league.created.into()),
        state: state.into(),
        pending: league.pending().map(|competitor| version(caller, competitor)).collect(),
        unlisted_entries: league
            .entries
            .iter()
            .filter(|entry| entry.is_retired || entry.current().is_none())
            .map(|entry| entry.name.clone())
            .collect(),
        problem: league.problem.as_ref().map(told).unwrap_or_default(),
        ..Default::default()
    }
}

pub(super) fn standing(Row { competitor: (entry, version), results, lead }: Row) -> pb::Standing {
    pb::Standing {
        entry: entry.name.clone(),
        version: version.number,
        results: Some(results.into()),
        lead: lead.map(Into::into),
        is_anchor: entry.is_anchor,
    }
}

/// Without its results.
pub(super) fn version(caller: &Caller, (entry, version): Competitor) -> pb::Version {
    let state = match version.state {
        VersionState::Waiting => pb::VersionState::Waiting,
        VersionState::Checking => pb::VersionState::Checking,
        VersionState::Playing => pb::VersionState::Playing,
        VersionState::Played => pb::VersionState::Played,
        VersionState::Failed => pb::VersionState::Failed,
        VersionState::Replaced => pb::VersionState::Replaced,
    };
    pb::Version {
        entry: entry.name.clone(),
        number: version.number,
        hash: if let Content::Code(hash) = &version.content { hash.clone() } else { String::new() },
        submit_time: Some(version.submitted.into()),
        state: state.into(),
        problem: version
            .problem
            .clone()
            .filter(|_| caller.acts_for(entry.owner.as_deref()))
            .unwrap_or_default(),
        ..Default::default()
    }
}

/// `shown` is the table that the league now shows, and `faults` are those of the entry's current version in it.
pub(super) fn entry(
    caller: &Caller,
    (league, entry): (&League, &LeagueEntry),
    [pooled, shown]: [&Table; 2],
    faults: Vec<VersionFault>,
) -> pb::Entry {
    let with_results = |Row { competitor: (_, one), results, lead }: Row| {
        let told = version(caller, (entry, one));
        let own = pooled.meetings.iter().filter(|meeting| meeting.runner == Some(one.id));
        let mut tournament_ids: Vec<_> = own.map(|meeting| meeting.tournament).collect();
        tournament_ids.dedup();
        pb::Version { results: Some(results.into()), lead: lead.map(Into::into), tournament_ids, ..told }
    };
    let mut versions: Vec<_> =
        pooled.rows(entry.versions.iter().map(|one| (entry, one))).into_iter().map(with_results).collect();
    versions.sort_by_key(|one| one.number);
    let opponents = shown.meetings.iter().filter_map(|meeting| {
        let side = meeting.side_of(entry.current()?.id)?;
        let (other, version) =
            league.versions().find(|(_, version)| version.id == meeting.versions[1 - side])?;
        Some(pb::Opponent {
            entry: other.name.clone(),
            version: version.number,
            wins: meeting.wins[side],
            losses: meeting.wins[1 - side],
            forfeits: meeting.forfeits[side],
            tournament_id: meeting.tournament,
        })
    });
    let fault = |fault: VersionFault| pb::Fault {
        kind: arena::FaultKind::from(fault.kind).into(),
        count: fault.count,
        tournament_id: fault.tournament,
        match_number: fault.number,
        detail: if caller.acts_for(entry.owner.as_deref()) { fault.detail } else { String::new() },
    };
    pb::Entry {
        name: entry.name.clone(),
        owner: entry.owner.clone().unwrap_or_default(),
        is_retired: entry.is_retired,
        versions,
        opponents: opponents.collect(),
        faults: faults.into_iter().map(fault).collect(),
    }
}

impl From<Results> for pb::Results {
    fn from(Results { elo, wins, losses, forfeits }: Results) -> Self {
        Self { elo: elo.map(Into::into), wins, losses, forfeits }
    }
}
