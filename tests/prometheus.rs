//! The metrics, as Prometheus itself reads them.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::{BufRead, BufReader},
};

use serde_json::{Value, json};

use crate::{
    broker::Broker,
    scraping::{METRICS, Target, get, monitored},
    scratch::{Running, Scratch, wait_for},
    web::ask,
};

/// Scrapes these targets, with the alerts that we ship. Returns it, and its address.
fn prometheus(scratch: &Scratch, targets: &[&Target]) -> (Running, String) {
    let places: Vec<_> = targets.iter().map(|target| &target.0).collect();
    let configuration = json!({
        "global": {"scrape_interval": "1s"},
        "rule_files": [fs::canonicalize("deploy/alerts.yml").unwrap()],
        "scrape_configs": [{"job_name": "boneyard", "static_configs": [{"targets": places}]}],
    });
    scratch.write("prometheus.yml", configuration.to_string());
    let options =
        ["--config.file=prometheus.yml", "--storage.tsdb.path=data", "--web.listen-address=127.0.0.1:0"];
    let log = scratch.path("prometheus.log");
    let mut process = Running::of(scratch.program("prometheus", options).stderr(File::create(&log).unwrap()));
    let place = wait_for("Prometheus to listen", || {
        assert_eq!(process.child().try_wait().unwrap(), None, "{:?}", fs::read_to_string(&log));
        let mut lines = BufReader::new(File::open(&log).unwrap()).lines().map(Result::unwrap);
        lines.find_map(|line| Some(line.split_once("msg=\"Listening on\" address=")?.1.to_owned()))
    });
    (process, place)
}

/// `None` while Prometheus is starting.
fn query(place: &str, expression: &str) -> Option<Value> {
    let escaped: String = expression.bytes().map(|byte| format!("%{byte:02x}")).collect();
    let (status, body) = get(place, &format!("/api/v1/query?query={escaped}")).unwrap();
    assert!([200, 503].contains(&status), "{expression}: {body}");
    Some(serde_json::from_str::<Value>(&body).ok()?["data"]["result"].take())
}

#[test]
#[ignore = "needs Prometheus and nats-server"]
fn promtool_passes_every_kind_of_process_and_prometheus_counts_a_runs_matches() {
    let scratch = Scratch::new();
    let broker = Broker::start(&scratch);
    let (arena, of_arena) =
        monitored(&scratch, &format!("arena serve --allow-addresses --nats {}", broker.url));
    let (web, of_web) = monitored(&scratch, "web --db web.db");
    let (solver, of_solver) = monitored(&scratch, "pegs serve");
    let (agent, of_agent) = monitored(&scratch, "agent serve h1");
    let mut worker = broker.worker(&scratch, "w", &format!("--allow-addresses {METRICS}"));
    let targets = [&of_arena, &of_web, &of_solver, &of_agent, &Target::of(&mut worker)];
    let (_prometheus, place) = prometheus(&scratch, &targets);
    let lint = || {
        targets.map(|target| {
            let text = target.get("/metrics").1;
            scratch.write("scraped", &text);
            assert_eq!(scratch.shell("promtool check metrics < scraped 2>&1"), "");
            text
        })
    };
    let wait_until = |expression: &str, value: &str| {
        wait_for(expression, || (query(&place, expression)?[0]["value"][1] == value).then_some(()));
    };
    lint();
    wait_until("sum(boneyard_ready)", "5");
    wait_until("sum(boneyard_matches_total)", "0");

    scratch.text(&format!("arena run {} h2 random --matches 41 --arena {}", agent.url, arena.url));
    scratch.text(&format!("pegs solve --solver {}", solver.url));
    assert_eq!(ask(&web, "GET /", &[], "").0, 200);
    assert_eq!(scratch.export(1).len(), 123);
    wait_until("sum(boneyard_matches_total)", "123");
    wait_until("sum(boneyard_worker_matches_total)", "123");
    wait_until("sum(boneyard_solver_searches_total)", "1");

    // The manual lists just the metrics that there are, and its queries and the alerts use no other.
    let scraped = lint().concat();
    let served: BTreeSet<_> =
        scraped.lines().filter_map(|line| line.strip_prefix("# TYPE ")?.split(' ').next()).collect();
    let [manual, alerts] =
        ["docs/monitoring.md", "deploy/alerts.yml"].map(|file| fs::read_to_string(file).unwrap());
    let tables = manual.split_once("## The metrics").unwrap().1;
    let listed = tables.lines().filter_map(|line| line.strip_prefix("| `")?.split(['`', '{']).next());
    assert_eq!(BTreeSet::from_iter(listed.filter(|name| name.starts_with("boneyard_"))), served);
    let queries = manual.split_once("```promql\n").unwrap().1.split_once("```").unwrap().0;
    for expression in queries.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        assert!(query(&place, expression).unwrap().is_array());
    }
    let words =
        [queries, &alerts].map(|text| text.split(|symbol: char| symbol != '_' && !symbol.is_alphabetic()));
    for name in words.into_iter().flatten().filter(|word| word.starts_with("boneyard_")) {
        assert!(served.contains(name.trim_end_matches("_bucket")), "{name}");
    }
}
