//! Finding the best of a position's moves: by proof where all is known, and else by sampling.

use std::time::{Duration, Instant};

use boneyard_dominoes::Observation;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::{
    chain::Chain, endgame::Endgame, inference::Inference, layout::Play, policy::Policy, stakes::Stakes,
    style::Style, world::World,
};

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

/// How the hidden tiles are sampled, and how far the play-outs are believed.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    samples: u32,
    is_chained: bool,
    /// The policy's own rating of a move counts as much as this many play-outs.
    trust: f64,
    /// A move is dropped once it trails by this, over the square root of the play-outs so far.
    hopeless: f64,
}

impl Effort {
    pub fn to_choose(samples: u32, seen: &Observation) -> Self {
        // The moves of the first four are released.
        if seen.rules().is_of_the_first_four() || seen.rules().draws() {
            return Self { samples, is_chained: false, trust: 60.0, hopeless: 1.3 };
        }
        // With many tiles left, play-outs are long and tell little that the policy does not. They are saved for later.
        let trust = 8 * (seen.hand().len() as u32).pow(2);
        Self {
            samples: (3 * samples).saturating_sub(2 * trust),
            is_chained: true,
            trust: trust.into(),
            hopeless: 2.0,
        }
    }

    pub fn to_advise(samples: u32, seen: &Observation) -> Self {
        Self { samples, is_chained: seen.rules().seats() > 2, trust: 0.0, hopeless: f64::INFINITY }
    }
}

pub(super) struct Search {
    pub inference: Inference,
    pub policy: &'static Policy,
    pub stakes: Stakes,
    pub effort: Effort,
    pub started: Instant,
    pub time: Duration,
}

/// A deal of the hidden tiles, the styles that it takes the sides to have, and its weight.
type Sample = (World, [Style<'static>; 2], f64);

impl Search {
    /// The first of the best moves; `None` if a tile is hidden, or the proof takes too long.
    pub fn solve(&self, candidates: &[Candidate]) -> Option<usize> {
        let (world, mut endgame) = self.endgame()?;
        let (mut best, mut least) = (None, f32::MIN);
        for candidate in candidates {
            let value = endgame.value(world, candidate.play, [least, f32::MAX])?;
            if value > least {
                (best, least) = (Some(candidate.index), value);
            }
        }
        best
    }

    fn endgame(&self) -> Option<(World, Endgame<'_>)> {
        let positions_left = (self.effort.samples * POSITIONS_A_SAMPLE).min(MOST_POSITIONS);
        let world = World::without_stock(self.inference.table, self.inference.certain_hands()?);
        Some((world, Endgame { stakes: &self.stakes, positions_left }))
    }

    /// Plays all moves out on the same deals, and drops those that fall too far behind.
    pub fn race(&self, mut candidates: Vec<Candidate>, seed: u64) -> usize {
        let (Effort { samples, trust, hopeless, .. }, mut weights, mut squares) = (self.effort, 0.0, 0.0);
        for ((world, sides, weight), played) in self.sampled(seed).zip(1..) {
            for candidate in &mut candidates {
                candidate.total +=
                    weight * f64::from(self.stakes.value(world.play_out(candidate.play, sides)));
            }
            (weights, squares) = (weights + weight, squares + weight * weight);
            if played % SAMPLES_BETWEEN_LOOKS == 0 || played == samples {
                let evidence = weights * weights / squares;
                let value = |one: &Candidate| {
                    (evidence * one.total / weights + trust * one.rating) / (evidence + trust)
                };
                candidates.sort_by(|a, b| value(b).total_cmp(&value(a)));
                let least = value(&candidates[0]) - hopeless / (evidence + trust).sqrt();
                candidates.retain(|candidate| value(candidate) >= least);
                if candidates.len() == 1 {
                    break;
                }
            }
        }
        candidates[0].index
    }

    /// The value of every move when both sides play well: exact if that is known, and else the mean over the same deals.
    /// `None` if no deal was found that fits the history.
    pub fn values(&self, plays: &[Play]) -> Option<Vec<f64>> {
        let exact = self.endgame().and_then(|(world, mut endgame)| {
            plays
                .iter()
                .map(|&play| endgame.value(world, play, [f32::MIN, f32::MAX]).map(f64::from))
                .collect()
        });
        exact.or_else(|| {
            let (mut totals, mut weights) = (vec![0.0; plays.len()], 0.0);
            for (world, _, weight) in self.sampled(0) {
                weights += weight;
                for (total, &play) in totals.iter_mut().zip(plays) {
                    *total += weight
                        * f64::from(
                            self.stakes.value(world.play_out(play, [Style::Learned(self.policy); 2])),
                        );
                }
            }
            (weights > 0.0).then(|| totals.iter().map(|total| total / weights).collect())
        })
    }

    /// As many deals as there are to be, and as the time allows.
    fn sampled(&self, seed: u64) -> impl Iterator<Item = Sample> {
        let (mut random, table) = (Xoshiro256PlusPlus::seed_from_u64(seed), self.inference.table);
        let (mut all_weights, mut found) = (0.0, 0.0);
        let Effort { samples, is_chained, .. } = self.effort;
        let mut chain = (is_chained && samples > 0)
            .then(|| Chain::new(&self.inference, self.policy, &mut random))
            .flatten();
        let has_time =
            |tries: &u32| !tries.is_multiple_of(SAMPLES_BETWEEN_LOOKS) || self.started.elapsed() <= self.time;
        let deals = (1..=samples * TRIES_A_SAMPLE).take_while(has_time).filter_map(move |_| {
            let against = |style| {
                std::array::from_fn(
                    |side| if side == table.turn % 2 { Style::Learned(self.policy) } else { style },
                )
            };
            if let Some(chain) = &mut chain {
                let (hands, style) = chain.sample(&mut random);
                return Some((World::without_stock(table, hands), against(style), 1.0));
            }
            let sides = against(Style::any(self.policy, &mut random));
            let (hands, weight) = self.inference.sample(sides, &mut random)?;
            // A light deal is played only now and then, and then stands for those that were not.
            all_weights += weight;
            found += 1.0;
            let usual = all_weights / found;
            let is_played = weight >= usual * random.random::<f64>();
            is_played.then(|| (World::new(table, hands, &mut random), sides, weight.max(usual)))
        });
        deals.take(samples as usize)
    }
}
