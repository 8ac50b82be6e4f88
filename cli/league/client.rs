//! Calling an arena's League service.

use boneyard_arena::submission::Sandboxing;
use boneyard_proto::{
    Channel,
    league::v1::{self as pb, league_service_client::LeagueServiceClient},
    user::v1::{GetCallerRequest, user_service_client::UserServiceClient},
};

use crate::{
    arena::{self, Location},
    exit::wrong_usage,
    roster,
};

/// Room for the largest submission.
const ANSWER_BYTES: usize = 20 << 20;

pub struct Client {
    pub rpc: LeagueServiceClient<Channel>,
    pub arena: arena::Client,
}

impl Client {
    pub async fn for_reading(location: &Location) -> anyhow::Result<Self> {
        Ok(Self::of(arena::Client::for_reading(location).await?))
    }

    /// `sandbox` says whether to sandbox what is submitted.
    pub async fn for_playing(location: &Location, sandbox: bool) -> anyhow::Result<Self> {
        if location.is_remote() {
            return Self::for_reading(location).await;
        }
        if sandbox {
            roster::check_sharing(&[], location.secrets())?;
        }
        Ok(Self::of(arena::Client::for_leagues(
            location,
            if sandbox { Sandboxing::New } else { Sandboxing::AsStored },
        )?))
    }

    fn of(arena: arena::Client) -> Self {
        Self { rpc: LeagueServiceClient::new(arena.channel()).max_decoding_message_size(ANSWER_BYTES), arena }
    }

    /// The entry that was named, or else the one that is named after the caller.
    pub async fn or_own(&mut self, entry: Option<String>) -> anyhow::Result<String> {
        if let Some(entry) = entry {
            return Ok(entry);
        }
        let caller = UserServiceClient::new(self.arena.channel()).get_caller(GetCallerRequest {}).await?;
        let name = caller.into_inner().user.map(|user| user.name).filter(|name| !name.is_empty());
        name.ok_or_else(|| wrong_usage("you are no user of a server, so name the entry"))
    }

    pub async fn leagues(&mut self) -> anyhow::Result<Vec<pb::League>> {
        Ok(self.rpc.list_leagues(pb::ListLeaguesRequest {}).await?.into_inner().leagues)
    }

    pub async fn league(&mut self, league: &str) -> anyhow::Result<pb::League> {
        Ok(self
            .rpc
            .get_league(pb::GetLeagueRequest { league: league.to_owned() })
            .await?
            .into_inner()
            .league
            .unwrap_or_default())
    }

    pub async fn entry(&mut self, league: &str, entry: &str) -> anyhow::Result<pb::Entry> {
        let request = pb::GetEntryRequest { league: league.to_owned(), entry: entry.to_owned() };
        Ok(self.rpc.get_entry(request).await?.into_inner().entry.unwrap_or_default())
    }

    pub async fn log(
        &mut self,
        league: &str,
        entry: &str,
        version: u32,
    ) -> anyhow::Result<pb::GetLogResponse> {
        let request = pb::GetLogRequest { league: league.to_owned(), entry: entry.to_owned(), version };
        Ok(self.rpc.get_log(request).await?.into_inner())
    }
}
