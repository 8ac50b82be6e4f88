//! A worker that is told anything. Its roster is empty and it takes no submissions, so it can start and dial nothing.

#[path = "../../../arena/src/queue/worker/agents.rs"]
mod agents;
#[path = "../../../arena/src/queue/worker/code_fetcher.rs"]
mod code_fetcher;
#[path = "../../../arena/src/queue/worker/context.rs"]
mod context;
#[path = "../../../arena/src/queue/worker/lease.rs"]
mod lease;
#[path = "../../../arena/src/queue/worker/metrics.rs"]
mod metrics;
#[path = "../../../arena/src/queue/worker/reporter.rs"]
mod reporter;

use std::{sync::Arc, time::Duration};

use boneyard_dominoes::Match;
use boneyard_proto::queue::v1 as pb;
use prost::Message;
use tokio::sync::Semaphore;

use self::{agents::RunAgents, context::Context, metrics::WorkerMetrics, reporter::Reporter};
use super::{
    broker::{Broker, Client},
    protocol::{QueueId, RunId},
    wire,
};
use crate::{
    run::referee::Job,
    submission::code::CodeAgent,
    tournament::record::{Played, Record},
};

/// A broker's `max_payload`, unless its operator sets another.
const USUAL_PAYLOAD: usize = 1 << 20;
/// More of a job would only take longer.
const MATCHES: usize = 3;

#[derive(Message)]
pub struct Input {
    #[prost(message, required, tag = "1")]
    pub offer: pb::Offer,
    #[prost(message, required, tag = "2")]
    pub ticket: pb::Ticket,
    /// The answers to its request for the settings, its claim, and its outcome.
    #[prost(message, repeated, tag = "3")]
    pub directions: Vec<pb::Directions>,
    #[prost(uint32, tag = "4")]
    pub max_payload: u32,
}

pub async fn follow(Input { offer, ticket, directions, max_payload }: Input) {
    let Some(run) = RunId::parse(&offer.run) else { return };
    // It becomes a part of subjects, and the name of a folder.
    assert!(offer.run.len() == 32 && offer.run.bytes().all(|byte| byte.is_ascii_hexdigit()));
    let broker = Broker { client: Client(max_payload as usize), ..Default::default() };
    broker.answers.lock().extend(directions);
    let reporter = Reporter::new(Arc::new(context(broker)), run, Default::default());

    let Some(settings) = reporter.send(reporter.report()).await.unwrap().settings else { return };
    for code in settings.entries.iter().filter_map(|entry| CodeAgent::parse(&entry.agent)) {
        assert!(code.hash.len() == 64 && code.hash.bytes().all(|byte| byte.is_ascii_hexdigit()));
    }
    let opened = RunAgents::open(settings, &reporter.worker, &reporter.code, None).await;
    let opened = reporter.agents.get_or_init(|| opened);
    let report = reporter.report();
    assert!(report.encoded_len() < USUAL_PAYLOAD && report.wanted_code.is_empty());
    let Ok(agents) = opened else { return assert_ne!(report.problem, "") };
    assert!(report.agents.len() >= 2 && report.agents.iter().all(|agent| !agent.problem.is_empty()));

    if let Some(pair) = wire::entrants(&ticket) {
        assert_eq!(wire::ticket(ticket.job_id, pair), ticket);
        assert!(pair.iter().all(|&entrant| reporter.agent(entrant).is_none()));
    }
    let granted = reporter.send(pb::WorkerReport { claim: ticket.job_id, ..report }).await.unwrap().job;
    let queue = QueueId { run, number: *reporter.queue.borrow() };
    assert_eq!(QueueId::of_stream(&queue.stream()), Some(queue));
    let Some(mut job) = granted.as_ref().and_then(|granted| wire::job(granted, agents.rules)) else { return };
    assert_eq!(Some(wire::job_message(&job)), granted);
    job.keys.truncate(MATCHES);
    hand_in(&reporter, ticket.job_id, &job).await;
}

fn context(broker: Broker) -> Context {
    Context {
        id: 1,
        name: "worker".into(),
        metrics: Arc::new(WorkerMetrics::new(broker.clone())),
        broker,
        roster: Default::default(),
        builds: None,
        concurrency: None,
        logs: None,
        slots: Arc::new(Semaphore::new(1)),
        leaving: Default::default(),
    }
}

/// The outcome fits in a message and a coordinator takes it as far as it goes, or else it says why there is none.
async fn hand_in(reporter: &Reporter, id: u64, job: &Job) {
    let play = |(index, &key)| {
        let mut game = Match::new(job.rules, key);
        while game.choose(0).is_ok() {}
        let (choices, winner) = (game.choices().into(), game.winner().unwrap());
        Record { index, key, choices, winner, fault: None, worker: Some(1) }
    };
    let records: Vec<_> = (job.first_index..).zip(&job.keys).map(play).collect();
    reporter.hand_in(wire::outcome(id, Played { records: records.clone(), ..Default::default() })).await;

    let broker = &reporter.worker.broker;
    let sent = broker.last_request.lock().clone();
    let outcome = pb::WorkerReport::decode(&*sent).unwrap().outcome.unwrap();
    assert_eq!(outcome.matches.is_empty(), records.is_empty() || !outcome.failure.is_empty());
    if !outcome.matches.is_empty() {
        assert!(sent.len() <= broker.client.max_payload());
        assert!(records.starts_with(&wire::replayed(job, outcome, 1, Duration::ZERO).unwrap().records));
    }
}
