//! `expert`: it samples the hidden tiles, and plays each of its moves out on every sample.

mod chain;
mod endgame;
mod features;
mod fitting;
mod inference;
mod layout;
mod learning;
mod outlook;
mod policy;
mod search;
mod stakes;
mod style;
mod table;
mod world;

use std::time::{Duration, Instant};

use boneyard_dominoes::{Observation, Rules};

pub use self::{fitting::fit, learning::learn};
use self::{
    inference::Inference,
    layout::Play,
    policy::{Policy, WEIGHTS},
    search::{Candidate, Effort, Search},
    stakes::Stakes,
};
use crate::strategy::{Adviser, Strategy, fingerprint};

pub(crate) const DEFAULT_SAMPLES: u32 = 500;
pub(crate) const MAX_SAMPLES: u32 = 1_000_000;
/// The policy alone can choose a move, but not give a chance.
const LEAST_SAMPLES_FOR_ADVICE: u32 = 32;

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
            let &(play, rating) = ratings.iter().find(|rated| rated.0 == Play::of(play, seen.rules()))?;
            Some(Candidate { index, play, rating: rating.into(), total: 0.0 })
        });
        let mut candidates: Vec<Candidate> = candidates.collect();
        candidates.sort_by(|a, b| b.rating.total_cmp(&a.rating));

        let stakes = Stakes::at(seen.rules(), seen.seat() % 2, seen.scores());
        let search = Search {
            inference,
            policy,
            stakes,
            effort: Effort::to_choose(self.samples, seen),
            started,
            time,
        };
        search.solve(&candidates).unwrap_or_else(|| search.race(candidates, seen.random()))
    }

    fn plays(&self, _: &Rules) -> bool {
        true
    }

    fn adviser(&self) -> Option<&dyn Adviser> {
        Some(self)
    }

    fn max_batch(&self) -> u32 {
        16
    }

    fn warm_up(&self) {
        Rules::ALL.iter().for_each(|rules| _ = Policy::learned(rules));
    }

    /// Stored results have this version, so it leaves out the weights that came later. A test pins those.
    fn fingerprint(&self) -> Option<String> {
        let released = Rules::ALL.iter().filter(|rules| rules.is_of_the_first_four());
        Some(fingerprint(released.map(|rules| WEIGHTS[rules.index()])))
    }
}

impl Adviser for Expert {
    /// It takes nothing from the observation's random number or time limit, which differ where the positions do not.
    fn advise(&self, seen: &Observation) -> Result<Vec<f64>, String> {
        let plays: Vec<Play> = seen.moves().iter().map(|&play| Play::of(play, seen.rules())).collect();
        let chances = Inference::new(seen).and_then(|inference| {
            let search = Search {
                inference,
                policy: Policy::learned(seen.rules()),
                stakes: Stakes::chance(seen.rules(), seen.seat() % 2),
                effort: Effort::to_advise(self.samples.max(LEAST_SAMPLES_FOR_ADVICE), seen),
                started: Instant::now(),
                time: Duration::MAX,
            };
            search.values(&plays)
        });
        chances.ok_or_else(|| "found no deal of the hidden tiles that fits this history".to_owned())
    }
}

#[cfg(test)]
mod tests;
