//! Benchmarks of the solver. Each time is a whole gRPC call, as its client sees it.
//!
//! `cargo bench --bench pegs -- NAME` runs one of `vacancies`, `english`, `hints`, `limits`, `counts`, `fewest` and `european`.

use std::{
    env,
    num::NonZero,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use boneyard_proto::{
    Channel, in_process,
    solver::v1::{self as pb, solver_service_client::SolverServiceClient},
};
use boneyard_solver::{Caps, Hole, Jump, Lattice, Problem, Solver};
use bytesize::ByteSize;
use rand::{RngExt, SeedableRng, rngs::SmallRng, seq::IndexedRandom};
use tokio::time::timeout;
use tonic::Request;

type Client = SolverServiceClient<Channel>;

/// One empty hole and the finish, for each problem that is known to have a solution, up to symmetry.
const VACANCIES: [(&str, &str); 5] = [
    (
        "english",
        "c1-c1 c1-c4 c1-f4 c1-c7 d1-d1 d1-a4 d1-d4 d1-d7 c2-c2 c2-c5 c2-f5 d2-d2 d2-a5 d2-d5 \
         c3-c3 c3-f3 d3-a3 d3-d3 d3-d6 d4-d1 d4-d4",
    ),
    ("european", "c1-e1 c1-b4 c1-e4 c1-e7 d2-a3 d2-d3 d2-d6 d3-d2 d3-a5 d3-d5"),
    (
        "square6",
        "a1-a1 a1-d1 a1-d4 b1-b1 b1-e1 b1-b4 b1-e4 c1-c1 c1-f1 c1-c4 c1-f4 b2-b2 b2-e2 b2-e5 \
         c2-c2 c2-f2 c2-c5 c2-f5 c3-c3 c3-f3 c3-f6",
    ),
    (
        "wiegleb",
        "d1-d1 d1-a4 d1-d4 d1-g4 d1-d7 e1-b4 e1-e4 e1-e7 d2-d2 d2-a5 d2-d5 d2-g5 d2-d8 e2-e2 \
         e2-b5 e2-e5 e2-e8 d3-d3 d3-a6 d3-d6 d3-g6 d3-d9 e3-e3 e3-b6 e3-e6 e3-e9 d4-d1 d4-d4 \
         d4-g4 e4-e1 e4-b4 e4-e4 e4-e7 e5-e2 e5-e5",
    ),
    ("diamond41", "d2-f2 d2-c5 e3-b4 e3-e7"),
];

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let names: Vec<String> = env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let known = ["vacancies", "english", "hints", "limits", "counts", "fewest", "european"];
    ensure!(names.iter().all(|name| known.contains(&name.as_str())), "choose from {known:?}");
    let wanted = |name: &str| names.is_empty() || names.iter().any(|wanted| wanted == name);
    if wanted("vacancies") {
        vacancies().await?;
    }
    if wanted("english") {
        english().await?;
    }
    if wanted("hints") {
        hints().await?;
    }
    if wanted("limits") {
        limits().await?;
    }
    if wanted("counts") {
        counts().await?;
    }
    if wanted("fewest") {
        fewest().await?;
    }
    if wanted("european") {
        european().await?;
    }
    Ok(())
}

async fn vacancies() -> Result<()> {
    for (board, pairs) in VACANCIES {
        let mut times = Vec::new();
        for Jump { from: empty, to: finish } in Jump::parse_moves(pairs)? {
            let problem = Problem::named(board)?.with_empty(&[empty])?.with_finish(Some(finish))?;
            times.push(solve(&problem, Some(true)).await?.0);
        }
        report(board, times);
    }
    let open = Problem::from_matrix(&vec![vec![1; 9]; 9], Lattice::Square)?;
    for (name, problem, is_solvable) in [
        ("english, d4 empty", Problem::named("english")?, true),
        ("wiegleb, e5 empty", Problem::named("wiegleb")?, true),
        ("diamond41, d2 empty", Problem::named("diamond41")?, true),
        ("9 by 9, e5 empty", open.with_empty(&holes("e5")?)?, true),
        ("european, d4 empty", Problem::named("european")?.with_empty(&holes("d4")?)?, false),
    ] {
        let mut times = Vec::new();
        for _ in 0..11 {
            times.push(solve(&problem, Some(is_solvable)).await?.0);
        }
        report(name, times);
    }
    Ok(())
}

