//! Bradley-Terry ratings of a league's versions, from one of them at 0.
//!
//! A version meets only those of its own time. With versions in the order of their last meeting, the information matrix
//! has short rows, so the cost grows in step with a league's history and not with its cube.

use std::collections::{HashMap, HashSet};

use super::{
    interval::Estimate,
    profile_matrix::{Factor, ProfileMatrix},
    ratings::{MAX_STEPS, estimate, surprise},
};
use crate::tournament::league::Meeting;

pub(crate) struct Ratings {
    /// By version. The one at 0 has the last position, which the factor leaves out.
    positions: HashMap<u64, usize>,
    /// In log-odds.
    strengths: Vec<f64>,
    /// Of the Fisher information.
    factor: Factor,
}

/// Two positions, and the wins of each.
type Edge = ([usize; 2], [f64; 2]);

impl Ratings {
    /// `meetings` are oldest first. Only the versions that results connect with `zero` get a rating.
    ///
    /// Each is credited at most one drawn match, spread over those that it has met. In a round robin that is
    /// what a tournament's ratings do.
    pub fn fit(meetings: &[Meeting], zero: u64) -> Self {
        let played = || meetings.iter().filter(|meeting| meeting.wins != [0, 0]);
        let mut met = HashMap::<u64, Vec<u64>>::new();
        for &Meeting { versions: [a, b], .. } in played() {
            met.entry(a).or_default().push(b);
            met.entry(b).or_default().push(a);
        }
        let (mut unplaced, mut positions) = (connected(&met, zero), HashMap::new());
        for version in [zero].into_iter().chain(played().rev().flat_map(|meeting| meeting.versions)) {
            if unplaced.remove(&version) {
                positions.insert(version, unplaced.len());
            }
        }
        let edge = |&Meeting { versions: [a, b], wins, .. }: &Meeting| {
            let credit = 0.5 / met[&a].len().max(met[&b].len()) as f64;
            Some(([*positions.get(&a)?, positions[&b]], wins.map(|wins| f64::from(wins) + credit)))
        };
        let (strengths, factor) =
            fit(&played().filter_map(edge).collect::<Vec<_>>(), positions.len().saturating_sub(1));
        Self { positions, strengths, factor }
    }

    pub fn of(&self, version: u64) -> Option<Estimate> {
        Some(self.difference([*self.positions.get(&version)?, self.strengths.len() - 1]))
    }

    pub fn lead(&self, one: u64, other: u64) -> Option<Estimate> {
        Some(self.difference([*self.positions.get(&one)?, *self.positions.get(&other)?]))
    }

    fn difference(&self, [a, b]: [usize; 2]) -> Estimate {
        let mut entries = vec![(a, 1.0), (b, -1.0)];
        entries.retain(|&(position, _)| position + 1 < self.strengths.len());
        estimate(self.strengths[a] - self.strengths[b], self.factor.inverse_form(&entries))
    }
}

/// Empty if `start` has met nobody.
fn connected(met: &HashMap<u64, Vec<u64>>, start: u64) -> HashSet<u64> {
    let (mut found, mut next) = (HashSet::new(), vec![start]);
    while let Some(version) = next.pop() {
        next.extend(met.get(&version).into_iter().flatten().filter(|&&other| found.insert(other)));
    }
    found
}

/// By Newton's method. The strength at position `free` stays 0.
fn fit(edges: &[Edge], free: usize) -> (Vec<f64>, Factor) {
    let places = edges.iter().map(|&(pair, _)| pair).filter(|pair| !pair.contains(&free));
    let (zeros, mut strengths, mut steps) = (ProfileMatrix::new(free, places), vec![0.0; free + 1], 0);
    loop {
        let (gradient, information) = slope_and_curvature(edges, &strengths, zeros.clone());
        let factor = information.factor();
        let step = factor.solve(gradient);
        let longest = step.iter().fold(0.0, |longest, part| part.abs().max(longest));
        if longest < 1e-7 || steps == MAX_STEPS {
            return (strengths, factor);
        }
        let moved = |share: f64| -> Vec<f64> {
            strengths
                .iter()
                .zip(step.iter().chain([&0.0]))
                .map(|(strength, part)| strength + share * part)
                .collect()
        };
        // The step is halved while it overshoots.
        let mut share = 1.0;
        while share * longest > 0.1 && misfit(edges, &moved(share)) > misfit(edges, &strengths) {
            share /= 2.0;
        }
        (strengths, steps) = (moved(share), steps + 1);
    }
}

