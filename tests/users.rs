//! `boneyard user`, and what becomes of a token.

use std::{
    collections::BTreeSet,
    fs,
    io::{BufRead, BufReader, Write},
    net::TcpStream,
    time::Instant,
};

use serde_json::{Value, json};
use tonic::Code;

use crate::{
    callers::{Answers, Caller, PATIENCE, all_calls, call_named, path_of},
    scratch::{Scratch, Server},
    web::ask,
};

/// It runs until its server ends, and has news at every look.
fn endless_tournament() -> Value {
    let entries = [json!({"agent": "h1"}), json!({"agent": "h2"})];
    json!({"entries": entries, "matches_per_pairing": 100_000_000, "options": {"max_batch": 1, "concurrency": 1}})
}

fn ending_of(mut answers: Answers) -> Code {
    let start = Instant::now();
    loop {
        assert!(start.elapsed() < PATIENCE, "the stream goes on");
        match answers.message() {
            Ok(Some(_)) => {}
            Ok(None) => return Code::Ok,
            Err(status) => return status.code(),
        }
    }
}

/// The lines of a stream through `web`, after its first message.
fn web_stream(
    server: &Server,
    token: &str,
    name: &str,
    request: Value,
) -> impl Iterator<Item = String> + use<> {
    let (place, path, body) =
        (server.url.trim_start_matches("http://"), path_of(&call_named(name)), request.to_string());
    let mut socket = TcpStream::connect(place).unwrap();
    socket.set_read_timeout(Some(PATIENCE)).unwrap();
    let headers = format!("Host: {place}\r\nAuthorization: Bearer {token}\r\nContent-Length: {}", body.len());
    write!(socket, "POST /api{path} HTTP/1.0\r\n{headers}\r\n\r\n{body}").unwrap();
    let mut lines = BufReader::new(socket).lines().map(Result::unwrap).filter(|line| line.starts_with('{'));
    let (first, start) = (lines.next().unwrap(), Instant::now());
    assert!(!first.contains("\"error\""), "{first}");
    lines.inspect(move |_| assert!(start.elapsed() < PATIENCE, "the stream goes on"))
}

#[test]
fn a_token_is_printed_alone_and_the_store_keeps_only_its_hash() {
    let scratch = Scratch::new();
    assert_eq!(scratch.json("user list"), json!([]));
    // While a server has the store open, its log keeps every change.
    let server = scratch.serve("arena serve --users");
    let printed = ["user add ann --role player", "user add ' Bo b ' --role Admin", "user token ANN"]
        .map(|line| scratch.text(line));
    for text in &printed {
        let token = text.strip_suffix('\n').unwrap();
        assert!(token.len() == 64 && token.bytes().all(|byte| byte.is_ascii_hexdigit()), "{text:?}");
    }
    assert_eq!(BTreeSet::from_iter(&printed).len(), 3);
    let known = Caller::at(&server, Some(&printed[2])).json("GetCaller", json!({}));
    assert_eq!(known["user"], json!({"name": "ann", "role": "ROLE_PLAYER"}));

    let stored = ["store.db", "store.db-wal"].map(|name| fs::read(scratch.path(name)).unwrap()).concat();
    let holds = |part: &[u8]| stored.windows(part.len()).any(|window| window == part);
    assert!(holds(b"Bo b"));
    for token in printed.iter().map(|text| text.trim()) {
        let bytes: Vec<_> =
            (0..32).map(|at| u8::from_str_radix(&token[2 * at..][..2], 16).unwrap()).collect();
        assert!(!holds(token.as_bytes()) && !holds(&bytes));
    }
    let listed = scratch.json("user list");
    let rows: Vec<_> = listed.as_array().unwrap().iter().map(|user| [&user["name"], &user["role"]]).collect();
    assert_eq!(json!(rows), json!([["ann", "player"], ["Bo b", "admin"]]));
}

#[test]
fn a_refused_change_of_users_names_its_cause_and_changes_nothing() {
    let scratch = Scratch::new();
    scratch.add_user("ann", "player");
    let (server, before) = (scratch.serve("arena serve --users"), scratch.json("user list"));
    let as_ann = format!("--arena {} --token-file ann.token", server.url);
    for (line, code, cause) in [
        ("add ANN --role admin", 2, "already"),
        ("add ' ' --role admin", 2, "a name is one line"),
        ("add 'a\nb' --role admin", 2, "a name is one line"),
        (&format!("add {} --role admin", "a".repeat(141)), 2, "1 to 140 bytes"),
        ("add bob --role boss", 2, "viewer, player, admin"),
        ("remove bob", 2, "no user named \"bob\""),
        ("token bob", 2, "no user named \"bob\""),
        (&format!("add bob --role admin {as_ann}"), 1, "that is for admins"),
        (&format!("remove ann {as_ann}"), 1, "that is for admins"),
    ] {
        scratch.refuses(&format!("user {line}"), code, cause);
    }
    assert_eq!(scratch.json("user list"), before);
    scratch.text(&format!("arena list {as_ann}"));
}

