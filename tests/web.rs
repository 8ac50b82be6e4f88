//! `boneyard web`: its guards here, and its pages in a browser.

use std::{
    fs,
    io::{Read, Write},
    net::TcpStream,
};

use base64::prelude::*;

use crate::scratch::{Scratch, Server};

const LIST: &str = "POST /api/boneyard.arena.v1.ArenaService/ListTournaments";

/// The status and the whole answer. `OURS` in a header stands for the server's address.
pub fn ask(server: &Server, request: &str, headers: &[&str], body: &str) -> (u16, String) {
    let place = server.url.trim_start_matches("http://").replace("0.0.0.0", "127.0.0.1");
    let host =
        if headers.iter().any(|header| header.starts_with("Host")) { None } else { Some("Host: OURS") };
    let headers: String =
        headers.iter().copied().chain(host).map(|line| line.replace("OURS", &place) + "\r\n").collect();
    let mut stream = TcpStream::connect(&place).unwrap();
    write!(
        stream,
        "{request} HTTP/1.1\r\n{headers}Connection: close\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    )
    .unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    (answer[9..12].parse().unwrap(), answer)
}

#[test]
fn other_origins_and_foreign_hosts_are_refused() {
    let scratch = Scratch::new();
    let server = scratch.serve("web --allow-host class.test");
    for (headers, status) in [
        (&[][..], 200),
        (&["Origin: http://OURS", "Sec-Fetch-Site: same-origin"], 200),
        (&["Host: localhost:1", "Origin: http://localhost:1"], 200),
        (&["Host: Class.test"], 200),
        (&["Origin: http://other.test"], 403),
        (&["Origin: http://127.0.0.1:1"], 403),
        (&["Origin: null"], 403),
        (&["Sec-Fetch-Site: cross-site"], 403),
        (&["Host: other.test", "Origin: http://other.test"], 403),
        (&["Host: 192.0.2.1"], 403),
    ] {
        assert_eq!(
            [ask(&server, "GET /", headers, "").0, ask(&server, LIST, headers, "{}").0],
            [status; 2],
            "{headers:?}"
        );
    }
    let (status, page) =
        ask(&server, "GET /pegs", &["Sec-Fetch-Site: cross-site", "Sec-Fetch-Mode: navigate"], "");
    assert!(status == 200 && page.contains("default-src 'self'"));
    assert_eq!(server.process.stop("TERM").code, Some(0));
}

#[test]
fn beyond_loopback_it_needs_a_token_and_asks_for_it() {
    let scratch = Scratch::new();
    scratch.refuses("web --listen 0.0.0.0:0", 2, "beyond loopback");
    fs::write(scratch.path("token"), "s3cret\n").unwrap();
    let server = scratch.serve_on("web --token-file token", "0.0.0.0:0");
    let basic =
        |password| format!("Authorization: Basic {}", BASE64_STANDARD.encode(format!("ann:{password}")));
    for (header, status) in [
        ("Accept: */*", 401),
        ("Authorization: Bearer other", 401),
        (&basic("other"), 401),
        ("Authorization: Bearer s3cret", 200),
        (&basic("s3cret"), 200),
    ] {
        assert_eq!(
            [ask(&server, "GET /", &[header], "").0, ask(&server, LIST, &[header], "{}").0],
            [status; 2]
        );
    }
}

#[test]
fn it_can_use_an_arena_and_a_solver_that_run_elsewhere() {
    let [theirs, ours] = [(); 2].map(|()| Scratch::new());
    theirs.text("arena run far=h1 h2 --matches 2");
    let [arena, solver] = ["arena serve", "pegs serve"].map(|line| theirs.serve(line));
    let server = ours.serve(&format!("web --arena {} --solver {}", arena.url, solver.url));
    let solve = "POST /api/boneyard.solver.v1.SolverService/Solve";
    for (request, body, status, text) in [
        (LIST, "{}", 200, r#""name":"far""#),
        (solve, r#"{"problem": {"board": "cross"}}"#, 200, "SEARCH_STATUS_SOLVED"),
        (solve, r#"{"problem": {"board": "nought"}}"#, 400, "nought"),
        (solve, r#"{"problem": 5"#, 400, "is not a SolveRequest"),
        ("POST /api/boneyard.agent.v1.AgentService/Describe", "{}", 404, "there is no call"),
        ("GET /static/../Cargo.toml", "", 404, "<title>Boneyard"),
    ] {
        let answer = ask(&server, request, &[], body);
        assert!(answer.0 == status && answer.1.contains(text), "{request}: {answer:?}");
    }
    assert!(!ours.path("store.db").exists());
    solver.process.stop("TERM");
    assert_eq!(ask(&server, solve, &[], "{}").0, 503);
    ours.refuses(&format!("web --arena {} --allow-addresses", arena.url), 2, "belong to the `arena serve`");
}

#[test]
#[ignore = "needs Chromium, and Python with .ci/requirements.txt"]
fn the_pages_work_in_chromium() {
    let tests = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/web");
    Scratch::new().shell(&format!("python3 -B -m pytest -q -p no:cacheprovider '{tests}'"));
}
