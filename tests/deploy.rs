//! The files in `deploy/`. Their tools check them, and their command lines run here as plain processes, on free ports.

use std::{collections::BTreeMap, fs, path::PathBuf};

use serde_json::Value;

use crate::{
    broker::Broker,
    scraping::Target,
    scratch::{BINARY, Running, Scratch, Server},
    web::ask,
};

/// A command line, and its environment.
struct Service {
    words: Vec<String>,
    variables: BTreeMap<String, String>,
}

fn deploy() -> PathBuf {
    fs::canonicalize("deploy").unwrap()
}

impl Service {
    /// The line for this machine. `places` has the address that each usual port has become.
    fn line(&self, scratch: &Scratch, places: &[(&str, String)]) -> String {
        let here = |text: &String| match places
            .iter()
            .find(|(port, _)| text.contains("://") && text.ends_with(port))
        {
            Some((_, url)) => url.clone(),
            None if text.starts_with("127.0.0.1:") || text.starts_with("0.0.0.0:") => {
                "127.0.0.1:0".to_owned()
            }
            None => text
                .replace("/usr/local/bin/boneyard", BINARY)
                .replace("/etc/boneyard", deploy().to_str().unwrap())
                .replace("/var/", scratch.path("").to_str().unwrap()),
        };
        let variables = self.variables.iter().map(|(name, value)| format!("{name}={}", here(value)));
        let words: Vec<_> = variables.chain(self.words.iter().map(here)).collect();
        format!("env {}", shlex::try_join(words.iter().map(String::as_str)).unwrap())
    }
}

/// Starts them all, checks that each asks for a token, and plays a tournament.
fn run_together(scratch: &Scratch, service: impl Fn(&str) -> Service, store: &str) {
    let line = service("broker").line(scratch, &[]).replace("--http_port 8222", "--http_port -1");
    let broker = Broker::with(scratch, &format!("{line} --addr 127.0.0.1 --port -1"));
    let mut places = vec![(":4222", broker.url.clone())];
    let mut serve = |name, port| -> Server {
        let mut server = scratch.serve_program(&service(name).line(scratch, &places));
        Target::of(&mut server.process).wait_until("ready");
        places.push((port, server.url.clone()));
        server
    };
    let [arena, solver, web] = [serve("arena", ":7700"), serve("solver", ":7701"), serve("web", ":7702")];
    let words = shlex::split(&service("worker").line(scratch, &places)).unwrap();
    let mut worker = Running::of(&mut scratch.program(&words[0], &words[1..]));
    let of_worker = Target::of(&mut worker);
    of_worker.wait_until("ready");

    let solve = "POST /api/boneyard.solver.v1.SolverService/ListBoards";
    scratch.refuses(&format!("arena list --arena {}", arena.url), 1, "token");
    scratch.refuses(&format!("pegs solve --solver {}", solver.url), 1, "token");
    scratch.refuses(&format!("arena worker --nats {}", broker.url), 1, "refused our credentials");
    assert_eq!(ask(&web, solve, &[], "{}").0, 401);

    let token = scratch.text(&format!("user add admin --role admin --db {store}"));
    scratch.write("token", &token);
    scratch.text(&format!("arena run h1 h2 --matches 20 --token-file token --arena {}", arena.url));
    assert_eq!(of_worker.value("worker_matches_total"), 20);
    assert_eq!(ask(&web, solve, &[&format!("Authorization: Bearer {}", token.trim())], "{}").0, 200);
    for process in [web.process, worker, solver.process, arena.process] {
        assert_eq!(process.stop("TERM").code, Some(0));
    }
}

/// As systemd reads the few forms that our units use, with a token in each file that is for one.
fn unit(name: &str) -> Service {
    let file = if name == "worker" { "worker@" } else { name };
    let text = fs::read_to_string(format!("deploy/systemd/boneyard-{file}.service")).unwrap();
    let text = text.replace("\\\n", " ").replace("%i", "1").replace("%H", "host");
    let values = |key: &'static str| text.lines().filter_map(move |line| line.strip_prefix(key));
    let tokens = values("EnvironmentFile=").filter_map(|file| match file.rsplit('/').next() {
        Some("broker-token.env") => Some("BONEYARD_NATS_TOKEN=k1"),
        Some("solver-token.env") => Some("BONEYARD_TOKEN=k2"),
        _ => None,
    });
    let mut variables = BTreeMap::new();
    for setting in values("Environment=").flat_map(str::split_whitespace).chain(tokens) {
        let (name, value) = setting.split_once('=').unwrap();
        variables.insert(name.to_owned(), value.to_owned());
    }
    if name == "arena" {
        variables.insert("OPTIONS".to_owned(), "--nats nats://127.0.0.1:4222".to_owned());
    }
    let expanded = values("ExecStart=").flat_map(str::split_whitespace).flat_map(|word| {
        word.strip_prefix('$')
            .map_or(word, |name| &variables[name.trim_matches(['{', '}'])])
            .split_whitespace()
    });
    Service { words: expanded.map(str::to_owned).collect(), variables }
}

#[test]
#[ignore = "needs systemd-analyze and nats-server"]
fn the_units_verify_and_their_commands_work_together() {
    let scratch = Scratch::new();
    let said = scratch.shell(&format!(
        "cp -r '{}/systemd' units; cd units
        sed -i 's|/usr/local/bin/boneyard|{BINARY}|' *.service
        systemd-analyze verify ./*.service 2>&1
        systemd-sysusers --dry-run --root .. \"$PWD/sysusers.conf\" 2> /dev/null",
        deploy().display()
    ));
    // A key that it does not know is only a remark.
    assert_eq!(said, "");
    run_together(&scratch, unit, "lib/boneyard/boneyard.db");
}

#[test]
#[ignore = "needs docker-compose and nats-server"]
fn the_compose_file_is_valid_and_closed_and_its_commands_work_together() {
    let scratch = Scratch::new();
    let compose = format!("docker-compose --env-file tokens -f '{}/compose.yaml'", deploy().display());
    scratch.write("tokens", "BROKER_TOKEN=\n");
    assert!(scratch.shell(&format!("! {compose} config 2>&1")).contains("write it into deploy/.env"));

    scratch.write("tokens", "BROKER_TOKEN=k1\nSOLVER_TOKEN=k2\n");
    let services = |more: &str| {
        let text = scratch.shell(&format!("{compose} {more} config --format json"));
        serde_json::from_str::<Value>(&text).unwrap()["services"].take()
    };
    let plain = services("");
    let sandboxing = services(&format!("-f '{}/compose.sandbox.yaml'", deploy().display()));
    for (name, service) in plain.as_object().unwrap() {
        assert!(service["ports"].as_array().into_iter().flatten().all(|port| port["host_ip"] == "127.0.0.1"));
        assert!(service["healthcheck"]["test"].is_array() && service["read_only"] == true, "{name}");
        let loosened = sandboxing[name]["security_opt"].as_array().unwrap().len() - 1;
        assert_eq!(loosened, if name == "arena" || name == "worker" { 3 } else { 0 });
    }
    let service = |name: &str| {
        let mut words: Vec<String> = serde_json::from_value(plain[name]["command"].clone()).unwrap();
        // The image's entry point.
        words.splice(..0, (name != "broker").then(|| BINARY.to_owned()));
        Service { words, variables: serde_json::from_value(plain[name]["environment"].clone()).unwrap() }
    };
    run_together(&scratch, service, "store.db");
}
