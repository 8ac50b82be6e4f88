//! A project that `agent new` wrote, and what is asked of a kit.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use boneyard_dominoes::Rules;
use serde::Deserialize;
use serde_json::{Value, json};

use super::ROOT;
use crate::scratch::{Scratch, Server};

pub const RULES: [&str; Rules::ALL.len()] = [
    "burrinho",
    "block:hand=5",
    "draw",
    "partners",
    "fives",
    "latin:target=60",
    "cuban",
    "brazilian",
    "jamaican:target=2",
];

pub struct Project<'a> {
    scratch: &'a Scratch,
    folder: PathBuf,
    /// The commands that `agent new` printed: a `cd`, any build, a check and a tournament.
    pub advice: Vec<String>,
}

/// A line of `positions.jsonl`.
#[derive(Deserialize)]
struct Position {
    kind: String,
    observation: Value,
    facts: BTreeMap<String, String>,
}

impl<'a> Project<'a> {
    pub fn new(scratch: &'a Scratch, language: &str, folder: &str) -> Self {
        let printed = scratch.text(&format!("agent new {language} '{folder}'"));
        let advice = printed.lines().filter_map(|line| line.strip_prefix("  ")).map(str::to_owned).collect();
        Self { scratch, folder: scratch.path(folder), advice }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    pub fn manifest(&self, key: &str) -> Option<String> {
        let text = fs::read_to_string(self.path("boneyard.toml")).unwrap();
        toml::from_str::<BTreeMap<String, String>>(&text).unwrap().remove(key)
    }

    pub fn agent(&self) -> String {
        self.manifest("agent").unwrap()
    }

    pub fn command(&self) -> String {
        self.agent().split_once(':').unwrap().1.to_owned()
    }

    /// Runs a script in its folder.
    #[track_caller]
    pub fn shell(&self, script: &str) -> String {
        self.scratch.shell(&format!("{}\n{script}", self.advice[0]))
    }

    pub fn builds_and_plays_like_h1(&self) {
        // The shell would go on after a failure to the left of an `&&`.
        let output = self.shell(&self.advice[1..].join("\n").replace(" && ", "\n"));
        assert!(output.contains("Verdict: passed"), "{output}");
        for rules in RULES {
            let [theirs, ours] = [self.agent().as_str(), "h1"].map(|agent| {
                let run = self.shell(&format!(
                    "boneyard arena run 'kit={agent}' h2 random --rules {rules} --matches 100 --seed 5 --move-time 1m --json"
                ));
                self.scratch.export(serde_json::from_str::<Value>(&run).unwrap()["id"].as_u64().unwrap())
            });
            assert!(theirs.len() == 300 && theirs == ours, "{rules}");
        }
    }

    /// Puts the file of the same name from `reporters/` in the place of the file to edit. That agent prints
    /// what the kit says of each position, and plays the last move. A `random` of 1 makes it fail, and one
    /// of 2 play an illegal move. Those failures share the positions' batch, and must cost them nothing.
    pub fn knows_the_positions(&self, file_to_edit: &str, rebuild: &str) {
        let (tests, file) = (Path::new(ROOT).join("tests/kits"), self.path(file_to_edit));
        let reporter = fs::read(tests.join("reporters").join(file.file_name().unwrap())).unwrap();
        fs::write(file, reporter).unwrap();
        self.shell(rebuild);
        let positions = fs::read_to_string(tests.join("positions.jsonl")).unwrap();
        let positions: Vec<Position> =
            positions.lines().map(|line| serde_json::from_str(line).unwrap()).collect();

        let failing = [("move_ends", json!([])), ("random", json!(1)), ("random", json!(2))];
        let failing = failing.map(|(field, value)| {
            let mut observation = positions[0].observation.clone();
            observation[field] = value;
            observation
        });
        let batch: Vec<&Value> = failing.iter().chain(positions.iter().map(|it| &it.observation)).collect();
        let server = self.serve();
        let answer =
            self.call(&server, "boneyard.agent.v1.AgentService/Decide", json!({"observations": batch}));
        self.is_healthy_and_keeps_its_port(&server);
        assert_eq!(server.process.stop("TERM").code, Some(0));

        let decisions = answer["decisions"].as_array().unwrap();
        assert_eq!(decisions.len(), batch.len());
        let [_, long, illegal] = [0, 1, 2].map(|index| decisions[index]["error"].as_str().unwrap());
        assert!(long.len() <= 900 && long.contains("the start é") && long.contains("é ... "), "{long}");
        assert!(illegal.contains("not one of the legal moves"), "{illegal}");

        let log = fs::read_to_string(self.path("log")).unwrap();
        assert_eq!(log.matches("Caused by {\"observations\":").count(), failing.len(), "{log}");
        // A traceback's lines of source are indented.
        let mut printed =
            log.lines().filter(|line| !line.starts_with(' ')).filter_map(|line| line.split_once(" = "));
        for (position, decision) in positions.iter().zip(&decisions[failing.len()..]) {
            let said: BTreeMap<&str, &str> = printed.by_ref().take(position.facts.len()).collect();
            for (name, fact) in &position.facts {
                assert_eq!(said.get(name.as_str()), Some(&fact.as_str()), "{name} in {}", position.kind);
            }
            let last = position.observation["move_tiles"].as_array().unwrap().len() - 1;
            // grpcurl's spelling depends on the descriptors that reflection gave it.
            let index = decision.get("moveIndex").or(decision.get("move_index"));
            assert_eq!(index, Some(&json!(last)), "{}", position.kind);
        }
        assert_eq!(printed.next(), None);
    }

    fn serve(&self) -> Server {
        let script = format!("{}; exec {} --listen 127.0.0.1:0 2> log", self.advice[0], self.command());
        self.scratch.serve_program(&shlex::try_join(["sh", "-c", &script]).unwrap())
    }

    /// grpcurl is given no contract, so this needs reflection.
    fn call(&self, server: &Server, method: &str, request: Value) -> Value {
        fs::write(self.path("request.json"), request.to_string()).unwrap();
        let answer =
            self.shell(&format!("grpcurl -plaintext -d @ {} {method} < request.json", place(server)));
        serde_json::from_str(&answer).unwrap()
    }

    fn is_healthy_and_keeps_its_port(&self, server: &Server) {
        for service in ["", "boneyard.agent.v1.AgentService"] {
            let health = self.call(server, "grpc.health.v1.Health/Check", json!({"service": service}));
            assert_eq!(health["status"], "SERVING", "{service:?}");
        }
        for (address, message, status) in [(place(server), "cannot listen on", 1), ("5001", "usage", 2)] {
            let output =
                self.shell(&format!("timeout 60 {} --listen {address} 2>&1 || echo $?", self.command()));
            assert!(output.contains(message) && output.ends_with(&format!("\n{status}\n")), "{output}");
        }
    }
}

fn place(server: &Server) -> &str {
    server.url.trim_start_matches("http://")
}
