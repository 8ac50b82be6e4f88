//! Every call of every service, against every role.

use std::collections::BTreeSet;

use prost_reflect::MethodDescriptor;
use serde_json::{Value, json};
use tonic::Code;

use self::Role::{Admin, Anyone, Player, Viewer};
use crate::{
    callers::{Caller, all_calls, call_named, path_of},
    scratch::{Scratch, Server},
    web::ask,
};

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Role {
    /// Also one without a valid token.
    Anyone,
    Viewer,
    Player,
    Admin,
}

/// The least role for each call that an arena or `web` serves.
const CALLS: &[(&str, Role)] = &[
    ("ArenaService.CreateTournament", Admin),
    ("ArenaService.ResumeTournament", Admin),
    ("ArenaService.GetTournament", Viewer),
    ("ArenaService.ListTournaments", Viewer),
    ("ArenaService.WatchTournament", Viewer),
    ("ArenaService.CancelTournament", Admin),
    ("ArenaService.LabelTournament", Admin),
    ("ArenaService.CloseTournament", Admin),
    ("ArenaService.DeleteTournaments", Admin),
    ("ArenaService.ListMatches", Viewer),
    ("ArenaService.GetMatch", Viewer),
    ("ArenaService.ListAgents", Viewer),
    ("ArenaService.CreateGame", Player),
    ("ArenaService.GetGame", Player),
    ("ArenaService.PlayMove", Player),
    ("ArenaService.ListGames", Player),
    ("ArenaService.ResignGame", Player),
    ("LeagueService.CreateLeague", Admin),
    ("LeagueService.ListLeagues", Viewer),
    ("LeagueService.GetLeague", Viewer),
    ("LeagueService.CloseLeague", Admin),
    ("LeagueService.Submit", Player),
    ("LeagueService.AddAgent", Admin),
    ("LeagueService.RetireEntry", Player),
    ("LeagueService.GetEntry", Viewer),
    ("LeagueService.GetVersion", Viewer),
    ("LeagueService.GetLog", Player),
    ("LeagueService.GetCode", Player),
    ("UserService.GetCaller", Viewer),
    ("UserService.AddUser", Admin),
    ("UserService.ListUsers", Admin),
    ("UserService.RemoveUser", Admin),
    ("UserService.ReplaceToken", Admin),
    ("AdviceService.Advise", Player),
    ("SolverService.Solve", Player),
    ("SolverService.SolveWithProgress", Player),
    ("SolverService.Count", Player),
    ("SolverService.CountWithProgress", Player),
    ("SolverService.Hint", Player),
    ("SolverService.Verify", Player),
    ("SolverService.ListBoards", Player),
    ("Health.Check", Anyone),
    ("Health.Watch", Anyone),
    ("v1.ServerReflection.ServerReflectionInfo", Viewer),
    ("v1alpha.ServerReflection.ServerReflectionInfo", Viewer),
];

/// How an empty request ends. One that is let in fails for what it lacks, or changes nothing.
fn outcome(server: &Server, is_web: bool, token: Option<&str>, call: &MethodDescriptor) -> Code {
    if !is_web {
        return Caller::at(server, token).code(call.full_name(), json!({}));
    }
    let (status, answer) = over_http(server, token, &format!("POST /api{}", path_of(call)), "{}");
    let error =
        answer.lines().find_map(|line| serde_json::from_str::<Value>(line).ok()?["error"]["code"].as_i64());
    match (status, error) {
        (401, _) if answer.contains("www-authenticate: ") => Code::Unauthenticated,
        (403, Some(7)) => Code::PermissionDenied,
        (200, None) => Code::Ok,
        (200 | 400 | 404, Some(code)) if ![7, 16].contains(&code) => Code::from(code as i32),
        _ => panic!("{}: {answer}", call.full_name()),
    }
}

fn over_http(server: &Server, token: Option<&str>, request: &str, body: &str) -> (u16, String) {
    let header = token.map(|token| format!("Authorization: Bearer {token}"));
    ask(server, request, header.as_deref().as_slice(), body)
}

