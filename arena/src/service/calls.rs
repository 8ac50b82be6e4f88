//! The Arena service's calls.

use std::{ops::Range, time::Duration};

use boneyard_proto::{
    arena::v1::{self as pb, arena_service_server::ArenaService},
    status::invalid,
};
use tokio::{sync::mpsc, time::timeout};
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Request, Response, Status, codegen::BoxStream};

use super::{
    arena::Arena,
    page::{Page, page_start},
    wire::{answers::replayed, games::seen, requests::run_options},
};
use crate::tournament::state::{State, Tournament};

/// Watchers read the store this often, so they also follow tournaments that other processes run.
const WATCH_INTERVAL: Duration = Duration::from_millis(200);

type Reply<T> = Result<Response<T>, Status>;
type Watcher = mpsc::Sender<Result<pb::WatchTournamentResponse, Status>>;

#[tonic::async_trait]
impl ArenaService for Arena {
    async fn create_tournament(
        &self,
        request: Request<pb::CreateTournamentRequest>,
    ) -> Reply<pb::CreateTournamentResponse> {
        let tournament = self.start(request.into_inner().try_into()?).await?;
        Ok(Response::new(pb::CreateTournamentResponse { tournament: Some((&tournament).into()) }))
    }

    async fn resume_tournament(
        &self,
        request: Request<pb::ResumeTournamentRequest>,
    ) -> Reply<pb::ResumeTournamentResponse> {
        let pb::ResumeTournamentRequest { tournament_id, options } = request.into_inner();
        let tournament = self.resume(tournament_id, Some(run_options(options)?)).await?;
        Ok(Response::new(pb::ResumeTournamentResponse { tournament: Some((&tournament).into()) }))
    }

    async fn get_tournament(
        &self,
        request: Request<pb::GetTournamentRequest>,
    ) -> Reply<pb::GetTournamentResponse> {
        let tournament = self.store.tournament(request.get_ref().tournament_id).await?;
        Ok(Response::new(pb::GetTournamentResponse { tournament: Some((&tournament).into()) }))
    }

    async fn list_tournaments(
        &self,
        request: Request<pb::ListTournamentsRequest>,
    ) -> Reply<pb::ListTournamentsResponse> {
        let request = request.into_inner();
        let mut page = Page::new(request.page_size);
        let newest = page_start(&request.page_token)?.unwrap_or(u64::MAX);
        for id in self.store.tournament_ids(newest, page.size + 1).await? {
            if !page.add(id, pb::Tournament::from(&self.store.tournament(id).await?)) {
                break;
            }
        }
        Ok(Response::new(pb::ListTournamentsResponse {
            tournaments: page.items,
            next_page_token: page.next_token,
        }))
    }

    async fn watch_tournament(
        &self,
        request: Request<pb::WatchTournamentRequest>,
    ) -> Reply<BoxStream<pb::WatchTournamentResponse>> {
        let (arena, id) = (self.clone(), request.get_ref().tournament_id);
        let (watcher, updates) = mpsc::channel(1);
        tokio::spawn(async move {
            if let Err(status) = report_progress(&arena, id, &watcher).await {
                // The watcher may have left already.
                let _ = watcher.send(Err(status)).await;
            }
        });
        Ok(Response::new(Box::pin(ReceiverStream::new(updates))))
    }

    async fn cancel_tournament(
        &self,
        request: Request<pb::CancelTournamentRequest>,
    ) -> Reply<pb::CancelTournamentResponse> {
        let id = request.get_ref().tournament_id;
        if let Some(run) = self.run_of(id) {
            run.cancel.cancel();
            run.ended.cancelled().await;
        }
        let tournament = self.store.tournament(id).await?;
        if tournament.state == State::Running {
            return Err(Status::failed_precondition(format!(
                "another process is running tournament {id}; stop it there"
            )));
        }
        Ok(Response::new(pb::CancelTournamentResponse { tournament: Some((&tournament).into()) }))
    }

