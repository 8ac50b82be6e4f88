//! Peg solitaire: boards, searches, proofs, and the Solver service.
//!
//! ```
//! use boneyard_proto::in_process;
//! use boneyard_proto::solver::v1::{SolveRequest, solver_service_client::SolverServiceClient};
//! use boneyard_solver::{Caps, Problem, Solver};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let problem = Problem::named("english")?.with_finish(Some("d4".parse()?))?;
//! let mut solver = SolverServiceClient::new(in_process(Solver::new(Caps::default()).service()));
//! let request = SolveRequest { problem: Some((&problem).into()), ..Default::default() };
//! assert_eq!(solver.solve(request).await?.into_inner().jumps.len(), 31);
//! # Ok(())
//! # }
//! ```

mod bits;
mod board;
mod budget;
mod cache;
mod catalogue;
mod count;
mod cpu;
mod file;
mod finishes;
mod folding;
mod hint;
mod hole;
mod jump;
mod memory;
mod problem;
mod proof;
mod puzzle;
mod reachable;
mod search;
mod service;
mod solver;
mod stop;
mod table;
mod tally;
#[cfg(test)]
mod testing;
mod wire;

pub use board::Lattice;
pub use catalogue::UnknownBoard;
pub use file::{BadPosition, Symbols};
pub use hole::{BadHole, Hole};
pub use jump::{BadMoves, Jump};
pub use problem::{BadProblem, IllegalJump, Problem};
pub use solver::{Caps, Solver};
