//! Brokers that are late, limited, watched, or losing nodes.

use std::{
    fs,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

use crate::{
    broker::{Broker, Cluster},
    mock_agent::{MockAgent, Reaction, description},
    processes::descendants,
    scratch::{Finished, Running, Scratch, signal, wait_for},
    workers::{assert_is_as_local, roster, wait_for_end},
};

/// A run with one worker, which has begun, and crawls until it is told to finish.
struct SlowRun {
    coordinator: Running,
    worker: Running,
    agent: MockAgent,
    is_slow: Arc<AtomicBool>,
}

impl SlowRun {
    const SETTINGS: &str =
        "--matches 300 --max-batch 8 --rules burrinho:target=2 --withdraw-after 10s --seed 3";

    fn start(scratch: &Scratch, broker: &Broker) -> Self {
        let is_slow = Arc::new(AtomicBool::new(true));
        let waits = is_slow.clone();
        let agent = MockAgent::start(description("bot"), move |_| {
            if waits.load(Relaxed) {
                thread::sleep(Duration::from_millis(20));
            }
            Reaction::Choose(0)
        });
        let worker = broker.worker(scratch, "w", &roster(scratch, "r.toml", &agent.url));
        let coordinator =
            scratch.start(&format!("arena run bot h1 {} --nats {}", Self::SETTINGS, broker.url));
        scratch.wait_for_matches(0);
        Self { coordinator, worker, agent, is_slow }
    }

    fn finish(self, scratch: &Scratch) -> Finished {
        self.is_slow.store(false, Relaxed);
        let finished = wait_for_end(self.coordinator);
        assert_eq!(finished.code, Some(0), "{finished:?}");
        assert_is_as_local(scratch, &format!("arena run bot={} h1 {}", self.agent.url, Self::SETTINGS));
        finished
    }
}

/// A run and its worker connect to the node at `entry`. Then `fault` strikes the first, which has the queue.
fn outlasts(entry: usize, fault: impl FnOnce(&Scratch, &mut Cluster)) {
    let scratch = Scratch::new();
    let mut cluster = Cluster::start(&scratch);
    let run = SlowRun::start(&scratch, &cluster.nodes[entry]);
    assert_eq!(cluster.holder(), "n0");
    fault(&scratch, &mut cluster);
    run.finish(&scratch);
    wait_for("the queues to go", || cluster.nodes[1].listed_streams().filter(Vec::is_empty));
}

fn strike_first(cluster: &mut Cluster, name: &str) {
    signal(cluster.nodes[0].process.child().id(), name);
}

#[test]
#[ignore = "needs nats-server"]
fn a_run_outlasts_the_death_of_the_node_with_its_queue_and_its_connections() {
    outlasts(0, |_, cluster| strike_first(cluster, "KILL"));
}

#[test]
#[ignore = "needs nats-server"]
fn a_run_outlasts_a_node_that_comes_back_without_its_tickets() {
    outlasts(1, |scratch, cluster| {
        strike_first(cluster, "KILL");
        cluster.restart_first(scratch);
    });
}

#[test]
#[ignore = "needs nats-server"]
fn a_run_outlasts_a_hang_of_the_node_with_its_queue_and_its_connections() {
    outlasts(0, |_, cluster| strike_first(cluster, "STOP"));
}

fn wait_until_tidy(broker: &Broker, worker: &mut Running) {
    wait_for("the queue and the agents to go", || {
        (descendants(worker).is_empty() && broker.streams().is_empty()).then_some(())
    });
}

#[test]
#[ignore = "needs nats-server"]
fn a_monitor_keeps_neither_the_queue_nor_the_agents_of_a_killed_coordinator() {
    let scratch = Scratch::new();
    let broker = Broker::start(&scratch);
    let _monitor = broker.monitor();
    let endless = format!("arena run h1 h2 --matches 100000000 --max-batch 1 --nats {}", broker.url);
    let unattended = scratch.start(&endless);
    let left = wait_for("a queue", || broker.streams().pop());
    unattended.stop("KILL");

    let mut worker = broker.worker(&scratch, "w", "");
    let running = scratch.start(&endless);
    scratch.wait_for_matches(0);
    assert!(!broker.streams().contains(&left));
    running.stop("KILL");
    wait_until_tidy(&broker, &mut worker);
}

#[test]
#[ignore = "needs nats-server"]
fn a_coordinator_that_its_workers_took_for_dead_carries_on() {
    let scratch = Scratch::new();
    let broker = Broker::start(&scratch);
    let _monitor = broker.monitor();
    let mut run = SlowRun::start(&scratch, &broker);
    signal(run.coordinator.child().id(), "STOP");
    wait_until_tidy(&broker, &mut run.worker);
    signal(run.coordinator.child().id(), "CONT");
    assert!(run.finish(&scratch).err.contains("making a new one"));
}

fn account(limits: &str) -> String {
    format!(
        "accounts {{ A {{ jetstream {{ max_bytes_required: true, {limits} }}, users: [{{ user: ann }}] }} }}
         no_auth_user: ann"
    )
}

#[test]
#[ignore = "needs nats-server"]
fn runs_share_an_account_that_limits_its_streams() {
    for limits in ["max_mem: 1GB", "max_mem: 18KB", "memory_max_stream_bytes: 2KB, max_streams: 1"] {
        let scratch = Scratch::new();
        let broker = Broker::configured(&scratch, &account(limits));
        // More jobs than the smallest queue has room for.
        let command =
            "arena run h1 h2 --matches 60 --max-batch 1 --rules burrinho:target=1 --concurrency 40 --seed 3";
        scratch.text(command);
        let runs = [(); 4].map(|()| scratch.start(&format!("{command} --nats {}", broker.url)));
        let _worker = broker.worker(&scratch, "w", "");
        for finished in runs.map(wait_for_end) {
            assert_eq!(finished.code, Some(0), "{limits}: {finished:?}");
        }
        assert!((2..=5).all(|id| scratch.export(id) == scratch.export(1)) && broker.streams().is_empty());
    }
}

#[test]
#[ignore = "needs nats-server"]
fn a_queue_that_the_account_can_never_have_ends_the_run_with_the_reason() {
    let forbidden = r#"authorization { users: [{ user: ann, permissions: { publish: { deny: "$JS.API.STREAM.CREATE.*" } } }] }
                       no_auth_user: ann"#;
    let scratch = Scratch::new();
    let cases = [(&*account("max_mem: 100"), "insufficient memory"), (forbidden, "Permissions Violation")]
        .map(|(configuration, cause)| {
            let broker = Broker::configured(&scratch, configuration);
            (scratch.start(&format!("arena run h1 h2 --nats {}", broker.url)), broker, cause)
        });
    for (running, _broker, cause) in cases {
        let finished = wait_for_end(running);
        let last_words = finished.err.split_once("refused to make a queue").unwrap_or_default().1;
        assert!(finished.code == Some(1) && last_words.contains(cause), "{finished:?}");
    }
}

#[test]
#[ignore = "needs nats-server"]
fn a_worker_waits_for_its_broker_unless_it_is_stopped_or_refused() {
    let scratch = Scratch::new();
    let host = if cfg!(target_os = "linux") { "127.0.0.2" } else { "127.0.0.1" };
    let Broker { process, port, url, .. } = Broker::with(&scratch, &format!("nats-server -a {host} -p -1"));
    process.stop("KILL");
    fs::write(scratch.path("right"), "hush").unwrap();
    fs::write(scratch.path("wrong"), "psst").unwrap();
    let [stopped, refused, mut patient] = ["right", "wrong", "right"].map(|token| {
        let mut worker =
            scratch.start(&format!("arena worker --name w --nats {url} --nats-token-file {token}"));
        let said = worker.first_error_line();
        assert!(said.contains("cannot be reached") && said.contains("Waiting for it"), "{said}");
        worker
    });
    assert_eq!(stopped.stop("TERM").code, Some(0));

    let _broker = Broker::with(&scratch, &format!("nats-server -js -a {host} -p {port} --auth hush"));
    let refused = wait_for_end(refused);
    assert!(refused.code == Some(1) && refused.err.contains("refused our credentials"), "{refused:?}");
    assert_eq!(patient.first_line(), "working as w");
    scratch.text(&format!("arena run h1 h2 --matches 4 --nats {url} --nats-token-file right"));
}