    async fn list_matches(&self, request: Request<pb::ListMatchesRequest>) -> Reply<pb::ListMatchesResponse> {
        let request = request.into_inner();
        let mut page = Page::new(request.page_size);
        let first = page_start(&request.page_token)?.unwrap_or(0);
        let tournament = self.store.tournament(request.tournament_id).await?;
        'page: for numbers in numbers_of(&tournament, &request)? {
            let wanted = page.size + 1 - page.items.len();
            for stored in
                self.store.matches(&tournament, first.max(numbers.start)..numbers.end, wanted).await?
            {
                if !page.add(
                    stored.number,
                    replayed(&tournament, stored, request.include_rounds, request.include_decisions)?,
                ) {
                    break 'page;
                }
            }
        }
        Ok(Response::new(pb::ListMatchesResponse { matches: page.items, next_page_token: page.next_token }))
    }

    async fn get_match(&self, request: Request<pb::GetMatchRequest>) -> Reply<pb::GetMatchResponse> {
        let pb::GetMatchRequest { tournament_id, number } = request.into_inner();
        let tournament = self.store.tournament(tournament_id).await?;
        let Some(stored) = self.store.matches(&tournament, number..number.saturating_add(1), 1).await?.pop()
        else {
            let total = tournament.settings.match_number(tournament.pairings.len(), 0);
            return Err(Status::not_found(if number < total {
                format!("match {number} of tournament {tournament_id} has not been played")
            } else {
                format!(
                    "tournament {tournament_id} has no match {number}; its matches are 0 to {}",
                    total - 1
                )
            }));
        };
        Ok(Response::new(pb::GetMatchResponse { r#match: Some(replayed(&tournament, stored, true, false)?) }))
    }

    async fn list_agents(&self, _: Request<pb::ListAgentsRequest>) -> Reply<pb::ListAgentsResponse> {
        Ok(Response::new(self.roster.offer()))
    }

    async fn create_game(&self, request: Request<pb::CreateGameRequest>) -> Reply<pb::CreateGameResponse> {
        let game = self.unless_closing(self.games.create(request.into_inner().try_into()?)).await?;
        Ok(Response::new(pb::CreateGameResponse { game: Some(seen(&game)?) }))
    }

    async fn get_game(&self, request: Request<pb::GetGameRequest>) -> Reply<pb::GetGameResponse> {
        let game = self.games.get(&request.get_ref().game_id).await?;
        Ok(Response::new(pb::GetGameResponse { game: Some(seen(&game)?) }))
    }

    async fn play_move(&self, request: Request<pb::PlayMoveRequest>) -> Reply<pb::PlayMoveResponse> {
        let pb::PlayMoveRequest { game_id, turn, move_index } = request.into_inner();
        let game = self.unless_closing(self.games.play(&game_id, turn as usize, move_index as usize)).await?;
        Ok(Response::new(pb::PlayMoveResponse { game: Some(seen(&game)?) }))
    }
}

/// The ranges of match numbers in which the agents that the request names play.
fn numbers_of(tournament: &Tournament, request: &pb::ListMatchesRequest) -> Result<Vec<Range<u64>>, Status> {
    let Tournament { id, settings, pairings, entrants, .. } = tournament;
    let of_pairings = |positions: Range<usize>| {
        settings.match_number(positions.start, 0)..settings.match_number(positions.end, 0)
    };
    let mut named = vec![("agent", request.agent.as_str()), ("opponent", &request.opponent)];
    named.retain(|(_, name)| !name.is_empty());
    if named.is_empty() {
        return Ok(vec![of_pairings(0..pairings.len())]);
    }
    if let Some((field, name)) =
        named.iter().find(|(_, name)| entrants.iter().all(|entrant| entrant.name != *name))
    {
        return Err(invalid(field, format_args!("tournament {id} has no agent named {name:?}")));
    }
    let has_all = |&position: &usize| {
        named.iter().all(|(_, name)| tournament.names(&pairings[position]).contains(name))
    };
    Ok((0..pairings.len()).filter(has_all).map(|position| of_pairings(position..position + 1)).collect())
}

async fn report_progress(arena: &Arena, id: u64, watcher: &Watcher) -> Result<(), Status> {
    let mut last = None;
    while !watcher.is_closed() {
        // Taken before the store is read, so that an end in between is not slept through.
        let ended = arena.run_of(id).map(|run| run.ended).unwrap_or_default();
        let tournament = arena.store.tournament(id).await?;
        if let Some(failure) =
            arena.failure_of(id).filter(|_| matches!(tournament.state, State::Stopped { .. }))
        {
            return Err(Status::internal(format!("tournament {id} stopped, and can be resumed: {failure}")));
        }
        if last.as_ref() != Some(&tournament) {
            let update = pb::WatchTournamentResponse { tournament: Some((&tournament).into()) };
            if watcher.send(Ok(update)).await.is_err() || tournament.state != State::Running {
                break;
            }
        }
        last = Some(tournament);
        let _ = timeout(WATCH_INTERVAL, ended.cancelled()).await;
    }
    Ok(())
}
