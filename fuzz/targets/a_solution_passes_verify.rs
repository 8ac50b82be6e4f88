//! The bytes are read as each of the solver's requests, under small limits.
#![no_main]

use boneyard_fuzz::{answer, block_on};
use boneyard_proto::solver::v1::{solver_service_server::SolverService, *};
use boneyard_solver::{Caps, Solver};
use prost::Message;
use tonic::Request;

fn small(asked: Option<Limits>) -> Option<Limits> {
    Some(Limits { max_nodes: 3000, max_memory_bytes: 4 << 20, threads: 1, ..asked.unwrap_or_default() })
}

async fn call(solver: Solver, bytes: &[u8]) {
    if let Ok(request) = SolveRequest::decode(bytes)
        && let request = (SolveRequest { limits: small(request.limits), ..request })
        && let Some(solution) = answer(solver.solve(Request::new(request.clone())).await)
    {
        let line = VerifyRequest { problem: request.problem.clone(), jumps: solution.jumps.clone() };
        let verdict = answer(solver.verify(Request::new(line)).await).unwrap();
        assert_eq!((verdict.bad_jump, verdict.pegs_left), (None, solution.pegs_left));
        let counts_pegs = request.fewest_pegs || request.most_pegs;
        assert!(verdict.solved || counts_pegs || solution.status() != SearchStatus::Solved);
        assert!(!verdict.solved || solution.status() != SearchStatus::Unsolvable);
        if solution.status() == SearchStatus::Unsolvable {
            let (problem, algorithm) = (request.problem, Algorithm::Dfs.into());
            let plain = SolveRequest { problem, algorithm, limits: small(None), ..Default::default() };
            assert_ne!(
                answer(solver.solve(Request::new(plain)).await).unwrap().status(),
                SearchStatus::Solved
            );
        }
    }
    if let Ok(request) = CountRequest::decode(bytes) {
        answer(solver.count(Request::new(CountRequest { limits: small(request.limits), ..request })).await);
    }
    if let Ok(request) = HintRequest::decode(bytes) {
        answer(solver.hint(Request::new(HintRequest { limits: small(request.limits), ..request })).await);
    }
    if let Ok(request) = VerifyRequest::decode(bytes) {
        answer(solver.verify(Request::new(request)).await);
    }
}

boneyard_fuzz::mutate_by_field!();

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| block_on(call(Solver::new(Caps::default()), bytes)));
