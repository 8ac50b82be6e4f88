//! The rules of dominoes: tiles, rounds, matches, and what a seat may see. No I/O, no async.
//!
//! A [`Match`] is a state machine that makes forced moves itself and stops at each real choice:
//!
//! ```
//! use std::time::Duration;
//! use boneyard_dominoes::{Match, MatchKey, Rules, Seed};
//!
//! let rules: Rules = "burrinho".parse()?;
//! let key = MatchKey::derive(Seed::from(1), &rules, ["ann", "bob"], 0);
//! let mut game = Match::new(rules, key);
//! while let Some(observation) = game.observe(Duration::from_secs(5)) {
//!     let last_move = observation.moves().len() - 1;
//!     game.choose(last_move)?;
//! }
//! let winner = game.winner().unwrap();
//! assert_eq!(game.scores()[winner], 11);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cross;
mod deal;
mod deals;
mod ends;
mod event;
mod game;
mod hidden;
mod key;
mod observation;
mod round;
mod rules;
mod scoring;
#[doc(hidden)]
pub mod spec;
mod tile;
#[doc(hidden)]
pub mod typed;
mod wire;

#[doc(hidden)]
pub use cross::Cross;
pub use deal::Deal;
#[doc(hidden)]
pub use deals::{Deals, NoDeal};
pub use ends::{Ends, Move};
pub use event::{Action, Event};
pub use game::{IllegalChoice, Match};
pub use key::{BadSeed, MatchKey, Seed};
pub use observation::Observation;
pub use round::{Ending, Round};
pub use rules::{BadRules, Rules};
#[doc(hidden)]
pub use scoring::{LastTile, Scoring, Settlement};
pub use tile::{BadTile, Tile};
pub use wire::WireError;
#[doc(hidden)]
pub use wire::{ObservationReader, ObservationWriter};
