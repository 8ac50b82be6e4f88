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

// The layers, from the lowest. Each uses only those before it, which `tests/layers.rs` checks.
mod blocking;
mod tournament;

mod statistics;

mod store;

mod agent;

#[doc(hidden)]
pub mod submission;

mod run;

mod queue;

#[doc(hidden)]
pub mod advice;
#[doc(hidden)]
pub mod check;
mod games;
mod league;
#[doc(hidden)]
pub mod relay;

mod service;

#[doc(hidden)]
pub use agent::sandbox::Sandbox;
pub use agent::{
    launch::Launch,
    roster::{Roster, Source},
};
#[doc(hidden)]
pub use queue::{
    broker::{Broker, BrokerError, BrokerOptions},
    worker::Worker,
};
#[doc(hidden)]
pub use service::access::Access;
pub use service::arena::Arena;
#[doc(hidden)]
pub use statistics::paper;
pub use store::{error::StoreError, file::Store};
