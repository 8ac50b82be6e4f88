//! Wrong input gets a message that names its cause, before any match starts.

use std::{fs, future::pending, net::TcpListener};

use boneyard_proto::{
    Listener,
    arena::v1::{CreateTournamentRequest, CreateTournamentResponse, arena_service_server::*},
};
use serde_json::json;
use tokio::runtime::Runtime;
use tonic::{Request, Response, Status};

use crate::{
    mock_agent::{MockAgent, Reaction, description},
    scratch::Scratch,
};

/// An address on this machine where nobody listens. The socket keeps others off its port.
fn unserved() -> (tokio::net::TcpSocket, String) {
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let url = format!("http://{}", socket.local_addr().unwrap());
    (socket, url)
}

#[test]
fn wrong_usage_stores_no_tournament() {
    let scratch = Scratch::new();
    fs::write(scratch.path("broken.csv"), scratch.text("agent train --matches 1").replacen("\n", "\nx", 1))
        .unwrap();
    scratch.shell("mkfifo pipe");
    let crowd: Vec<_> = (0..129).map(|number| format!("n{number}=h1")).collect();
    for (arguments, cause) in [
        ("h1 h3", "unknown agent \"h3\""),
        ("h1 localhost:5000", "http://HOST:PORT"),
        ("h1 ftp://localhost:5000", "is not an address"),
        ("h1 h2 --rules chess", "unknown rule set \"chess\""),
        ("h1 h2 --rules burrinho:hand=9", "could deal 19 tiles"),
        ("h1 h1", "duplicate name \"h1\""),
        ("h2=h1 h2", "duplicate name \"h2\""),
        ("h1 =h2", "name before the = is empty"),
        (&format!("h1 {}=h2", "n".repeat(100_000)), "longer than 150 bytes"),
        ("h1", "2 to 128 agents, not 1"),
        (&crowd.join(" "), "2 to 128 agents, not 129"),
        ("h1 h2 --matches 0", "matches, not 0"),
        ("h1 h2 --matches 100000001", "1 to 100000000 matches"),
        ("h1 h2 --seed abc", "the seed must be a whole number"),
        ("h1 h2 --move-time 0s", "from 1 ms to 1 hour"),
        ("h1 h2 --move-time 5", "time unit needed"),
        ("h1 h2 --move-time '18446744073709551615s 1000ms'", "at most 12 digits"),
        ("h1 h2 --start-time 18446744073709551615s", "at most 12 digits"),
        ("h1 h2 --start-time 584554531y", "at most a year"),
        ("h1 h2 --max-batch 5000", "at most 4096"),
        ("h1 knn:k=0", "from 1 to 10000"),
        ("h1 knn:data=absent.csv", "\"absent.csv\": No such file"),
        ("h1 knn:data=broken.csv", "\"broken.csv\": line 2: hand is \"x"),
        ("h1 knn:data=.", "not a regular file"),
        ("h1 knn:data=pipe", "not a regular file"),
        ("h1 cmd:", "has no command"),
    ] {
        scratch.refuses(&format!("arena run {arguments}"), 2, cause);
    }
    assert_eq!(scratch.json("arena list"), json!([]));
}

#[test]
fn an_agent_that_cannot_play_stores_no_tournament() {
    let scratch = Scratch::new();
    let (_reserved, nobody) = unserved();
    let not_an_agent = scratch.serve("arena serve");
    let mut chess = description("deep");
    chess.rule_sets = vec!["chess".into()];
    let [chess, twin, nameless] = [chess, description("h1"), description("")]
        .map(|description| MockAgent::start(description, |_| Reaction::Choose(0)));
    for (agent, code, cause) in [
        (&*nobody, 1, &*format!("cannot connect to {nobody}: Connection refused")),
        (&not_an_agent.url, 1, "is not an agent"),
        (&chess.url, 2, "does not play burrinho"),
        (&twin.url, 2, "duplicate name \"h1\""),
        (&nameless.url, 2, "has no name"),
        ("cmd:./absent", 1, "cannot run \"./absent\": there is no such file"),
        ("'cmd:sh -c \"echo missing module >&2\"'", 1, "Its last output:\n    missing module"),
        ("'cmd:echo listening on the radio'", 1, "\"the radio\", which is not HOST:PORT"),
    ] {
        scratch.refuses(&format!("arena run h1 {agent}"), code, cause);
    }
    assert_eq!(scratch.json("arena list"), json!([]));
}

#[test]
fn a_remote_arena_is_sent_no_command_or_file() {
    let scratch = Scratch::new();
    let (_reserved, nobody) = unserved();
    for agent in ["cmd:true", "knn:data=games.csv"] {
        scratch.refuses(&format!("arena run h1 {agent} --arena {nobody}"), 2, "--arena does not take");
    }
    scratch.refuses(&format!("arena list --arena {nobody}"), 1, "Is a server listening there?");
    let agent = scratch.serve("agent serve h1");
    scratch.refuses(&format!("arena list --arena {}", agent.url), 1, "is it the right service");
}

#[test]
fn what_is_not_in_the_store_is_named() {
    let scratch = Scratch::new();
    scratch.refuses("arena show 1", 2, "there is no store at");
    scratch.text("arena run h1 h2 --matches 2");
    for command in
        ["arena show 2", "arena export 2", "arena replay 2 0", "arena cancel 2", "agent train --tournament 2"]
    {
        scratch.refuses(command, 2, "there is no tournament 2");
    }
    scratch.refuses("arena show 18446744073709551615", 2, "there is no tournament");
    scratch.refuses("arena replay 1 18446744073709551615", 2, "its matches are 0 to 1");
}

#[test]
fn a_server_says_why_it_cannot_start() {
    let scratch = Scratch::new();
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    scratch.refuses(&format!("agent serve h1 --listen {}", taken.local_addr().unwrap()), 1, "already in use");
    scratch.refuses("agent serve h1 --listen 7700", 2, "HOST:PORT");
    scratch.refuses("pegs serve --listen 127.0.0.1:0 --threads 100000", 2, "1..=1024");
    scratch.refuses("agent serve h3", 2, "unknown agent");
}

/// An arena from before ListGames.
#[derive(Clone)]
struct Earlier;

#[tonic::async_trait]
impl ArenaService for Earlier {
    async fn create_tournament(
        &self,
        _: Request<CreateTournamentRequest>,
    ) -> Result<Response<CreateTournamentResponse>, Status> {
        Err(Status::aborted("asked"))
    }
}

#[test]
fn an_earlier_arena_is_not_asked_what_it_would_misread() {
    let (scratch, runtime) = (Scratch::new(), Runtime::new().unwrap());
    let listener = runtime.block_on(Listener::bind("127.0.0.1:0")).unwrap();
    let run = format!("arena run --arena http://{} h1 h2", listener.address());
    runtime.spawn(listener.serve(ArenaServiceServer::new(Earlier), pending()));
    scratch.write("odds.toml", "[[agents]]\nagent = 'heavy'\nmove_time = '50ms'");
    scratch.refuses(&format!("{run} --file odds.toml"), 1, "too old for an agent's own move_time");
    scratch.refuses(&format!("{run} --gauntlet h1 --gauntlet h2"), 1, "too old for more than one --gauntlet");
    scratch.refuses(&format!("{run} --gauntlet h1"), 1, "asked");
}
