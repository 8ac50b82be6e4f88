//! Bradley-Terry ratings on the Elo scale.

use std::{collections::BTreeSet, f64::consts::LN_10};

use nalgebra::{DMatrix, DVector};

use super::interval::{Estimate, Z};
use crate::tournament::pairing::Pairing;

const ELO_PER_LOG_ODDS: f64 = 400.0 / LN_10;
pub(super) const MAX_STEPS: usize = 200;

/// An entrant's row in the standings.
pub(crate) struct Rank {
    pub entrant: usize,
    pub elo: Estimate,
    /// Over the next. Two ratings share most of their error, so this says more than their intervals do.
    pub lead: Option<Estimate>,
}

/// The entrants that have a result, strongest first: their maximum-likelihood ratings, with the mean
/// at 0 and intervals from the curvature of the likelihood.
///
/// Each is credited one drawn match, spread over all the others. That keeps ratings finite at
/// 1,000-0, and hardly moves them otherwise.
pub(crate) fn ranking(pairings: &[Pairing]) -> Vec<Rank> {
    let played = || pairings.iter().filter(|pairing| pairing.played() > 0);
    let rated = Vec::from_iter(played().flat_map(|pairing| pairing.entrants).collect::<BTreeSet<_>>());
    if rated.is_empty() {
        return Vec::new();
    }
    let mut wins = DMatrix::from_element(rated.len(), rated.len(), 0.5 / (rated.len() - 1) as f64);
    for pairing in played() {
        let [a, b] = pairing.entrants.map(|entrant| rated.partition_point(|&other| other < entrant));
        wins[(a, b)] += f64::from(pairing.wins[0]);
        wins[(b, a)] += f64::from(pairing.wins[1]);
    }

    let (strengths, covariance) = fit(&wins);
    let mut order: Vec<usize> = (0..rated.len()).collect();
    order.sort_by(|&a, &b| strengths[b].total_cmp(&strengths[a]));
    let rank = |(rank, &a): (usize, &usize)| Rank {
        entrant: rated[a],
        elo: estimate(strengths[a], covariance[(a, a)]),
        lead: order.get(rank + 1).map(|&b| {
            estimate(
                strengths[a] - strengths[b],
                covariance[(a, a)] + covariance[(b, b)] - 2.0 * covariance[(a, b)],
            )
        }),
    };
    order.iter().enumerate().map(rank).collect()
}

/// A strength in log-odds, as Elo with its interval.
pub(super) fn estimate(strength: f64, variance: f64) -> Estimate {
    let (value, radius) = (ELO_PER_LOG_ODDS * strength, ELO_PER_LOG_ODDS * Z * variance.sqrt());
    Estimate { value, low: value - radius, high: value + radius }
}

/// Minus the log of the chance to beat one who leads by `x`: ln(1 + e^x), written so that it cannot overflow.
pub(super) fn surprise(x: f64) -> f64 {
    x.max(0.0) + (-x.abs()).exp().ln_1p()
}

/// The strengths in log-odds, and their covariance.
fn fit(wins: &DMatrix<f64>) -> (DVector<f64>, DMatrix<f64>) {
    let entrants = wins.nrows();
    let mut strengths = DVector::zeros(entrants);
    let mut covariance = DMatrix::zeros(entrants, entrants);
    for _ in 0..MAX_STEPS {
        let (gradient, information) = slope_and_curvature(wins, &strengths);
        // Only differences matter, so the information is singular. Adding a constant to it and
        // taking that from the inverse gives the covariance of strengths whose mean is fixed.
        let constant = 1.0 / entrants as f64;
        let Some(factors) = information.add_scalar(constant).cholesky() else {
            break;
        };
        covariance = factors.inverse().add_scalar(-constant);
        // Newton's step, halved while it overshoots.
        let mut step = &covariance * gradient;
        let before = log_likelihood(wins, &strengths);
        while step.amax() > 0.1 && log_likelihood(wins, &(&strengths + &step)) < before {
            step /= 2.0;
        }
        strengths += &step;
        if step.amax() < 1e-7 {
            break;
        }
    }
    (strengths, covariance)
}

fn log_likelihood(wins: &DMatrix<f64>, strengths: &DVector<f64>) -> f64 {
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

    fn ranks(results: &[([usize; 2], [u32; 2])]) -> Vec<Rank> {
        let pairing = |&(entrants, wins)| Pairing { entrants, wins, ..Pairing::default() };
        ranking(&results.iter().map(pairing).collect::<Vec<_>>())
    }

    /// The expected values are from a binomial GLM with sum-to-zero coding, on the same credited draws.
    #[test]
    fn ratings_and_leads_agree_with_statsmodels() {
        let ranks =
            ranks(&[([0, 1], [496, 504]), ([0, 2], [717, 284]), ([1, 2], [10, 0]), ([2, 3], [502, 496])]);
        assert_eq!(ranks.iter().map(|rank| rank.entrant).collect::<Vec<_>>(), [1, 0, 2, 3]);
        let ratings = [
            [85.434073, 64.804754, 106.063392],
            [80.842715, 66.681587, 95.003844],
            [-82.146235, -96.227935, -68.064534],
            [-84.130553, -104.868399, -63.392708],
        ];
        ranks.iter().zip(ratings).for_each(|(rank, expected)| rank.elo.assert_near(expected));
        let leads = [
            [4.591358, -16.850597, 26.033312],
            [162.988950, 139.185543, 186.792357],
            [1.984319, -19.562136, 23.530773],
        ];
        ranks.iter().zip(leads).for_each(|(rank, expected)| rank.lead.unwrap().assert_near(expected));
    }

    #[test]
    fn ratings_are_finite_and_in_order_however_lopsided_the_results() {
        for (size, wins) in [(2, 1000), (3, 100_000_000), (128, 100_000_000)] {
            let pairs = (0..size).flat_map(|a| (a + 1..size).map(move |b| ([a, b], [wins, 0])));
            let ranks = ranks(&pairs.collect::<Vec<_>>());
            assert!(
                ranks.iter().all(|Rank { elo, .. }| elo.low.is_finite()
                    && elo.low < elo.value
                    && elo.value < elo.high)
            );
            assert!(
                ranks.is_sorted_by(|a, b| a.entrant < b.entrant && a.elo.value > b.elo.value + 1000.0),
                "{size}"
            );
            assert!(ranks.iter().flat_map(|rank| rank.lead).all(|lead| lead.low > 0.0), "{size}");
        }
    }

    #[test]
    fn an_entrant_without_results_has_no_rating_and_changes_none() {
        let (with, without) = (ranks(&[([0, 1], [0, 0]), ([1, 2], [70, 30])]), ranks(&[([0, 1], [70, 30])]));
        assert_eq!(
            with.iter().map(|rank| (rank.entrant, rank.elo)).collect::<Vec<_>>(),
            [(1, without[0].elo), (2, without[1].elo)]
        );
        assert!(ranks(&[([0, 1], [0, 0])]).is_empty());
    }
}
