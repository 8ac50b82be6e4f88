//! Wald's sequential probability ratio test, for matches that are won or lost.

use crate::tournament::{
    pairing::Pairing,
    settings::{SequentialTest, Settings},
    state::Tournament,
};

impl SequentialTest {
    /// The log-likelihood ratio of `elo1` to `elo0`.
    pub fn llr(&self, [wins, losses]: [u32; 2]) -> f64 {
        let (low, high) = (chance(self.elo0), chance(self.elo1));
        f64::from(wins) * (high / low).ln() + f64::from(losses) * ((1.0 - high) / (1.0 - low)).ln()
    }

    pub fn bounds(&self) -> [f64; 2] {
        [(self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln()]
    }

    /// Whether the agent is better, once that is known. The error rates hold only if this is asked
    /// after every match, in an order that does not depend on the results, until it first answers.
    pub fn verdict(&self, results: [u32; 2]) -> Option<bool> {
        let (llr, [low, high]) = (self.llr(results), self.bounds());
        (llr <= low || llr >= high).then_some(llr >= high)
    }
}

/// Whether a pairing needs no more matches.
pub(crate) fn is_settled(settings: &Settings, pairing: &Pairing) -> bool {
    pairing.played() >= settings.matches_per_pairing
        || settings.test.is_some_and(|test| test.verdict(pairing.wins_in_entry_order()).is_some())
}

/// Whether a tournament's last run played all that it could.
pub(crate) fn has_run_out(tournament: &Tournament) -> bool {
    tournament.pairings.iter().all(|pairing| {
        is_settled(&tournament.settings, pairing)
            || pairing.streaks.stalled_by().is_some()
            || pairing.entrants.iter().any(|&entrant| tournament.entrants[entrant].withdrawn.is_some())
    })
}

/// The share of matches that a lead of `elo` wins.
fn chance(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::SmallRng};

    use super::*;

    /// The share of 4,000 simulated tests that say "better" of an agent that leads by `elo`.
    fn share_better(test: SequentialTest, elo: f64) -> f64 {
        let (mut random, chance) = (SmallRng::seed_from_u64(1), chance(elo));
        let says_better = |_: &u32| {
            let mut results = [0, 0];
            loop {
                results[usize::from(!random.random_bool(chance))] += 1;
                if let Some(is_better) = test.verdict(results) {
                    return is_better;
                }
            }
        };
        (0..4000).filter(says_better).count() as f64 / 4000.0
    }

    #[test]
    fn simulated_error_rates_are_as_stated() {
        for (elo0, elo1, alpha, beta) in [(0.0, 10.0, 0.05, 0.05), (-20.0, 20.0, 0.01, 0.2)] {
            let test = SequentialTest { elo0, elo1, alpha, beta };
            for (found, stated) in [(share_better(test, elo0), alpha), (1.0 - share_better(test, elo1), beta)]
            {
                println!("{test:?}: {found:.4} where {stated} is stated");
                let standard_error = (stated * (1.0 - stated) / 4000.0).sqrt();
                assert!((found - stated).abs() < 3.0 * standard_error, "{found} is not {stated}");
            }
        }
    }

    #[test]
    fn the_ratio_agrees_with_scipy() {
        // binom.logpmf(530, 1000, p1) - binom.logpmf(530, 1000, p0)
        let llr = SequentialTest { elo0: 0.0, elo1: 10.0, alpha: 0.05, beta: 0.05 }.llr([530, 470]);
        assert!((llr - 1.312785).abs() < 1e-6, "{llr}");
    }
}