#[test]
fn every_call_is_for_its_roles_alone() {
    let scratch = Scratch::new();
    ["viewer", "player", "admin"].into_iter().for_each(|role| scratch.add_user(role, role));
    scratch.write("own.token", "the-servers-own");
    scratch.write("stranger.token", "nobodys");
    let [viewer, player, admin, own, stranger] =
        ["viewer", "player", "admin", "own", "stranger"].map(|name| scratch.token_of(name));
    let far = scratch.serve("arena serve --users --token-file own.token");
    let mut served = BTreeSet::new();
    for line in [
        "arena serve --token-file own.token --users",
        "arena serve --token-file own.token --users --public",
        "arena serve --token-file own.token",
        "web --token-file own.token --users",
        "web --token-file own.token --users --public",
        "web --token-file own.token",
        &format!("web --users --arena {}", far.url),
    ] {
        let (server, is_web) = (scratch.serve(line), line.starts_with("web"));
        let as_user = |role| if line.contains("--users") { role } else { Anyone };
        let callers = [
            (None, if line.contains("--public") { Viewer } else { Anyone }),
            (Some(&*stranger), Anyone),
            (Some(&*viewer), as_user(Viewer)),
            (Some(&*player), as_user(Player)),
            (Some(&*admin), as_user(Admin)),
        ];
        for call in all_calls() {
            let (name, let_in) = (call.full_name(), outcome(&server, is_web, Some(&own), &call));
            if let_in == Code::Unimplemented {
                continue;
            }
            let usual = [Code::Ok, Code::InvalidArgument, Code::NotFound, Code::FailedPrecondition];
            assert!(usual.contains(&let_in), "{line}: {name} with the server's token: {let_in:?}");
            let row = CALLS.iter().find(|(ending, _)| name.ends_with(&format!(".{ending}")));
            let &(ending, least) = row.unwrap_or_else(|| panic!("{line} serves {name}, which has no row"));
            served.insert(ending);
            for (token, role) in callers {
                let expected = match token {
                    _ if role >= least => let_in,
                    Some(_) if role > Anyone => Code::PermissionDenied,
                    _ => Code::Unauthenticated,
                };
                let found = outcome(&server, is_web, token, &call);
                assert_eq!(found, expected, "{line}: {name} as {role:?}, with the token {token:?}");
            }
        }
        if is_web {
            for (token, role) in callers {
                let statuses = ["GET /", "GET /play", "GET /static/api.js"]
                    .map(|page| over_http(&server, token, page, "").0);
                let is_let_in = role > Anyone || line.contains("--users");
                assert_eq!(statuses, [if is_let_in { 200 } else { 401 }; 3], "{line}: {role:?}");
            }
        } else {
            // A service from outside these contracts would show here.
            let list = Caller::at(&server, Some(&own))
                .json("v1.ServerReflection.ServerReflectionInfo", json!({"list_services": ""}));
            for listed in list["list_services_response"]["service"].as_array().unwrap() {
                let has_it = |(ending, _): &(&str, Role)| {
                    listed["name"] == call_named(ending).parent_service().full_name()
                };
                assert!(CALLS.iter().any(has_it), "{listed} has no row");
            }
        }
    }
    assert_eq!(served, CALLS.iter().map(|&(ending, _)| ending).collect());
}

#[test]
fn web_asks_for_no_token_that_could_not_help() {
    let scratch = Scratch::new();
    scratch.add_user("ann", "player");
    scratch.write("solver.token", "the-solvers");
    let solver = scratch.serve("pegs serve --token-file solver.token");
    let server = scratch.serve(&format!("web --users --solver {}", solver.url));
    let request = format!("POST /api{}", path_of(&call_named("ListBoards")));
    assert_eq!(over_http(&server, Some(&scratch.token_of("ann")), &request, "{}").0, 502);

    let open = scratch.serve("arena serve");
    let line = format!("web --users --listen 127.0.0.1:0 --arena {}", open.url);
    scratch.refuses(&line, 2, "lets anyone do anything");
    scratch.refuses("arena serve --public --listen 127.0.0.1:0", 2, "--users");
}

#[test]
fn web_does_not_parse_a_viewers_submission() {
    let scratch = Scratch::new();
    scratch.add_user("vi", "viewer");
    let server = scratch.serve("web --users --public");
    let submit =
        |token| over_http(&server, token, &format!("POST /api{}", path_of(&call_named("Submit"))), "[").0;
    let token = scratch.token_of("vi");
    assert_eq!([submit(None), submit(Some(&token))], [401, 403]);
}
