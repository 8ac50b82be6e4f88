//! Bradley-Terry ratings on the Elo scale.

use std::f64::consts::LN_10;

use nalgebra::{DMatrix, DVector};

use crate::{
    statistics::{Estimate, Z},
    tournament::Pairing,
};

const ELO_PER_LOG_ODDS: f64 = 400.0 / LN_10;
const MAX_STEPS: usize = 200;

/// The maximum-likelihood rating of each of two or more entrants, with their mean at 0, and
/// intervals from the curvature of the likelihood.
///
/// Each entrant is credited one drawn match, spread over all its opponents. That keeps ratings
/// finite at 1,000-0 and defined before any result, and hardly moves them otherwise.
pub(crate) fn elo_ratings(entrants: usize, pairings: &[Pairing]) -> Vec<Estimate> {
    let mut wins = DMatrix::from_element(entrants, entrants, 0.5 / (entrants - 1) as f64);
    for &Pairing { entrants: [a, b], wins: [wins_a, wins_b], .. } in pairings {
        wins[(a, b)] += f64::from(wins_a);
        wins[(b, a)] += f64::from(wins_b);
    }

    let mut strengths = DVector::zeros(entrants);
    let mut covariance = DMatrix::zeros(entrants, entrants);
    for _ in 0..MAX_STEPS {
        let (gradient, information) = slope_and_curvature(&wins, &strengths);
        // Only differences matter, so the information is singular. Adding a constant to it and
        // taking that from the inverse gives the covariance of strengths whose mean is fixed.
        let constant = 1.0 / entrants as f64;
        let Some(factors) = information.add_scalar(constant).cholesky() else {
            break;
        };
        covariance = factors.inverse().add_scalar(-constant);
        // Newton's step, halved while it overshoots.
        let mut step = &covariance * gradient;
        let before = log_likelihood(&wins, &strengths);
        while step.amax() > 0.1 && log_likelihood(&wins, &(&strengths + &step)) < before {
            step /= 2.0;
        }
        strengths += &step;
        if step.amax() < 1e-7 {
            break;
        }
    }

    let estimate = |entrant: usize| {
        let value = ELO_PER_LOG_ODDS * strengths[entrant];
        let radius = ELO_PER_LOG_ODDS * Z * covariance[(entrant, entrant)].sqrt();
        Estimate { value, low: value - radius, high: value + radius }
    };
    (0..entrants).map(estimate).collect()
}

fn log_likelihood(wins: &DMatrix<f64>, strengths: &DVector<f64>) -> f64 {
    // ln(1 + e^x), written so that it cannot overflow.
    let surprise = |x: f64| x.max(0.0) + (-x.abs()).exp().ln_1p();
    -wins.map_with_location(|a, b, count| count * surprise(strengths[b] - strengths[a])).sum()
}

/// The log-likelihood's gradient, and the Fisher information.
fn slope_and_curvature(wins: &DMatrix<f64>, strengths: &DVector<f64>) -> (DVector<f64>, DMatrix<f64>) {
    let size = strengths.len();
    let (mut gradient, mut information) = (DVector::zeros(size), DMatrix::zeros(size, size));
    for a in 0..size {
        for b in (0..size).filter(|&b| b != a) {
            let chance = |a: usize, b: usize| 1.0 / (1.0 + (strengths[b] - strengths[a]).exp());
            let (win, loss) = (chance(a, b), chance(b, a));
            gradient[a] += wins[(a, b)] * loss - wins[(b, a)] * win;
            let weight = (wins[(a, b)] + wins[(b, a)]) * win * loss;
            information[(a, a)] += weight;
            information[(a, b)] -= weight;
        }
    }
    (gradient, information)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ratings(entrants: usize, results: &[([usize; 2], [u32; 2])]) -> Vec<Estimate> {
        let pairing = |&(entrants, wins)| Pairing { entrants, wins, forfeits: [0, 0] };
        elo_ratings(entrants, &results.iter().map(pairing).collect::<Vec<_>>())
    }

    /// The expected values are from a binomial GLM with sum-to-zero coding, on the same credited draws.
    #[test]
    fn ratings_agree_with_statsmodels() {
        let results = [([0, 1], [496, 504]), ([0, 2], [717, 284]), ([1, 2], [10, 0]), ([2, 3], [502, 496])];
        let expected = [
            [80.842715, 66.681587, 95.003844],
            [85.434073, 64.804754, 106.063392],
            [-82.146235, -96.227935, -68.064534],
            [-84.130553, -104.868399, -63.392708],
        ];
        for (rating, expected) in ratings(4, &results).into_iter().zip(expected) {
            rating.assert_near(expected);
        }
    }

    #[test]
    fn ratings_are_finite_and_in_order_however_lopsided_the_results() {
        for size in [2, 3, 128] {
            let pairs = (0..size).flat_map(|a| (a + 1..size).map(move |b| ([a, b], [100_000_000, 0])));
            let ratings = ratings(size, &pairs.collect::<Vec<_>>());
            assert!(
                ratings.iter().all(|elo| elo.low.is_finite() && elo.low < elo.value && elo.value < elo.high)
            );
            assert!(ratings.is_sorted_by(|a, b| a.value > b.value + 1000.0), "{size} entrants");
        }
    }

    #[test]
    fn before_any_result_all_are_level_and_uncertain() {
        assert!(ratings(3, &[]).iter().all(|elo| elo.value == 0.0 && elo.high > 300.0));
    }
}
