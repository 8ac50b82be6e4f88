//! The League service's calls.

use std::{sync::Arc, time::SystemTime};

use boneyard_dominoes::Rules;
use boneyard_proto::{
    arena::v1 as arena,
    league::v1::{self as pb, league_service_server::LeagueService},
    status::invalid,
};
use futures_util::future::join_all;
use tokio::sync::Mutex;
use tonic::{Request, Response, Status};

use super::wire;
use crate::{
    agent::{
        admission::{Unfit, open_all},
        connection::Connection,
    },
    league::{
        admission::{admit, named, owned, retirable},
        table::Table,
    },
    service::{access::caller_of, arena::Arena, finder::play_log, wire::answers::off_runtime},
    store::{league_results::ResultsStamp, versions::NewVersion},
    submission::{builds::Sandboxing, code::Code},
    tournament::{
        league::{Competitor, Content, League, LeagueEntry, LeaguePart, LeagueState},
        limits,
        names::short_name,
        user::Caller,
    },
};

const DEFAULT_ANCHOR: &str = "h2";
const KEPT_TABLES: usize = 16;

type Reply<T> = Result<Response<T>, Status>;

pub(crate) struct LeagueCalls {
    arena: Arena,
    /// The latest of each part that was asked for, since a large league takes a while to rate. Callers wait for one rating.
    tables: Mutex<Vec<(LeaguePart, ResultsStamp, Arc<Table>)>>,
}

#[tonic::async_trait]
impl LeagueService for LeagueCalls {
    async fn create_league(
        &self,
        request: Request<pb::CreateLeagueRequest>,
    ) -> Reply<pb::CreateLeagueResponse> {
        let (caller, mut request) = (caller_of(&request), request.into_inner());
        let name = short_name(&request.name).map_err(|problem| invalid("name", problem))?;
        if request.anchors.is_empty() {
            request.anchors.push(arena::Entry { agent: DEFAULT_ANCHOR.to_owned(), ..Default::default() });
        }
        if request.anchors.len() > limits::ANCHORS {
            return Err(invalid("anchors", format_args!("a league has at most {} anchors", limits::ANCHORS)));
        }
        let mut anchors: Vec<(String, String)> = Vec::new();
        for (position, anchor) in request.anchors.iter().enumerate() {
            let (name, agent) = self.known_agent(anchor.clone(), &format!("anchors[{position}]")).await?;
            if anchors.iter().any(|(other, _)| other.eq_ignore_ascii_case(&name)) {
                return Err(invalid(
                    "anchors",
                    format_args!("two anchors are named {name:?}; name one yourself, as NAME=AGENT"),
                ));
            }
            anchors.push((name, agent));
        }
        let settings = wire::league_settings(&request)?;
        self.require_rules(&anchors, settings.rules).await?;
        self.arena.store.create_league(name.clone(), settings, anchors).await?;
        Ok(Response::new(pb::CreateLeagueResponse { league: Some(self.with_table(&caller, &name).await?) }))
    }

    async fn list_leagues(&self, request: Request<pb::ListLeaguesRequest>) -> Reply<pb::ListLeaguesResponse> {
        let (caller, leagues) = (caller_of(&request), self.arena.store.leagues().await?);
        Ok(Response::new(pb::ListLeaguesResponse {
            leagues: leagues.iter().map(|league| wire::league(&caller, league)).collect(),
            runs_submissions: self.arena.finder.builds().is_ok(),
        }))
    }

    async fn get_league(&self, request: Request<pb::GetLeagueRequest>) -> Reply<pb::GetLeagueResponse> {
        let league = self.with_table(&caller_of(&request), &request.get_ref().league).await?;
        let runs_submissions = self.arena.finder.builds().is_ok();
        Ok(Response::new(pb::GetLeagueResponse { league: Some(league), runs_submissions }))
    }

    async fn close_league(&self, request: Request<pb::CloseLeagueRequest>) -> Reply<pb::CloseLeagueResponse> {
        let arena = self.arena.clone();
        self.arena
            .store
            .begin_closing(request.into_inner().league, arena.is_lasting, move |league| {
                arena.can_play(league)
            })
            .await?;
        Ok(Response::new(pb::CloseLeagueResponse {}))
    }

