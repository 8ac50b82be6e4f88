//! The agents that a worker starts or dials for one run.

use std::{path::Path, sync::Arc};

use boneyard_dominoes::Rules;
use boneyard_proto::{queue::v1 as pb, status::shortened};
use futures_util::future::join_all;
use tokio::{sync::Semaphore, time::sleep};

use super::{code_fetcher::CodeFetcher, context::Context};
use crate::{
    agent::{
        admission::{STARTING_AT_ONCE, Unfit, open_replicas},
        clock::Stopwatch,
        log::Log,
        replica::CallSettings,
        replicas::Agent,
        roster::FoundAgent,
        turns::Turn,
        unavailable::Unavailable,
    },
    queue::{protocol::BEAT, wire},
    submission::{builds::Built, code::CodeAgent},
    tournament::entry::Entry,
};

pub(super) struct RunAgents {
    pub rules: Rules,
    /// By entrant: its agent, or why this worker has none.
    pub by_entrant: Vec<Result<Arc<OpenAgent>, Unavailable>>,
    /// The entrants that this worker calls at an address.
    addressed: Vec<usize>,
    /// Those that its roster does not have.
    unknown: Vec<usize>,
}

pub(super) struct OpenAgent {
    pub agent: Agent,
    /// Those of its addresses, on this worker.
    pub turns: Vec<Arc<Turn>>,
}

impl RunAgents {
    /// Only the agents that the roster allows, and submissions if the worker takes them.
    pub async fn open(
        settings: pb::RunSettings,
        worker: &Context,
        fetcher: &CodeFetcher,
        logs: Option<&Path>,
    ) -> Result<Self, String> {
        let settings = &wire::run_settings(settings)?;
        let (room, mut opening, mut addressed) = (&Semaphore::new(STARTING_AT_ONCE), Vec::new(), Vec::new());
        let mut unknown = Vec::new();
        let found = join_all(settings.entries.iter().map(|entry| find(entry, worker, fetcher))).await;
        for (position, (entry, found)) in settings.entries.iter().zip(found).enumerate() {
            if let Ok(found) = &found {
                logs.inspect(|folder| found.log.save_in(folder, position, &entry.name));
                addressed.extend((!found.turns_at_addresses().is_empty()).then_some(position));
            } else if CodeAgent::parse(&entry.agent).is_none() {
                unknown.push(position);
            }
            opening.push(async move { open(found?, entry, settings, room).await });
        }
        let by_entrant = join_all(opening).await;
        for (entry, opened) in settings.entries.iter().zip(&by_entrant) {
            if let (Err(problem), false) = (opened, entry.agent.is_empty()) {
                tracing::warn!(agent = ?entry.name, problem = ?shortened(problem), "an agent cannot be played here");
            }
        }
        Ok(Self { rules: settings.rules, by_entrant, addressed, unknown })
    }

    pub fn reports(&self) -> Vec<pb::AgentReport> {
        let having = |agent: &Agent| {
            let (name, version) =
                agent.identity().map(|identity| (identity.name, identity.version)).unwrap_or_default();
            let (batch, is_stalling) = (agent.batch() as u32, agent.is_stalling());
            pb::AgentReport { name, version, batch, is_stalling, ..Default::default() }
        };
        let lacking = |problem: Unavailable, entrant: usize| pb::AgentReport {
            problem: shortened(&problem),
            is_shortage: matches!(problem, Unavailable::Machine(_)),
            is_unknown: self.unknown.contains(&entrant),
            ..Default::default()
        };
        (0..self.by_entrant.len())
            .map(|entrant| self.present(entrant).map_or_else(|problem| lacking(problem, entrant), having))
            .collect()
    }

    /// Whether it has given up an agent at an address.
    pub fn lacks_an_address(&self) -> bool {
        self.addressed.iter().any(|&entrant| self.present(entrant).is_err())
    }

    pub async fn close(&self) {
        for open in self.by_entrant.iter().flatten() {
            open.agent.close().await;
        }
    }

    fn present(&self, entrant: usize) -> Result<&Agent, Unavailable> {
        let agent = &self.by_entrant[entrant].as_ref().map_err(Clone::clone)?.agent;
        agent.gone().map_or(Ok(agent), Err)
    }
}

async fn find(entry: &Entry, worker: &Context, fetcher: &CodeFetcher) -> Result<FoundAgent, Unavailable> {
    let Some(code) = CodeAgent::parse(&entry.agent) else {
        return worker.roster.find_for_worker(&entry.agent, &entry.name).map_err(Unavailable::Agent);
    };
    let builds = worker.builds.as_ref().ok_or_else(|| {
        Unavailable::Machine("the worker runs no submitted code; give it --submissions".to_owned())
    })?;
    match builds
        .prepare(&code, true, false, fetcher.fetch(&worker.broker, code.hash))
        .await
        .map_err(Unavailable::Machine)?
    {
        Built { failure: None, launch, .. } => Ok(FoundAgent::started(launch, Log::default())),
        Built { failure: Some(failure), log, .. } => Err(Unavailable::Agent(format!(
            "on the worker, {failure}: {}",
            log.lines().rev().nth(1).unwrap_or_default()
        ))),
    }
}

async fn open(
    found: FoundAgent,
    entry: &Entry,
    &wire::RunSettings { rules, move_time, options, .. }: &wire::RunSettings,
    room: &Semaphore,
) -> Result<Arc<OpenAgent>, Unavailable> {
    let waited = Stopwatch::start();
    // Only a part of the usual patience, since the worker's other agents wait too.
    let may_wait = || waited.elapsed() < options.withdrawal_time() / 4;
    let replicas = loop {
        match open_replicas(&found, rules, room).await {
            Ok(replicas) => break replicas,
            Err(Unfit::NotReady(_) | Unfit::Shortage(_)) if may_wait() => sleep(BEAT).await,
            Err(Unfit::NotReady(problem) | Unfit::Unwilling(problem)) => {
                return Err(Unavailable::Agent(problem));
            }
            Err(Unfit::Shortage(lack)) => return Err(Unavailable::Machine(lack)),
        }
    };
    let move_time = entry.move_time.unwrap_or(move_time);
    let settings = CallSettings { name: entry.name.clone(), identity: None, rules, move_time, options };
    let turns = found.turns_at_addresses();
    Ok(Arc::new(OpenAgent { agent: Agent::new(settings, found, replicas), turns }))
}
