//! An agent at an address has one call at a time, whichever workers and tournaments call it.

use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::SeqCst},
    },
    thread,
    time::Duration,
};

use crate::{
    broker::Broker,
    mock_agent::{MockAgent, Reaction, description},
    scratch::{Scratch, signal, wait_for},
    workers::{wait_for_end, wait_for_worker},
};

const SHORT_MATCHES: &str = "--rules burrinho:target=2";

/// An agent that counts the decisions that it has begun during another.
struct Watched {
    mock: MockAgent,
    overlaps: Arc<AtomicUsize>,
}

impl Watched {
    fn start(think_time: Duration) -> Self {
        let (overlaps, at_work) = (Arc::new(AtomicUsize::new(0)), AtomicUsize::new(0));
        let counted = overlaps.clone();
        let mock = MockAgent::start(description("shared"), move |_| {
            counted.fetch_add(at_work.fetch_add(1, SeqCst), SeqCst);
            tokio::task::block_in_place(|| thread::sleep(think_time));
            at_work.fetch_sub(1, SeqCst);
            Reaction::Choose(0)
        });
        Self { mock, overlaps }
    }

    fn wait_for_calls(&self, more: usize) {
        let calls = || self.mock.batches.lock().unwrap().len();
        let wanted = calls() + more;
        wait_for("calls to the agent", || (calls() >= wanted).then_some(()));
    }
}

#[test]
#[ignore = "needs nats-server"]
fn a_servers_tournaments_take_turns_at_an_address_however_they_write_it() {
    let scratch = Scratch::new();
    let broker = Broker::start(&scratch);
    let server = scratch.serve(&format!("arena serve --allow-addresses --nats {}", broker.url));
    let _workers = ["a", "b", "c"].map(|name| broker.worker(&scratch, name, "--allow-addresses"));
    let [shared, other] = [(); 2].map(|()| Watched::start(Duration::from_millis(3)));
    let (url, other_url) = (&shared.mock.url, &other.mock.url);
    let spelt = url.replace("http://127.0.0.1", "HTTP://LocalHost") + "/";
    let runs = [
        format!("h1 {url}"),
        format!("h1 {spelt}"),
        format!("h1 {other_url},{url}"),
        format!("h1 one={url},{other_url} two={spelt},{url}"),
    ]
    .map(|agents| {
        scratch.start(&format!("arena run {agents} --matches 24 {SHORT_MATCHES} --arena {}", server.url))
    });
    for run in runs {
        assert_eq!(wait_for_end(run).code, Some(0));
    }
    assert_eq!([shared, other].map(|agent| agent.overlaps.load(SeqCst)), [0, 0]);
}

#[test]
#[ignore = "needs nats-server"]
fn a_cancelled_tournament_keeps_its_turn_until_its_last_call_has_ended() {
    let scratch = Scratch::new();
    let broker = Broker::start(&scratch);
    let server = scratch.serve(&format!("arena serve --allow-addresses --nats {}", broker.url));
    let agent = Watched::start(Duration::from_millis(1500));
    let run = format!("arena run h1 {} --max-batch 1 --arena {}", agent.mock.url, server.url);
    let _workers = ["a", "b"].map(|name| broker.worker(&scratch, name, "--allow-addresses"));
    let _first = scratch.start(&run);
    agent.wait_for_calls(1);
    let _second = scratch.start(&run);
    wait_for("the second tournament's workers", || {
        let newest = scratch.json("arena list")[0].clone();
        (newest["id"] == 2 && newest["workers"].as_array()?.len() == 2).then_some(())
    });
    agent.wait_for_calls(1);
    scratch.text(&format!("arena cancel 1 --arena {}", server.url));
    agent.wait_for_calls(2);
    assert_eq!(agent.overlaps.load(SeqCst), 0);
}

#[test]
#[ignore = "needs nats-server"]
fn a_worker_that_wakes_after_its_lease_calls_the_address_no_more() {
    let scratch = Scratch::new();
    let broker = Broker::start(&scratch);
    let agent = Watched::start(Duration::from_millis(200));
    let mut sleeper = broker.worker(&scratch, "sleeper", "--allow-addresses");
    let _run = scratch.start(&format!("arena run h1 {} --max-batch 1 --nats {}", agent.mock.url, broker.url));
    agent.wait_for_calls(2);
    signal(sleeper.child().id(), "STOP");
    let _other = broker.worker(&scratch, "other", "--allow-addresses");
    agent.wait_for_calls(3);
    wait_for_worker(&scratch, "sleeper", |worker| worker["is_live"] == false);

    signal(sleeper.child().id(), "CONT");
    wait_for_worker(&scratch, "sleeper", |worker| worker["is_live"] == true);
    agent.wait_for_calls(3);
    assert_eq!(agent.overlaps.load(SeqCst), 0);
}

#[test]
#[ignore = "needs nats-server"]
fn an_address_whose_opponent_hangs_in_one_tournament_holds_up_no_other_agents_in_another() {
    let scratch = Scratch::new();
    let broker = Broker::start(&scratch);
    let server = scratch.serve(&format!("arena serve --allow-addresses --nats {}", broker.url));
    let _worker = broker.worker(&scratch, "w", "--allow-addresses --concurrency 1");
    let shared = MockAgent::start(description("shared"), |_| Reaction::Choose(0));
    let hung = MockAgent::start(description("hung"), |_| Reaction::Hang);
    let run = |others: &str| {
        let rest =
            format!("--matches 20 --max-batch 2 --move-time 1h {SHORT_MATCHES} --arena {}", server.url);
        scratch.start(&format!("arena run {} {others} {rest}", shared.url))
    };
    let _first = run(&hung.url);
    wait_for("the hung call", || hung.batches.lock().unwrap().first().map(drop));
    let _second = run("h1 h2");
    scratch.wait_for_matches(19);
}
