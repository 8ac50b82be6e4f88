//! The Arena service's calls.

use boneyard_proto::arena::v1::{self as pb, arena_service_server::ArenaService};
use futures_util::TryStreamExt;
use tonic::{Request, Response, Status, codegen::BoxStream};

use super::{
    arena::Arena,
    listings,
    wire::{answers::off_runtime, games::seen, requests::run_options},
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
        let tournament = self.store.tournament(request.get_ref().tournament_id).await?;
        let tournament = off_runtime(move || (&tournament).into()).await?;
        Ok(Response::new(pb::GetTournamentResponse { tournament: Some(tournament) }))
    }

    async fn list_tournaments(
        &self,
        request: Request<pb::ListTournamentsRequest>,
    ) -> Reply<pb::ListTournamentsResponse> {
        listings::tournaments(&self.store, request.into_inner()).await.map(Response::new)
    }

    async fn watch_tournament(
        &self,
        request: Request<pb::WatchTournamentRequest>,
    ) -> Reply<BoxStream<pb::WatchTournamentResponse>> {
        Ok(Response::new(Box::pin(self.watch(request).map_ok(|update| update.message.clone()))))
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
        listings::matches(&self.store, request.into_inner()).await.map(Response::new)
    }

    async fn get_match(&self, request: Request<pb::GetMatchRequest>) -> Reply<pb::GetMatchResponse> {
        let pb::GetMatchRequest { tournament_id, number } = request.into_inner();
        let found = listings::one_match(&self.store, tournament_id, number).await?;
        Ok(Response::new(pb::GetMatchResponse { r#match: Some(found) }))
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
