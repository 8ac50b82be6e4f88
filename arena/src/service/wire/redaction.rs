//! Taking out of an answer what may quote an agent, or name the server's commands and addresses.

use boneyard_proto::arena::v1 as pb;
use tonic::{Code, Status};

use crate::tournament::{state::Tournament, user::Caller};

const FOR_ADMINS: &str = "only admins are told why";
const PRIVATE: &str = "only its owner and admins are told why";

/// A tournament as this caller may see it.
pub(crate) fn tournament_for(caller: &Caller, tournament: &Tournament) -> pb::Tournament {
    let mut message = pb::Tournament::from(tournament);
    redact_tournament(caller, tournament, &mut message);
    message
}

pub(crate) fn redact_tournament(caller: &Caller, tournament: &Tournament, message: &mut pb::Tournament) {
    if caller.is_admin() {
        return;
    }
    for standing in message.standings.iter_mut().filter(|standing| !standing.withdrawn.is_empty()) {
        if !owns(caller, tournament, &standing.agent) {
            standing.withdrawn = PRIVATE.to_owned();
        }
    }
    message.entrants.iter_mut().for_each(|entrant| entrant.agent.clone_from(&entrant.name));
    message.workers.iter_mut().for_each(|worker| worker.problem.clear());
    if !message.stop_reason.is_empty() {
        message.stop_reason = FOR_ADMINS.to_owned();
    }
}

pub(crate) fn redact_match(caller: &Caller, tournament: &Tournament, mut game: pb::Match) -> pb::Match {
    if let Some(fault) = &mut game.fault
        && !owns(caller, tournament, &game.seats[fault.seat as usize % 2])
    {
        fault.detail.clear();
    }
    game
}

pub(crate) fn redact_game(caller: &Caller, mut game: pb::Game) -> pb::Game {
    game.fault.iter_mut().filter(|_| !caller.is_admin()).for_each(|fault| fault.detail.clear());
    game
}

fn owns(caller: &Caller, tournament: &Tournament, name: &str) -> bool {
    caller.acts_for(
        tournament
            .entrants
            .iter()
            .find(|entrant| entrant.name == name)
            .and_then(|entrant| entrant.member.as_ref()?.owner.as_deref()),
    )
}

/// A name with a colon is a command or an address.
pub(crate) fn redact_offer(caller: &Caller, mut offer: pb::ListAgentsResponse) -> pb::ListAgentsResponse {
    offer.agents.retain(|agent| caller.is_admin() || !agent.name.contains(':'));
    offer.allows_addresses &= caller.is_admin();
    offer
}

/// Why an agent is not ready ends with what it printed.
pub(crate) fn redact_refusal(caller: &Caller, refusal: Status) -> Status {
    match refusal.code() {
        Code::FailedPrecondition if !caller.is_admin() => {
            Status::failed_precondition(format!("the agent is not ready, and {FOR_ADMINS}"))
        }
        _ => refusal,
    }
}

/// Why a run failed is its stop reason.
pub(crate) fn redact_failure(caller: &Caller, failure: Status) -> Status {
    match failure.code() {
        Code::Internal if !caller.is_admin() => Status::internal(format!("the server failed; {FOR_ADMINS}")),
        _ => failure,
    }
}
