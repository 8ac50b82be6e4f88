//! Comparisons, gauntlets, and what the standings say.

use std::{collections::HashSet, thread, time::Duration};

use serde_json::{Value, json};

use crate::{
    mock_agent::{MockAgent, Reaction, description},
    scratch::{Scratch, played},
};

#[test]
fn a_comparison_stops_at_its_verdict_whatever_the_batches() {
    let scratch = Scratch::new();
    for options in ["", "--max-batch 3 --concurrency 8"] {
        let better = scratch.json(&format!("arena compare random=blocker h1 --seed 1 --elo1 30 {options}"));
        assert_eq!(
            (&better["verdict"], &better["complete"], &better["seed"]),
            (&json!("better"), &json!(true), &json!("1"))
        );
        assert!(
            played(&better) < 200 && better["llr"].as_f64() >= Some(better["llr_high"].as_f64().unwrap())
        );
    }
    assert!(scratch.text("arena export 1") == scratch.text("arena export 2"));
    assert_eq!(
        scratch.export(1).last().map(|last| &last["seats"][last["winner"].as_u64().unwrap() as usize]),
        Some(&json!("random"))
    );

    let level = scratch.run("arena compare h1 h1 --matches 100 --seed 1 --json");
    let level_json: Value = serde_json::from_str(&level.out).unwrap();
    assert_eq!(
        (level.code, &level_json["verdict"], played(&level_json)),
        (Some(3), &json!("undecided"), 100)
    );
    for (options, cause) in [
        ("--elo0 5 --elo1 -5", "elo1 must be above elo0"),
        ("--elo0 nan", "elo1"),
        ("--alpha 0.7", "below 0.5"),
    ] {
        scratch.refuses(&format!("arena compare h1 h2 {options}"), 2, cause);
    }
}

#[test]
fn a_comparison_claims_only_what_its_bounds_have_tested() {
    let scratch = Scratch::new();
    for (elo0, elo1, better, not_better, undecided) in [
        (0, 60, "better than old", "not better than old by 60 Elo or more", "better than old"),
        (
            20,
            80,
            "better than old by more than 20 Elo",
            "not better than old by 80 Elo or more",
            "better than old by more than 20 Elo",
        ),
        (
            -30,
            30,
            "not worse than old by 30 Elo or more",
            "not better than old by 30 Elo or more",
            "worse than old by 30 Elo or more",
        ),
        (
            -60,
            0,
            "not worse than old by 60 Elo or more",
            "worse than old",
            "worse than old by 60 Elo or more",
        ),
        (
            -80,
            -20,
            "not worse than old by 80 Elo or more",
            "worse than old by more than 20 Elo",
            "worse than old by 80 Elo or more",
        ),
    ] {
        for (agents, finding) in [
            ("new=blocker old=first", format!("new is {better}")),
            ("new=first old=blocker", format!("new is {not_better}")),
            ("new=h1 old=h1 --matches 1", format!("It is undecided whether new is {undecided}")),
        ] {
            let text =
                scratch.run(&format!("arena compare {agents} --seed 1 --elo0={elo0} --elo1={elo1}")).out;
            let tested = format!("a lead of {elo1} Elo against one of {elo0}");
            assert!(
                text.contains(&format!("\n{finding}, after")) && text.contains(&tested),
                "{finding}: {text}"
            );
        }
    }
}

#[test]
fn a_gauntlet_plays_one_agents_share_of_the_round_robin() {
    let scratch = Scratch::new();
    let command = "arena run h1 h2 first random --matches 300 --seed 2";
    let all = scratch.json(command);
    let gauntlet = scratch.json(&format!("{command} --gauntlet h2"));
    assert_eq!(gauntlet["pairings"], scratch.json("arena show 1 --agent h2")["pairings"]);
    assert_eq!([&all, &gauntlet].map(|run| run["pairings"].as_array().unwrap().len()), [6, 3]);

    let without_numbers = |text: String| {
        text.lines().map(|line| line.split_once(',').unwrap().1.to_owned()).collect::<Vec<_>>()
    };
    assert!(
        without_numbers(scratch.text("arena export 1 --agent h2"))
            == without_numbers(scratch.text("arena export 2"))
    );
    for line in [&format!("{command} --gauntlet h3"), "arena show 1 --agent h3", "arena export 1 --agent h3"]
    {
        scratch.refuses(line, 2, "named \"h3\"");
    }
}

#[test]
fn the_table_marks_neighbours_that_are_not_told_apart() {
    let scratch = Scratch::new();
    let run = scratch.json("arena run a=h1 b=h1 blocker --matches 300 --seed 2");
    assert_eq!(
        [0, 1, 2].map(|rank| run["standings"][rank]["told_apart"].as_bool()),
        [Some(true), Some(false), None]
    );
    let best = &run["standings"][0];
    assert!(
        best["mean_think_ms"].as_f64() > Some(0.0)
            && best["worst_think_ms"].as_f64() > best["mean_think_ms"].as_f64()
    );
    assert!(scratch.text("arena show 1").lines().any(|line| line.trim_start().starts_with("2  ≈")));
}

#[test]
fn names_stay_text_in_tables_csv_and_logs() {
    let scratch = Scratch::new();
    let formula = MockAgent::start(description("=SUM(A1);@x"), |_| Reaction::FailCall);
    let command = format!("arena run {} '<b>\"q\",=h1' '\u{1b}[31m\nred=h2' --matches 2", formula.url);
    let run = scratch.command(&command).env("RUST_LOG", "info").output().unwrap();
    let [table, logs] = [run.stdout, run.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    scratch.refuses("arena --json show 1 --csv", 2, "--csv cannot be used with --json");
    let csv = scratch.text("arena show 1 --csv");
    for text in [&table, &logs, &csv] {
        assert!(text.contains("\\u{1b}[31m\\nred") && !text.contains('\u{1b}'), "{text}");
    }
    let rows = csv::Reader::from_reader(csv.as_bytes()).into_records();
    let mut names: Vec<String> = rows.map(|row| row.unwrap()[1].to_owned()).collect();
    names.sort();
    assert_eq!(names, ["'=SUM(A1);'@x", "<b>\"q\",", "\\u{1b}[31m\\nred"]);
}

/// All 29 want the one agent at once. Each call is far within the limit, and the wait for the last is far beyond it.
#[test]
fn thirty_agents_play_without_a_false_time_out() {
    let wanted = MockAgent::start(description("wanted"), |_| {
        thread::sleep(Duration::from_millis(150));
        Reaction::Choose(0)
    });
    let others: Vec<String> = (0..29).map(|number| format!("bot{number}=h1")).collect();
    let run = Scratch::new().json(&format!(
        "arena run {} {} --gauntlet wanted --concurrency 29 --move-time 2s --matches 1 --rules burrinho:target=1 --seed 1",
        wanted.url,
        others.join(" ")
    ));
    let no_faults = json!({"illegal": 0, "error": 0, "timeout": 0, "crash": 0});
    assert!(
        run["standings"].as_array().unwrap().iter().all(|standing| standing["faults"] == no_faults),
        "{run}"
    );
    // A time-out that is forgiven shows as an observation that is sent again.
    let sent = wanted.batches.lock().unwrap().concat();
    let distinct: HashSet<u64> = sent.iter().map(|seen| seen.random).collect();
    assert!(played(&run) == 29 && sent.len() >= 29 && distinct.len() == sent.len(), "{}", sent.len());
}
