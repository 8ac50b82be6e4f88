//! The Solver service's calls.

use std::{sync::Arc, time::Duration};

use boneyard_proto::solver::v1::{
    self as pb, count_with_progress_response::Update as Counting,
    solve_with_progress_response::Update as Solving, solver_service_server::SolverService,
};
use tokio::{
    sync::{OwnedSemaphorePermit, mpsc},
    time::sleep,
};
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Request, Response, Status, codegen::BoxStream};

use crate::{
    Solver,
    catalogue::CATALOGUE,
    count,
    hint::Hint,
    search,
    solver::Job,
    wire::{self, Order, Question},
};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

type Reply<T> = Result<Response<T>, Status>;

#[tonic::async_trait]
impl SolverService for Solver {
    async fn solve(&self, request: Request<pb::SolveRequest>) -> Reply<pb::SolveResponse> {
        let (metadata, _, request) = request.into_parts();
        let order = Order::read(request, "")?;
        let job = Job::new(&self.resources, &order.limits, &metadata);
        let thread = job.thread().await?;
        solve(&order, &job, thread).await.map(Response::new)
    }

    async fn solve_with_progress(
        &self,
        request: Request<pb::SolveWithProgressRequest>,
    ) -> Reply<BoxStream<pb::SolveWithProgressResponse>> {
        let (metadata, _, request) = request.into_parts();
        let order = Order::read(request.request.unwrap_or_default(), "request.")?;
        let job = Job::new(&self.resources, &order.limits, &metadata);
        let thread = job.thread().await?;
        let (problem, watch) = (order.problem.clone(), job.watch.clone());
        let message = |update| pb::SolveWithProgressResponse { update: Some(update) };
        Ok(stream(move || message(Solving::Progress(wire::progress(&problem, &watch))), async move {
            solve(&order, &job, thread).await.map(Solving::Result).map(message)
        }))
    }

    async fn count(&self, request: Request<pb::CountRequest>) -> Reply<pb::CountResponse> {
        let (metadata, _, request) = request.into_parts();
        let question = Question::read(request, "")?;
        let job = Job::new(&self.resources, &question.limits, &metadata);
        let thread = job.thread().await?;
        count(&question, &job, thread).await.map(Response::new)
    }

    async fn count_with_progress(
        &self,
        request: Request<pb::CountWithProgressRequest>,
    ) -> Reply<BoxStream<pb::CountWithProgressResponse>> {
        let (metadata, _, request) = request.into_parts();
        let question = Question::read(request.request.unwrap_or_default(), "request.")?;
        let job = Job::new(&self.resources, &question.limits, &metadata);
        let thread = job.thread().await?;
        let (problem, watch) = (question.problem.clone(), job.watch.clone());
        let message = |update| pb::CountWithProgressResponse { update: Some(update) };
        Ok(stream(move || message(Counting::Progress(wire::progress(&problem, &watch))), async move {
            count(&question, &job, thread).await.map(Counting::Result).map(message)
        }))
    }

    async fn hint(&self, request: Request<pb::HintRequest>) -> Reply<pb::HintResponse> {
        let (metadata, _, request) = request.into_parts();
        let problem = wire::problem(request.problem, "problem")?;
        let job = Job::new(&self.resources, &wire::limits(request.limits, "limits")?, &metadata);
        let hint = Arc::new(Hint::new(problem, request.first, &self.resources.cache));
        let thread = if hint.is_quick() { None } else { Some(job.thread().await?) };
        let working = hint.clone();
        let ended = job.run(thread, move |cache, budget| working.work(cache, budget)).await?;
        Ok(Response::new(wire::advice(&hint, ended.err(), &job.watch)))
    }

    async fn verify(&self, request: Request<pb::VerifyRequest>) -> Reply<pb::VerifyResponse> {
        let request = request.into_inner();
        let problem = wire::problem(request.problem, "problem")?;
        Ok(Response::new(wire::verification(problem, &wire::jumps(&request.jumps)?)))
    }

    async fn list_boards(&self, _: Request<pb::ListBoardsRequest>) -> Reply<pb::ListBoardsResponse> {
        let boards = CATALOGUE.iter().map(|named| pb::NamedBoard {
            name: named.name.to_owned(),
            summary: named.summary.to_owned(),
            problem: Some((&named.problem()).into()),
        });
        Ok(Response::new(pb::ListBoardsResponse { boards: boards.collect() }))
    }
}

async fn solve(order: &Order, job: &Job, thread: OwnedSemaphorePermit) -> Result<pb::SolveResponse, Status> {
    let (problem, method) = (order.problem.clone(), order.method);
    let ended =
        job.run(Some(thread), move |cache, budget| search::solve(&problem, method, cache, budget)).await?;
    Ok(wire::solution(order, ended, &job.watch))
}

async fn count(
    question: &Question,
    job: &Job,
    thread: OwnedSemaphorePermit,
) -> Result<pb::CountResponse, Status> {
    let (problem, kind) = (question.problem.clone(), question.kind);
    let ended = job.run(Some(thread), move |_, budget| count::count(&problem, kind, budget)).await?;
    Ok(wire::counts(&question.problem, ended, &job.watch))
}

/// Reports of `progress`, and then the result of `work`, which is dropped if the caller leaves.
fn stream<T: Send + 'static>(
    progress: impl Fn() -> T + Send + Sync + 'static,
    work: impl Future<Output = Result<T, Status>> + Send + 'static,
) -> Response<BoxStream<T>> {
    let (caller, updates) = mpsc::channel(1);
    tokio::spawn(async move {
        let report_progress = async {
            loop {
                sleep(PROGRESS_INTERVAL).await;
                // A caller who has not read the last report does not need this one.
                let _ = caller.try_send(Ok(progress()));
            }
        };
        let result = tokio::select! {
            result = work => result,
            never = report_progress => never,
            () = caller.closed() => return,
        };
        // The caller may have left by now.
        let _ = caller.send(result).await;
    });
    Response::new(Box::pin(ReceiverStream::new(updates)))
}
