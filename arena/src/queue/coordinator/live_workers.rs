//! A run's live workers, and what each of them can play.

use std::collections::{BTreeMap, VecDeque};

use boneyard_proto::{queue::v1 as pb, status::shortened};

use crate::{
    agent::clock::Stopwatch,
    queue::protocol::{FORMAT, LEASE},
    run::referee::Unplayed,
    tournament::{entrant::Identity, limits},
};

/// Further workers may play, but are neither listed nor counted on.
const MOST_LIVE: usize = 2048;
/// How many of the silent, and of the dismissed, are remembered.
const REMEMBERED: usize = 256;

pub(super) struct LiveWorkers {
    names: Vec<String>,
    /// Who each entrant must be. Where the coordinator does not know, the first worker to say decides.
    pub identities: Vec<Option<Identity>>,
    live: BTreeMap<u64, LiveWorker>,
    /// Those that have stopped reporting without a word, as they last were. They may only be paused.
    silent: VecDeque<(u64, LiveWorker)>,
    /// Why nothing more is taken from a worker.
    dismissed: VecDeque<(u64, String)>,
}

struct LiveWorker {
    name: String,
    heard: Stopwatch,
    slots: usize,
    /// Why it can play nothing.
    problem: Option<String>,
    /// By entrant; empty while it starts them.
    agents: Vec<Result<Pace, Lack>>,
}

struct Pace {
    batch: u32,
    is_stalling: bool,
}

struct Lack {
    reason: String,
    cause: Cause,
}

#[derive(Clone, Copy, PartialEq)]
enum Cause {
    /// The worker does not know it, or has another version.
    Missing,
    /// It could not be started or reached there, or has failed for good.
    Failed,
    /// The worker is short of files, processes or memory.
    Shortage,
}

impl LiveWorker {
    fn lack(&self, entrant: usize) -> Option<&String> {
        self.problem.as_ref().or_else(|| Some(&self.agents.get(entrant)?.as_ref().err()?.reason))
    }

    fn cause(&self, entrant: usize) -> Option<Cause> {
        Some(self.agents.get(entrant)?.as_ref().err()?.cause)
    }

    fn agent(&self, entrant: usize) -> Option<&Pace> {
        self.agents.get(entrant)?.as_ref().ok().filter(|_| self.problem.is_none())
    }
}

fn remember<T>(list: &mut VecDeque<T>, item: T) {
    list.truncate(REMEMBERED - 1);
    list.push_front(item);
}

impl LiveWorkers {
    pub fn new(names: Vec<String>, identities: Vec<Option<Identity>>) -> Self {
        Self { names, identities, live: BTreeMap::new(), silent: VecDeque::new(), dismissed: VecDeque::new() }
    }

    /// Takes in a worker's report, and returns what it is refused.
    pub fn hear(&mut self, report: &pb::WorkerReport) -> pb::Directions {
        let (id, theirs) = (report.worker_id, report.format);
        let unlike = (theirs != FORMAT).then(|| {
            format!(
                "it speaks format {theirs} and the coordinator {FORMAT}; run one version of Boneyard on both"
            )
        });
        let dismissal =
            || self.dismissed.iter().find(|(other, _)| *other == id).map(|(_, reason)| reason.clone());
        let refusal = unlike.or_else(dismissal);
        let mut directions =
            pb::Directions { refusal: refusal.clone().unwrap_or_default(), ..Default::default() };

        self.live.remove(&id);
        self.silent.retain(|&(other, _)| other != id);
        let mut agents = Vec::new();
        for (agent, entrant) in report.agents.iter().zip(0..self.names.len()).filter(|_| refusal.is_none()) {
            if !agent.problem.is_empty() {
                let cause = match agent {
                    pb::AgentReport { is_shortage: true, .. } => Cause::Shortage,
                    pb::AgentReport { is_unknown: true, .. } => Cause::Missing,
                    _ => Cause::Failed,
                };
                agents.push(Err(Lack { reason: shortened(&agent.problem), cause }));
                continue;
            }
            let found = Identity::new(&agent.name, &agent.version);
            let wanted = self.identities[entrant].get_or_insert_with(|| found.clone());
            if *wanted == found {
                agents.push(Ok(Pace { batch: agent.batch, is_stalling: agent.is_stalling }));
            } else {
                let reason = format!(
                    "its copy is {:?}, but the tournament's is {:?}",
                    found.to_string(),
                    wanted.to_string()
                );
                directions.refused_agents.insert(entrant as u32, reason.clone());
                agents.push(Err(Lack { reason: shortened(reason), cause: Cause::Missing }));
            }
        }
        let worker = LiveWorker {
            name: worker_name(report),
            heard: Stopwatch::start(),
            slots: report.slots.min(limits::CONCURRENCY) as usize,
            problem: refusal.or((!report.problem.is_empty()).then(|| shortened(&report.problem))),
            agents,
        };
        if !report.is_leaving && self.live.len() < MOST_LIVE {
            self.live.insert(id, worker);
        }
        directions
    }

    pub fn dismiss(&mut self, worker: u64, reason: String) {
        remember(&mut self.dismissed, (worker, reason));
    }

    pub fn note_the_silent(&mut self) {
        for silent in self.live.extract_if(.., |_, worker| worker.heard.elapsed() > LEASE) {
            remember(&mut self.silent, silent);
        }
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

    /// Why no live worker can play a pairing. Without any workers, it waits for some. It also waits for a
    /// silent one that could play it, unless one of its agents has failed on a live one.
    pub fn obstacle(&self, pair: [usize; 2]) -> Option<Unplayed> {
        let (first, mut live) = (self.live.values().next()?, self.live.values());
        if live.any(|worker| pair.iter().all(|&entrant| worker.lack(entrant).is_none())) {
            return None;
        }
        let lacking_for = |cause: Cause, entrant: usize| {
            self.live.values().find(|worker| worker.cause(entrant) == Some(cause))
        };
        let could_play = |worker: &LiveWorker| pair.iter().all(|&entrant| worker.agent(entrant).is_some());
        if self.silent.iter().any(|(_, worker)| could_play(worker))
            && pair.iter().all(|&entrant| lacking_for(Cause::Failed, entrant).is_none())
        {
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
                .filter(|_| self.live.values().all(|worker| worker.lack(pair[side]).is_some()))
                .filter(|_| lacking_for(Cause::Shortage, pair[side]).is_none())?;
            Some(Unplayed::Absent {
                side,
                reason: shortened(format_args!("no worker can play it; on {:?}, {problem}", witness.name)),
            })
        };
        let shortage = |&entrant: &usize| {
            let worker = lacking_for(Cause::Shortage, entrant)?;
            Some(format!("no worker can play; on {:?}, {}", worker.name, worker.lack(entrant)?))
        };
        let [a, b] = pair.map(|entrant| &self.names[entrant]);
        absence(0).or_else(|| absence(1)).or_else(|| {
            let reason = pair.iter().find_map(shortage);
            Some(Unplayed::Nowhere(reason.unwrap_or_else(|| format!("no worker has both {a:?} and {b:?}"))))
        })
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
