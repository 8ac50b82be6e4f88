//! Reaching an arena, be it another process or one started for this command, and calling it.

use std::{env, io, path::PathBuf};

use anyhow::Context;
use boneyard_arena::{Arena, Broker, Roster, Store};
use boneyard_dominoes::{Round, Rules};
use boneyard_proto::{
    Address, Channel,
    arena::v1::{self as pb, Tournament, arena_service_client::ArenaServiceClient},
    in_process,
};
use tonic::Streaming;

use crate::{access::Access, exit::wrong_usage};

/// Which arena a command speaks to.
#[derive(clap::Args)]
pub struct Location {
    /// The store [default: $BONEYARD_DB, or boneyard.db in your data folder]
    #[arg(long, global = true, value_name = "FILE", display_order = 101)]
    db: Option<PathBuf>,
    /// Use the arena at this address, instead of starting one
    #[arg(long, global = true, value_name = "URL", display_order = 102)]
    arena: Option<Address>,
    #[command(flatten)]
    pub access: Access,
}

impl Location {
    pub fn is_given(&self) -> bool {
        self.db.is_some() || self.is_remote()
    }

    pub fn is_remote(&self) -> bool {
        self.arena.is_some()
    }

    /// `None` without `--arena`.
    pub async fn remote(&self) -> anyhow::Result<Option<Channel>> {
        let Some(address) = &self.arena else { return Ok(None) };
        // clap misses a conflict between global options on either side of a subcommand.
        if self.db.is_some() {
            return Err(wrong_usage("--db cannot be used with --arena, which has its own store"));
        }
        Ok(Some(self.access.to(address)?.connect().await?))
    }

    pub fn open_store(&self) -> anyhow::Result<Store> {
        let path = self.store_path()?;
        Store::open(&path).with_context(|| format!("cannot open {path:?}"))
    }

    /// The path of our own store, if that is what we would use and it does not exist.
    pub fn missing_store(&self) -> anyhow::Result<Option<PathBuf>> {
        if self.is_remote() {
            return Ok(None);
        }
        Ok(Some(self.store_path()?).filter(|path| matches!(path.try_exists(), Ok(false))))
    }

    fn store_path(&self) -> anyhow::Result<PathBuf> {
        let from_environment =
            || env::var_os("BONEYARD_DB").filter(|path| !path.is_empty()).map(PathBuf::from);
        let default = || Some(directories::BaseDirs::new()?.data_dir().join("boneyard/boneyard.db"));
        let path = self.db.clone().or_else(from_environment).or_else(default);
        path.ok_or_else(|| wrong_usage("there is no home folder to keep the store in; name one with --db"))
    }
}

/// A stored match, with its rules and rounds checked.
pub struct PlayedMatch {
    pub number: u64,
    pub index: u32,
    pub rules: Rules,
    pub seats: [String; 2],
    pub winner: usize,
    pub scores: [u32; 2],
    pub fault: Option<pb::Fault>,
    pub rounds: Vec<Round>,
    pub choices: Vec<pb::Choice>,
    pub worker: Option<String>,
}

impl TryFrom<pb::Match> for PlayedMatch {
    type Error = anyhow::Error;

    fn try_from(wire: pb::Match) -> anyhow::Result<Self> {
        let two_sides = "the arena sent a match without two sides";
        let rules = Rules::try_from(&wire.rules.unwrap_or_default())?;
        Ok(Self {
            number: wire.number,
            index: wire.index,
            rules,
            seats: wire.seats.try_into().ok().context(two_sides)?,
            winner: Some(wire.winner as usize).filter(|&side| side < 2).context(two_sides)?,
            scores: wire.scores.try_into().ok().context(two_sides)?,
            fault: wire.fault,
            choices: wire.choices,
            worker: Some(wire.worker).filter(|name| !name.is_empty()),
            rounds: wire
                .rounds
                .iter()
                .map(|round| Round::try_from((rules, round)))
                .collect::<Result<_, _>>()?,
        })
    }
}

