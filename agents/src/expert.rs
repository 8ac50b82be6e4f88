//! `expert`: it samples the hidden tiles, and plays each of its moves out on every sample.

mod endgame;
mod features;
mod inference;
mod learning;
mod policy;
mod search;
mod stakes;
mod style;
mod table;
mod world;

use std::time::{Duration, Instant};

use boneyard_dominoes::{Observation, Rules};

pub use self::learning::learn;
use self::{
    inference::Inference,
    policy::{Policy, WEIGHTS},
    search::{Candidate, Search},
    stakes::Stakes,
    table::Play,
};
use crate::strategy::{Strategy, fingerprint};

pub(crate) const DEFAULT_SAMPLES: u32 = 500;
pub(crate) const MAX_SAMPLES: u32 = 1_000_000;

pub(crate) struct Expert {
    pub(crate) samples: u32,
}

impl Strategy for Expert {
    fn choose(&self, seen: &Observation) -> usize {
        self.choose_within(seen, Duration::MAX)
    }

    fn choose_within(&self, seen: &Observation, time: Duration) -> usize {
        let started = Instant::now();
        let Some(inference) = Inference::new(seen) else { return 0 };
        let policy = Policy::learned(seen.rules());
        let mut ratings = Vec::new();
        policy.rate(&inference.table, inference.hand, |play, rating| ratings.push((play, rating)));
        let candidates = seen.moves().iter().enumerate().filter_map(|(index, &play)| {
            let &(play, rating) = ratings.iter().find(|rated| rated.0 == Play::of(play, seen.ends()))?;
            Some(Candidate { index, play, rating: rating.into(), total: 0.0 })
        });
        let mut candidates: Vec<Candidate> = candidates.collect();
        candidates.sort_by(|a, b| b.rating.total_cmp(&a.rating));

        let stakes = Stakes::at(seen.rules(), seen.seat() % 2, seen.scores());
        let search = Search { inference, policy, stakes, samples: self.samples, started, time };
        search.solve(&candidates).unwrap_or_else(|| search.race(candidates, seen.random()))
    }

    fn max_batch(&self) -> u32 {
        16
    }

    fn warm_up(&self) {
        Rules::ALL.iter().for_each(|rules| _ = Policy::learned(rules));
    }

    fn fingerprint(&self) -> Option<String> {
        Some(fingerprint(WEIGHTS))
    }
}

#[cfg(test)]
mod tests;
