//! The `pegs` commands on diagonal jumps, patterns and counts of pegs, and the proofs that they draw.

use std::future::pending;

use boneyard_proto::{
    Listener,
    solver::v1::{solver_service_server::*, *},
};
use boneyard_solver::{Caps, Solver};
use serde_json::{Value, json};
use tokio::runtime::Runtime;
use tonic::{Request, Response, Status, codegen::BoxStream, service::Routes};

use crate::{pegs::words, scratch::Scratch};

/// What `d2-d4 f3-d3` leaves of these pegs, and no other line.
const PATTERN: &str = "--pegs d2,d3,e3,f3 --finish d3,d4";

#[test]
fn every_command_takes_diagonal_jumps() {
    let scratch = Scratch::new();
    assert_eq!(scratch.json("pegs solve --pegs c3,d4")["status"], "unsolvable");
    let problem = "--pegs c3,d4 --diagonal";
    assert_eq!(scratch.json(&format!("pegs solve {problem}"))["jumps"], json!(["c3-e5"]));
    assert_eq!(scratch.json(&format!("pegs hint {problem}"))["best"], "c3-e5");
    assert_eq!(scratch.json(&format!("pegs count reachable {problem}"))["total"], "2");
    assert_eq!(scratch.json(&format!("pegs verify {problem} --moves c3-e5"))["solved"], true);

    let text = scratch.text(&format!("pegs hint {problem}"));
    scratch.write("drawn.txt", text.split("\n\n").next().unwrap());
    assert_eq!(scratch.text("pegs hint --file drawn.txt --diagonal"), text);
    scratch.refuses("pegs solve --board triangle15 --diagonal", 2, "--diagonal: ");
}

#[test]
fn every_command_takes_a_pattern_here_and_through_a_server() {
    let scratch = Scratch::new();
    let server = scratch.serve("pegs serve");
    for problem in [PATTERN.to_owned(), format!("{PATTERN} --solver {}", server.url)] {
        let solution = scratch.json(&format!("pegs solve {problem} --fewest-moves"));
        assert_eq!((&solution["jumps"], &solution["optimal"]), (&json!(["d2-d4", "f3-d3"]), &json!(true)));
        assert_eq!(words(&scratch.json(&format!("pegs hint {problem}"))["winning"]), "d2-d4");
        assert_eq!(scratch.json(&format!("pegs count solutions {problem}"))["total"], "1");
        assert_eq!(scratch.json(&format!("pegs verify {problem} --moves 'd2-d4 f3-d3'"))["solved"], true);
        assert_eq!(scratch.run(&format!("pegs verify {problem} --moves 'd2-d4 f3-d3 d3-d5'")).code, Some(1));
    }
    let paper = scratch.text("pegs paper --finish c1,e7 --diagonal --max-nodes 100");
    assert!(paper.contains("diagonal jumps, finishing on c1 e7"), "{paper}");
}

#[test]
fn a_finish_is_read_from_a_second_file() {
    let scratch = Scratch::new();
    let text = scratch.text(&format!("pegs solve {PATTERN}"));
    assert!(text.contains("ending on d3 d4."), "{text}");
    scratch.write("finish.txt", text.split("\n\n").nth(1).unwrap());
    for option in ["--finish-file", "--finish"] {
        let solution = scratch.json(&format!("pegs solve --pegs d2,d3,e3,f3 {option} finish.txt"));
        assert_eq!(solution["jumps"], json!(["d2-d4", "f3-d3"]));
    }
    scratch.write("tip.txt", "o\nee\neee\neeee\neeeee");
    let count = scratch.json("pegs count solutions --board triangle15 --finish-file tip.txt --symbols oe");
    assert_eq!(count["total"], "6816");

    for (arguments, cause) in [
        ("--board european --finish-file finish.txt", "is not on the start's board"),
        ("--finish d4 --finish-file finish.txt", "cannot be used with"),
        ("--finish missing.txt", "there is no file \"missing.txt\""),
        ("--finish d4,17", "the finish has d4 twice"),
        ("--finish d4,17 --numbered", "the finish has 17 twice"),
        ("--finish ,", "the finish has no pegs"),
    ] {
        scratch.refuses(&format!("pegs solve {arguments}"), 2, cause);
    }
}

#[test]
fn the_fewest_and_the_most_pegs_say_whether_they_are_proved() {
    let scratch = Scratch::new();
    for (problem, pegs, proved) in [
        ("--board european --empty d4 --fewest-pegs", 2, "Proved: no line leaves fewer pegs."),
        ("--board triangle15 --empty 5 --most-pegs", 10, "Proved: no line gets stuck with more pegs."),
        ("--board cross --pegs c1,d1 --fewest-pegs", 1, "Ends with 1 peg after 1 jump (1 move), on e1."),
    ] {
        let best = scratch.json(&format!("pegs solve {problem}"));
        assert_eq!(
            [&best["status"], &best["pegs_left"], &best["optimal"]],
            [&json!("solved"), &json!(pegs), &json!(true)]
        );
        assert!(scratch.text(&format!("pegs solve {problem}")).contains(proved));
    }
    let cut_short = "pegs solve --board wiegleb --fewest-pegs --max-nodes 20";
    let (finished, text) = (scratch.run(&format!("{cut_short} --json")), scratch.run(cut_short).out);
    let best: Value = serde_json::from_str(&finished.out).unwrap();
    assert_eq!((finished.code, &best["optimal"]), (Some(3), &json!(false)));
    assert!(text.contains("reached --max-nodes") && !text.contains("Proved"), "{text}");

    for options in ["--fewest-pegs --most-pegs", "--most-pegs --fewest-moves", "--fewest-pegs --finish d4"] {
        scratch.refuses(&format!("pegs solve {options}"), 2, "cannot be used with");
    }
    assert_eq!(scratch.json("pegs solve --board cross --most-pegs --finish anywhere")["optimal"], true);
}