async fn english() -> Result<()> {
    let board = Problem::named("english")?;
    let narrow = holes("c1 e1 c2 a3 c3 d3 e3 f3 g3 c4 f4 g4 a5 b5 c5 d5 e5 f5 g5 d6 c7 e7")?;
    let hard = [
        (board.clone().with_empty(&holes("d3 c4 d4 e4 d5")?)?, false),
        (board.clone().with_empty(&holes("d3 b5 f5")?)?.with_finish(Some("d1".parse()?))?, false),
        (board.clone().with_pegs(&narrow)?, true),
    ];
    let mut times = Vec::new();
    for (problem, is_solvable) in hard {
        times.push(solve(&problem, Some(is_solvable)).await?.0);
    }
    report("hard positions", times);

    let (mut random, mut times, mut solved) = (SmallRng::seed_from_u64(1), Vec::new(), 0);
    for _ in 0..10_000 {
        let count = random.random_range(1..board.holes().len());
        let pegs: Vec<Hole> = board.holes().sample(&mut random, count).copied().collect();
        let finish = board.holes().choose(&mut random).copied().filter(|_| random.random_bool(0.5));
        let (time, is_solved) = solve(&board.clone().with_pegs(&pegs)?.with_finish(finish)?, None).await?;
        times.push(time);
        solved += usize::from(is_solved);
    }
    report(&format!("random positions, {solved} solvable"), times);
    Ok(())
}

/// Plays games of random jumps from the central start, with a hint before each jump.
async fn hints() -> Result<()> {
    let (mut client, mut random, mut times) = (fresh_solver().await?, SmallRng::seed_from_u64(1), Vec::new());
    for _ in 0..100 {
        let mut problem = Problem::named("english")?;
        loop {
            let started = Instant::now();
            let request = pb::HintRequest { problem: Some((&problem).into()), ..Default::default() };
            let hint = client.hint(request).await?.into_inner();
            times.push(started.elapsed());
            ensure!(hint.unknown.is_empty(), "a hint left jumps undecided");
            let Some(&jump) = [hint.winning, hint.losing].concat().choose(&mut random) else { break };
            problem = problem.after(Jump::try_from(jump).map_err(anyhow::Error::msg)?)?;
        }
    }
    report("the first hint", vec![times.remove(0)]);
    report("later hints", times);
    Ok(())
}

/// Stops searches that hold gigabytes, by a deadline and by a cancel, on a solver with one thread.
async fn limits() -> Result<()> {
    let mut caps = Caps::default();
    (caps.searches, caps.search_memory, caps.memory) = (NonZero::<usize>::MIN, 8 << 30, 8 << 30);
    let mut client = Client::new(in_process(Solver::new(caps).service()));
    let endless = Problem::named("wiegleb")?.with_empty(&holes("e1")?)?.with_finish(Some("e1".parse()?))?;
    let easy = pb::SolveRequest { problem: Some((&Problem::named("cross")?).into()), ..Default::default() };
    for (algorithm, seconds) in [
        (pb::Algorithm::Bfs, 20),
        (pb::Algorithm::Dfs, 20),
        (pb::Algorithm::Auto, 20),
        (pb::Algorithm::Bfs, 1),
    ] {
        let time = Duration::from_secs(seconds);
        let search = pb::SolveRequest {
            problem: Some((&endless).into()),
            algorithm: algorithm.into(),
            ..Default::default()
        };
        let (mut request, started) = (Request::new(search.clone()), Instant::now());
        request.set_timeout(time);
        let answer = client.solve(request).await?.into_inner();
        let spare = time.saturating_sub(started.elapsed());
        ensure!(answer.status() == pb::SearchStatus::Deadline, "it ended as {:?}", answer.status());

        ensure!(timeout(time, client.solve(search)).await.is_err(), "it ended before the cancel");
        let cancelled = Instant::now();
        client.solve(easy.clone()).await?;
        println!(
            "{algorithm:?} for {time:?}, holding {}: answered {spare:.0?} early; the next call answered {:.1?} after a cancel",
            ByteSize(answer.statistics.unwrap_or_default().memory_bytes),
            cancelled.elapsed()
        );
    }
    Ok(())
}

