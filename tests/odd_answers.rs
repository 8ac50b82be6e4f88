//! No answer of an arena or a solver makes a client panic, or go on for ever.

use std::{env, ops::Range};

use crate::{odd_server::OddServer, scratch::Scratch, web::ask};

/// How often each command is tried. `ODD_ROUNDS=1000 cargo test odd_answers` looks further.
fn rounds() -> Range<u32> {
    0..env::var("ODD_ROUNDS").map_or(20, |rounds| rounds.parse().unwrap())
}

/// Each command must end with one of its own statuses, and must now and then get as far as a result.
fn survive(flag: &str, commands: &[&str]) {
    let (scratch, server, mut failures) = (Scratch::new(), OddServer::start(1), Vec::new());
    for command in commands {
        let mut has_printed = false;
        for round in rounds() {
            let finished = scratch.run(&format!("{command} {flag} {}", server.url));
            has_printed |= !finished.out.is_empty();
            let has_ended = server.was_called_within_reason();
            if !has_ended || !matches!(finished.code, Some(0..=3)) || finished.err.contains("panicked") {
                failures
                    .push(format!("{command}, round {round}: {:?}, {:.300}", finished.code, finished.err));
            }
        }
        failures.extend((!has_printed).then(|| format!("{command} never printed a result")));
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn the_arena_commands_survive_odd_answers() {
    survive(
        "--arena",
        &[
            "arena run h1 h2",
            "arena compare h1 h2 --json",
            "arena paper",
            "arena paper --json",
            "arena resume 1",
            "arena cancel 1",
            "arena list",
            "arena list --json",
            "arena show 1",
            "arena show 1 --csv",
            "arena show 1 --agent h1",
            "arena replay 1 0",
            "arena replay 1 0 --json",
            "arena export 1",
            "arena export 1 --decisions",
            "agent train --tournament 1",
            "agent train --games",
        ],
    );
}

#[test]
fn the_pegs_commands_survive_odd_answers() {
    survive(
        "--solver",
        &[
            "pegs solve --board cross --steps --levels",
            "pegs solve --board cross --fewest-moves --json",
            "pegs solve --board cross --finish 1 --numbered",
            "pegs hint --board cross",
            "pegs hint --board triangle15",
            "pegs hint --json",
            "pegs count reachable",
            "pegs count solutions --json",
            "pegs verify --moves d2-d4",
            "pegs verify --moves d2-d4 --json",
            "pegs paper",
            "pegs boards",
            "pegs boards --json",
        ],
    );
}

#[test]
fn the_web_server_survives_odd_answers() {
    let (scratch, server) = (Scratch::new(), OddServer::start(1));
    let web = scratch.serve(&format!("web --arena {0} --solver {0}", server.url));
    let arena = ["ListTournaments", "WatchTournament", "ListMatches"].map(|call| ("arena.v1.Arena", call));
    let solver = ["SolveWithProgress", "Hint", "ListBoards"].map(|call| ("solver.v1.Solver", call));
    for (service, call) in arena.into_iter().chain(solver) {
        for round in rounds() {
            let (status, answer) =
                ask(&web, &format!("POST /api/boneyard.{service}Service/{call}"), &[], "{}");
            let is_whole = [200, 502].contains(&status) && answer.contains("}\n");
            assert!(is_whole && server.was_called_within_reason(), "{call}, round {round}: {answer:.300}");
        }
    }
    let finished = web.process.stop("TERM");
    assert!(finished.code == Some(0) && !finished.err.contains("panicked"), "{finished:?}");
}
