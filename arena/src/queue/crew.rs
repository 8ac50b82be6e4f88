//! A run's live workers, and what each of them can play.

use std::collections::{BTreeMap, HashMap};

use boneyard_proto::{queue::v1 as pb, status::shortened};
use tokio::time::Instant;

use super::{FORMAT, LEASE};
use crate::{limits, referee::Unplayed, tournament::Identity};

pub(super) struct Crew {
    names: Vec<String>,
    /// Who each entrant must be. Where the coordinator does not know, the first worker to say decides.
    pub identities: Vec<Option<Identity>>,
    members: BTreeMap<u64, Member>,
    /// Why nothing more is taken from a worker, by its id.
    dismissed: HashMap<u64, String>,
}

struct Member {
    name: String,
    heard: Instant,
    slots: usize,
    /// Why it can play nothing.
    problem: Option<String>,
    /// By entrant; empty while it starts them.
    agents: Vec<Result<pb::AgentReport, String>>,
}

impl Member {
    fn lack(&self, entrant: usize) -> Option<&String> {
        self.problem.as_ref().or_else(|| self.agents.get(entrant)?.as_ref().err())
    }

    fn agent(&self, entrant: usize) -> Option<&pb::AgentReport> {
        self.agents.get(entrant)?.as_ref().ok().filter(|_| self.problem.is_none())
    }
}

impl Crew {
    pub fn new(names: Vec<String>, identities: Vec<Option<Identity>>) -> Self {
        Self { names, identities, members: BTreeMap::new(), dismissed: HashMap::new() }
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
        let member = Member {
            name: worker_name(report),
            heard: Instant::now(),
            slots: report.slots.min(limits::CONCURRENCY) as usize,
            problem: refusal.or((!report.problem.is_empty()).then(|| shortened(&report.problem))),
            agents,
        };
        self.members.insert(report.worker_id, member);
        self.members.retain(|&id, _| !(report.is_leaving && id == report.worker_id));
        directions
    }

    pub fn dismiss(&mut self, worker: u64, reason: String) {
        self.dismissed.insert(worker, reason);
    }

    pub fn forget_the_silent(&mut self) {
        self.members.retain(|_, member| member.heard.elapsed() < LEASE);
    }

    /// How many jobs the workers can play at once.
    pub fn slots(&self) -> usize {
        self.members.values().filter(|member| member.problem.is_none()).map(|member| member.slots).sum()
    }

    /// The most that any copy of the agent takes at once. A copy that has just started soon catches up.
    pub fn batch(&self, entrant: usize) -> u32 {
        self.members.values().filter_map(|member| Some(member.agent(entrant)?.batch)).max().unwrap_or(1)
    }

    /// Whether no worker can be expected to play it promptly.
    pub fn is_stalling(&self, entrant: usize) -> bool {
        let is_well = |member: &Member| {
            member.lack(entrant).is_none() && !member.agent(entrant).is_some_and(|agent| agent.is_stalling)
        };
        !self.members.is_empty() && !self.members.values().any(is_well)
    }

    /// Why no live worker can play a pairing. Without any workers, it waits for some.
    pub fn obstacle(&self, pair: [usize; 2]) -> Option<Unplayed> {
        let (first, mut members) = (self.members.values().next()?, self.members.values());
        if members.any(|member| pair.iter().all(|&entrant| member.lack(entrant).is_none())) {
            return None;
        }
        if let Some(problem) =
            self.members.values().map(|member| member.problem.as_ref()).collect::<Option<Vec<_>>>()
        {
            return Some(Unplayed::Nowhere(format!(
                "no worker can play; as for {:?}, {}",
                first.name, problem[0]
            )));
        }
        let witness = self.members.values().find(|member| member.problem.is_none())?;
        let absence = |side: usize| {
            let problem = witness
                .lack(pair[side])
                .filter(|_| self.members.values().all(|member| member.lack(pair[side]).is_some()))?;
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
    pub fn roll(&self, is_needed: impl Fn(usize) -> bool) -> Vec<(String, Option<String>)> {
        let problem = |member: &Member| {
            let lack = |entrant| {
                Some(format!("it cannot play {:?}: {}", self.names[entrant], member.lack(entrant)?))
            };
            member
                .problem
                .clone()
                .or_else(|| (0..self.names.len()).filter(|&entrant| is_needed(entrant)).find_map(lack))
        };
        self.members.values().map(|member| (member.name.clone(), problem(member))).collect()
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
        let mut crew = Crew::new(["a", "b", "c"].map(String::from).into(), vec![None; 3]);
        assert!(crew.obstacle([0, 1]).is_none());

        crew.hear(&report(1, ["1", "1", ""]));
        assert!(crew.obstacle([0, 1]).is_none());
        assert!(matches!(crew.obstacle([0, 2]), Some(Unplayed::Absent { side: 1, .. })));

        assert!(crew.hear(&report(2, ["1", "2", "1"])).refused_agents[&1].contains("its copy is \" 2\""));
        assert!(crew.obstacle([0, 2]).is_none());
        assert!(matches!(crew.obstacle([1, 2]), Some(Unplayed::Nowhere(reason)) if reason.contains("both")));

        // One that is still starting its agents may have them all.
        crew.hear(&pb::WorkerReport { agents: Vec::new(), ..report(3, [""; 3]) });
        assert!(crew.obstacle([1, 2]).is_none());
    }
}
