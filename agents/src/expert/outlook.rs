//! The chance of winning a match from its score, between two rounds and two equal sides.

use std::sync::LazyLock;

use boneyard_dominoes::{Rules, Scoring};

/// A line for each of [`Rules::ALL`], as `examples/fit_outlook.rs` writes them.
pub(super) const FITTED: &str = include_str!("weights/outlook.txt");

#[derive(Clone, Copy, Debug)]
pub(super) struct Outlook {
    pub rules: Rules,
    /// What opening is worth in points, the weight of a lead over the root of the points still needed, what is added to
    /// those points, and the weight of a lead by itself. In six-love the first alone counts: the opener's chance of a round.
    pub numbers: [f64; 4],
}

impl Outlook {
    pub fn fitted(rules: &Rules) -> Self {
        static NUMBERS: LazyLock<Vec<f64>> =
            LazyLock::new(|| FITTED.split_whitespace().filter_map(|word| word.parse().ok()).collect());
        Self { rules: *rules, numbers: NUMBERS.as_chunks().0[rules.index()] }
    }

    /// For the side with the first score. `we_open` is `None` if the highest tile must.
    pub fn chance(&self, scores: [u32; 2], we_open: Option<bool>) -> f64 {
        let [ours, theirs] = scores.map(|score| self.rules.target().saturating_sub(score));
        if ours == 0 || theirs == 0 {
            return f64::from(ours == 0);
        }
        let [opening, weight, slack, drift] = self.numbers;
        if self.rules.scoring() == Scoring::SixLove {
            // The side with points wins all the rounds that it needs, or else all is even again.
            let first = if we_open.is_some() { opening } else { 0.5 };
            let run = (1..ours.min(theirs)).fold(first, |chance, _| chance * opening);
            return 0.5 + 0.5 * run * f64::from(theirs.cmp(&ours) as i8);
        }
        let lead = f64::from(theirs) - f64::from(ours)
            + we_open.map_or(0.0, |we| if we { opening } else { -opening });
        logistic(lead * (weight / (f64::from(ours + theirs) + slack).sqrt() + drift))
    }
}

/// Very nearly that curve, without the exponential, whose last bit differs between machines.
fn logistic(x: f64) -> f64 {
    let root = x / 4.0 + (1.0 + x * x / 16.0).sqrt();
    let odds = (root * root) * (root * root);
    odds / (1.0 + odds)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_two_sides_chances_make_one_and_a_point_or_the_opening_never_hurts() {
        for rules in Rules::ALL {
            let outlook = Outlook::fitted(rules);
            let theirs = if rules.scoring() == Scoring::SixLove { 0..1 } else { 0..rules.target() };
            for (ours, theirs) in
                theirs.flat_map(|theirs| (0..rules.target()).map(move |ours| (ours, theirs)))
            {
                let chance = outlook.chance([ours, theirs], None);
                assert!((chance + outlook.chance([theirs, ours], None) - 1.0).abs() < 1e-9);
                assert!(outlook.chance([ours + 1, theirs], None) > chance, "{rules} {ours} {theirs}");
                assert!(outlook.chance([ours, theirs], Some(true)) >= chance, "{rules} {ours} {theirs}");
            }
        }
    }
}
