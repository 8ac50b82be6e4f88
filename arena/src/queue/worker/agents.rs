//! The agents that a worker starts or dials for one run.

use std::{path::Path, sync::Arc};

use boneyard_dominoes::Rules;
use boneyard_proto::{queue::v1 as pb, status::shortened};
use futures_util::future::join_all;
use tokio::{
    sync::Semaphore,
    time::{Instant, sleep},
};

use crate::{
    agent::{
        admission::{STARTING_AT_ONCE, Unfit, open_replicas},
        replica::CallSettings,
        replicas::Agent,
        roster::Roster,
    },
    queue::{protocol::BEAT, wire},
    tournament::entry::Entry,
};

pub(super) struct RunAgents {
    pub rules: Rules,
    /// By entrant: its agent, or why this worker has none.
    pub by_entrant: Vec<Result<Arc<Agent>, String>>,
}

impl RunAgents {
    /// Only the agents that the roster allows.
    pub async fn open(
        settings: pb::RunSettings,
        roster: &Roster,
        logs: Option<&Path>,
    ) -> Result<Self, String> {
        let wire::RunSettings { rules, move_time, options, entries } = &wire::run_settings(settings)?;
        let room = &Semaphore::new(STARTING_AT_ONCE);
        // Only a part of the usual patience, since the worker's other agents wait too.
        let give_up = Instant::now() + options.withdrawal_time() / 4;
        let open = async |position: usize| {
            let Entry { agent, name, move_time: own_time } = &entries[position];
            let found = roster.find_for_worker(agent, name)?;
            logs.inspect(|folder| found.log.save_in(folder, position, name));
            let replicas = loop {
                match open_replicas(&found, *rules, room).await {
                    Ok(replicas) => break replicas,
                    Err(Unfit::NotReady(_)) if Instant::now() < give_up => sleep(BEAT).await,
                    Err(Unfit::NotReady(problem) | Unfit::Unwilling(problem) | Unfit::Shortage(problem)) => {
                        return Err(problem);
                    }
                }
            };
            let settings = CallSettings {
                name: name.clone(),
                identity: None,
                rules: *rules,
                move_time: own_time.unwrap_or(*move_time),
                options: *options,
            };
            Ok::<_, String>(Arc::new(Agent::new(settings, found, replicas)))
        };
        let mut opening = Vec::new();
        for position in 0..entries.len() {
            opening.push(open(position));
        }
        let by_entrant = join_all(opening).await;
        for (entry, problem) in
            entries.iter().zip(&by_entrant).filter_map(|(entry, agent)| Some((entry, agent.as_ref().err()?)))
        {
            if !entry.agent.is_empty() {
                tracing::warn!(agent = ?entry.name, ?problem, "an agent cannot be played here");
            }
        }
        Ok(Self { rules: *rules, by_entrant })
    }

    pub fn reports(&self) -> Vec<pb::AgentReport> {
        let report = |agent: &Result<Arc<Agent>, String>| {
            let agent = agent.as_ref().map_err(shortened)?;
            let identity = agent.gone().map_or(Ok(agent.identity()), |gone| Err(gone.to_string()))?;
            let (name, version) =
                identity.map(|identity| (identity.name, identity.version)).unwrap_or_default();
            let (batch, is_stalling) = (agent.batch() as u32, agent.is_stalling());
            Ok(pb::AgentReport { problem: String::new(), name, version, batch, is_stalling })
        };
        let lacking = |problem| pb::AgentReport { problem, ..Default::default() };
        self.by_entrant.iter().map(|agent| report(agent).unwrap_or_else(lacking)).collect()
    }

    pub async fn close(&self) {
        for agent in self.by_entrant.iter().flatten() {
            agent.close().await;
        }
    }
}
