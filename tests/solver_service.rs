//! The Solver service, as a client in any language meets it.

use std::{
    io::{Read, Write},
    net::TcpStream,
    time::Duration,
};

use boneyard_proto::{
    Channel,
    solver::v1::{
        self as pb, SearchStatus, solve_with_progress_response::Update,
        solver_service_client::SolverServiceClient,
    },
};
use prost::Message;
use tokio::task::JoinSet;
use tonic::{Code, Request, Streaming};
use tonic_health::pb::{HealthCheckRequest, health_client::HealthClient};

use crate::scratch::{Scratch, Server, signal};

type Client = SolverServiceClient<Channel>;

async fn client(server: &Server) -> Client {
    Client::new(server.channel().await)
}

fn matrix(rows: &[&[i32]]) -> pb::Problem {
    pb::Problem {
        rows: rows.iter().map(|cells| pb::Row { cells: cells.to_vec() }).collect(),
        ..Default::default()
    }
}

fn request(problem: pb::Problem) -> pb::SolveRequest {
    pb::SolveRequest { problem: Some(problem), ..Default::default() }
}

pub fn named(board: &str) -> pb::SolveRequest {
    request(pb::Problem { board: board.into(), ..Default::default() })
}

/// The paper's hill climbing never solves this, and needs no memory to go on trying.
pub fn endless(deadline: Option<Duration>) -> pb::SolveRequest {
    let limits =
        pb::Limits { deadline: deadline.map(|deadline| deadline.try_into().unwrap()), ..Default::default() };
    pb::SolveRequest {
        algorithm: pb::Algorithm::HillClimbing.into(),
        limits: Some(limits),
        ..named("english")
    }
}

/// Returns once the search has reported progress, and so has a thread.
pub async fn occupy(client: &mut Client) -> Streaming<pb::SolveWithProgressResponse> {
    let request = pb::SolveWithProgressRequest { request: Some(endless(Some(Duration::from_secs(3000)))) };
    let mut updates = client.solve_with_progress(request).await.unwrap().into_inner();
    assert!(matches!(updates.message().await.unwrap().unwrap().update, Some(Update::Progress(_))));
    updates
}

#[tokio::test]
async fn a_matrix_gets_jumps_as_rows_and_columns() {
    let server = Scratch::new().serve("pegs serve");
    let mut client = client(&server).await;
    let diagonal = matrix(&[&[1, -1, -1], &[0, 1, -1], &[0, 0, 0]]);
    let on_square = client.solve(request(diagonal.clone())).await.unwrap().into_inner();
    assert_eq!(on_square.status(), SearchStatus::Unsolvable);

    let triangular = pb::Problem { lattice: pb::Lattice::Triangular.into(), ..diagonal };
    let hole = |row, column| Some(pb::Hole { row, column });
    assert_eq!(
        client.solve(request(triangular)).await.unwrap().into_inner().jumps,
        [pb::Jump { from: hole(0, 0), to: hole(2, 2) }]
    );

    for algorithm in 0..=7 {
        let done =
            pb::SolveRequest { algorithm, ..request(pb::Problem { finish: hole(0, 0), ..matrix(&[&[1]]) }) };
        let answer = client.solve(done).await.unwrap().into_inner();
        assert_eq!((answer.status(), answer.jumps.len()), (SearchStatus::Solved, 0));
    }
}

#[tokio::test]
async fn a_limit_leaves_the_best_line_of_the_kind_asked_for_unproved() {
    let server = Scratch::new().serve("pegs serve");
    let mut client = client(&server).await;
    let limits = Some(pb::Limits { max_nodes: 5000, ..Default::default() });
    let problem = pb::Problem { lattice: pb::Lattice::Diagonal.into(), ..named("wiegleb").problem.unwrap() };
    let most = pb::SolveRequest { most_pegs: true, limits, ..request(problem) };
    let fewest = pb::SolveRequest { fewest_pegs: true, limits, ..named("diamond41") };
    for request in [most, fewest] {
        let answer = client.solve(request.clone()).await.unwrap().into_inner();
        assert_eq!(
            (answer.status(), answer.optimal, answer.stopped_by()),
            (SearchStatus::Solved, false, SearchStatus::MaxNodes)
        );
        let replay = pb::VerifyRequest { problem: request.problem, jumps: answer.jumps };
        let replayed = client.verify(replay).await.unwrap().into_inner();
        assert_eq!((replayed.bad_jump, replayed.pegs_left), (None, answer.pegs_left));
    }
}

