//! End to end: the built binary, as real processes on real sockets.

mod access;
mod arena_service;
mod broker;
mod checking;
mod faults;
mod games;
mod installing;
mod kits;
mod mock_agent;
mod pegs;
mod processes;
mod refusals;
mod released;
mod resuming;
mod rule_sets;
mod sandbox;
mod servers;
mod solver_service;
mod standings;
mod started_agents;
mod tournament_file;
mod tournaments;
mod training;
mod web;
mod workers;
mod workers_trust;
