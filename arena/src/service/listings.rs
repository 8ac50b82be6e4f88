//! Finding the stored tournaments and matches that a caller asks for.

use boneyard_proto::{arena::v1 as pb, status::invalid};
use tonic::Status;

use super::{
    page::{Page, page_start},
    wire::answers::{off_runtime, replayed},
};
use crate::{store::file::Store, tournament::state::Tournament};

pub(super) async fn tournaments(
    store: &Store,
    request: pb::ListTournamentsRequest,
) -> Result<pb::ListTournamentsResponse, Status> {
    let mut page = Page::new(request.page_size, request.skip_damaged);
    let newest = page_start(&request.page_token)?.unwrap_or(u64::MAX);
    for id in store.tournament_ids(newest, page.size + 1).await? {
        let stored = store.tournament(id).await;
        if !page.add(id, off_runtime(|| stored.map(|stored| pb::Tournament::from(&stored))).await?)? {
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
            if !page.add(number, stored.and_then(replay))? {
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

pub(super) async fn one_match(store: &Store, id: u64, number: u64) -> Result<pb::Match, Status> {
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
        Some((_, stored)) => Ok(replayed(&tournament, stored?, true, false)?),
        None => Err(Status::not_found(format!("match {number} of tournament {id} has not been played"))),
    }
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