#[tokio::test]
async fn a_bad_request_names_its_field_and_place() {
    let server = Scratch::new().serve("pegs serve");
    let mut client = client(&server).await;
    let off_board = Some(pb::Hole { row: u32::MAX, column: u32::MAX });
    let deadline = Some(boneyard_proto::Duration { seconds: i64::MIN, nanos: 0 });
    let lowest = Some(pb::Limits { deadline, ..Default::default() });
    let triangle_as_square =
        pb::Problem { lattice: pb::Lattice::Square.into(), ..named("triangle15").problem.unwrap() };
    let diagonal_triangle =
        pb::Problem { lattice: pb::Lattice::Diagonal.into(), ..triangle_as_square.clone() };
    let ending = |finish, columns: &[u32]| pb::Problem {
        finish,
        pattern: columns.iter().map(|&column| pb::Hole { row: 0, column }).collect(),
        ..matrix(&[&[1, 1, 0]])
    };
    for (bad, message) in [
        (request(diagonal_triangle), "problem.lattice: diagonal jumps are for square boards"),
        (request(ending(None, &[0, 3])), "problem.pattern: d1 is off the board"),
        (request(ending(None, &[0, 0])), "problem.pattern: the finish has a1 twice"),
        (request(ending(off_board, &[0, 1])), "problem: give `finish` or `pattern`, not both"),
        (
            pb::SolveRequest { most_pegs: true, ..request(ending(None, &[0])) },
            "problem: the fewest or the most pegs",
        ),
        (
            pb::SolveRequest { fewest_moves: true, most_pegs: true, ..named("english") },
            "most_pegs: it cannot go with `fewest_moves`",
        ),
        (
            pb::SolveRequest { fewest_pegs: true, algorithm: pb::Algorithm::Dfs.into(), ..named("english") },
            "algorithm: only auto can find the fewest pegs",
        ),
        (request(matrix(&[&[1, 1, 0], &[1, 1]])), "problem.rows[1].cells: row 2 has 2 cells"),
        (request(matrix(&[&[1, 1, 0], &[1, 1, 7]])), "problem.rows[1].cells[2]: c2 is 7"),
        (
            request(pb::Problem { finish: off_board, ..matrix(&[&[1]]) }),
            "problem.finish: (row 4294967295, column 4294967295) is off",
        ),
        (request(matrix(&[&[0, 0, -1]])), "problem.rows: the position has no pegs"),
        (request(matrix(&[&[1; 13][..]; 10])), "problem.rows: a board has at most 128 holes, not 130"),
        (request(matrix(&[&[1; 27]])), "problem.rows[0].cells: a board has at most 26 columns"),
        (pb::SolveRequest::default(), "problem: give a position"),
        (request(triangle_as_square), "problem.lattice: that board has another lattice"),
        (named("hexagon"), "problem.board: there is no board"),
        (pb::SolveRequest { algorithm: 99, ..named("english") }, "algorithm: this solver does not know"),
        (endless(Some(Duration::ZERO)), "limits.deadline:"),
        (pb::SolveRequest { limits: lowest, ..named("english") }, "limits.deadline:"),
    ] {
        let status = client.solve(bad).await.unwrap_err();
        assert!(status.code() == Code::InvalidArgument && status.message().starts_with(message), "{status}");
    }
}

#[tokio::test]
async fn a_grpc_deadline_gets_an_answer_rather_than_an_error() {
    let server = Scratch::new().serve("pegs serve");
    let mut client = client(&server).await;
    let (hour, soon) = (Some(Duration::from_secs(3600)), Duration::from_millis(2500));
    // A machine that stalls at the wrong moment makes one answer late; a server without a margin makes all late.
    let mut answer = None;
    for _ in 0..3 {
        let mut unary = Request::new(endless(hour));
        unary.set_timeout(soon);
        if let Ok(in_time) = client.solve(unary).await {
            answer = Some(in_time.into_inner().status());
            break;
        }
    }
    assert_eq!(answer, Some(SearchStatus::Deadline));

    let mut streamed = Request::new(pb::SolveWithProgressRequest { request: Some(endless(hour)) });
    streamed.set_timeout(soon);
    let (mut updates, mut nodes) =
        (client.solve_with_progress(streamed).await.unwrap().into_inner(), Vec::new());
    let result = loop {
        match updates.message().await.unwrap().unwrap().update.unwrap() {
            Update::Progress(progress) => nodes.push(progress.statistics.unwrap().nodes),
            Update::Result(result) => break result,
        }
    };
    assert_eq!((result.status(), updates.message().await.unwrap()), (SearchStatus::Deadline, None));
    assert!(nodes.is_sorted() && nodes[0] < result.statistics.unwrap().nodes);
}

#[tokio::test]
async fn the_servers_caps_hold_whatever_is_asked() {
    let scratch = Scratch::new();
    let server = scratch.serve("pegs serve --max-deadline 200ms");
    let answer = client(&server).await.solve(endless(Some(Duration::from_secs(3600)))).await.unwrap();
    assert_eq!(answer.into_inner().status(), SearchStatus::Deadline);

    for caps in ["--max-search-memory 1MiB", "--max-memory 1MiB --max-search-memory 1GiB"] {
        let server = scratch.serve(&format!("pegs serve {caps}"));
        let limits = Some(pb::Limits { max_memory_bytes: 1 << 40, ..Default::default() });
        let greedy = pb::SolveRequest { algorithm: pb::Algorithm::Bfs.into(), limits, ..named("english") };
        let answer = client(&server).await.solve(greedy).await.unwrap().into_inner();
        assert_eq!(answer.status(), SearchStatus::Memory);
        assert!(answer.statistics.unwrap().memory_bytes <= 1 << 20);
    }
}

