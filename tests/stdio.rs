//! Scripts that read lines and print moves.

use std::time::Duration;

use boneyard_arena::relay::ObservationJson;
use boneyard_dominoes::{Match, Rules};
use boneyard_proto::{DESCRIPTORS, dominoes::v1::Observation};
use prost_reflect::{DescriptorPool, DynamicMessage, SerializeOptions};
use serde_json::{Value, json};

use crate::{
    processes::{descendants, wait_until_gone},
    scratch::{Scratch, faults, faulty, signal, wait_for},
};

pub const FIRST: &str = "echo ready; while read -r line; do echo 0; done";

#[test]
fn an_observations_line_is_protobufs_own_json() {
    let contract =
        DescriptorPool::decode(DESCRIPTORS).unwrap().get_message_by_name("boneyard.dominoes.v1.Observation");
    let form = SerializeOptions::new()
        .use_proto_field_name(true)
        .skip_default_fields(false)
        .stringify_64_bit_integers(false);
    for &rules in Rules::ALL {
        let mut game = Match::new(rules, [7; 32].into());
        while let Some(seen) = game.observe(Duration::from_secs(5)) {
            let (seen, mut message) =
                (Observation::from(&seen), DynamicMessage::new(contract.clone().unwrap()));
            message.transcode_from(&seen).unwrap();
            let mut expected = serde_json::Serializer::new(Vec::new());
            message.serialize_with_options(&mut expected, &form).unwrap();
            // Only `fives` has this key, so that the lines of the first rule sets never change.
            let expected =
                String::from_utf8(expected.into_inner()).unwrap().replace(",\"move_points\":[]", "");
            assert_eq!(serde_json::to_string(&ObservationJson(&seen)).unwrap(), expected);
            game.choose(0).unwrap();
        }
    }
}

#[test]
fn a_script_is_sent_the_lines_of_the_export_and_may_pad_its_answers() {
    let scratch = Scratch::new();
    scratch.write(
        "bot.sh",
        "printf 'ready\\r\\n'; while read -r line; do echo \"$line\" >>seen; printf ' 0 \\r\\n'; done",
    );
    let run = scratch.json("arena run 'stdio:sh bot.sh' h1 --matches 6 --seed 1");
    assert_eq!(run["entrants"][0]["name"], "bot");
    scratch.text("arena run bot=first h1 --matches 6 --seed 1");
    assert!(scratch.text("arena export 1") == scratch.text("arena export 2"));

    let (sent, export) = (scratch.shell("cat seen"), scratch.text("arena export 1 --decisions --agent bot"));
    assert!(sent.lines().count() == export.lines().count() && sent.lines().all(|line| export.contains(line)));
}

#[test]
#[ignore = "needs Python"]
fn a_python_bot_gives_the_built_ins_export_through_batches_that_overfill_any_pipe() {
    let scratch = Scratch::new();
    scratch.add_bots(".");
    // Padded, a batch's answers fill their pipe too.
    scratch
        .write("padded.py", scratch.shell("cat heavy.py").replace("(weights)),", "(weights)), ' ' * 200,"));
    for agent in ["heavy", "'stdio:python3 heavy.py'", "'heavy=stdio:python3 padded.py'"] {
        scratch.text(&format!("arena run {agent} h1 --rules block:target=20 --matches 3000 --seed 2"));
    }
    let expected = scratch.text("arena export 1");
    assert!(scratch.text("arena export 2") == expected && scratch.text("arena export 3") == expected);
}

#[test]
#[ignore = "needs Node"]
fn bots_in_sh_and_node_pass_the_check() {
    let scratch = Scratch::new();
    scratch.write("bot.sh", FIRST);
    scratch.write(
        "bot.js",
        "console.log(JSON.stringify({ name: 'last', ruleSets: ['block'] }));
         require('readline').createInterface({ input: process.stdin })
           .on('line', (line) => console.log(String(JSON.parse(line).move_tiles.length - 1)));",
    );
    for (agent, name) in [("sh bot.sh", "bot"), ("node bot.js", "last")] {
        let report = scratch.json(&format!("agent check 'stdio:{agent}'"));
        assert_eq!([&report["verdict"], &report["name"]], ["passed", name], "{report}");
    }
}

#[test]
fn a_script_that_cannot_start_is_told_what_to_do() {
    let scratch = Scratch::new();
    for (script, advice) in [
        ("read -r line", "it printed nothing within 2s; it must first print `ready` and flush it"),
        ("printf ready; read -r line", "its first line has no line end"),
        (
            "echo loading; echo ready; read -r line",
            "its first line is \"loading\", not `ready`; print that first",
        ),
        ("echo '{\"nom\": 1}'", "unknown field `nom`"),
        ("echo listening on 127.0.0.1:1", "enter it as \"cmd:COMMAND\""),
        (
            "echo no model >&2; exit 3",
            "before it printed `ready`. It exited with status 3. Its last output:\n    no model",
        ),
    ] {
        scratch.write("bot.sh", script);
        scratch.refuses("arena run h1 'stdio:sh bot.sh' --start-time 2s", 1, advice);
    }
    scratch.refuses("arena run h1 'stdio:python9 bot.sh'", 1, "\"python9\": it is not in PATH; install it");
    scratch.refuses("arena run h1 stdio:./bot.sh", 1, "as in \"stdio:python3 bot.py\"");
    scratch.refuses("arena run h1 stdio:", 2, "has no command");
}

