//! An arena and a solver on one socket, whose answers are well formed and make no sense: real ones, with fields changed
//! at random.

use std::{
    future::pending,
    sync::{Arc, Mutex},
};

use boneyard_proto::{
    DESCRIPTORS, Listener,
    arena::v1::{arena_service_client::ArenaServiceClient, arena_service_server::*, *},
    solver::v1::{
        self as pegs, count_with_progress_response::Update as Counting,
        solve_with_progress_response::Update as Solving, solver_service_client::SolverServiceClient,
        solver_service_server::*,
    },
};
use prost::Message;
use prost_reflect::{DescriptorPool, DynamicMessage, ReflectMessage, Value};
use rand::{RngExt, SeedableRng, rngs::SmallRng, seq::IndexedRandom};
use tokio::runtime::Runtime;
use tonic::{Request, Response, Status, codegen::BoxStream, service::Routes};

use crate::scratch::Scratch;

/// No command needs as many. Later ones fail, so that a command that goes round in circles ends.
const MOST_CALLS: usize = 200;

pub struct OddServer {
    pub url: String,
    service: Service,
    _runtime: Runtime,
}

impl OddServer {
    pub fn start(seed: u64) -> Self {
        let runtime = Runtime::new().unwrap();
        let service = Service {
            real: Arc::new(runtime.block_on(RealAnswers::fetch())),
            contracts: DescriptorPool::decode(DESCRIPTORS).unwrap(),
            random: Arc::new(SmallRng::seed_from_u64(seed).into()),
            calls: Arc::default(),
        };
        let listener = runtime.block_on(Listener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}", listener.address());
        let routes = Routes::new(ArenaServiceServer::new(service.clone()));
        let routes = routes.add_service(SolverServiceServer::new(service.clone()));
        runtime.spawn(listener.serve_routes(routes, false, pending()));
        Self { url, service, _runtime: runtime }
    }

    /// Whether it has been called since this was last asked, and not without end.
    pub fn was_called_within_reason(&self) -> bool {
        (1..MOST_CALLS).contains(&std::mem::take(&mut *self.service.calls.lock().unwrap()))
    }
}

#[derive(Default)]
struct RealAnswers {
    tournaments: Vec<Tournament>,
    matches: Vec<Match>,
    solutions: Vec<pegs::SolveResponse>,
    hints: Vec<pegs::HintResponse>,
    counts: Vec<pegs::CountResponse>,
    boards: Vec<pegs::NamedBoard>,
}

impl RealAnswers {
    async fn fetch() -> Self {
        let (scratch, mut real) = (Scratch::new(), Self::default());
        let released = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/1/store.db");
        std::fs::copy(released, scratch.path("store.db")).unwrap();
        let servers = ["arena serve", "pegs serve"].map(|line| scratch.serve(line));

        let mut arena = ArenaServiceClient::new(servers[0].channel().await);
        let request = ListTournamentsRequest::default();
        real.tournaments = arena.list_tournaments(request).await.unwrap().into_inner().tournaments;
        for &Tournament { id: tournament_id, .. } in &real.tournaments {
            let request = ListMatchesRequest { tournament_id, page_size: 1, ..Default::default() };
            let request = ListMatchesRequest { include_rounds: true, include_decisions: true, ..request };
            real.matches.extend(arena.list_matches(request).await.unwrap().into_inner().matches);
        }

        let mut solver = SolverServiceClient::new(servers[1].channel().await);
        real.boards = solver.list_boards(pegs::ListBoardsRequest {}).await.unwrap().into_inner().boards;
        for finish in [None, Some(pegs::Hole { row: 0, column: 2 })] {
            let problem = Some(pegs::Problem { board: "cross".into(), finish, ..Default::default() });
            let request = pegs::SolveRequest { problem: problem.clone(), ..Default::default() };
            real.solutions.push(solver.solve(request).await.unwrap().into_inner());
            let request = pegs::HintRequest { problem: problem.clone(), ..Default::default() };
            real.hints.push(solver.hint(request).await.unwrap().into_inner());
            let request =
                pegs::CountRequest { problem, kind: pegs::CountKind::Reachable.into(), limits: None };
            real.counts.push(solver.count(request).await.unwrap().into_inner());
        }
        real
    }
}

