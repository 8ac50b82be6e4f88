//! The arena: it referees domino tournaments between agents that it calls over gRPC, and keeps
//! every match in SQLite.
//!
//! ```no_run
//! use boneyard_arena::{Arena, Launch, Roster, Source, Store};
//! use boneyard_proto::Listener;
//!
//! # async fn serve() -> Result<(), Box<dyn std::error::Error>> {
//! let mut roster = Roster::default();
//! roster.add("ann", [Source::Address("http://127.0.0.1:5001".parse()?)]);
//! roster.add("bob", vec![Source::Command(Launch::new("python3", ["bob.py"])); 4]);
//! let arena = Arena::new(Store::open("tournaments.db".as_ref())?, roster);
//! let listener = Listener::bind("127.0.0.1:7700").await?;
//! listener.serve(arena.service(), std::future::pending()).await?;
//! # Ok(())
//! # }
//! ```

mod admission;
mod arena;
mod batch;
#[doc(hidden)]
pub mod check;
mod connection;
mod field;
mod games;
mod launch;
mod ledger;
mod limits;
mod log;
mod names;
mod page;
#[doc(hidden)]
pub mod paper;
mod player;
mod process;
mod queue;
mod ratings;
mod record;
mod referee;
mod replica;
mod roster;
mod run;
mod schedule;
mod service;
mod sprt;
mod statistics;
mod store;
mod tournament;
mod venue;
mod wire;

pub use arena::Arena;
pub use launch::Launch;
#[doc(hidden)]
pub use queue::{Broker, BrokerError, BrokerOptions, Worker};
pub use roster::{Roster, Source};
pub use store::{Store, StoreError};
