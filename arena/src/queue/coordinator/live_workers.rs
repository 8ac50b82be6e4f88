//! A run's live workers, and what each of them can play.

use std::collections::{BTreeMap, HashMap};

use boneyard_proto::{queue::v1 as pb, status::shortened};
use tokio::time::Instant;

use crate::{
    queue::protocol::{FORMAT, LEASE},
    run::referee::Unplayed,
    tournament::{entrant::Identity, limits},
};

pub(super) struct LiveWorkers {
    names: Vec<String>,
    /// Who each entrant must be. Where the coordinator does not know, the first worker to say decides.
    pub identities: Vec<Option<Identity>>,
    live: BTreeMap<u64, LiveWorker>,
    /// Why nothing more is taken from a worker, by its id.
    dismissed: HashMap<u64, String>,
}

struct LiveWorker {
    name: String,
    heard: Instant,
    slots: usize,
    /// Why it can play nothing.
    problem: Option<String>,
    /// By entrant; empty while it starts them.
    agents: Vec<Result<pb::AgentReport, String>>,
}

impl LiveWorker {
    fn lack(&self, entrant: usize) -> Option<&String> {
        self.problem.as_ref().or_else(|| self.agents.get(entrant)?.as_ref().err())
    }

    fn agent(&self, entrant: usize) -> Option<&pb::AgentReport> {
        self.agents.get(entrant)?.as_ref().ok().filter(|_| self.problem.is_none())
    }
}

impl LiveWorkers {
    pub fn new(names: Vec<String>, identities: Vec<Option<Identity>>) -> Self {
        Self { names, identities, live: BTreeMap::new(), dismissed: HashMap::new() }
    }

    /// Takes in a worker's report, and returns what it is refused.
    pub fn hear(&mut self, report: &pb::WorkerReport) -> pb::Directions {
        let mut directions = pb::Directions::default();
        if report.format != FORMAT {
            let theirs = report.format;
            let reason = format!(
                "it speaks format {theirs} and the coordinator {FORMAT}; run one version of Boneyard on both"
            );
            self.dismiss(report.worker_id, reason);
        }
        let refusal = self.dismissed.get(&report.worker_id).cloned();
        directions.refusal = refusal.clone().unwrap_or_default();

        let mut agents = Vec::new();
        for (agent, entrant) in report.agents.iter().zip(0..self.names.len()).filter(|_| refusal.is_none()) {
            if !agent.problem.is_empty() {
                agents.push(Err(shortened(&agent.problem)));
                continue;
            }
            let found = Identity::new(&agent.name, &agent.version);
            let wanted = self.identities[entrant].get_or_insert_with(|| found.clone());
            if *wanted == found {
                agents.push(Ok(agent.clone()));
            } else {
                let reason = format!(
                    "its copy is {:?}, but the tournament's is {:?}",
                    found.to_string(),
                    wanted.to_string()
                );
                directions.refused_agents.insert(entrant as u32, reason.clone());
                agents.push(Err(reason));
            }
        }
        let worker = LiveWorker {
            name: worker_name(report),
            heard: Instant::now(),
            slots: report.slots.min(limits::CONCURRENCY) as usize,
            problem: refusal.or((!report.problem.is_empty()).then(|| shortened(&report.problem))),
            agents,
        };
        self.live.insert(report.worker_id, worker);
        self.live.retain(|&id, _| !(report.is_leaving && id == report.worker_id));
        directions
    }

    pub fn dismiss(&mut self, worker: u64, reason: String) {
        self.dismissed.insert(worker, reason);
    }

    pub fn forget_the_silent(&mut self) {
        self.live.retain(|_, worker| worker.heard.elapsed() < LEASE);
    }

    /// How many jobs the workers can play at once.
    pub fn slots(&self) -> usize {
        self.live.values().filter(|worker| worker.problem.is_none()).map(|worker| worker.slots).sum()
    }

    /// The most that any copy of the agent takes at once. A copy that has just started soon catches up.
    pub fn batch(&self, entrant: usize) -> u32 {
        self.live.values().filter_map(|worker| Some(worker.agent(entrant)?.batch)).max().unwrap_or(1)
    }