/// Changes each field, at any depth, with this chance.
fn distort(message: &mut DynamicMessage, chance: f64, random: &mut SmallRng) {
    for field in message.descriptor().fields() {
        let is_chosen = random.random_bool(chance);
        if is_chosen && random.random_bool(0.1) {
            message.clear_field(&field);
        } else if is_chosen || message.has_field(&field) {
            match message.get_field_mut(&field) {
                Value::List(items) => {
                    match (is_chosen, items.choose(random).cloned()) {
                        (false, _) => {}
                        (true, Some(item)) if random.random() => items.push(item),
                        (true, Some(_)) => items.truncate(random.random_range(0..items.len())),
                        (true, None) => items.push(Value::default_value(&field.kind())),
                    }
                    for item in items {
                        distort_value(item, random.random_bool(chance), chance, random);
                    }
                }
                value => distort_value(value, is_chosen, chance, random),
            }
        }
    }
}

fn distort_value(value: &mut Value, is_chosen: bool, chance: f64, random: &mut SmallRng) {
    fn set<T: Clone>(value: &mut T, random: &mut SmallRng, odd: &[T]) {
        *value = odd.choose(random).unwrap().clone();
    }
    match value {
        Value::Message(message) => distort(message, chance, random),
        _ if !is_chosen => {}
        Value::Bool(value) => *value ^= true,
        Value::EnumNumber(value) => set(value, random, &[-1, 0, 1, 2, 3, 4, 5, 99]),
        Value::U32(value) => set(value, random, &[0, 1, 2, 4, 28, 66, 70_000, u32::MAX]),
        Value::U64(value) => set(value, random, &[0, 1, u64::MAX / 2, u64::MAX]),
        Value::I32(value) => set(value, random, &[i32::MIN, -1, 0, 1, 999_999_999, i32::MAX]),
        // The last second of the year 9999 is among them.
        Value::I64(value) => set(value, random, &[i64::MIN, -1, 0, 253_402_300_799, i64::MAX]),
        Value::F64(value) => set(value, random, &[f64::NAN, f64::INFINITY, f64::MIN, -0.0, 1e-320, 7.0]),
        Value::String(value) => {
            let long = "é".repeat(if random.random_bool(0.02) { 70_000 } else { 100 });
            set(value, random, &["", "h1", "h2", "1", "\0\u{1b}[2J\n\u{202e}", &long].map(str::to_owned));
        }
        other => panic!("the contracts have gained a kind of field: {other:?}"),
    }
}

#[derive(Clone)]
struct Service {
    real: Arc<RealAnswers>,
    contracts: DescriptorPool,
    random: Arc<Mutex<SmallRng>>,
    calls: Arc<Mutex<usize>>,
}

type Reply<T> = Result<Response<T>, Status>;

impl Service {
    fn any<T: Clone>(&self, real: &[T]) -> Option<T> {
        real.choose(&mut *self.random.lock().unwrap()).cloned()
    }

    fn tournament(&self) -> Option<Tournament> {
        self.any(&self.real.tournaments)
    }

    /// A page and its token. Now and then a list has no end: all its pages are the real one, each with a new token.
    fn page<T: Message + Default>(&self, real: T, asked: String) -> (T, String) {
        let is_endless = !asked.is_empty() || self.random.lock().unwrap().random_bool(0.2);
        if is_endless { (real, format!("{asked}1")) } else { (self.odd(real), String::new()) }
    }

    fn odd<T: Message + Default>(&self, real: T) -> T {
        let name = std::any::type_name::<T>().replace("boneyard_proto", "boneyard").replace("::", ".");
        let mut message = DynamicMessage::new(self.contracts.get_message_by_name(&name).unwrap());
        message.transcode_from(&real).unwrap();
        // A few changes get past the checks that many would fail.
        let chance = self.any(&[0.0005, 0.02, 0.2, 0.6]).unwrap();
        distort(&mut message, chance, &mut self.random.lock().unwrap());
        message.transcode_to().unwrap()
    }

    fn reply<T>(&self, answer: T) -> Reply<T> {
        let mut calls = self.calls.lock().unwrap();
        *calls += 1;
        if *calls < MOST_CALLS { Ok(Response::new(answer)) } else { Err(Status::aborted("too many calls")) }
    }

