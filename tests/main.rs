//! End to end: the built binary, as real processes on real sockets.

mod access;
mod arena_service;
mod faults;
mod mock_agent;
mod pegs;
mod processes;
mod refusals;
mod resuming;
mod sandbox;
mod servers;
mod solver_service;
mod standings;
mod tournament_file;
mod tournaments;
mod training;