/// Minus the log-likelihood.
fn misfit(edges: &[Edge], strengths: &[f64]) -> f64 {
    let of = |&([a, b], [won, lost]): &Edge| {
        let lead = strengths[a] - strengths[b];
        // surprise(x) is surprise(-x) + x.
        (won + lost) * surprise(-lead) + lost * lead
    };
    edges.iter().map(of).sum()
}

/// The log-likelihood's gradient and the Fisher information, for all positions but the last.
fn slope_and_curvature(
    edges: &[Edge],
    strengths: &[f64],
    mut information: ProfileMatrix,
) -> (Vec<f64>, ProfileMatrix) {
    let (free, mut gradient) = (strengths.len() - 1, vec![0.0; strengths.len()]);
    for &([a, b], [won, lost]) in edges {
        let odds = (strengths[a] - strengths[b]).exp();
        let (win, loss) = (odds / (1.0 + odds), 1.0 / (1.0 + odds));
        gradient[a] += won * loss - lost * win;
        gradient[b] -= won * loss - lost * win;
        let weight = (won + lost) * win * loss;
        for (place, value) in [([a, a], weight), ([b, b], weight), ([a, b], -weight)] {
            if !place.contains(&free) {
                information.add(place, value);
            }
        }
    }
    gradient.truncate(free);
    (gradient, information)
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::SmallRng};

    use super::*;
    use crate::{statistics::ratings::ranking, tournament::pairing::Pairing};

    fn meeting(versions: [u64; 2], wins: [u32; 2]) -> Meeting {
        Meeting { tournament: 1, versions, wins, forfeits: [0; 2], runner: None }
    }

    /// The expected values are from a binomial GLM, on the same credited draws.
    #[test]
    fn ratings_and_leads_agree_with_statsmodels() {
        let results = [
            ([1, 0], [60, 40]),
            ([2, 0], [717, 284]),
            ([2, 1], [10, 0]),
            ([3, 0], [80, 20]),
            ([3, 2], [48, 52]),
            ([4, 3], [5, 95]),
        ];
        let ratings = Ratings::fit(&results.map(|(versions, wins)| meeting(versions, wins)), 0);
        ratings.of(0).unwrap().assert_near([0.0; 3]);
        ratings.of(1).unwrap().assert_near([46.901968, -18.744932, 112.548869]);
        ratings.of(2).unwrap().assert_near([168.008326, 144.662594, 191.354058]);
        ratings.of(3).unwrap().assert_near([189.356384, 136.266597, 242.446172]);
        ratings.of(4).unwrap().assert_near([-316.753381, -479.462221, -154.044542]);
        ratings.lead(3, 2).unwrap().assert_near([21.348058, -31.023845, 73.719962]);
    }

    #[test]
    fn a_round_robin_has_the_leads_of_a_tournament_however_lopsided() {
        let mut random = SmallRng::seed_from_u64(1);
        for most_losses in [0, 1000] {
            let pairs = (0..20).flat_map(|a| (a + 1..20).map(move |b| [a, b]));
            let meetings: Vec<_> =
                pairs.map(|pair| meeting(pair, [1000, random.random_range(0..=most_losses)])).collect();
            let pairing = |one: &Meeting| Pairing {
                entrants: one.versions.map(|id| id as usize),
                wins: one.wins,
                ..Pairing::default()
            };
            let (ranks, ratings) =
                (ranking(&meetings.iter().map(pairing).collect::<Vec<_>>()), Ratings::fit(&meetings, 7));
            for pair in ranks.windows(2) {
                let Estimate { value, low, high } = pair[0].lead.unwrap();
                ratings
                    .lead(pair[0].entrant as u64, pair[1].entrant as u64)
                    .unwrap()
                    .assert_near([value, low, high]);
            }
        }
    }

    #[test]
    fn a_version_that_no_result_connects_with_the_first_has_no_rating() {
        let meetings = [meeting([0, 1], [3, 1]), meeting([1, 2], [0, 0]), meeting([2, 3], [5, 5])];
        let is_rated = |zero| [0, 1, 2, 3].map(|version| Ratings::fit(&meetings, zero).of(version).is_some());
        assert_eq!([0, 9].map(is_rated), [[true, true, false, false], [false; 4]]);
    }
}