async fn counts() -> Result<()> {
    use pb::CountKind::{Reachable, Solutions, Winning};
    for (board, hole, kind, runs) in [
        ("english", "d4", Reachable, 11),
        ("english", "d4", Winning, 11),
        ("english", "d4", Solutions, 3),
        ("english", "c1", Solutions, 1),
        ("european", "c1", Reachable, 1),
    ] {
        let problem = Problem::named(board)?.with_empty(&holes(hole)?)?.with_finish(Some(hole.parse()?))?;
        for threads in [1, 2] {
            let limits = Some(pb::Limits { threads, ..Default::default() });
            let request = pb::CountRequest { problem: Some((&problem).into()), kind: kind.into(), limits };
            let (mut client, mut times, mut answer) = (fresh_solver().await?, Vec::new(), Default::default());
            for _ in 0..runs {
                let started = Instant::now();
                answer = client.count(request.clone()).await?.into_inner();
                times.push(started.elapsed());
            }
            let memory = ByteSize(answer.statistics.unwrap_or_default().memory_bytes);
            report(&format!("{board} {hole}, {kind:?} {}, {memory}, {threads} threads", answer.total), times);
        }
    }
    Ok(())
}

async fn fewest() -> Result<()> {
    for pair @ Jump { from: empty, to: finish } in Jump::parse_moves(VACANCIES[0].1)? {
        let problem = Problem::named("english")?.with_empty(&[empty])?.with_finish(Some(finish))?;
        let request =
            pb::SolveRequest { problem: Some((&problem).into()), fewest_moves: true, ..Default::default() };
        let (mut client, started) = (fresh_solver().await?, Instant::now());
        let answer = client.solve(request).await?.into_inner();
        ensure!(answer.optimal, "{pair} is not proved");
        let memory = ByteSize(answer.statistics.unwrap_or_default().memory_bytes);
        println!("{pair}: {} moves, proved in {:.1?} and {memory}", answer.moves, started.elapsed());
    }
    Ok(())
}

/// Every empty hole, with every finish and with none.
async fn european() -> Result<()> {
    let (board, mut times, mut solved) = (Problem::named("european")?, Vec::new(), 0);
    for &empty in board.holes() {
        for finish in board.holes().iter().copied().map(Some).chain([None]) {
            let (time, is_solved) =
                solve(&board.clone().with_empty(&[empty])?.with_finish(finish)?, None).await?;
            times.push(time);
            solved += usize::from(is_solved);
        }
    }
    report(&format!("european, {solved} solvable"), times);
    Ok(())
}

/// A solver with an empty cache, and a connection that is open already.
async fn fresh_solver() -> Result<Client> {
    let mut client = Client::new(in_process(Solver::new(Caps::default()).service()));
    client.list_boards(pb::ListBoardsRequest {}).await?;
    Ok(client)
}

/// Returns the time, and whether there is a solution. Any solution is replayed.
async fn solve(problem: &Problem, expected: Option<bool>) -> Result<(Duration, bool)> {
    let mut client = fresh_solver().await?;
    let started = Instant::now();
    let request = pb::SolveRequest { problem: Some(problem.into()), ..Default::default() };
    let answer = client.solve(request).await?.into_inner();
    let time = started.elapsed();
    let replay = pb::VerifyRequest { problem: Some(problem.into()), jumps: answer.jumps };
    let is_solved = client.verify(replay).await?.into_inner().solved;
    ensure!(is_solved == answer.proof.is_none(), "undecided or wrong: {problem:?}");
    ensure!(expected.is_none_or(|expected| expected == is_solved), "wrong: {problem:?}");
    Ok((time, is_solved))
}

fn holes(text: &str) -> Result<Vec<Hole>> {
    Ok(text.split(' ').map(str::parse).collect::<Result<_, _>>()?)
}

fn report(name: &str, mut times: Vec<Duration>) {
    times.sort();
    let [median, high, worst] = [50, 99, 100].map(|percent| times[(times.len() * percent).div_ceil(100) - 1]);
    println!(
        "{name:<32} {:>6} calls: median {median:>9.2?}, 99% {high:>9.2?}, worst {worst:>9.2?}",
        times.len()
    );
}
