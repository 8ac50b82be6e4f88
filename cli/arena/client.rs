//! Reaching an arena, be it another process or one started for this command, and calling it.

use std::{collections::HashSet, io, path::PathBuf};

use anyhow::{Context, ensure};
use boneyard_arena::{Access, Arena, Broker, Roster, Store, submission::Sandboxing};
use boneyard_proto::{
    Channel,
    arena::v1::{self as pb, Tournament, arena_service_client::ArenaServiceClient},
};
use tonic::{Code, Streaming};

use super::{damage::Damage, location::Location, pages::Pages, played::PlayedMatch};
use crate::{exit::wrong_usage, roster, submissions::own_builds};

/// Far more than an arena takes. Tables grow with the square of it.
const MOST_AGENTS: usize = 1024;
/// A match comes whole, and one of `jamaican` with its decisions can pass gRPC's default of 4 MiB.
const ANSWER_BYTES: usize = 128 << 20;

pub struct Client {
    pub rpc: ArenaServiceClient<Channel>,
    channel: Channel,
    own_arena: Option<(Arena, Store)>,
}

impl Client {
    /// A client that starts no agents, and so has no reason to create a store.
    pub async fn for_reading(location: &Location) -> anyhow::Result<Self> {
        location.require_store()?;
        Self::for_writing(location).await
    }

    /// The same, but it creates a store that is missing.
    pub async fn for_writing(location: &Location) -> anyhow::Result<Self> {
        match location.remote().await? {
            Some(channel) => Ok(Self::on(channel, None)),
            None => Self::for_playing(location, Roster::default(), None),
        }
    }

    /// A client of an arena of our own, which can find these agents.
    pub fn for_playing(location: &Location, roster: Roster, broker: Option<Broker>) -> anyhow::Result<Self> {
        Self::own(location, |store| {
            Ok(broker.into_iter().fold(Arena::new(store.clone(), roster), Arena::with_broker))
        })
    }

    /// A client of an arena of our own, which has the built-ins and any address, and runs submissions.
    pub fn for_leagues(location: &Location, sandboxing: Sandboxing) -> anyhow::Result<Self> {
        Self::own(location, |store| {
            let builds = own_builds(&store.builds_folder(), sandboxing)?;
            Ok(Arena::new(store.clone(), roster::for_leagues()?).with_builds(builds))
        })
    }

    fn own(location: &Location, make: impl FnOnce(&Store) -> anyhow::Result<Arena>) -> anyhow::Result<Self> {
        if location.access.token_file.is_some() {
            return Err(wrong_usage(
                "--token-file is for --arena; an agent's token goes in --agent-token-file",
            ));
        }
        let store = location.open_store()?;
        let arena = make(&store)?;
        Ok(Self::on(arena.channel(Access::default()), Some((arena, store))))
    }

    fn on(channel: Channel, own_arena: Option<(Arena, Store)>) -> Self {
        let rpc = ArenaServiceClient::new(channel.clone()).max_decoding_message_size(ANSWER_BYTES);
        Self { rpc, channel, own_arena }
    }

    /// To all of the arena's services.
    pub fn channel(&self) -> Channel {
        self.channel.clone()
    }

    /// A server plays its leagues without being told.
    pub fn play_league(&self, league: &str) {
        self.own_arena.iter().for_each(|(arena, _)| arena.play_leagues(Some(league)));
    }

    pub fn is_remote(&self) -> bool {
        self.own_arena.is_none()
    }

    /// The folder of a tournament's logs, if the arena is our own and an agent has printed something.
    pub fn logs_of(&self, id: u64) -> Option<PathBuf> {
        self.own_arena.as_ref().map(|(_, store)| store.logs_of(id)).filter(|folder| folder.exists())
    }

    /// Waits until an arena of our own has stopped its agents.
    pub async fn close(self) {
        if let Some((arena, _)) = self.own_arena {
            arena.shut_down().await;
        }
    }

    pub async fn create(&mut self, request: pb::CreateTournamentRequest) -> anyhow::Result<Tournament> {
        if !request.gauntlet_agents.is_empty() {
            self.refuse_if_too_old("more than one --gauntlet").await?;
        } else if request.entries.iter().any(|entry| entry.move_time.is_some()) {
            self.refuse_if_too_old("an agent's own move_time").await?;
        }
        checked(self.rpc.create_tournament(request).await?.into_inner().tournament)
    }

    /// An arena without ListGames would skip the fields that came with it, and so play another tournament than was asked for.
    async fn refuse_if_too_old(&mut self, wanted: &str) -> anyhow::Result<()> {
        let answer = self.rpc.list_games(pb::ListGamesRequest { page_size: 1, ..Default::default() }).await;
        let is_too_old = answer.is_err_and(|status| status.code() == Code::Unimplemented);
        ensure!(!is_too_old, "the arena at --arena is too old for {wanted}; update it, or leave out --arena");
        Ok(())
    }

    pub async fn resume(
        &mut self,
        tournament_id: u64,
        options: pb::RunOptions,
    ) -> anyhow::Result<Tournament> {
        let request = pb::ResumeTournamentRequest { tournament_id, options: Some(options) };
        checked(self.rpc.resume_tournament(request).await?.into_inner().tournament)
    }

    pub async fn watch(
        &mut self,
        tournament_id: u64,
    ) -> anyhow::Result<Streaming<pb::WatchTournamentResponse>> {
        Ok(self.rpc.watch_tournament(pb::WatchTournamentRequest { tournament_id }).await?.into_inner())
    }

    pub async fn cancel(&mut self, tournament_id: u64) -> anyhow::Result<Tournament> {
        let request = pb::CancelTournamentRequest { tournament_id };
        checked(self.rpc.cancel_tournament(request).await?.into_inner().tournament)
    }

