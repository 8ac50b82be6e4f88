//! Finding the stored tournaments, matches and games that a caller asks for.

use std::time::UNIX_EPOCH;

use boneyard_proto::{arena::v1 as pb, status::invalid};
use tonic::Status;

use super::{
    page::{Page, bad_token, page_size, page_start},
    wire::{
        answers::{off_runtime, replayed},
        games::summary,
        redaction::{redact_match, tournament_for},
    },
};
use crate::{
    store::{error::StoreError, file::Store},
    tournament::{game::Game, state::Tournament, user::Caller},
};

pub(super) async fn tournaments(
    store: &Store,
    caller: &Caller,
    request: pb::ListTournamentsRequest,
) -> Result<pb::ListTournamentsResponse, Status> {
    let mut page = Page::new(request.page_size, request.skip_damaged);
    let mut newest = page_start(&request.page_token)?.unwrap_or(u64::MAX);
    // One by one, so that a deletion meanwhile cannot make a page look like the last.
    while let Some(id) = store.tournament_ids(newest, 1, !request.without_games).await?.pop() {
        newest = id - 1;
        let (stored, caller) = (store.tournament(id).await, caller.clone());
        // It has just been deleted.
        if matches!(stored, Err(StoreError::NoTournament(_))) {
            continue;
        }
        if !page.add(id, off_runtime(move || stored.map(|stored| tournament_for(&caller, &stored))).await?)? {
            break;
        }
    }
    Ok(pb::ListTournamentsResponse {
        tournaments: page.items,
        next_page_token: page.next_token,
        damaged_ids: page.damaged,
    })
}

pub(super) async fn matches(
    store: &Store,
    caller: Caller,
    request: pb::ListMatchesRequest,
) -> Result<pb::ListMatchesResponse, Status> {
    let mut page = Page::new(request.page_size, request.skip_damaged);
    let first = page_start(&request.page_token)?.unwrap_or(0);
    let tournament = store.tournament(request.tournament_id).await?;
    let found =
        store.matches(&tournament, &pairings_of(&tournament, &request)?, first, page.size + 1).await?;
    off_runtime(move || {
        for (number, stored) in found {
            let replay =
                |stored| replayed(&tournament, stored, request.include_rounds, request.include_decisions);
            if !page
                .add(number, stored.and_then(replay).map(|one| redact_match(&caller, &tournament, one)))?
            {
                break;
            }
        }
        Ok(pb::ListMatchesResponse {
            matches: page.items,
            next_page_token: page.next_token,
            damaged_numbers: page.damaged,
        })
    })
    .await?
}

pub(super) async fn one_match(
    store: &Store,
    caller: &Caller,
    id: u64,
    number: u64,
) -> Result<pb::Match, Status> {
    let tournament = store.tournament(id).await?;
    let total = tournament.settings.match_number(tournament.pairings.len(), 0);
    if number >= total {
        let last = total - 1;
        return Err(Status::not_found(format!(
            "tournament {id} has no match {number}; its matches are 0 to {last}"
        )));
    }
    let position = tournament.settings.locate(number).0;
    match store.matches(&tournament, &[position], number, 1).await?.pop() {
        Some((_, stored)) => {
            Ok(redact_match(caller, &tournament, replayed(&tournament, stored?, true, false)?))
        }
        None => Err(Status::not_found(format!("match {number} of tournament {id} has not been played"))),
    }
}

/// A token is the time and the id of a page's first game.
pub(super) async fn games(
    store: &Store,
    caller: Caller,
    request: pb::ListGamesRequest,
) -> Result<pb::ListGamesResponse, Status> {
    let from = match request.page_token.as_str() {
        "" => (u64::MAX, String::new()),
        token => token
            .split_once('-')
            .and_then(|(time, id)| Some((time.parse().ok()?, id.to_owned())))
            .ok_or_else(bad_token)?,
    };
    let (size, user) = (page_size(request.page_size), caller.name.clone().filter(|_| !caller.is_admin()));
    let mut games = store.games(user, from, size + 1).await?;
    let next = games.split_off(size.min(games.len())).pop();
    let token = |next: Game| {
        format!("{}-{}", next.created.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis(), next.id)
    };
    off_runtime(move || pb::ListGamesResponse {
        games: games.iter().map(summary).collect(),
        next_page_token: next.map(token).unwrap_or_default(),
    })
    .await
}

/// The positions of the pairings in which the agents that the request names play.
fn pairings_of(tournament: &Tournament, request: &pb::ListMatchesRequest) -> Result<Vec<usize>, Status> {
    let Tournament { id, pairings, entrants, .. } = tournament;
    let mut named = vec![("agent", request.agent.as_str()), ("opponent", &request.opponent)];
    named.retain(|(_, name)| !name.is_empty());
    if let Some((field, name)) =
        named.iter().find(|(_, name)| entrants.iter().all(|entrant| entrant.name != *name))
    {
        return Err(invalid(field, format_args!("tournament {id} has no agent named {name:?}")));
    }
    let has_all = |&position: &usize| {
        named.iter().all(|(_, name)| tournament.names(&pairings[position]).contains(name))
    };
    Ok((0..pairings.len()).filter(has_all).collect())
}
