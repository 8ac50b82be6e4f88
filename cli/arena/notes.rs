//! The remarks on single agents that go with the standings.

use std::collections::BTreeMap;

use boneyard_proto::arena::v1::{FaultCount, PairingMember, Tournament};

use super::faults;
use crate::{
    output::{indented, plain},
    time,
};

const LISTED_OPPONENTS: usize = 5;

/// Changed versions, time limits that differ, withdrawals and stopped pairings: of all agents, or of `only` one.
pub fn on_agents(tournament: &Tournament, only: Option<&str>) -> Vec<String> {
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
    for entrant in tournament.entrants.iter().filter(|entrant| entrant.move_time.is_some()) {
        let [own, usual] = [entrant.move_time, tournament.move_time].map(time::text);
        notes.push((
            &entrant.name,
            format!("has a time limit of {own} a call, where the tournament's is {usual}."),
        ));
    }
    for standing in tournament.standings.iter().filter(|standing| !standing.withdrawn.is_empty()) {
        notes.push((&standing.agent, format!("was withdrawn: {}", indented(&standing.withdrawn))));
    }
    let mut stalled = BTreeMap::<&str, Vec<String>>::new();
    for pairing in &tournament.pairings {
        match pairing.stalled_by() {
            PairingMember::A => stalled.entry(&pairing.a).or_default().push(plain(&pairing.b)),
            PairingMember::B => stalled.entry(&pairing.b).or_default().push(plain(&pairing.a)),
            PairingMember::Unspecified => {}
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

/// Where to see each agent's faults.
pub fn first_faults(tournament: &Tournament, only: Option<&str>) -> Vec<String> {
    let wanted =
        tournament.standings.iter().filter(|standing| only.is_none_or(|only| only == standing.agent));
    let faults =
        wanted.flat_map(|standing| standing.faults.iter().map(|fault| (plain(&standing.agent), fault)));
    let pointer = |(agent, fault): (String, &FaultCount)| {
        let kind = faults::name(fault.kind());
        format!(
            "{agent}: `boneyard arena replay {} {}` shows its first fault of the kind {kind}.",
            tournament.id, fault.first_match
        )
    };
    faults.map(pointer).collect()
}
