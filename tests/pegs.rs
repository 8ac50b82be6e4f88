//! The `pegs` commands.

use std::fs;

use serde_json::{Value, json};

use crate::scratch::Scratch;

/// It has no solution, and no search can show that in a test's time.
const ENDLESS: &str = "--board wiegleb --empty e1 --finish e1";

pub fn words(list: &Value) -> String {
    list.as_array().unwrap().iter().map(|word| word.as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_solution_passes_verify_here_and_through_a_server() {
    let scratch = Scratch::new();
    let server = scratch.serve("pegs serve");
    let remote = format!("--solver {}", server.url);
    for problem in
        ["", "--finish d4", "--board French", "--board triangle15 --finish a1", "--board fireplace"]
    {
        let solution = scratch.json(&format!("pegs solve {problem}"));
        assert_eq!((&solution["status"], &solution["pegs_left"]), (&json!("solved"), &json!(1)));
        assert_eq!(scratch.json(&format!("pegs solve {problem} {remote}"))["jumps"], solution["jumps"]);
        let verdict =
            scratch.json(&format!("pegs verify {problem} {remote} --moves '{}'", words(&solution["jumps"])));
        assert_eq!((&verdict["solved"], &verdict["moves"]), (&json!(true), &solution["moves"]));
    }
    assert_eq!(scratch.json(&format!("pegs boards {remote}")).as_array().unwrap().len(), 11);
}

#[test]
fn verify_names_the_first_bad_jump() {
    let scratch = Scratch::new();
    for (arguments, reason) in [
        ("--moves 'd2-d4 d1-d3 a1-a3'", "jump 2, d1-d3, is not legal: there is no peg on d2 to jump over"),
        ("--moves 'd2-d4 d2-d4'", "there is no peg on d2 to move"),
        ("--moves d1-d3", "d3 is not empty"),
        ("--moves b2-d4", "b2 is off the board"),
        ("--moves c3-d4", "not the ends of three holes in a line"),
        ("--moves d2-d4", "31 pegs are left"),
        ("--pegs d2,d3 --finish d1 --moves d2-d4", "the last peg is on d4, not on d1"),
    ] {
        let finished = scratch.run(&format!("pegs verify {arguments}"));
        assert!(finished.code == Some(1) && finished.out.contains(reason), "{finished:?}");
    }
    let verdict: Value =
        serde_json::from_str(&scratch.run("pegs verify --moves 'd2-d4 d1-d3' --json").out).unwrap();
    assert_eq!(verdict["bad_jump"], json!({"index": 1, "jump": "d1-d3"}));
}

#[test]
fn a_proof_is_an_answer_and_comes_with_the_best_line() {
    let scratch = Scratch::new();
    let answer = scratch.json("pegs solve --board european --empty d4");
    assert_eq!(
        (&answer["status"], &answer["proof"]["kind"]),
        (&json!("unsolvable"), &json!("position_class"))
    );
    assert!(answer["pegs_left"].as_u64().unwrap() <= 4);

    let far = "pegs solve --pegs d2,d3 --finish d7";
    let pagoda = &scratch.json(far)["proof"]["pagodas"][0];
    let weight = |row: usize| pagoda["weights"][row][3].as_i64().unwrap();
    assert_eq!(
        (weight(1) + weight(2), &pagoda["finishes"]),
        (pagoda["start_weight"].as_i64().unwrap(), &json!(["d7"]))
    );
    assert!(weight(6) > weight(1) + weight(2));
    assert!(scratch.text(far).contains("No solution, by pagoda."));
}

#[test]
fn each_limit_is_a_status_with_statistics() {
    let scratch = Scratch::new();
    for (limit, status) in [
        ("--deadline 500ms", "deadline"),
        ("--max-nodes 50000", "max_nodes"),
        ("--max-memory 1MiB", "memory"),
    ] {
        let finished = scratch.run(&format!("pegs solve {ENDLESS} {limit} --json"));
        let answer: Value = serde_json::from_str(&finished.out).unwrap();
        assert_eq!(
            (finished.code, &answer["status"], &answer["proof"]),
            (Some(3), &json!(status), &Value::Null)
        );
        assert!(answer["nodes"].as_u64() > Some(0) && answer["memory_bytes"].as_u64() > Some(0), "{answer}");
        assert_eq!(
            answer["jumps"].as_array().unwrap().len() as u64 + answer["pegs_left"].as_u64().unwrap(),
            44
        );
    }
}

#[test]
fn a_hint_sorts_the_jumps() {
    let scratch = Scratch::new();
    let hint = scratch.json("pegs hint --board cross");
    assert_eq!(
        (words(&hint["winning"]), words(&hint["losing"])),
        ("d3-b3 d3-f3".into(), "d3-d1 d4-d6".into())
    );
    assert_eq!((&hint["best"], &hint["unknown"]), (&json!("d3-b3"), &json!([])));

    let first = scratch.json("pegs hint --board wiegleb --first");
    assert_eq!([&first["winning"], &first["unknown"]].map(|jumps| jumps.as_array().unwrap().len()), [1, 3]);
    assert_eq!(scratch.json("pegs hint --board wiegleb")["winning"].as_array().unwrap().len(), 4);

    let cut_short = scratch.run(&format!("pegs hint {ENDLESS} --max-nodes 50000"));
    assert!(cut_short.code == Some(3) && cut_short.out.contains("unknown: e3-e1"), "{cut_short:?}");
    assert_eq!(scratch.json("pegs hint --pegs d4")["best"], Value::Null);
}

#[test]
fn every_step_is_drawn_as_a_picture_that_reads_back() {
    let scratch = Scratch::new();
    for (board, jumps) in [("plus", 8), ("triangle21", 19)] {
        let text = scratch.text(&format!("pegs solve --board {board} --steps"));
        let pictures: Vec<_> = text.split("\n\n").take_while(|part| !part.starts_with("Solved")).collect();
        assert_eq!(pictures.len(), 1 + jumps);
        fs::write(scratch.path("step.txt"), pictures[3].split_once('\n').unwrap().1).unwrap();
        assert_eq!(scratch.json("pegs solve --file step.txt")["jumps"].as_array().unwrap().len(), jumps - 3);
    }
}

#[test]
fn the_papers_table_stands_beside_ours() {
    let rows = Scratch::new().json("pegs paper --max-nodes 200000 --deadline 2m");
    let column = |key: &str| rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect::<Value>();
    assert_eq!(words(&column("algorithm")), "dfs bfs iddfs bidirectional hill-climbing astar");
    assert_eq!(words(&column("status")), "solved max_nodes max_nodes max_nodes max_nodes max_nodes");
    assert_eq!([&rows[0]["nodes"], &rows[0]["paper"]["nodes"]], [1066, 1066]);
}

#[test]
fn a_wrong_problem_is_refused_with_its_cause() {
    let scratch = Scratch::new();
    fs::write(scratch.path("book.txt"), "ooo\no.o\n").unwrap();
    for (arguments, cause) in [
        ("--board hexagon", "choose from english"),
        ("--empty a1", "--empty: a1 is off the board"),
        ("--pegs 34", "--pegs: \"34\" is not a hole"),
        ("--empty 3,3", "not rows or columns"),
        ("--pegs ''", "no pegs"),
        ("--finish h9", "--finish: h9 is off the board"),
        ("--empty d4 --pegs d3", "cannot be used with"),
        ("--board triangle15 --lattice square", "cannot be used with"),
        ("--board english --symbols o.", "cannot be used with"),
        ("--tls-ca ca.pem", "for the server that --solver names"),
        ("--file missing.txt", "No such file"),
        ("--file book.txt", "--symbols"),
        ("--deadline 0s", "longer than zero"),
        ("--max-memory 512", "with its unit"),
    ] {
        scratch.refuses(&format!("pegs solve {arguments}"), 2, cause);
    }
    assert_eq!(scratch.json("pegs solve --file book.txt --symbols o.")["status"], "unsolvable");
}

#[test]
fn a_count_is_the_same_on_any_threads_and_through_a_server() {
    let scratch = Scratch::new();
    let server = scratch.serve("pegs serve --threads 3");
    for options in ["--threads 1", "--threads 5", &format!("--solver {}", server.url)] {
        let count = scratch.json(&format!("pegs count winning --finish d4 {options}"));
        assert_eq!(
            [&count["status"], &count["total"], &count["distinct"]],
            ["counted", "13428122", "1679072"]
        );
        assert_eq!(count["by_pegs"][1], json!({"pegs": 31, "total": "4", "distinct": "1"}));
    }
    assert!(
        scratch
            .text("pegs count Solutions --board pyramid")
            .contains("Solutions: 5,071,224, or 2,535,612 up to")
    );
}

#[test]
fn a_count_that_meets_a_limit_gives_no_total() {
    let scratch = Scratch::new();
    for (options, status, needed) in [
        ("--board european --max-memory 4MiB", "memory", json!(1 << 30)),
        ("--board wiegleb --deadline 200ms", "deadline", Value::Null),
        ("--max-nodes 100000", "max_nodes", Value::Null),
    ] {
        let finished = scratch.run(&format!("pegs count reachable {options} --json"));
        let count: Value = serde_json::from_str(&finished.out).unwrap();
        assert_eq!(
            (finished.code, &count["status"], &count["memory_needed_bytes"]),
            (Some(3), &json!(status), &needed)
        );
        assert!(count["total"].is_null() && count["by_pegs"] == json!([]));
    }
    assert!(scratch.run("pegs count reachable --max-memory 1MiB").out.contains("64 MiB is enough"));
    assert!(
        scratch.run("pegs count solutions --max-memory 1MiB").out.contains("asked for 64 MiB, and may need")
    );
}

#[test]
fn the_fewest_moves_are_optimal_only_with_a_proof() {
    let scratch = Scratch::new();
    let [one, three] = [1, 3]
        .map(|threads| scratch.json(&format!("pegs solve --fewest-moves --finish d4 --threads {threads}")));
    assert_eq!((&one["moves"], &one["optimal"], &one["jumps"]), (&json!(18), &json!(true), &three["jumps"]));

    for (limit, reason) in [("--deadline 2s", "deadline"), ("--max-memory 8MiB", "memory")] {
        let finished = scratch.run(&format!("pegs solve --fewest-moves --board wiegleb {limit} --json"));
        let best: Value = serde_json::from_str(&finished.out).unwrap();
        assert_eq!((finished.code, &best["optimal"]), (Some(3), &json!(false)));
        assert_eq!([&best["status"], &best["stopped_by"]], ["solved", reason]);
        scratch.text(&format!("pegs verify --board wiegleb --moves '{}'", words(&best["jumps"])));
    }
    scratch.refuses("pegs solve --fewest-moves --algorithm dfs", 2, "only auto");
}
