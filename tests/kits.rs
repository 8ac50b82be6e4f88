//! The kits, the tutorial and the client examples, as their users run them.

use std::{fs, path::Path};

use boneyard_dominoes::Rules;
use serde_json::{Value, json};

use self::project::{Project, RULES};
use crate::scratch::Scratch;

mod project;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// What a reader of this page of the manual types. A block of Python is saved as the file that its first line names.
pub fn script_of(page: &str) -> String {
    let page = fs::read_to_string(Path::new(ROOT).join("docs").join(page)).unwrap();
    let mut script = String::new();
    for (language, text) in page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
        match (language, text.strip_prefix("# ").and_then(|rest| rest.lines().next())) {
            ("sh", _) => script += text,
            ("python", Some(path)) => script += &format!("cat > {path} <<'END'\n{text}END\n"),
            _ => assert_eq!(language, "text"),
        }
    }
    script
}

#[test]
fn a_new_project_stands_alone_and_overwrites_nothing() {
    let scratch = Scratch::new();
    assert!(scratch.text("agent new C++ 'class/Ann Lee'").contains("cd 'class/Ann Lee'"));
    let read = |path: &str| fs::read_to_string(scratch.path("class/Ann Lee").join(path)).unwrap();
    assert!(read("src/agent.cpp").contains("\"ann-lee\"") && read(".gitignore").contains("build"));
    assert!(read("proto/boneyard/agent/v1/agent.proto").contains("service AgentService"));

    scratch.refuses("agent new python 'class/Ann Lee'", 2, "is not an empty folder");
    scratch.refuses("agent new cobol bot", 2, "python, typescript, cpp, go, java, stdio");
}

#[test]
fn every_kit_has_a_manifest_with_the_commands_that_it_prints() {
    let scratch = Scratch::new();
    for language in ["python", "typescript", "cpp", "go", "java", "stdio"] {
        let project = Project::new(&scratch, language, &format!("{language} \"bot\""));
        let (agent, build) = (project.agent(), project.manifest("build"));
        assert_eq!(agent.starts_with("stdio:"), language == "stdio", "{agent}");
        assert_eq!(build.is_none(), language == "stdio", "{build:?}");
        let play =
            [format!("boneyard agent check \"{agent}\""), format!("boneyard arena run \"{agent}\" h2")];
        assert_eq!(project.advice[1..], build.into_iter().chain(play).collect::<Vec<_>>());
    }
}

#[test]
#[ignore = "needs Python and grpcurl"]
fn the_python_kit_builds_plays_like_h1_and_knows_the_positions() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, "python", "my-agent");
    project.builds_and_plays_like_h1();
    project.shell(&format!(
        ". .venv/bin/activate; pip install -q -e '.[dev]' -c '{ROOT}/.ci/requirements.txt'
        ruff check; ruff format --check; mypy; pytest; pytest -p no:cacheprovider '{ROOT}/tests/kits'"
    ));
    project.knows_the_positions("src/my_agent/agent.py", "");
}

#[test]
#[ignore = "needs Node and grpcurl"]
fn the_typescript_kit_builds_plays_like_h1_and_knows_the_positions() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, "typescript", "node-bot");
    project.builds_and_plays_like_h1();
    project.shell("npm run lint");
    project.knows_the_positions("src/agent.ts", "npm run build");
}

#[test]
#[ignore = "needs CMake, gRPC for C++ and grpcurl"]
fn the_cpp_kit_builds_plays_like_h1_and_knows_the_positions() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, "cpp", "cpp-bot");
    project.shell("cmake -B build -DCMAKE_COMPILE_WARNING_AS_ERROR=ON");
    project.builds_and_plays_like_h1();
    project.knows_the_positions("src/agent.cpp", "cmake --build build");
}

#[test]
#[ignore = "needs Go and grpcurl"]
fn the_go_kit_builds_plays_like_h1_and_knows_the_positions() {
    let scratch = Scratch::new();
    // One of Go's own packages.
    let project = Project::new(&scratch, "go", "fmt");
    project.builds_and_plays_like_h1();
    assert_eq!(project.shell("gofmt -d ."), "");
    assert!(project.shell("go vet ./...; go mod tidy -diff; go test -vet=off -v").contains("--- PASS"));
    project.knows_the_positions("agent.go", "go build -o bin/fmt");
}