    pub async fn tournament(&mut self, tournament_id: u64) -> anyhow::Result<Tournament> {
        let request = pb::GetTournamentRequest { tournament_id };
        checked(self.rpc.get_tournament(request).await?.into_inner().tournament)
    }

    /// Those that are whole, newest first. The others are added to `damage`.
    pub async fn tournaments(&mut self, damage: &mut Damage) -> anyhow::Result<Vec<Tournament>> {
        self.listed(false, damage).await
    }

    /// The same, perhaps without people's games.
    pub async fn listed(
        &mut self,
        without_games: bool,
        damage: &mut Damage,
    ) -> anyhow::Result<Vec<Tournament>> {
        let mut request =
            pb::ListTournamentsRequest { skip_damaged: true, without_games, ..Default::default() };
        let (mut all, mut pages) = (Vec::new(), Pages::default());
        loop {
            let page = self.rpc.list_tournaments(request.clone()).await?.into_inner();
            let ids = page.tournaments.iter().map(|tournament| &tournament.id).chain(&page.damaged_ids);
            let has_more = pages.check(ids.map(|id| u64::MAX - id), &page.next_page_token)?;
            page.damaged_ids.into_iter().for_each(|id| damage.add_tournament(id));
            all.extend(page.tournaments);
            if !has_more {
                return Ok(all);
            }
            request.page_token = page.next_page_token;
        }
    }

    /// Newest first.
    pub async fn games(&mut self) -> anyhow::Result<Vec<pb::GameSummary>> {
        let (mut request, mut all, mut seen) = (pb::ListGamesRequest::default(), Vec::new(), HashSet::new());
        loop {
            let page = self.rpc.list_games(request.clone()).await?.into_inner();
            let before = all.len();
            all.extend(page.games.into_iter().filter(|game| seen.insert(game.id.clone())));
            if page.next_page_token.is_empty() {
                return Ok(all);
            }
            ensure!(all.len() > before, "the arena sent a page that does not go on from the one before");
            request.page_token = page.next_page_token;
        }
    }

    pub async fn one_match(&mut self, tournament_id: u64, number: u64) -> anyhow::Result<PlayedMatch> {
        let request = pb::GetMatchRequest { tournament_id, number };
        present(self.rpc.get_match(request).await?.into_inner().r#match)?.try_into()
    }

    /// One match with its decisions, and without its rounds. Only a list has decisions, but in every release its token is
    /// the number of the page's first match.
    pub async fn one_match_with_decisions(
        &mut self,
        tournament_id: u64,
        number: u64,
    ) -> anyhow::Result<PlayedMatch> {
        // This says why a match is missing, where a list would go on to the next.
        self.rpc.get_match(pb::GetMatchRequest { tournament_id, number }).await?;
        let request = pb::ListMatchesRequest {
            tournament_id,
            page_size: 1,
            page_token: number.to_string(),
            include_decisions: true,
            skip_damaged: true,
            ..Default::default()
        };
        let page = self.rpc.list_matches(request).await?.into_inner();
        let found = page.matches.into_iter().find(|game| game.number == number);
        found.with_context(|| format!("the arena did not list match {number}"))?.try_into()
    }

    /// Shows `visit` every whole match that the request asks for, in order and with its rounds, holding one page at a
    /// time. The others are added to `damage`.
    pub async fn each_match(
        &mut self,
        request: pb::ListMatchesRequest,
        damage: &mut Damage,
        mut visit: impl FnMut(PlayedMatch) -> io::Result<()>,
    ) -> anyhow::Result<()> {
        let mut pages = MatchPages::new(pb::ListMatchesRequest { include_rounds: true, ..request });
        while let Some(page) = pages.next(self, damage).await? {
            for game in page {
                visit(game.try_into()?)?;
            }
        }
        Ok(())
    }
}

/// The whole matches that a request asks for, a page at a time.
pub struct MatchPages {
    /// Empty after the last page.
    request: Option<pb::ListMatchesRequest>,
    pages: Pages,
}

impl MatchPages {
    pub fn new(request: pb::ListMatchesRequest) -> Self {
        Self {
            request: Some(pb::ListMatchesRequest { skip_damaged: true, ..request }),
            pages: Pages::default(),
        }
    }

    /// The matches that are not whole are added to `damage`.
    pub async fn next(
        &mut self,
        client: &mut Client,
        damage: &mut Damage,
    ) -> anyhow::Result<Option<Vec<pb::Match>>> {
        let Some(request) = self.request.take() else { return Ok(None) };
        let page = client.rpc.list_matches(request.clone()).await?.into_inner();
        let numbers = page.matches.iter().map(|game| &game.number).chain(&page.damaged_numbers);
        let has_more = self.pages.check(numbers.copied(), &page.next_page_token)?;
        page.damaged_numbers.into_iter().for_each(|number| damage.add_match(request.tournament_id, number));
        self.request =
            has_more.then_some(pb::ListMatchesRequest { page_token: page.next_page_token, ..request });
        Ok(Some(page.matches))
    }
}

/// A tournament that can be printed.
pub fn checked(tournament: Option<Tournament>) -> anyhow::Result<Tournament> {
    let tournament = present(tournament)?;
    let agents = tournament.standings.len();
    ensure!(
        agents <= MOST_AGENTS,
        "the arena sent a tournament of {agents} agents, which is too many to show"
    );
    Ok(tournament)
}

fn present<T>(field: Option<T>) -> anyhow::Result<T> {
    field.context("the arena's answer was empty")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tournament_of_countless_agents_is_refused() {
        let of =
            |agents| Some(Tournament { standings: vec![Default::default(); agents], ..Default::default() });
        assert!(checked(of(128)).is_ok() && checked(of(100_000)).is_err());
    }
}
