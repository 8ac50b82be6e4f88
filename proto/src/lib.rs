//! Boneyard's gRPC contracts as Rust, and the one place that builds servers and channels.
//!
//! A later release may add fields to a message, and values to an enum or a `oneof`. So build messages with
//! `..Default::default()`, and give each `match` a wildcard arm.
//!
//! ```no_run
//! use boneyard_proto::Address;
//! use boneyard_proto::arena::v1::{ListTournamentsRequest, arena_service_client::ArenaServiceClient};
//!
//! # async fn list() -> Result<(), Box<dyn std::error::Error>> {
//! let address: Address = "http://127.0.0.1:7700".parse()?;
//! let mut arena = ArenaServiceClient::new(address.connect().await?);
//! let page = arena.list_tournaments(ListTournamentsRequest::default()).await?;
//! println!("{} tournaments", page.get_ref().tournaments.len());
//! # Ok(())
//! # }
//! ```

#[cfg(feature = "grpc")]
mod batch;
#[cfg(feature = "grpc")]
mod browsers;
#[cfg(feature = "grpc")]
mod channel;
#[cfg(feature = "grpc")]
mod decisions;
#[doc(hidden)]
#[cfg(feature = "grpc")]
pub mod metrics;
#[cfg(feature = "grpc")]
mod monitor;
#[cfg(feature = "grpc")]
mod served_calls;
#[cfg(feature = "grpc")]
mod server;
mod small_lists;
#[cfg(feature = "grpc")]
mod socket;
#[doc(hidden)]
#[cfg(feature = "grpc")]
pub mod status;
#[cfg(feature = "grpc")]
mod token;
#[cfg(feature = "grpc")]
mod transport;

#[cfg(feature = "grpc")]
pub use browsers::{BadOrigin, Origin};
#[cfg(feature = "grpc")]
pub use channel::{Address, BadAddress, Channel, Unreachable};
#[doc(hidden)]
#[cfg(feature = "grpc")]
pub use channel::{Dials, has_authority};
#[doc(hidden)]
#[cfg(feature = "grpc")]
pub use monitor::Monitor;
#[cfg(feature = "grpc")]
pub use prost_types::{Duration, Timestamp};
#[doc(hidden)]
#[cfg(feature = "grpc")]
pub use served_calls::Protocol;
#[doc(hidden)]
#[cfg(feature = "grpc")]
pub use server::in_process_routes;
#[cfg(feature = "grpc")]
pub use server::{GrpcService, Listener, in_process};
#[doc(hidden)]
#[cfg(feature = "grpc")]
pub use socket::{over_socket, serve_socket};
#[cfg(feature = "grpc")]
pub use token::{BadToken, Token};

/// `None` for a negative time. prost's own conversion overflows on the lowest.
#[doc(hidden)]
#[cfg(feature = "grpc")]
pub fn std_duration(wire: Duration) -> Option<std::time::Duration> {
    (wire.seconds >= 0 && wire.nanos >= 0).then(|| wire.try_into().ok())?
}

/// Tiles, rules, observations and rounds.
pub mod dominoes {
    /// The package `boneyard.dominoes.v1`.
    pub mod v1 {
        include!(concat!(env!("OUT_DIR"), "/boneyard.dominoes.v1.rs"));
    }
}

/// The service that chooses moves.
#[cfg(feature = "grpc")]
pub mod agent {
    /// The package `boneyard.agent.v1`.
    pub mod v1 {
        pub use crate::{batch::DecideRequest, decisions::DecideResponse};

        tonic::include_proto!("boneyard.agent.v1");
    }
}

/// The service that tells what each move is worth.
#[cfg(feature = "grpc")]
pub mod advice {
    /// The package `boneyard.advice.v1`.
    pub mod v1 {
        tonic::include_proto!("boneyard.advice.v1");
    }
}

/// The service that runs tournaments.
#[cfg(feature = "grpc")]
pub mod arena {
    /// The package `boneyard.arena.v1`.
    pub mod v1 {
        tonic::include_proto!("boneyard.arena.v1");
    }
}

/// The service that holds leagues.
#[cfg(feature = "grpc")]
pub mod league {
    /// The package `boneyard.league.v1`.
    pub mod v1 {
        tonic::include_proto!("boneyard.league.v1");
    }
}

/// The service that keeps an arena's users.
#[cfg(feature = "grpc")]
pub mod user {
    /// The package `boneyard.user.v1`.
    pub mod v1 {
        tonic::include_proto!("boneyard.user.v1");
    }
}

/// The service that solves peg solitaire.
#[cfg(feature = "grpc")]
pub mod solver {
    /// The package `boneyard.solver.v1`.
    pub mod v1 {
        tonic::include_proto!("boneyard.solver.v1");
    }
}

/// What a coordinator and its workers say to each other.
#[doc(hidden)]
#[cfg(feature = "grpc")]
pub mod queue {
    pub mod v1 {
        tonic::include_proto!("boneyard.queue.v1");
    }
}

/// Every contract as an encoded `FileDescriptorSet`, comments included.
#[cfg(feature = "grpc")]
pub const DESCRIPTORS: &[u8] = tonic::include_file_descriptor_set!("descriptors");

/// The path and the text of each contract that an agent needs.
#[doc(hidden)]
#[cfg(feature = "grpc")]
pub const AGENT_CONTRACTS: [(&str, &str); 2] = [
    ("boneyard/agent/v1/agent.proto", include_str!("../boneyard/agent/v1/agent.proto")),
    ("boneyard/dominoes/v1/dominoes.proto", include_str!("../boneyard/dominoes/v1/dominoes.proto")),
];

/// The same for an agent that also gives advice.
#[doc(hidden)]
#[cfg(feature = "grpc")]
pub const ADVICE_CONTRACT: (&str, &str) =
    ("boneyard/advice/v1/advice.proto", include_str!("../boneyard/advice/v1/advice.proto"));
