//! Fitting an [`Outlook`] to generated matches.

use std::collections::BTreeMap;

use boneyard_dominoes::{Match, MatchKey, Rules, Scoring, Seed};

use super::outlook::Outlook;
use crate::{Strategy, play_match};

/// By the score and the opener at a deal, as side 0 sees them: the matches that it lost, and those that it won.
type Results = BTreeMap<([u32; 2], Option<bool>), [f64; 2]>;

/// A line of the outlook's file: the numbers that make the results of so many rounds of `player` against itself likeliest.
pub fn fit(rules: Rules, player: &dyn Strategy, rounds: usize) -> String {
    let results = results(rules, player, rounds);
    let surprise = |numbers: [f64; 4]| -> f64 {
        let outlook = Outlook { rules, numbers };
        let each = results.iter().map(|(&(scores, we_open), [lost, won])| {
            let chance = outlook.chance(scores, we_open);
            -won * chance.ln() - lost * (1.0 - chance).ln()
        });
        each.sum()
    };
    let target = f64::from(rules.target());
    let (mut numbers, free) = match rules.scoring() {
        Scoring::SixLove => ([0.5, 0.0, 0.0, 0.0], 1),
        // Only there does a lead bring a smaller hand, and so help by itself.
        Scoring::GrowingHands => ([0.0, 1.0, 1.0, 0.1], 4),
        _ => ([0.03 * target, 4.0 / target.sqrt(), 0.3 * target, 0.0], 3),
    };
    let (mut least, mut step) = (surprise(numbers), 0.2);
    while step > 1e-4 {
        let before = least;
        for (at, factor) in (0..free).flat_map(|at| [(at, 1.0 + step), (at, 1.0 - step)]) {
            let mut tried = numbers;
            tried[at] *= factor;
            if surprise(tried) < least - 1e-3 {
                (numbers, least) = (tried, surprise(tried));
            }
        }
        step *= if least < before { 1.0 } else { 0.5 };
    }
    format!("{} {}", rules.name(), numbers.map(|number| format!("{number:.4}")).join(" "))
}

fn results(rules: Rules, player: &dyn Strategy, rounds: usize) -> Results {
    let matches = (0..).filter_map(|index| {
        let key = MatchKey::derive(Seed::from(1), &rules, ["outlook", "outlook"], index);
        Match::replay(rules, key, play_match(rules, key, [player; 2]).ok()?.choices()).ok()
    });
    let deals =
        matches.flat_map(|(game, rounds)| rounds.into_iter().map(move |round| (round, game.winner())));
    let mut results = Results::new();
    for (round, winner) in deals.take(rounds) {
        let state = (round.scores_at_deal(), round.free_opener().map(|seat| seat % 2 == 0));
        results.entry(state).or_default()[usize::from(winner == Some(0))] += 1.0;
    }
    results
}
