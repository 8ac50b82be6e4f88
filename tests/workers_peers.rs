//! Whatever comes over the queue, a coordinator and a worker stay up, and stay small.

use std::fs;

use async_nats::{Client, jetstream};
use boneyard_proto::{
    Duration,
    arena::v1::{Entry, RunOptions},
    queue::v1::{
        AgentReport, Directions, Job, JobOutcome, Offer, PlayedMatch, RunSettings, ThinkTime, Ticket,
        WorkerReport,
    },
};
use prost::Message;
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use tokio::{
    runtime::Runtime,
    time::{Instant, timeout_at},
};
use tokio_stream::StreamExt;

use crate::{
    broker::{Broker, FORMAT},
    scratch::{Running, Scratch},
    workers::wait_for_end,
};

const ODD_NUMBERS: [u32; 7] = [0, 1, 2, 3, 127, 99_999_999, u32::MAX];

/// Often the message as it is, and otherwise with a byte changed or its end missing.
fn mangled(message: impl Message, random: &mut StdRng) -> Vec<u8> {
    let mut bytes = message.encode_to_vec();
    let at = random.random_range(0..bytes.len().max(1));
    match (random.random_range(0..4), bytes.get_mut(at)) {
        (0, Some(byte)) => *byte = random.random(),
        (1, _) => bytes.truncate(at),
        _ => {}
    }
    bytes
}

fn odd(random: &mut StdRng) -> u32 {
    *ODD_NUMBERS.choose(random).unwrap()
}

fn megabytes(running: &mut Running) -> u64 {
    let status = fs::read_to_string(format!("/proc/{}/status", running.child().id())).unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    peak.trim().trim_end_matches(" kB").parse::<u64>().unwrap() / 1024
}

/// A connection, and the subject of the reports of the first run that is offered.
async fn join(broker: &Broker) -> (Client, String) {
    let client = async_nats::connect(&broker.url).await.unwrap();
    let offer = client.subscribe("boneyard.offers").await.unwrap().next().await.unwrap();
    (client, format!("boneyard.runs.{}", Offer::decode(offer.payload).unwrap().run))
}

#[test]
#[ignore = "needs nats-server"]
fn a_coordinator_outlasts_senseless_reports() {
    let scratch = Scratch::new();
    let broker = Broker::start(&scratch);
    let running = scratch.start(&format!("arena run h1 h2 --matches 40 --nats {}", broker.url));
    Runtime::new().unwrap().block_on(async {
        let ((client, reports), random) = (join(&broker).await, &mut StdRng::seed_from_u64(1));
        let (mut job_id, mut granted) = (1, 0);
        for worker_id in 0..1000 {
            let time = Some(Duration { seconds: random.random(), nanos: random.random() });
            let played =
                PlayedMatch { choices: vec![99; 3], fault_kind: odd(random) as i32, ..Default::default() };
            let outcome = JobOutcome {
                job_id,
                matches: vec![played; random.random_range(0..3)],
                think_times: vec![ThinkTime { decisions: odd(random), total: time, worst: time }; 3],
                failure: String::new(),
                is_cut: random.random(),
            };
            let agent = AgentReport { problem: "é".repeat(1000), batch: odd(random), ..Default::default() };
            let report = WorkerReport {
                worker_id,
                name: format!("x{}", "€".repeat(100)),
                format: FORMAT,
                slots: odd(random),
                agents: vec![agent; random.random_range(0..5)],
                jobs: vec![odd(random).into(); 3],
                outcome: Some(outcome),
                claim: job_id + 1,
                is_leaving: true,
                ..Default::default()
            };
            let answer = client.request(reports.clone(), mangled(report, random).into()).await.unwrap();
            granted += usize::from(Directions::decode(answer.payload).unwrap().job.is_some());
            job_id += u64::from(worker_id % 4 == 0);
        }
        assert!(granted > 0);
    });
    let _honest = broker.worker(&scratch, "honest", "");
    let finished = wait_for_end(running);
    assert!(finished.code == Some(0) && !finished.err.contains("panicked"), "{finished:?}");
}