#[test]
#[ignore = "needs a JDK, Maven and grpcurl"]
fn the_java_kit_builds_plays_like_h1_and_knows_the_positions() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, "java", "1st class");
    // Before the build, which would leave the compiler nothing to do.
    let linted = project.shell("mvn --batch-mode -Dmaven.compiler.failOnWarning spotless:check test");
    assert!(linted.contains("Tests run: 1, Failures: 0"), "{linted}");
    project.builds_and_plays_like_h1();
    project.knows_the_positions("src/main/java/agent/Agent.java", &project.manifest("build").unwrap());
}

#[test]
#[ignore = "needs Python"]
fn the_stdio_kit_describes_itself_and_answers_like_h1() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, "stdio", "Ann Lee");
    project.builds_and_plays_like_h1();
    let mut decisions: Vec<Value> = Vec::new();
    for rules in RULES {
        let id = &scratch.json(&format!("arena run h1 random --rules {rules} --matches 20 --seed 5"))["id"];
        let export = scratch.text(&format!("arena export {id} --decisions --agent h1"));
        decisions.extend(export.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    }
    let column = |key: &str| decisions.iter().map(|it| format!("{}\n", it[key])).collect::<String>();
    fs::write(project.path("observations"), column("observation")).unwrap();

    // A `print` in `choose` must not be taken for an answer.
    let script = fs::read_to_string(project.path("bot.py")).unwrap();
    let talking = script.replace("    return max(", "    print(0)\n    return max(");
    for (script, logged) in [(script, 0), (talking, decisions.len())] {
        fs::write(project.path("bot.py"), script).unwrap();
        let output = project.shell(&format!("{} < observations 2> log", project.command()));
        let (first, answers) = output.split_once('\n').unwrap();
        let rule_sets: Vec<_> = Rules::ALL.iter().map(Rules::name).collect();
        assert_eq!(
            serde_json::from_str::<Value>(first).unwrap(),
            json!({"name": "ann-lee", "version": "1", "rule_sets": rule_sets, "max_batch": 0})
        );
        assert!(decisions.len() > 1000 && answers == column("move_index"));
        assert_eq!(fs::read_to_string(project.path("log")).unwrap(), "0\n".repeat(logged));
    }
}

#[test]
#[ignore = "needs Python"]
fn the_positions_are_those_that_their_script_makes() {
    Scratch::new()
        .shell(&format!("cd '{ROOT}/tests/kits'; python3 make_positions.py | diff - positions.jsonl"));
}

#[test]
#[ignore = "needs Python"]
fn the_tutorial_ends_with_a_bot_that_beats_h2() {
    let scratch = Scratch::new();
    scratch.shell(&script_of("tutorial.md"));
    let tournaments = scratch.json("arena list --db tutorial.db");
    let beats_h2 = |run: &Value| run["verdict"] == "better" && run["entrants"][1]["agent"] == "h2";
    assert!(tournaments.as_array().unwrap().iter().any(beats_h2), "{tournaments}");
}

#[test]
#[ignore = "needs grpcurl, and Python with examples/requirements.txt"]
fn the_client_examples_get_their_answers() {
    let scratch = Scratch::new();
    let servers = ["arena serve", "pegs serve", "agent serve h1"].map(|line| scratch.serve(line));
    let [arena, solver, agent] = servers.each_ref().map(|server| server.url.trim_start_matches("http://"));
    for (command, answer) in [
        (format!("python3 '{ROOT}/examples/arena_client.py' {arena}"), "h2"),
        (format!("python3 '{ROOT}/examples/solver_client.py' {solver}"), "solution: d3-"),
        (format!("bash '{ROOT}/examples/grpcurl.sh' {arena} {solver} {agent}"), "SOLVED"),
    ] {
        let output = scratch.shell(&command);
        assert!(output.contains(answer), "{command}: {output}");
    }
}

#[test]
#[ignore = "needs Python"]
fn the_wrapped_search_player_plays_partners_and_nothing_else() {
    let scratch = Scratch::new();
    let example = fs::read_to_string(Path::new(ROOT).join("examples/alphabeta_agent.py")).unwrap();
    let (_, commands) = example.split("\"\"\"").nth(1).unwrap().split_once("\n\n").unwrap();
    scratch.shell(&format!(
        "ln -s '{ROOT}/examples'\n{}",
        commands.replace("--matches 20", "--matches 2 --seed 1")
    ));
    let pairing = &scratch.json("arena show 1")["pairings"][0];
    assert!(
        pairing["a"] == "alphabeta" && pairing["forfeits_a"] == 0 && pairing["unplayed"] == 0,
        "{pairing}"
    );
    scratch.refuses("arena run h1 cmd:my-agent/.venv/bin/my-agent", 2, "burrinho");
}
