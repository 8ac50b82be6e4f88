//! The Arena service's calls.

use boneyard_proto::arena::v1::{self as pb, arena_service_server::ArenaService};
use futures_util::TryStreamExt;
use tonic::{Request, Response, Status, codegen::BoxStream};

use super::{
    access::caller_of,
    arena::Arena,
    listings,
    wire::{
        answers::off_runtime,
        games::{game_request, seen},
        redaction::{redact_offer, redact_refusal, tournament_for},
        requests::{ids_to_delete, label, run_options},
    },
};
use crate::tournament::state::State;

type Reply<T> = Result<Response<T>, Status>;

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
        let (caller, tournament) =
            (caller_of(&request), self.store.tournament(request.get_ref().tournament_id).await?);
        let tournament = off_runtime(move || tournament_for(&caller, &tournament)).await?;
        Ok(Response::new(pb::GetTournamentResponse { tournament: Some(tournament) }))
    }

    async fn list_tournaments(
        &self,
        request: Request<pb::ListTournamentsRequest>,
    ) -> Reply<pb::ListTournamentsResponse> {
        listings::tournaments(&self.store, &caller_of(&request), request.into_inner())
            .await
            .map(Response::new)
    }

    async fn watch_tournament(
        &self,
        request: Request<pb::WatchTournamentRequest>,
    ) -> Reply<BoxStream<pb::WatchTournamentResponse>> {
        Ok(Response::new(Box::pin(self.watch(&request).map_ok(|view| view.message.clone()))))
    }

    async fn cancel_tournament(
        &self,
        request: Request<pb::CancelTournamentRequest>,
    ) -> Reply<pb::CancelTournamentResponse> {
        let id = request.get_ref().tournament_id;
        self.cancel(id).await;
        let tournament = self.store.tournament(id).await?;
        if tournament.state == State::Running {
            return Err(Status::failed_precondition(format!(
                "another process is running tournament {id}; stop it there"
            )));
        }
        Ok(Response::new(pb::CancelTournamentResponse { tournament: Some((&tournament).into()) }))
    }

    async fn label_tournament(
        &self,
        request: Request<pb::LabelTournamentRequest>,
    ) -> Reply<pb::LabelTournamentResponse> {
        let id = request.get_ref().tournament_id;
        self.store.label(id, label(&request.get_ref().label)?).await?;
        Ok(Response::new(pb::LabelTournamentResponse {
            tournament: Some((&self.store.tournament(id).await?).into()),
        }))
    }

    async fn close_tournament(
        &self,
        request: Request<pb::CloseTournamentRequest>,
    ) -> Reply<pb::CloseTournamentResponse> {
        let id = request.get_ref().tournament_id;
        self.outlast_if_complete(id).await;
        self.store.close_tournament(id).await?;
        Ok(Response::new(pb::CloseTournamentResponse {
            tournament: Some((&self.store.tournament(id).await?).into()),
        }))
    }

    async fn delete_tournaments(
        &self,
        request: Request<pb::DeleteTournamentsRequest>,
    ) -> Reply<pb::DeleteTournamentsResponse> {
        let ids = ids_to_delete(request.into_inner().tournament_ids)?;
        for &id in &ids {
            self.outlast_if_complete(id).await;
        }
        self.store.delete_tournaments(ids).await?;
        Ok(Response::new(pb::DeleteTournamentsResponse {}))
    }

    async fn list_matches(&self, request: Request<pb::ListMatchesRequest>) -> Reply<pb::ListMatchesResponse> {
        listings::matches(&self.store, caller_of(&request), request.into_inner()).await.map(Response::new)
    }

    async fn get_match(&self, request: Request<pb::GetMatchRequest>) -> Reply<pb::GetMatchResponse> {
        let pb::GetMatchRequest { tournament_id, number } = *request.get_ref();
        let found = listings::one_match(&self.store, &caller_of(&request), tournament_id, number).await?;
        Ok(Response::new(pb::GetMatchResponse { r#match: Some(found) }))
    }

    async fn list_agents(&self, request: Request<pb::ListAgentsRequest>) -> Reply<pb::ListAgentsResponse> {
        Ok(Response::new(redact_offer(&caller_of(&request), self.finder.roster.offer())))
    }

    async fn create_game(&self, request: Request<pb::CreateGameRequest>) -> Reply<pb::CreateGameResponse> {
        let caller = caller_of(&request);
        let created =
            self.unless_closing(self.games.create(game_request(&caller, request.into_inner())?)).await;
        let game = created.map_err(|refusal| redact_refusal(&caller, refusal))?;
        Ok(Response::new(pb::CreateGameResponse { game: Some(seen(&caller, &game)?) }))
    }

    async fn get_game(&self, request: Request<pb::GetGameRequest>) -> Reply<pb::GetGameResponse> {
        let caller = caller_of(&request);
        let game = self.games.get(&caller, &request.get_ref().game_id).await?;
        Ok(Response::new(pb::GetGameResponse { game: Some(seen(&caller, &game)?) }))
    }

    async fn play_move(&self, request: Request<pb::PlayMoveRequest>) -> Reply<pb::PlayMoveResponse> {
        let (caller, pb::PlayMoveRequest { game_id, turn, move_index }) =
            (caller_of(&request), request.into_inner());
        let game = self
            .unless_closing(self.games.play(&caller, &game_id, turn as usize, move_index as usize))
            .await?;
        Ok(Response::new(pb::PlayMoveResponse { game: Some(seen(&caller, &game)?) }))
    }

    async fn list_games(&self, request: Request<pb::ListGamesRequest>) -> Reply<pb::ListGamesResponse> {
        listings::games(&self.store, caller_of(&request), request.into_inner()).await.map(Response::new)
    }

    async fn resign_game(&self, request: Request<pb::ResignGameRequest>) -> Reply<pb::ResignGameResponse> {
        let caller = caller_of(&request);
        let game = self.games.resign(&caller, &request.get_ref().game_id).await?;
        Ok(Response::new(pb::ResignGameResponse { game: Some(seen(&caller, &game)?) }))
    }
}