    /// Whether no worker can be expected to play it promptly.
    pub fn is_stalling(&self, entrant: usize) -> bool {
        let is_well = |worker: &LiveWorker| {
            worker.lack(entrant).is_none() && !worker.agent(entrant).is_some_and(|agent| agent.is_stalling)
        };
        !self.live.is_empty() && !self.live.values().any(is_well)
    }

    /// Why no live worker can play a pairing. Without any workers, it waits for some.
    pub fn obstacle(&self, pair: [usize; 2]) -> Option<Unplayed> {
        let (first, mut live) = (self.live.values().next()?, self.live.values());
        if live.any(|worker| pair.iter().all(|&entrant| worker.lack(entrant).is_none())) {
            return None;
        }
        if let Some(problem) =
            self.live.values().map(|worker| worker.problem.as_ref()).collect::<Option<Vec<_>>>()
        {
            return Some(Unplayed::Nowhere(format!(
                "no worker can play; as for {:?}, {}",
                first.name, problem[0]
            )));
        }
        let witness = self.live.values().find(|worker| worker.problem.is_none())?;
        let absence = |side: usize| {
            let problem = witness
                .lack(pair[side])
                .filter(|_| self.live.values().all(|worker| worker.lack(pair[side]).is_some()))?;
            Some(Unplayed::Absent {
                side,
                reason: shortened(format_args!("no worker can play it; on {:?}, {problem}", witness.name)),
            })
        };
        let [a, b] = pair.map(|entrant| &self.names[entrant]);
        absence(0)
            .or_else(|| absence(1))
            .or(Some(Unplayed::Nowhere(format!("no worker has both {a:?} and {b:?}"))))
    }

    /// Each live worker's name, and the first thing that it cannot do. `is_needed` tells the entrants in play.
    pub fn listing(&self, is_needed: impl Fn(usize) -> bool) -> Vec<(String, Option<String>)> {
        let problem = |worker: &LiveWorker| {
            let lack = |entrant| {
                Some(format!("it cannot play {:?}: {}", self.names[entrant], worker.lack(entrant)?))
            };
            worker
                .problem
                .clone()
                .or_else(|| (0..self.names.len()).filter(|&entrant| is_needed(entrant)).find_map(lack))
        };
        self.live.values().map(|worker| (worker.name.clone(), problem(worker))).collect()
    }
}

pub(super) fn worker_name(report: &pb::WorkerReport) -> String {
    report.name[..report.name.floor_char_boundary(limits::NAME_BYTES)].to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A worker with these versions of the agents a, b and c, where "" is none.
    fn report(worker_id: u64, versions: [&str; 3]) -> pb::WorkerReport {
        let agent = |version: &str| pb::AgentReport {
            problem: if version.is_empty() { "unknown".into() } else { String::new() },
            version: version.into(),
            ..Default::default()
        };
        pb::WorkerReport {
            worker_id,
            format: FORMAT,
            agents: versions.map(agent).into(),
            ..Default::default()
        }
    }

    #[test]
    fn a_pairing_is_given_up_only_when_every_live_worker_lacks_one_of_its_agents() {
        let mut workers = LiveWorkers::new(["a", "b", "c"].map(String::from).into(), vec![None; 3]);
        assert!(workers.obstacle([0, 1]).is_none());

        workers.hear(&report(1, ["1", "1", ""]));
        assert!(workers.obstacle([0, 1]).is_none());
        assert!(matches!(workers.obstacle([0, 2]), Some(Unplayed::Absent { side: 1, .. })));

        assert!(workers.hear(&report(2, ["1", "2", "1"])).refused_agents[&1].contains("its copy is \" 2\""));
        assert!(workers.obstacle([0, 2]).is_none());
        assert!(
            matches!(workers.obstacle([1, 2]), Some(Unplayed::Nowhere(reason)) if reason.contains("both"))
        );

        // One that is still starting its agents may have them all.
        workers.hear(&pb::WorkerReport { agents: Vec::new(), ..report(3, [""; 3]) });
        assert!(workers.obstacle([1, 2]).is_none());
    }
}