#[test]
fn a_void_token_is_refused_at_once_and_its_open_streams_end() {
    let scratch = Scratch::new();
    ["ann", "bob", "cy"].into_iter().for_each(|name| scratch.add_user(name, "viewer"));
    scratch.add_user("boss", "admin");
    let server = scratch.serve("arena serve --users --public");
    scratch.caller(&server, "boss").json("CreateTournament", endless_tournament());
    // Every stream of an arena that needs a token. Those of reflection have nothing more to say.
    let has_no_gate = |name: &str| name.contains("Solver") || name.contains("Health");
    let mut streams = all_calls();
    streams.retain(|call| call.is_server_streaming() && !has_no_gate(call.full_name()));
    let open = |caller: &Caller, name: &str| {
        let request = if name.contains("Reflection") {
            json!({"list_services": ""})
        } else {
            json!({"tournament_id": 1})
        };
        let mut answers = caller.open(name, request).unwrap();
        answers.message().unwrap().unwrap();
        answers
    };
    let mut bystander = open(&scratch.caller(&server, "cy"), "WatchTournament");

    // One change goes through the server, and the other straight to its store.
    let through_it = format!("user token bob --arena {} --token-file boss.token", server.url);
    let printed = [("ann", "user remove ann"), ("bob", &through_it)].map(|(name, change)| {
        let caller = scratch.caller(&server, name);
        let opened: Vec<_> = streams.iter().map(|call| open(&caller, call.full_name())).collect();
        let printed = scratch.text(change);
        assert_eq!(caller.code("GetCaller", json!({})), Code::Unauthenticated);
        assert_eq!(opened.into_iter().map(ending_of).collect::<Vec<_>>(), [Code::Unauthenticated; 3]);
        printed
    });
    assert_eq!(Caller::at(&server, Some(&printed[1])).json("GetCaller", json!({}))["user"]["name"], "bob");
    scratch.text("user add ann --role admin");
    assert_eq!(scratch.caller(&server, "ann").code("GetCaller", json!({})), Code::Unauthenticated);

    scratch.caller(&server, "boss").json("CancelTournament", json!({"tournament_id": 1}));
    bystander.message().unwrap().unwrap();
    assert_eq!(ending_of(bystander), Code::Ok);
}

#[test]
fn a_removed_user_loses_the_pages_their_watch_and_their_search() {
    let scratch = Scratch::new();
    scratch.add_user("ann", "admin");
    let (server, token) = (scratch.serve("web --users"), scratch.token_of("ann"));
    let header = format!("Authorization: Bearer {token}");
    let create = format!("POST /api{}", path_of(&call_named("CreateTournament")));
    assert_eq!(ask(&server, &create, &[&header], &endless_tournament().to_string()).0, 200);
    // Hill climbing never solves it.
    let search = json!({"problem": {"board": "english"}, "algorithm": "ALGORITHM_HILL_CLIMBING", "limits": {"threads": 1}});
    let streams = [
        web_stream(&server, &token, "WatchTournament", json!({"tournament_id": 1})),
        web_stream(&server, &token, "SolveWithProgress", json!({"request": search})),
    ];
    scratch.text("user remove ann");
    assert_eq!(ask(&server, &create, &[&header], "{}").0, 401);
    for lines in streams {
        let last: Value = serde_json::from_str(&lines.last().unwrap()).unwrap();
        assert_eq!(last["error"]["code"], Code::Unauthenticated as i32, "{last}");
    }
}

#[test]
fn a_users_token_in_the_servers_environment_stays_that_users() {
    let scratch = Scratch::new();
    scratch.add_user("ann", "player");
    let serve = |command| {
        scratch.serve_program(&format!(
            "sh -c 'export BONEYARD_TOKEN=$(cat ann.token); exec boneyard {command} --users --listen 127.0.0.1:0'"
        ))
    };
    let [arena, web] = ["arena serve", "web"].map(serve);
    let (ann, header) =
        (scratch.caller(&arena, "ann"), format!("Authorization: Bearer {}", scratch.token_of("ann")));
    let list = format!("POST /api{}", path_of(&call_named("ListUsers")));
    let outcomes = || (ann.code("ListUsers", json!({})), ask(&web, &list, &[&header], "{}").0);
    assert_eq!(outcomes(), (Code::PermissionDenied, 403));
    scratch.text("user remove ann");
    assert_eq!(outcomes(), (Code::Unauthenticated, 401));
}
