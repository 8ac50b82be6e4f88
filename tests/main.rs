//! End to end: the built binary, as real processes on real sockets.

mod arena_service;
mod faults;
mod mock_agent;
mod processes;
mod refusals;
mod sandbox;
mod servers;
mod tournaments;
mod training;