pub struct Client {
    rpc: ArenaServiceClient<Channel>,
    own_arena: Option<(Arena, Store)>,
}

impl Client {
    /// A client that starts no agents, and so has no reason to create a store.
    pub async fn for_reading(location: &Location) -> anyhow::Result<Self> {
        if let Some(path) = location.missing_store()? {
            return Err(wrong_usage(format_args!(
                "there is no store at {path:?}; `boneyard arena run` creates one"
            )));
        }
        match location.remote().await? {
            Some(channel) => Ok(Self { rpc: ArenaServiceClient::new(channel), own_arena: None }),
            None => Self::for_playing(location, Roster::default(), None),
        }
    }

    /// A client of an arena of our own, which can find these agents.
    pub fn for_playing(location: &Location, roster: Roster, broker: Option<Broker>) -> anyhow::Result<Self> {
        let store = location.open_store()?;
        let arena = broker.into_iter().fold(Arena::new(store.clone(), roster), Arena::with_broker);
        Ok(Self {
            rpc: ArenaServiceClient::new(in_process(arena.service())),
            own_arena: Some((arena, store)),
        })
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
        present(self.rpc.create_tournament(request).await?.into_inner().tournament)
    }

    pub async fn resume(
        &mut self,
        tournament_id: u64,
        options: pb::RunOptions,
    ) -> anyhow::Result<Tournament> {
        let request = pb::ResumeTournamentRequest { tournament_id, options: Some(options) };
        present(self.rpc.resume_tournament(request).await?.into_inner().tournament)
    }

    pub async fn watch(
        &mut self,
        tournament_id: u64,
    ) -> anyhow::Result<Streaming<pb::WatchTournamentResponse>> {
        Ok(self.rpc.watch_tournament(pb::WatchTournamentRequest { tournament_id }).await?.into_inner())
    }

    pub async fn cancel(&mut self, tournament_id: u64) -> anyhow::Result<Tournament> {
        present(
            self.rpc
                .cancel_tournament(pb::CancelTournamentRequest { tournament_id })
                .await?
                .into_inner()
                .tournament,
        )
    }

    pub async fn tournament(&mut self, tournament_id: u64) -> anyhow::Result<Tournament> {
        present(
            self.rpc
                .get_tournament(pb::GetTournamentRequest { tournament_id })
                .await?
                .into_inner()
                .tournament,
        )
    }

    pub async fn tournaments(&mut self) -> anyhow::Result<Vec<Tournament>> {
        let (mut all, mut page_token) = (Vec::new(), String::new());
        loop {
            let page = self
                .rpc
                .list_tournaments(pb::ListTournamentsRequest { page_size: 0, page_token })
                .await?
                .into_inner();
            all.extend(page.tournaments);
            page_token = page.next_page_token;
            if page_token.is_empty() {
                return Ok(all);
            }
        }
    }

    pub async fn one_match(&mut self, tournament_id: u64, number: u64) -> anyhow::Result<PlayedMatch> {
        present(
            self.rpc.get_match(pb::GetMatchRequest { tournament_id, number }).await?.into_inner().r#match,
        )?
        .try_into()
    }

    /// Shows `visit` every match that the request asks for, in order and with its rounds, holding one page at a time.
    pub async fn each_match(
        &mut self,
        request: pb::ListMatchesRequest,
        mut visit: impl FnMut(PlayedMatch) -> io::Result<()>,
    ) -> anyhow::Result<()> {
        let mut request = pb::ListMatchesRequest { include_rounds: true, ..request };
        loop {
            let page = self.rpc.list_matches(request.clone()).await?.into_inner();
            for game in page.matches {
                visit(game.try_into()?)?;
            }
            request.page_token = page.next_page_token;
            if request.page_token.is_empty() {
                return Ok(());
            }
        }
    }
}

fn present<T>(field: Option<T>) -> anyhow::Result<T> {
    field.context("the arena's answer was empty")
}