#[test]
#[ignore = "needs nats-server and Linux's /proc"]
fn a_crowd_of_workers_with_every_slot_does_not_swell_a_coordinator() {
    let scratch = Scratch::new();
    let broker = Broker::start(&scratch);
    let mut running = scratch.start(&format!("arena run h1 h2 --matches 100000000 --nats {}", broker.url));
    Runtime::new().unwrap().block_on(async {
        let (client, reports) = join(&broker).await;
        for worker_id in 0..5000 {
            let report = WorkerReport { worker_id, format: FORMAT, slots: u32::MAX, ..Default::default() };
            client.request(reports.clone(), report.encode_to_vec().into()).await.unwrap();
        }
        // These come far faster than they can be read.
        let report = WorkerReport { agents: vec![AgentReport::default(); 100_000], ..Default::default() };
        let report = prost::bytes::Bytes::from(report.encode_to_vec());
        for _ in 0..2000 {
            client.publish(reports.clone(), report.clone()).await.unwrap();
        }
        while client.request(reports.clone(), Default::default()).await.is_err() {}
        for (claim, exists) in [(8192, true), (8193, false)] {
            let report = WorkerReport { format: FORMAT, claim, ..Default::default() };
            let answer = client.request(reports.clone(), report.encode_to_vec().into()).await.unwrap();
            assert_eq!(Directions::decode(answer.payload).unwrap().job.is_some(), exists, "job {claim}");
        }
    });
    let peak = megabytes(&mut running);
    assert!(peak < 250, "{peak} MB");
}

#[test]
#[ignore = "needs nats-server and Linux's /proc"]
fn a_worker_outlasts_senseless_offers_tickets_and_directions() {
    let scratch = Scratch::new();
    let broker = Broker::start(&scratch);
    let mut worker = broker.worker(&scratch, "w", "--concurrency 8");
    Runtime::new().unwrap().block_on(async {
        let (client, random) =
            (async_nats::connect(&broker.url).await.unwrap(), &mut StdRng::seed_from_u64(1));
        let (run, jetstream) = ("0".repeat(32), jetstream::new(client.clone()));
        let queue = jetstream::stream::Config {
            name: format!("boneyard-{run}-1"),
            subjects: vec!["tickets".into()],
            ..Default::default()
        };
        let consumer =
            jetstream::consumer::pull::Config { durable_name: Some("workers".into()), ..Default::default() };
        jetstream.create_stream(queue).await.unwrap().create_consumer(consumer).await.unwrap();
        for job_id in 1..400 {
            let entrants =
                if job_id % 8 == 0 { vec![odd(random), odd(random)] } else { vec![0, job_id as u32 % 2] };
            jetstream.publish("tickets", mangled(Ticket { job_id, entrants }, random).into()).await.unwrap();
        }
        let mut reports = client.subscribe(format!("boneyard.runs.{run}")).await.unwrap();
        client.publish("boneyard.offers", vec![0xff; 9].into()).await.unwrap();
        client
            .publish("boneyard.offers", Offer { run, is_over: false }.encode_to_vec().into())
            .await
            .unwrap();

        let time = Some(Duration { seconds: 5, nanos: 0 });
        let entry = |agent: &str| Entry { agent: agent.into(), name: "../\0".into(), move_time: None };
        let settings = RunSettings {
            rules: "burrinho:target=1".into(),
            move_time: time,
            options: Some(RunOptions { withdraw_after: time, ..Default::default() }),
            entries: ["h1", "h2", "", "://"].map(entry).into(),
        };
        let (mut claims, mut results, give_up) = (0, 0, Instant::now() + std::time::Duration::from_secs(120));
        while claims < 120 {
            let message = timeout_at(give_up, reports.next()).await.expect("too few claims came").unwrap();
            let report = WorkerReport::decode(message.payload).unwrap();
            claims += u32::from(report.claim != 0);
            results += report.outcome.map_or(0, |outcome| outcome.matches.len());
            let key = vec![7; if random.random_ratio(1, 4) { 31 } else { 32 }];
            // Each answer refuses agents that no answer has named before.
            let refused = (0..25_000).map(|at| (1000 + 25_000 * claims + at, String::new()));
            let directions = Directions {
                settings: Some(settings.clone()),
                queue: 1,
                job: Some(Job { first_index: odd(random), keys: vec![key; random.random_range(0..3)] }),
                unwanted_jobs: vec![odd(random).into()],
                refused_agents: refused.filter(|_| report.claim != 0).collect(),
                ..Default::default()
            };
            client.publish(message.reply.unwrap(), directions.encode_to_vec().into()).await.unwrap();
        }
        assert!(results > 0);
    });
    let peak = megabytes(&mut worker);
    scratch.text(&format!("arena run h1 h2 --matches 4 --nats {}", broker.url));
    let finished = worker.stop("TERM");
    assert!(
        peak < 100 && finished.code == Some(0) && !finished.err.contains("panicked"),
        "{peak} MB, {finished:?}"
    );
}