#[test]
fn the_drawn_colourings_have_the_counts_that_are_stated() {
    let scratch = Scratch::new();
    for (problem, colourings, finish) in [
        ("--board european --empty d4", 2, "last peg on C"),
        ("--finish c1,d1", 2, "finish"),
        ("--board triangle15 --finish 2", 1, "finish"),
    ] {
        let proof = &scratch.json(&format!("pegs solve {problem}"))["proof"];
        let text = scratch.text(&format!("pegs solve {problem}"));
        let paragraphs: Vec<_> = text.split("\n\n").collect();
        let drawn: Vec<_> =
            paragraphs.array_windows().filter(|[_, counts]| counts.contains("rules out")).collect();
        assert_eq!([drawn.len(), proof["colourings"].as_array().unwrap().len()], [colourings; 2], "{text}");
        for (index, [board, counts]) in drawn.into_iter().enumerate() {
            let pegs = ['A', 'B', 'C'].map(|colour| board.matches(colour).count());
            assert_eq!(proof["colourings"][index]["start_counts"], json!(pegs), "{text}");
            let table = counts.split_whitespace().collect::<Vec<_>>().join(" ");
            assert!(table.contains(&format!("start {} {} {}", pegs[0], pegs[1], pegs[2])), "{text}");
            assert!(table.contains(finish), "{text}");
        }
    }
}

#[test]
fn a_pagoda_is_drawn_with_the_weight_of_a_pattern() {
    let scratch = Scratch::new();
    let problem = "pegs solve --pegs d2,d3,c1 --finish c1,d7";
    let pagoda = &scratch.json(problem)["proof"]["pagodas"][0];
    let weight = pagoda["weights"][0][2].as_i64().unwrap() + pagoda["weights"][6][3].as_i64().unwrap();
    let verdict =
        format!("weighs {}, which rules out the finish: it weighs {weight}.", pagoda["start_weight"]);
    assert!(scratch.text(problem).contains(&verdict) && Some(weight) > pagoda["start_weight"].as_i64());
}

/// A solver from before patterns, as far as `Verify` goes: it skips the field.
struct Earlier;

type Reply<T> = Result<Response<T>, Status>;

#[tonic::async_trait]
impl SolverService for Earlier {
    async fn verify(&self, mut request: Request<VerifyRequest>) -> Reply<VerifyResponse> {
        request.get_mut().problem.as_mut().unwrap().pattern.clear();
        Solver::new(Caps::default()).verify(request).await
    }

    async fn solve(&self, _: Request<SolveRequest>) -> Reply<SolveResponse> {
        Err(Status::aborted("asked"))
    }

    async fn solve_with_progress(
        &self,
        _: Request<SolveWithProgressRequest>,
    ) -> Reply<BoxStream<SolveWithProgressResponse>> {
        Err(Status::aborted("asked"))
    }

    async fn count(&self, _: Request<CountRequest>) -> Reply<CountResponse> {
        Err(Status::aborted("asked"))
    }

    async fn count_with_progress(
        &self,
        _: Request<CountWithProgressRequest>,
    ) -> Reply<BoxStream<CountWithProgressResponse>> {
        Err(Status::aborted("asked"))
    }

    async fn hint(&self, _: Request<HintRequest>) -> Reply<HintResponse> {
        Err(Status::aborted("asked"))
    }

    async fn list_boards(&self, _: Request<ListBoardsRequest>) -> Reply<ListBoardsResponse> {
        Err(Status::aborted("asked"))
    }
}

#[test]
fn an_earlier_solver_is_not_asked_what_it_would_misread() {
    let (scratch, runtime) = (Scratch::new(), Runtime::new().unwrap());
    let listener = runtime.block_on(Listener::bind("127.0.0.1:0")).unwrap();
    let remote = format!("--solver http://{}", listener.address());
    runtime.spawn(listener.serve_routes(Routes::new(SolverServiceServer::new(Earlier)), false, pending()));
    for command in [
        "solve --fewest-pegs",
        "solve --most-pegs",
        "solve --diagonal",
        "solve --finish c1,e7",
        "hint --finish c1,e7",
        "count winning --finish c1,e7",
        "verify --moves d2-d4 --finish c1,e7",
        "paper --finish c1,e7",
    ] {
        scratch.refuses(&format!("pegs {command} {remote}"), 1, "is too old for");
    }
    scratch.refuses(&format!("pegs solve --finish d4 {remote}"), 1, "asked");
}