    async fn submit(&self, request: Request<pb::SubmitRequest>) -> Reply<pb::SubmitResponse> {
        let (caller, pb::SubmitRequest { league, entry, code }) = (caller_of(&request), request.into_inner());
        let needs_sandbox = self.arena.finder.builds()?.sandboxing != Sandboxing::AsStored;
        let entry = Some(entry).filter(|name| !name.is_empty()).or(caller.name.clone());
        let entry =
            entry.ok_or_else(|| invalid("entry", "you are no user, so name the entry, as with --as"))?;
        let entry = short_name(&entry).map_err(|problem| invalid("entry", problem))?;
        let code = code.ok_or_else(|| invalid("code", "a submission is a folder or a zip archive"))?;
        let frozen = off_runtime(|| Code::submitted(code).map(|code| code.frozen())).await?;
        let (hash, bytes) = frozen.map_err(|problem| invalid("code", problem))?;
        let new = NewVersion {
            league,
            entry,
            content: Content::Code(hash),
            code: Some((bytes, needs_sandbox)),
            is_served: self.arena.is_lasting,
        };
        let (version, is_new) = self.add(caller, new).await?;
        Ok(Response::new(pb::SubmitResponse { version: Some(version), is_new }))
    }

    async fn add_agent(&self, request: Request<pb::AddAgentRequest>) -> Reply<pb::AddAgentResponse> {
        let (caller, pb::AddAgentRequest { league, agent }) = (caller_of(&request), request.into_inner());
        let (entry, agent) = self.known_agent(agent.unwrap_or_default(), "agent").await?;
        let (version, _) = self
            .add(
                caller,
                NewVersion {
                    league,
                    entry,
                    content: Content::Agent(agent),
                    code: None,
                    is_served: self.arena.is_lasting,
                },
            )
            .await?;
        Ok(Response::new(pb::AddAgentResponse { version: Some(version) }))
    }

    async fn retire_entry(&self, request: Request<pb::RetireEntryRequest>) -> Reply<pb::RetireEntryResponse> {
        let (caller, pb::RetireEntryRequest { league, entry }) = (caller_of(&request), request.into_inner());
        self.arena.store.retire_entry(league, move |league| retirable(league, &caller, &entry)).await?;
        Ok(Response::new(pb::RetireEntryResponse {}))
    }

    async fn get_entry(&self, request: Request<pb::GetEntryRequest>) -> Reply<pb::GetEntryResponse> {
        let (caller, request) = (caller_of(&request), request.into_inner());
        let league = self.arena.store.league(&request.league).await?;
        let (entry, is_closed) = (named(&league, &request.entry)?, league.state == LeagueState::Closed);
        let (pooled, shown) = (self.table(&league, false).await?, self.table(&league, is_closed).await?);
        let faults =
            self.arena.store.faults_of(entry.current().map_or(0, |version| version.id), is_closed).await?;
        let entry = entry.clone();
        let entry =
            off_runtime(move || wire::entry(&caller, (&league, &entry), [&pooled, &shown], faults)).await?;
        Ok(Response::new(pb::GetEntryResponse { entry: Some(entry) }))
    }

    async fn get_version(&self, request: Request<pb::GetVersionRequest>) -> Reply<pb::GetVersionResponse> {
        let (caller, request) = (caller_of(&request), request.into_inner());
        let league = self.arena.store.league(&request.league).await?;
        let version = wire::version(&caller, numbered(named(&league, &request.entry)?, request.version)?);
        Ok(Response::new(pb::GetVersionResponse {
            version: Some(version),
            is_held_up: league.problem.is_some(),
        }))
    }

    async fn get_log(&self, request: Request<pb::GetLogRequest>) -> Reply<pb::GetLogResponse> {
        let (caller, request, store) = (caller_of(&request), request.into_inner(), &self.arena.store);
        let league = store.league(&request.league).await?;
        let (entry, version) = numbered(owned(&league, &caller, &request.entry)?, request.version)?;

        Ok(Response::new(pb::GetLogResponse {
            version: Some(wire::version(&caller, (entry, version))),
            check_log: store.check_log(version.id).await?,
            play_log: play_log(store, version.id),
        }))
    }

    async fn get_code(&self, request: Request<pb::GetCodeRequest>) -> Reply<pb::GetCodeResponse> {
        let (caller, request) = (caller_of(&request), request.into_inner());
        let league = self.arena.store.league(&request.league).await?;
        let (entry, version) = numbered(owned(&league, &caller, &request.entry)?, request.version)?;
        let Content::Code(hash) = &version.content else {
            return Err(Status::not_found("that version is an agent that was added, and has no code here"));
        };
        let code = Code::verified(hash, &self.arena.store.code(hash).await?).map_err(Status::data_loss)?;
        Ok(Response::new(pb::GetCodeResponse {
            version: Some(wire::version(&caller, (entry, version))),
            folder: Some(code.folder),
        }))
    }
}

impl LeagueCalls {
    pub fn new(arena: Arena) -> Self {
        Self { arena, tables: Mutex::default() }
    }