#[tokio::test]
async fn two_hundred_callers_wait_or_are_refused_while_health_answers() {
    let server = Scratch::new().serve("pegs serve --searches 1");
    let mut client = client(&server).await;
    let hog = occupy(&mut client).await;
    let [mut hurried, mut patient] =
        [endless(Some(Duration::from_millis(300))), named("cross")].map(|request| {
            let call = |_| {
                let (mut client, request) = (client.clone(), request.clone());
                async move { client.solve(request).await }
            };
            (0..100).map(call).collect::<JoinSet<_>>()
        });
    while let Some(refused) = hurried.join_next().await {
        assert_eq!(refused.unwrap().unwrap_err().code(), Code::ResourceExhausted);
    }
    HealthClient::new(server.channel().await).check(HealthCheckRequest::default()).await.unwrap();
    assert!(patient.try_join_next().is_none());

    // Cancelling the stream frees the one thread.
    drop(hog);
    for answer in patient.join_all().await {
        assert_eq!(answer.unwrap().into_inner().status(), SearchStatus::Solved);
    }
}

#[tokio::test]
async fn a_client_that_dies_or_falls_silent_frees_its_thread() {
    let scratch = Scratch::new();
    let server = scratch.serve("pegs serve --searches 1");
    let mut client = client(&server).await;
    for name in ["KILL", "STOP"] {
        let mut hog = scratch
            .start(&format!("pegs solve --algorithm hill-climbing --deadline 1h --solver {}", server.url));
        // Until it has the thread. One refusal could be for our own last call, whose search is still ending.
        let mut refusals = 0;
        while refusals < 3 {
            let is_refused = client.solve(endless(Some(Duration::from_millis(100)))).await.is_err();
            refusals = if is_refused { refusals + 1 } else { 0 };
        }
        signal(hog.child().id(), name);
        assert_eq!(client.solve(named("cross")).await.unwrap().into_inner().status(), SearchStatus::Solved);
    }
}

#[tokio::test]
async fn a_cached_hint_needs_no_thread() {
    let server = Scratch::new().serve("pegs serve --searches 1");
    let mut client = client(&server).await;
    let hint = pb::HintRequest { problem: named("triangle15").problem, ..Default::default() };
    let first = client.hint(hint.clone()).await.unwrap().into_inner();
    let _hog = occupy(&mut client).await;
    assert_eq!(client.hint(hint).await.unwrap().into_inner().winning, first.winning);
}

#[tokio::test]
async fn sigterm_ends_the_searches_and_tells_their_callers() {
    let mut server = Scratch::new().serve("pegs serve");
    let mut updates = occupy(&mut client(&server).await).await;
    signal(server.process.child().id(), "TERM");
    let status = loop {
        if let Err(status) = updates.message().await.map(Option::unwrap) {
            break status;
        }
    };
    assert_eq!((status.code(), server.process.finish().code), (Code::Unavailable, Some(0)));
}

/// One HTTP/1.1 request to Solve, as a browser makes it.
fn from_a_page(server: &Server, method: &str, origin: &str) -> String {
    let message = named("cross").encode_to_vec();
    let body = [&[0][..], &(message.len() as u32).to_be_bytes(), &message].concat();
    let head = format!(
        "{method} /boneyard.solver.v1.SolverService/Solve HTTP/1.1\r\nhost: solver\r\norigin: {origin}\r\n\
         access-control-request-method: POST\r\ncontent-type: application/grpc-web+proto\r\n\
         content-length: {}\r\nconnection: close\r\n\r\n",
        body.len()
    );
    let (mut socket, mut answer) =
        (TcpStream::connect(server.url.trim_start_matches("http://")).unwrap(), Vec::new());
    socket.write_all(&[head.as_bytes(), &body].concat()).unwrap();
    // A server without HTTP/1.1 may reset the connection, which leaves the answer empty.
    let _ = socket.read_to_end(&mut answer);
    String::from_utf8_lossy(&answer).replace(": ", ":")
}

#[test]
fn only_pages_of_an_allowed_origin_are_answered() {
    let (scratch, page) = (Scratch::new(), "https://app.example");
    let open = scratch.serve(&format!("pegs serve --allow-origin {page}/"));
    let allowed = format!("access-control-allow-origin:{page}");
    assert!(from_a_page(&open, "OPTIONS", page).contains(&allowed));
    let answer = from_a_page(&open, "POST", page);
    assert!(answer.contains(&allowed) && answer.contains("grpc-status:0"), "{answer}");

    let foreign = from_a_page(&open, "POST", "https://other.example");
    assert!(
        !foreign.contains("access-control-allow-origin") && foreign.contains("grpc-status:7"),
        "{foreign}"
    );
    assert!(!from_a_page(&scratch.serve("pegs serve"), "POST", page).contains("grpc-status"));
}