    fn one<T: Message + Default>(&self, real: T) -> Reply<T> {
        self.reply(self.odd(real))
    }

    fn stream<T: Message + Default + 'static>(&self, real: [T; 2]) -> Reply<BoxStream<T>> {
        self.reply(Box::pin(tokio_stream::iter(real.map(|real| Ok(self.odd(real))))))
    }

    fn progress(&self) -> pegs::Progress {
        pegs::Progress { statistics: self.real.solutions[0].statistics.clone(), ..Default::default() }
    }
}

#[tonic::async_trait]
impl ArenaService for Service {
    async fn create_tournament(
        &self,
        _: Request<CreateTournamentRequest>,
    ) -> Reply<CreateTournamentResponse> {
        self.one(CreateTournamentResponse { tournament: self.tournament() })
    }

    async fn resume_tournament(
        &self,
        _: Request<ResumeTournamentRequest>,
    ) -> Reply<ResumeTournamentResponse> {
        self.one(ResumeTournamentResponse { tournament: self.tournament() })
    }

    async fn get_tournament(&self, _: Request<GetTournamentRequest>) -> Reply<GetTournamentResponse> {
        self.one(GetTournamentResponse { tournament: self.tournament() })
    }

    async fn cancel_tournament(
        &self,
        _: Request<CancelTournamentRequest>,
    ) -> Reply<CancelTournamentResponse> {
        self.one(CancelTournamentResponse { tournament: self.tournament() })
    }

    async fn watch_tournament(
        &self,
        _: Request<WatchTournamentRequest>,
    ) -> Reply<BoxStream<WatchTournamentResponse>> {
        let running =
            self.tournament().map(|real| Tournament { state: TournamentState::Running.into(), ..real });
        self.stream([running, self.tournament()].map(|tournament| WatchTournamentResponse { tournament }))
    }

    async fn list_tournaments(
        &self,
        request: Request<ListTournamentsRequest>,
    ) -> Reply<ListTournamentsResponse> {
        let real =
            ListTournamentsResponse { tournaments: self.real.tournaments.clone(), ..Default::default() };
        let (page, next_page_token) = self.page(real, request.into_inner().page_token);
        self.reply(ListTournamentsResponse { next_page_token, ..page })
    }

    async fn list_matches(&self, request: Request<ListMatchesRequest>) -> Reply<ListMatchesResponse> {
        let real = ListMatchesResponse {
            matches: Vec::from_iter(self.any(&self.real.matches)),
            ..Default::default()
        };
        let (page, next_page_token) = self.page(real, request.into_inner().page_token);
        self.reply(ListMatchesResponse { next_page_token, ..page })
    }

    async fn get_match(&self, _: Request<GetMatchRequest>) -> Reply<GetMatchResponse> {
        self.one(GetMatchResponse { r#match: self.any(&self.real.matches) })
    }
}

#[tonic::async_trait]
impl SolverService for Service {
    async fn solve_with_progress(
        &self,
        _: Request<pegs::SolveWithProgressRequest>,
    ) -> Reply<BoxStream<pegs::SolveWithProgressResponse>> {
        let updates =
            [Some(Solving::Progress(self.progress())), self.any(&self.real.solutions).map(Solving::Result)];
        self.stream(updates.map(|update| pegs::SolveWithProgressResponse { update }))
    }

    async fn count_with_progress(
        &self,
        _: Request<pegs::CountWithProgressRequest>,
    ) -> Reply<BoxStream<pegs::CountWithProgressResponse>> {
        let updates =
            [Some(Counting::Progress(self.progress())), self.any(&self.real.counts).map(Counting::Result)];
        self.stream(updates.map(|update| pegs::CountWithProgressResponse { update }))
    }

    async fn hint(&self, _: Request<pegs::HintRequest>) -> Reply<pegs::HintResponse> {
        self.one(self.any(&self.real.hints).unwrap())
    }

    async fn verify(&self, _: Request<pegs::VerifyRequest>) -> Reply<pegs::VerifyResponse> {
        self.one(pegs::VerifyResponse::default())
    }

    async fn list_boards(&self, _: Request<pegs::ListBoardsRequest>) -> Reply<pegs::ListBoardsResponse> {
        self.one(pegs::ListBoardsResponse { boards: Vec::from_iter(self.any(&self.real.boards)) })
    }
}
