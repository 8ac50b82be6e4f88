//! Where all chance comes from: a tournament's seed, and each match's key.

use std::{fmt, str::FromStr};

use rand_chacha::{ChaCha8Rng, rand_core::SeedableRng};
use sha2::{Digest, Sha256};

use crate::Rules;

/// The number from which all of a tournament's deals follow. It is written in decimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seed(u128);

/// Text that is not a [`Seed`].
#[derive(Debug, thiserror::Error)]
#[error("the seed must be a whole number from 0 to 2^128 - 1, not {0:?}")]
pub struct BadSeed(String);

impl From<u128> for Seed {
    fn from(number: u128) -> Self {
        Self(number)
    }
}

impl FromStr for Seed {
    type Err = BadSeed;

    fn from_str(text: &str) -> Result<Self, BadSeed> {
        text.parse().map(Self).map_err(|_| BadSeed(text.to_owned()))
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The secret from which one match's deals follow. It tells nothing of the seed or of other matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MatchKey([u8; 32]);

impl MatchKey {
    /// The key of match `index` between two agents, named in either order.
    ///
    /// It is the SHA-256 of six texts, each after its length as 8 little-endian bytes:
    /// `boneyard match 1`, the seed, the rules, the two names in sorted order, and the index.
    pub fn derive(seed: Seed, rules: &Rules, mut names: [&str; 2], index: u32) -> Self {
        names.sort_unstable();
        let (seed, rules, index) = (seed.to_string(), rules.to_string(), index.to_string());
        let mut hash = Sha256::new();
        for text in ["boneyard match 1", &seed, &rules, names[0], names[1], &index] {
            hash.update((text.len() as u64).to_le_bytes());
            hash.update(text);
        }
        Self(hash.finalize().into())
    }

    /// The numbers that shuffle a round, counted from 0.
    pub(crate) fn shuffle_stream(self, round: u64) -> ChaCha8Rng {
        self.stream(round)
    }

    /// The numbers that agents receive. No round's shuffle uses this stream.
    pub(crate) fn agent_stream(self) -> ChaCha8Rng {
        self.stream(u64::MAX)
    }

    fn stream(self, number: u64) -> ChaCha8Rng {
        let mut stream = ChaCha8Rng::from_seed(self.0);
        stream.set_stream(number);
        stream
    }
}

impl From<[u8; 32]> for MatchKey {
    fn from(bytes: [u8; 32]) -> Self {
        Self(bytes)
    }
}

impl From<MatchKey> for [u8; 32] {
    fn from(key: MatchKey) -> Self {
        key.0
    }
}
