//! Finding the best of a position's moves: by proof where all is known, and else by sampling.

use std::time::{Duration, Instant};

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::{
    endgame::Endgame, inference::Inference, policy::Policy, stakes::Stakes, style::Style, table::Play,
    world::World,
};

/// The policy's own rating of a move counts as much as this many play-outs.
const TRUST: f64 = 60.0;
/// A move is dropped once it trails by this, over the square root of the play-outs so far.
const HOPELESS: f64 = 1.3;
const SAMPLES_BETWEEN_LOOKS: u32 = 16;
/// Bounds the work where nearly every sample comes to a dead end, or weighs next to nothing.
const TRIES_A_SAMPLE: u32 = 20;
const POSITIONS_A_SAMPLE: u32 = 200;
/// A proof does not watch the clock, so it gets a few milliseconds at most.
const MOST_POSITIONS: u32 = 200_000;

pub(super) struct Candidate {
    pub index: usize,
    pub play: Play,
    pub rating: f64,
    /// The sum of its play-outs' values, each times its deal's weight.
    pub total: f64,
}

pub(super) struct Search {
    pub inference: Inference,
    pub policy: &'static Policy,
    pub stakes: Stakes,
    pub samples: u32,
    pub started: Instant,
    pub time: Duration,
}

impl Search {
    /// The first of the best moves; `None` if a tile is hidden, or the proof takes too long.
    pub fn solve(&self, candidates: &[Candidate]) -> Option<usize> {
        let (table, hands) = (&self.inference.table, self.inference.certain_hands()?);
        let mut endgame = Endgame {
            stakes: &self.stakes,
            seats: table.seats,
            positions_left: (self.samples * POSITIONS_A_SAMPLE).min(MOST_POSITIONS),
        };
        let (mut best, mut least) = (None, f32::MIN);
        for candidate in candidates {
            let value = endgame.value(hands, table.turn, candidate.play, [least, f32::MAX])?;
            if value > least {
                (best, least) = (Some(candidate.index), value);
            }
        }
        best
    }

    /// Plays all moves out on the same deals, and drops those that fall too far behind.
    pub fn race(&self, mut candidates: Vec<Candidate>, seed: u64) -> usize {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (mut played, mut all_weights, mut weights, mut squares) = (0, 0.0, 0.0, 0.0);
        let mut found = 0.0;
        for tries in 1..=self.samples * TRIES_A_SAMPLE {
            if tries % SAMPLES_BETWEEN_LOOKS == 0 && self.started.elapsed() > self.time {
                break;
            }
            let mut sides = [Style::any(self.policy, &mut random); 2];
            sides[self.inference.table.turn % 2] = Style::Learned(self.policy);
            let Some((hands, weight)) = self.inference.sample(sides, &mut random) else { continue };
            // A light deal is played only now and then, and then stands for those that were not.
            all_weights += weight;
            found += 1.0;
            let usual = all_weights / found;
            if weight < usual * random.random::<f64>() {
                continue;
            }
            let (world, weight) = (World::new(self.inference.table, hands, &mut random), weight.max(usual));
            for candidate in &mut candidates {
                candidate.total +=
                    weight * f64::from(self.stakes.value(world.play_out(candidate.play, sides)));
            }
            (played, weights, squares) = (played + 1, weights + weight, squares + weight * weight);
            if played % SAMPLES_BETWEEN_LOOKS == 0 || played == self.samples {
                let evidence = weights * weights / squares;
                let value = |one: &Candidate| {
                    (evidence * one.total / weights + TRUST * one.rating) / (evidence + TRUST)
                };
                candidates.sort_by(|a, b| value(b).total_cmp(&value(a)));
                let least = value(&candidates[0]) - HOPELESS / (evidence + TRUST).sqrt();
                candidates.retain(|candidate| value(candidate) >= least);
                if candidates.len() == 1 || played == self.samples {
                    break;
                }
            }
        }
        candidates[0].index
    }
}
