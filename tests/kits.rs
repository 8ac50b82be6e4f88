//! The kits, the tutorial and the client examples, as their users run them.

use std::{fs, path::Path};

use serde_json::Value;

use crate::sandbox::{Sandbox, faulty};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn a_new_project_stands_alone_and_overwrites_nothing() {
    let sandbox = Sandbox::new();
    assert!(sandbox.text("agent new C++ 'class/Ann Lee'").contains("cd 'class/Ann Lee'"));
    let read = |path: &str| fs::read_to_string(sandbox.path("class/Ann Lee").join(path)).unwrap();
    assert!(read("src/agent.cpp").contains("\"ann-lee\"") && read(".gitignore").contains("build"));
    assert!(read("proto/boneyard/agent/v1/agent.proto").contains("service AgentService"));

    sandbox.refuses("agent new python 'class/Ann Lee'", 2, "is not an empty folder");
    sandbox.refuses("agent new cobol bot", 2, "python, typescript, cpp");
}

#[test]
#[ignore = "needs Python, Node, CMake and gRPC for C++"]
fn every_kit_builds_passes_the_check_and_plays_like_h1() {
    let sandbox = Sandbox::new();
    // Each kit's folder, what to set before its build, and its linters.
    let kits = [
        (
            "python",
            "my-agent",
            "",
            concat!(
                ".venv/bin/pip install -q -e '.[dev]' -c '",
                env!("CARGO_MANIFEST_DIR"),
                "/.ci/requirements.txt'; ",
                ". .venv/bin/activate; ruff check; ruff format --check; mypy; pytest"
            ),
        ),
        ("typescript", "node-bot", "", "npm run lint"),
        ("cpp", "cpp-bot", "cmake -S cpp-bot -B cpp-bot/build -DCMAKE_COMPILE_WARNING_AS_ERROR=ON", ""),
    ];
    for (language, name, setup, lint) in kits {
        // The commands that it prints, which end with a check and a tournament.
        let advice = sandbox.text(&format!("agent new {language} {name}"));
        let commands: Vec<&str> = advice.lines().filter(|line| line.starts_with("  ")).collect();
        let output =
            sandbox.shell(&format!("{setup}\n{}\n{lint}", commands.join("\n").replace(" && ", "\n")));
        assert!(output.contains("Verdict: passed"), "{output}");
    }
    sandbox.shell(&format!(". my-agent/.venv/bin/activate; pytest -p no:cacheprovider '{ROOT}/tests/kits'"));

    let built =
        "a=cmd:my-agent/.venv/bin/my-agent 'b=cmd:node node-bot/dist/main.js' c=cmd:cpp-bot/build/cpp-bot";
    for rules in ["burrinho", "block:hand=5", "draw", "partners"] {
        let [theirs, ours] = [built, "a=h1 b=h1 c=h1"].map(|agents| {
            let run = sandbox.json(&format!(
                "arena run {agents} random --rules {rules} --matches 100 --seed 5 --move-time 1m"
            ));
            sandbox.export(run["id"].as_u64().unwrap())
        });
        assert!(theirs.len() == 600 && theirs == ours, "{rules}");
    }

    // In the same batch as a sound observation, one without moves makes each kit's function fail.
    let report: Value =
        serde_json::from_str(&sandbox.run(&format!("agent check {} --json", faulty("short 1"))).out).unwrap();
    let checks = report["checks"].as_array().unwrap();
    let mut request = checks.iter().find_map(|check| check["findings"].get(0)).unwrap()["request"].clone();
    for list in ["move_tiles", "move_ends"] {
        request["observations"][0][list] = Value::Array(Vec::new());
    }
    fs::write(sandbox.path("request.json"), request.to_string()).unwrap();
    for command in ["my-agent/.venv/bin/my-agent", "node node-bot/dist/main.js", "cpp-bot/build/cpp-bot"] {
        let server = sandbox.serve_program(command);
        let place = server.url.trim_start_matches("http://");
        let call =
            format!("grpcurl -plaintext -d @ {place} boneyard.agent.v1.AgentService/Decide < request.json");
        let answer: Value = serde_json::from_str(&sandbox.shell(&call)).unwrap();
        assert!(answer["decisions"][0]["error"].is_string(), "{command}: {answer}");
        assert_ne!(answer["decisions"][1].as_object().unwrap().keys().next().unwrap(), "error");
        assert!(
            sandbox
                .shell(&format!("grpcurl -plaintext {place} grpc.health.v1.Health/Check"))
                .contains("\"SERVING\"")
        );
        assert_eq!(server.process.stop("TERM").code, Some(0), "{command}");
    }
}

#[test]
#[ignore = "needs Python"]
fn the_tutorial_ends_with_a_bot_that_beats_h2() {
    let page = fs::read_to_string(Path::new(ROOT).join("docs/tutorial.md")).unwrap();
    let mut script = String::new();
    for (language, text) in page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
        match (language, text.strip_prefix("# ").and_then(|rest| rest.lines().next())) {
            ("sh", _) => script += text,
            ("python", Some(path)) => script += &format!("cat > {path} <<'END'\n{text}END\n"),
            _ => assert_eq!(language, "text"),
        }
    }
    let sandbox = Sandbox::new();
    sandbox.shell(&script);
    let tournaments = sandbox.json("arena list --db tutorial.db");
    let beats_h2 = |run: &Value| run["verdict"] == "better" && run["entrants"][1]["agent"] == "h2";
    assert!(tournaments.as_array().unwrap().iter().any(beats_h2), "{tournaments}");
}

#[test]
#[ignore = "needs grpcurl, and Python with examples/requirements.txt"]
fn the_client_examples_get_their_answers() {
    let sandbox = Sandbox::new();
    let servers = ["arena serve", "pegs serve", "agent serve h1"].map(|line| sandbox.serve(line));
    let [arena, solver, agent] = servers.each_ref().map(|server| server.url.trim_start_matches("http://"));
    for (command, answer) in [
        (format!("python3 '{ROOT}/examples/arena_client.py' {arena}"), "h2"),
        (format!("python3 '{ROOT}/examples/solver_client.py' {solver}"), "solution: d3-"),
        (format!("bash '{ROOT}/examples/grpcurl.sh' {arena} {solver} {agent}"), "SOLVED"),
    ] {
        let output = sandbox.shell(&command);
        assert!(output.contains(answer), "{command}: {output}");
    }
}

#[test]
#[ignore = "needs Python"]
fn the_wrapped_search_player_plays_partners_and_nothing_else() {
    let sandbox = Sandbox::new();
    let example = fs::read_to_string(Path::new(ROOT).join("examples/alphabeta_agent.py")).unwrap();
    let (_, commands) = example.split("\"\"\"").nth(1).unwrap().split_once("\n\n").unwrap();
    sandbox.shell(&format!(
        "ln -s '{ROOT}/examples'\n{}",
        commands.replace("--matches 20", "--matches 2 --seed 1")
    ));
    let pairing = &sandbox.json("arena show 1")["pairings"][0];
    assert!(
        pairing["a"] == "alphabeta" && pairing["forfeits_a"] == 0 && pairing["unplayed"] == 0,
        "{pairing}"
    );
    sandbox.refuses("arena run h1 cmd:my-agent/.venv/bin/my-agent", 2, "burrinho");
}