#[test]
#[ignore = "needs Python"]
fn a_mistake_forfeits_just_its_own_matches_and_says_what_to_do() {
    let scratch = Scratch::new();
    scratch.add_bots(".");
    let play = |how: &str| {
        let run = scratch
            .json(&format!("arena run 'bot=stdio:python3 misbehaving.py {how}' h1 --matches 80 --seed 3"));
        (scratch.export(run["id"].as_u64().unwrap()), run)
    };
    // A lie fails no call, so it shows which matches hold such an observation.
    let lied = play("lies 1500").0;
    let spoilt: Vec<usize> = (0..80).filter(|&index| lied[index].get("fault").is_some()).collect();
    assert!((2..15).contains(&spoilt.len()), "{spoilt:?}");
    for (how, kind, advice) in [
        ("tiles 1500", "error", "print the move's index in move_tiles"),
        ("debugs 1500", "error", "such as \"thinking hard\"; standard output is for one index a line"),
        ("counts 1500", "error", "it printed more lines than it was sent"),
        ("counts 1500 reopens", "error", "it printed more lines than it was sent"),
        ("counts-and-raises 1500", "crash", "KeyError: 'hand'"),
        ("shouts 1500", "crash", "such as \"chatter chatter"),
        ("raises 1500", "crash", "KeyError: 'hand'"),
    ] {
        let ((matches, run), mut expected) = (play(how), lied.clone());
        spoilt.iter().for_each(|&index| expected[index]["fault"]["kind"] = json!(kind));
        assert!(matches == expected, "{how}: {run}");
        let shown = scratch.text(&format!("arena show {} --agent bot", run["id"]));
        assert!(shown.contains(advice), "{shown}");
    }
}

#[test]
fn an_answer_that_never_arrives_gets_the_advice_to_flush() {
    let scratch = Scratch::new();
    scratch.write("bot.sh", "echo ready; while read -r line; do echo 0; done | sort");
    let finished = scratch.run("agent check 'stdio:sh bot.sh' --move-time 300ms");
    assert!(finished.code == Some(1) && finished.out.contains("print(index, flush=True)"), "{finished:?}");
}

#[test]
fn the_check_tells_a_scripts_mistake_once_with_a_line_to_repeat_it() {
    let scratch = Scratch::new();
    scratch.write("bot.sh", "echo ready; while read -r line; do echo thinking; echo 0; done");
    let out = scratch.run("agent check 'stdio:sh bot.sh'").out;
    assert!(
        out.matches("\n{\"").count() == 1 && out.contains("< line.json") && !out.contains("grpcurl"),
        "{out}"
    );
}

#[test]
fn a_served_command_has_a_token_outlasts_its_crashes_and_ends_with_its_server() {
    let scratch = Scratch::new();
    scratch.write("bot.sh", FIRST);
    scratch.write("token", "secret");
    let options = "h1 --matches 20 --seed 3 --move-time 2s";
    for (agent, twin) in [
        ("'stdio:sh bot.sh'", "bot=first".to_owned()),
        (&faulty("exit 400"), faulty("exit 400")),
        (&faulty("err 400"), faulty("err 400")),
    ] {
        let mut server = scratch.serve(&format!("agent serve {agent} --token-file token"));
        scratch.refuses(&format!("arena run {} {options}", server.url), 1, "needs a bearer token");
        let bot = descendants(&mut server.process)
            .into_iter()
            .rfind(|process| !process.command.contains("read -r"));
        signal(bot.unwrap().id, "KILL");

        let served = scratch.json(&format!("arena run {} {options} --agent-token-file token", server.url));
        let started = scratch.json(&format!("arena run {twin} {options}"));
        assert_eq!(faults(&served, "bot") == [0; 4], twin == "bot=first");
        let export = |run: &Value| scratch.export(run["id"].as_u64().unwrap());
        assert!(export(&served) == export(&started), "{agent}");

        let family = descendants(&mut server.process);
        server.process.stop("KILL");
        wait_until_gone(&family);
    }
}

#[test]
fn a_script_ends_with_the_arena_and_no_caller_may_name_one() {
    let scratch = Scratch::new();
    scratch.write("bot.sh", format!("sleep 600 & {FIRST}; echo ended >&2; wait"));
    for name in ["KILL", "INT"] {
        let mut running =
            scratch.start(&format!("arena run h1 'stdio:sh bot.sh' --matches 100000000 --db {name}.db"));
        let family = wait_for("the script", || {
            Some(descendants(&mut running)).filter(|all| all.iter().any(|one| one.command == "sleep 600"))
        });
        running.stop(name);
        wait_until_gone(&family);
        assert!(name == "KILL" || !scratch.path("INT.db-logs").exists(), "it saw its input end");
    }
    let server = scratch.serve("arena serve");
    scratch.refuses(&format!("arena run h1 'stdio:sh bot.sh' --arena {}", server.url), 2, "names a command");
}
