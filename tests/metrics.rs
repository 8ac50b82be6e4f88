//! `--metrics-listen`: each metric's value, and readiness.

use std::{
    collections::BTreeSet,
    fs,
    net::TcpListener,
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use boneyard_proto::{
    arena::v1::{CreateGameRequest, Entry, PlayMoveRequest, arena_service_client::ArenaServiceClient},
    solver::v1::{self as pegs, solver_service_client::SolverServiceClient},
};
use rusqlite::Connection;
use tonic::Code;
use tower::ServiceExt;

use crate::{
    broker::Broker,
    leagues::{QUICK, bot, gate},
    scraping::{METRICS, Target, monitored},
    scratch::{Scratch, faults, faulty, played, signal},
    solver_service::{endless, named, occupy},
    stdio::FIRST,
    web::ask,
};

const SERVERS: [(&str, &str); 4] =
    [("arena serve", "arena"), ("web", "web"), ("pegs serve", "solver"), ("agent serve h1", "agent")];
const FOR_EVER: &str = "arena run h1 h2 --matches 100000000";

fn by_kind(target: &Target, name: &str) -> [u64; 4] {
    ["illegal", "error", "timeout", "crash"].map(|kind| target.value(&format!("{name}{{kind=\"{kind}\"}}")))
}

#[test]
fn every_server_is_ready_once_it_listens_and_says_what_it_is_without_a_token() {
    let scratch = Scratch::new();
    scratch.write("token", "secret");
    let now = || SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs();
    for (command, role) in SERVERS {
        let before = now();
        let (server, target) = monitored(&scratch, &format!("{command} --token-file token"));
        assert_eq!(
            ["/healthz", "/readyz", "/", "/metrics/x"].map(|path| target.get(path).0),
            [200, 200, 404, 404]
        );
        let version = env!("CARGO_PKG_VERSION");
        assert_eq!(target.value(&format!("build_info{{role=\"{role}\",version=\"{version}\"}}")), 1);
        assert!((before..=now()).contains(&target.value("start_time_seconds")));
        assert_eq!(server.process.stop("TERM").code, Some(0));
    }
}

#[test]
fn a_bad_or_taken_address_is_refused_and_one_beyond_loopback_is_warned_of() {
    let (scratch, taken) = (Scratch::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let taken = taken.local_addr().unwrap();
    let servers = SERVERS.map(|(command, _)| format!("{command} --listen 127.0.0.1:0"));
    for command in servers.into_iter().chain([format!("arena worker --nats nats://{taken}")]) {
        scratch.refuses(&format!("{command} --metrics-listen 9700"), 2, "--metrics-listen takes HOST:PORT");
        scratch.refuses(
            &format!("{command} --metrics-listen {taken}"),
            1,
            &format!("cannot listen on {taken}"),
        );
    }
    let said = scratch.serve("pegs serve --metrics-listen 0.0.0.0:0").process.stop("TERM").err;
    assert!(said.contains("can read the metrics"), "{said}");
}

#[test]
fn a_match_counts_once_in_the_process_that_stores_it_over_a_stop_and_a_restart() {
    let scratch = Scratch::new();
    scratch.text("arena run h1 h2 --matches 7");
    let (server, target) = monitored(&scratch, "arena serve");
    assert_eq!(["matches_total", "running_tournaments"].map(|name| target.value(name)), [0, 0]);

    let watcher = scratch.start(&format!("{FOR_EVER} --arena {}", server.url));
    target.wait_for("running_tournaments", 1);
    scratch.wait_for_matches(7);
    server.process.stop("KILL");
    drop(watcher);
    let stored = || played(&scratch.json("arena list")[0]);
    let before = stored();

    let (server, target) = monitored(&scratch, "arena serve");
    scratch.wait_for_matches(before);
    scratch.text(&format!("arena cancel 2 --arena {}", server.url));
    target.wait_for("running_tournaments", 0);
    let since = stored() - before;
    assert_eq!(target.value("matches_total"), since);
    scratch.text(&format!("arena delete 1 --arena {}", server.url));
    assert_eq!(target.value("matches_total"), since);
}

#[test]
fn faults_count_by_kind_as_the_standings_do() {
    let scratch = Scratch::new();
    let mut roster = String::new();
    for (name, fault) in [("a", "lie"), ("b", "err"), ("c", "hang"), ("d", "exit")] {
        let agent = faulty(&format!("{fault} 1"));
        roster += &format!("[[agents]]\nname = '{name}'\nagent = {agent}\n");
    }
    scratch.write("roster.toml", roster);
    let (server, target) = monitored(&scratch, "arena serve --roster roster.toml");
    let mut expected = [0; 4];
    for (kind, (name, matches, limit)) in
        [("a", 4, 60), ("b", 3, 60), ("c", 1, 1), ("d", 2, 60)].iter().enumerate()
    {
        let line =
            format!("arena run {name} h1 --matches {matches} --move-time {limit}s --arena {}", server.url);
        assert_eq!(faults(&scratch.json(&line), name)[kind], *matches);
        expected[kind] = *matches;
        assert_eq!(by_kind(&target, "faults_total"), expected);
    }
    assert_eq!(target.value("matches_total"), 10);
}

#[test]
fn an_arena_and_its_agents_count_the_same_calls() {
    let scratch = Scratch::new();
    let (agent, of_agent) = monitored(&scratch, "agent serve h1");
    let (arena, of_arena) = monitored(&scratch, "arena serve --allow-addresses");
    scratch.text(&format!("arena run a={0} b={0} --matches 20 --arena {1}", agent.url, arena.url));
    let method = "method=\"boneyard.agent.v1.AgentService/Decide\"";
    let calls = of_agent.value(&format!("grpc_calls_total{{{method},code=\"OK\"}}"));
    assert_eq!(of_agent.value(&format!("grpc_call_duration_seconds_count{{{method}}}")), calls);
    assert_eq!(of_arena.value("agent_call_duration_seconds_count"), calls);

    let store = Connection::open(scratch.path("store.db")).unwrap();
    let (decisions, nanoseconds): (u64, f64) = store
        .query_row("SELECT sum(decisions), total(think_ns) FROM entrants", [], |row| row.try_into())
        .unwrap();
    assert!(decisions > calls && calls > 0);
    assert_eq!(of_arena.value("agent_observations_total"), decisions);
    assert!((of_arena.scrape()["agent_call_duration_seconds_sum"] - nanoseconds / 1e9).abs() < 1e-6);
}

#[tokio::test]
async fn a_persons_game_counts_once_it_has_ended() {
    let scratch = Scratch::new();
    let (server, target) = monitored(&scratch, "arena serve");
    let mut arena = ArenaServiceClient::new(server.channel().await);
    let opponent = Some(Entry { agent: "h2".into(), ..Default::default() });
    let request =
        CreateGameRequest { opponent, person: "ann".into(), seed: "1".into(), ..Default::default() };
    let mut game = arena.create_game(request).await.unwrap().into_inner().game.unwrap();
    while game.winner.is_none() {
        assert_eq!(target.value("matches_total"), 0);
        let request = PlayMoveRequest { game_id: game.id, turn: game.turn, move_index: 0 };
        game = arena.play_move(request).await.unwrap().into_inner().game.unwrap();
    }
    assert_eq!(target.value("matches_total"), 1);
}

#[test]
fn a_store_that_fails_counts_no_match_and_one_that_cannot_be_read_is_not_ready() {
    let scratch = Scratch::new();
    let (server, target) = monitored(&scratch, "arena serve");
    let store = Connection::open(scratch.path("store.db")).unwrap();
    let fail =
        "CREATE TRIGGER full BEFORE UPDATE OF wins_a ON pairings BEGIN SELECT raise(FAIL, 'no room'); END";
    store.execute_batch(fail).unwrap();
    assert_eq!(target.value("failed_runs_total"), 0);
    assert!(scratch.run(&format!("arena run h1 h2 --arena {}", server.url)).err.contains("no room"));
    assert_eq!(["failed_runs_total", "matches_total"].map(|name| target.value(name)), [1, 0]);

    store.execute_batch("ALTER TABLE versions RENAME TO lost").unwrap();
    target.wait_until("not ready: its store cannot be read");
    assert!(!target.scrape().contains_key("waiting_submissions"));
    store.execute_batch("ALTER TABLE lost RENAME TO versions").unwrap();
    target.wait_until("ready");
}

#[test]
fn an_arena_that_is_shutting_down_is_alive_and_not_ready() {
    let scratch = Scratch::new();
    let (mut server, target) = monitored(&scratch, "arena serve");
    let _watcher = scratch.start(&format!("{FOR_EVER} --arena {}", server.url));
    target.wait_for("running_tournaments", 1);
    // It cannot end before it has recorded the end of that run.
    let mut store = Connection::open(scratch.path("store.db")).unwrap();
    store.busy_handler(Some(|_| true)).unwrap();
    store.execute_batch("BEGIN IMMEDIATE").unwrap();
    signal(server.process.child().id(), "TERM");
    target.wait_until("not ready: it is shutting down");
    drop(store);
    assert_eq!(server.process.finish().code, Some(0));
}

#[test]
fn the_pages_are_ready_while_their_arena_answers_and_count_none_of_its_matches() {
    let scratch = Scratch::new();
    let arena = scratch.serve_apart("arena serve --users");
    let (_web, target) = monitored(&scratch, &format!("web --users --arena {}", arena.url));
    target.wait_until("ready");
    assert!(!target.scrape().contains_key("matches_total"));
    arena.process.stop("KILL");
    target.wait_until("not ready: its arena does not answer");
    let _arena = scratch.serve_on("arena serve --users", arena.url.trim_start_matches("http://"));
    target.wait_until("ready");
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_that_callers_say_makes_a_label() {
    let scratch = Scratch::new();
    scratch.write("token", "secret");
    let (arena, of_arena) = monitored(&scratch, "arena serve --token-file token");
    let (web, of_web) = monitored(&scratch, "web");
    let mut series = Vec::new();
    for word in ["zebra", "yak"] {
        for line in [format!("arena run {word}=h1 h2 --matches 2"), format!("user add {word} --role player")]
        {
            scratch.text(&format!("{line} --token-file token --arena {}", arena.url));
        }
        for path in [format!("/{word}/Get"), format!("/boneyard.arena.v1.ArenaService/{word}")] {
            let request = hyper::Request::post(&path).body(tonic::body::Body::empty()).unwrap();
            arena.channel().await.oneshot(request).await.unwrap();
            assert_eq!(ask(&web, &format!("POST /api{path}"), &[], "{}").0, 404);
            assert_eq!(ask(&web, &format!("{word} {path}"), &[], "").0 / 100, 4);
        }
        scratch.refuses(&format!("arena list --arena {}", arena.url), 1, "token");
        assert_eq!(ask(&web, "POST /api/boneyard.arena.v1.ArenaService/ListAgents", &[], "{}").0, 200);
        series.push([&of_arena, &of_web].map(|target| BTreeSet::from_iter(target.scrape().into_keys())));
    }
    assert_eq!(series[0], series[1]);
    for (target, name, method, code, count) in [
        (&of_arena, "grpc_calls", "other", "UNIMPLEMENTED", 2),
        (&of_arena, "grpc_calls", "other", "UNAUTHENTICATED", 2),
        (&of_arena, "grpc_calls", "boneyard.user.v1.UserService/AddUser", "OK", 2),
        (&of_arena, "grpc_calls", "boneyard.arena.v1.ArenaService/ListTournaments", "UNAUTHENTICATED", 2),
        (&of_web, "http_requests", "other", "4xx", 8),
        (&of_web, "http_requests", "boneyard.arena.v1.ArenaService/ListAgents", "2xx", 2),
    ] {
        assert_eq!(target.value(&format!("{name}_total{{method=\"{method}\",code=\"{code}\"}}")), count);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_solver_shows_its_searches_its_waits_and_its_memory() {
    let scratch = Scratch::new();
    let (server, target) = monitored(&scratch, "pegs serve --searches 1 --max-memory 1GiB");
    let mut solver = SolverServiceClient::new(server.channel().await);
    let now = || ["running_searches", "waiting_searches"].map(|name| target.value(&format!("solver_{name}")));
    assert_eq!((now(), target.value("solver_memory_bytes")), ([0, 0], 0));
    assert_eq!(target.value("solver_memory_limit_bytes"), 1 << 30);

    let hog = occupy(&mut solver).await;
    let hurried = solver.solve(endless(Some(Duration::from_millis(200)))).await;
    assert_eq!(hurried.unwrap_err().code(), Code::ResourceExhausted);
    let [leaver, patient] = [(); 2].map(|()| {
        let mut solver = solver.clone();
        tokio::spawn(async move { solver.solve(named("cross")).await })
    });
    target.wait_for("solver_waiting_searches", 2);
    leaver.abort();
    target.wait_for(
        "grpc_calls_total{method=\"boneyard.solver.v1.SolverService/Solve\",code=\"CANCELLED\"}",
        1,
    );
    target.wait_for("solver_waiting_searches", 1);
    assert_eq!(now(), [1, 1]);
    drop(hog);
    assert_eq!(patient.await.unwrap().unwrap().into_inner().status(), pegs::SearchStatus::Solved);
    scratch.run(&format!("pegs solve --algorithm bfs --max-memory 1MiB --solver {}", server.url));

    let ended = |outcome| target.value(&format!("solver_searches_total{{outcome=\"{outcome}\"}}"));
    assert_eq!(["finished", "stopped", "out_of_memory", "gave_up", "refused"].map(ended), [1, 1, 1, 0, 1]);
    let timed = ["search", "wait"].map(|name| target.value(&format!("solver_{name}_duration_seconds_count")));
    assert_eq!((now(), timed), ([0, 0], [3, 4]));

    // A hint leaves its table in the cache.
    scratch.text(&format!("pegs hint --finish d4 --solver {}", server.url));
    assert!((1 << 20..1 << 30).contains(&target.value("solver_memory_bytes")));
}

#[test]
#[ignore = "needs bubblewrap"]
fn submissions_count_while_they_wait_for_their_turn() {
    let scratch = Scratch::new();
    scratch.text(&format!("league create class {QUICK} --matches 2"));
    scratch.write("ann", scratch.text("user add ann --role player"));
    scratch.write("gates/build", "");
    let (server, target) = monitored(&scratch, "arena serve --users --submissions --submission-share gates");
    assert_eq!(target.value("waiting_submissions"), 0);
    bot(&scratch, "bot", FIRST, &gate(&scratch, "build"));
    for entry in ["a", "b", "c"] {
        scratch
            .text(&format!("league submit class bot --as {entry} --token-file ann --arena {}", server.url));
    }
    // A person has one version in hand at a time.
    target.wait_for("waiting_submissions", 2);
    fs::remove_file(scratch.path("gates/build")).unwrap();
    target.wait_for("matches_total", 2 + 4 + 6);
    assert_eq!(target.value("waiting_submissions"), 0);
}

#[test]
#[ignore = "needs nats-server"]
fn workers_count_what_they_play_and_only_the_arena_what_is_stored() {
    let scratch = Scratch::new();
    let broker = Broker::start(&scratch);
    scratch.write("roster.toml", format!("[[agents]]\nname = 'liar'\nagent = {}\n", faulty("lie 1")));
    let (server, of_arena) =
        monitored(&scratch, &format!("arena serve --roster roster.toml --nats {}", broker.url));
    let mut workers =
        ["a", "b"].map(|name| broker.worker(&scratch, name, &format!("--roster roster.toml {METRICS}")));
    let targets = workers.each_mut().map(Target::of);
    scratch.text(&format!("arena run h1 h2 liar --matches 30 --arena {}", server.url));
    let sum = |name| targets.iter().map(|target| target.value(name)).sum::<u64>();
    assert_eq!([of_arena.value("matches_total"), sum("worker_matches_total")], [90, 90]);
    assert_eq!(by_kind(&of_arena, "faults_total"), [60, 0, 0, 0]);
    assert_eq!(sum("worker_faults_total{kind=\"illegal\"}"), 60);
    assert!(sum("agent_call_duration_seconds_count") > 0);
    assert_eq!(of_arena.value("agent_call_duration_seconds_count"), 0);
    assert!(!targets[0].scrape().contains_key("matches_total"));
    of_arena.wait_for("running_tournaments", 0);

    // A worker that is in two tournaments is one worker.
    let _watchers = [(); 2].map(|()| scratch.start(&format!("{FOR_EVER} --arena {}", server.url)));
    of_arena.wait_for("running_tournaments", 2);
    targets.iter().for_each(|target| target.wait_for("worker_tournaments", 2));
    of_arena.wait_for("live_workers", 2);
    let [leaver, _stayer] = workers;
    leaver.stop("TERM");
    of_arena.wait_for("live_workers", 1);
    for id in [2, 3] {
        scratch.text(&format!("arena cancel {id} --arena {}", server.url));
    }
    of_arena.wait_for("live_workers", 0);
    targets[1].wait_for("worker_tournaments", 0);
}

#[test]
#[ignore = "needs nats-server"]
fn a_worker_is_ready_only_while_it_has_its_broker() {
    let scratch = Scratch::new();
    let broker = Broker::with(&scratch, "nats-server -js -a 127.0.0.4 -p -1");
    let (_arena, of_arena) = monitored(&scratch, &format!("arena serve --nats {}", broker.url));
    assert_eq!(of_arena.value("broker_connected"), 1);
    broker.process.stop("KILL");
    of_arena.wait_for("broker_connected", 0);
    of_arena.wait_until("ready");

    let mut worker = scratch.start(&format!("arena worker --nats {} {METRICS}", broker.url));
    let target = Target::of(&mut worker);
    target.wait_until("not ready: it is starting");
    let broker = Broker::with(&scratch, &format!("nats-server -js -a 127.0.0.4 -p {}", broker.port));
    target.wait_until("ready");
    assert_eq!(target.value("broker_connected"), 1);
    drop(broker);
    target.wait_until("not ready: its broker is away");
    assert_eq!(target.value("broker_connected"), 0);
}
