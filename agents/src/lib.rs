//! Boneyard's built-in domino strategies, and the Agent service that serves any [`Strategy`].
//!
//! ```
//! use boneyard_agents::{Builtin, play_match};
//! use boneyard_dominoes::{MatchKey, Rules, Seed};
//!
//! let (h1, knn) = (Builtin::new("h1")?, Builtin::new("knn:k=5")?);
//! let key = MatchKey::derive(Seed::from(1), &Rules::BURRINHO, ["h1", "knn"], 0);
//! let game = play_match(Rules::BURRINHO, key, [h1.strategy(), knn.strategy()])?;
//! assert!(game.winner().is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod baselines;
mod builtin;
mod counting;
mod expert;
#[cfg(feature = "grpc")]
#[doc(hidden)]
pub mod kit;
#[doc(hidden)]
pub mod knn;
mod knn_plus;
#[cfg(feature = "grpc")]
mod service;
mod strategy;
mod tile_set;

pub use builtin::{BadAgent, Builtin, Listing};
#[doc(hidden)]
pub use expert::{fit as fit_outlook, learn as learn_policy};
#[cfg(feature = "grpc")]
pub use service::Agent;
pub use strategy::{Adviser, Strategy, play_match};