    async fn add(&self, caller: Caller, new: NewVersion) -> Result<(pb::Version, bool), Status> {
        let (league, entry, now) = (new.league.clone(), new.entry.clone(), SystemTime::now());
        let (arena, who, name, content) =
            (self.arena.clone(), caller.clone(), entry.clone(), new.content.clone());
        let admit = move |league: &League, namesake| {
            arena.can_play(league)?;
            admit(league, &who, (&name, namesake), &content, now)
        };
        let (number, is_new) = self.arena.store.add_version(new, admit).await?;
        let league = self.arena.store.league(&league).await?;
        Ok((wire::version(&caller, numbered(named(&league, &entry)?, number)?), is_new))
    }

    /// The name and the text of an agent that the roster allows.
    async fn known_agent(&self, entry: arena::Entry, field: &str) -> Result<(String, String), Status> {
        let arena::Entry { agent, name, move_time } = entry;
        if move_time.is_some() || agent.len() > limits::AGENT_BYTES {
            return Err(invalid(
                field,
                "an agent of a league has no time limit of its own, and is written in at most 4096 bytes",
            ));
        }
        let (roster, text) = (self.arena.finder.roster.clone(), agent.clone());
        off_runtime(move || roster.find(&text).map(drop))
            .await?
            .map_err(|problem| invalid(format_args!("{field}.agent"), problem))?;
        let name = short_name(if name.is_empty() { &agent } else { &name });
        Ok((name.map_err(|problem| invalid(format_args!("{field}.name"), problem))?, agent))
    }

    /// Anchors can never be changed, so one that says that it lacks the rule set is refused. One that is away may come later.
    async fn require_rules(&self, anchors: &[(String, String)], rules: Rules) -> Result<(), Status> {
        let roster = self.arena.finder.roster.clone();
        let agents: Vec<String> = anchors.iter().map(|(_, agent)| agent.clone()).collect();
        let found =
            off_runtime(move || agents.iter().map(|agent| roster.find(agent)).collect::<Result<Vec<_>, _>>());
        let found = found.await?.map_err(|problem| invalid("anchors", problem))?;
        for (position, opened) in open_all(&found, rules).await.into_iter().enumerate() {
            match opened {
                Ok(replicas) => drop(join_all(replicas.into_iter().map(Connection::close)).await),
                Err(Unfit::Unwilling(problem)) => {
                    return Err(invalid(
                        format_args!("anchors[{position}].agent"),
                        format_args!("the anchor {:?} is unfit: {problem}", anchors[position].0),
                    ));
                }
                Err(Unfit::NotReady(_) | Unfit::Shortage(_)) => {}
            }
        }
        Ok(())
    }

    async fn with_table(&self, caller: &Caller, name: &str) -> Result<pb::League, Status> {
        let league = self.arena.store.league(name).await?;
        let table = self.table(&league, league.state == LeagueState::Closed).await?;
        let of_the_final =
            self.arena.store.meetings(LeaguePart { league: league.id, is_final: true }).await?;
        let mut final_tournament_ids: Vec<_> =
            of_the_final.iter().map(|meeting| meeting.tournament).collect();
        final_tournament_ids.dedup();
        let told = wire::league(caller, &league);
        off_runtime(move || pb::League {
            standings: table.rows(league.current()).into_iter().map(wire::standing).collect(),
            unplayed: table.unplayed(&league, &of_the_final),
            final_tournament_ids,
            ..told
        })
        .await
    }

    async fn table(&self, league: &League, is_final: bool) -> Result<Arc<Table>, Status> {
        let (part, mut tables) = (LeaguePart { league: league.id, is_final }, self.tables.lock().await);
        // Before the meetings, so that a table is never older than its stamp.
        let stamp = self.arena.store.results_stamp(part).await?;
        if let Some((.., same)) = tables.iter().find(|kept| (kept.0, kept.1) == (part, stamp)) {
            return Ok(same.clone());
        }
        let (league, meetings) = (league.clone(), self.arena.store.meetings(part).await?);
        let table = Arc::new(off_runtime(move || Table::new(&league, meetings)).await?);
        tables.retain(|kept| kept.0 != part);
        tables.insert(0, (part, stamp, table.clone()));
        tables.truncate(KEPT_TABLES);
        Ok(table)
    }
}

/// 0 is the latest.
fn numbered(entry: &LeagueEntry, number: u32) -> Result<Competitor<'_>, Status> {
    let found = entry.versions.iter().rfind(|version| number == 0 || version.number == number);
    let missing = || {
        Status::not_found(format!(
            "the entry {:?} has versions 1 to {}, and no {number}",
            entry.name,
            entry.versions.len()
        ))
    };
    Ok((entry, found.ok_or_else(missing)?))
}
