//! What a play and a round score, and who opens next. A new way to score is a variant of [`Scoring`] and its arm here.

use std::cmp::Ordering;

use crate::{Ending, Rules, Tile};

/// How a rule set scores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scoring {
    /// A round is one point, and its loser starts the later ones with one more tile.
    GrowingHands,
    /// The winner scores the other side's pips.
    LosersPips,
    /// The winner scores the pips in every hand.
    AllPips,
    /// From one to four points, by how the last tile fitted.
    LastTile,
    /// A round is one point, unless it wipes out the losers' points.
    SixLove,
    /// Ends that add up to a multiple of five score, and so do the loser's pips, to the nearest five.
    Fives,
}

/// The tile with which a seat went out.
#[derive(Clone, Copy, Debug)]
pub struct LastTile {
    /// The seat.
    pub seat: usize,
    /// The tile.
    pub tile: Tile,
    /// Whether its two halves were the two ends of the line.
    pub was_both_ends: bool,
}

/// What a round's end does to the match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settlement {
    /// How it ended.
    pub ending: Ending,
    /// What its winner scores for winning it.
    pub points: u32,
    /// The score of each side afterwards.
    pub scores: [u32; 2],
    /// The seat that opens the next round with any tile.
    pub opener: Option<usize>,
}

impl Rules {
    /// What a play scores at once, if it leaves ends that add up to `count`.
    #[doc(hidden)]
    #[inline]
    pub fn points_for(&self, count: u32) -> u32 {
        if self.scoring() == Scoring::Fives && count.is_multiple_of(5) { count } else { 0 }
    }

    /// Settles a round that ends at these `scores`, with a `last` tile or else blocked. `pips` weighs a seat's hand,
    /// and gives 0 for a seat that is not there.
    #[doc(hidden)]
    #[inline]
    pub fn settle(
        &self,
        mut scores: [u32; 2],
        last: Option<LastTile>,
        pips: impl Fn(usize) -> u32,
    ) -> Settlement {
        let (ending, best_seat) = match last {
            Some(LastTile { seat, .. }) => (Ending::WentOut { seat }, Some(seat)),
            None => {
                let seat = self.winner_of_a_block(&pips);
                (Ending::Blocked { winner: seat.map(|seat| seat % 2) }, seat)
            }
        };
        let mut nothing = Settlement { ending, points: 0, scores, opener: None };
        let Some(winners) = ending.winner() else { return nothing };
        let (losers, pips_of) = (1 - winners, |side| pips(side) + pips(side + 2));
        let points = match self.scoring() {
            Scoring::GrowingHands => 1,
            Scoring::LosersPips => pips_of(losers),
            Scoring::AllPips => pips_of(losers) + pips_of(winners),
            Scoring::LastTile => last
                .map_or(1, |last| 1 + u32::from(last.tile.is_double()) + 2 * u32::from(last.was_both_ends)),
            Scoring::SixLove if scores[losers] > 0 => {
                nothing.scores = [0, 0];
                return nothing;
            }
            Scoring::SixLove => 1,
            Scoring::Fives => (pips_of(losers) + 2) / 5 * 5,
        };
        scores[winners] += points;
        let opener = best_seat.filter(|_| self.scoring() != Scoring::GrowingHands);
        Settlement { ending, points, scores, opener }
    }

    /// The lighter hand of the side that wins; of equal partners, the lower seat.
    fn winner_of_a_block(&self, pips: &impl Fn(usize) -> u32) -> Option<usize> {
        let pips: [u32; 4] = std::array::from_fn(pips);
        let lighter =
            |side: usize| if self.seats() > 2 && pips[side + 2] < pips[side] { side + 2 } else { side };
        let weight =
            |side| if self.lightest_hand_wins() { pips[lighter(side)] } else { pips[side] + pips[side + 2] };
        match weight(0).cmp(&weight(1)) {
            Ordering::Less => Some(lighter(0)),
            Ordering::Equal => None,
            Ordering::Greater => Some(lighter(1)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settled(
        rules: Rules,
        scores: [u32; 2],
        last: Option<LastTile>,
        pips: [u32; 4],
    ) -> ([u32; 2], Option<usize>) {
        let Settlement { scores, opener, .. } = rules.settle(scores, last, |seat| pips[seat]);
        (scores, opener)
    }

    fn out(seat: usize, tile: &str, was_both_ends: bool) -> Option<LastTile> {
        Some(LastTile { seat, tile: tile.parse().unwrap(), was_both_ends })
    }

    #[test]
    fn a_block_goes_to_the_lighter_side_or_to_the_lightest_hand() {
        for (rules, pips, after) in [
            (Rules::LATIN, [1, 6, 20, 5], ([0, 32], Some(3))),
            (Rules::CUBAN, [1, 6, 20, 5], ([11, 0], Some(0))),
            (Rules::CUBAN, [9, 4, 20, 4], ([0, 29], Some(1))),
            (Rules::CUBAN, [9, 4, 4, 30], ([0, 0], None)),
            (Rules::BRAZILIAN, [20, 6, 1, 5], ([1, 0], Some(2))),
            (Rules::JAMAICAN, [20, 6, 1, 5], ([1, 0], Some(2))),
        ] {
            assert_eq!(settled(rules, [0, 0], None, pips), after, "{rules} {pips:?}");
        }
    }

    #[test]
    fn brazilian_scores_by_the_last_tile() {
        for (tile, was_both_ends, points) in
            [("6-1", false, 1), ("6-6", false, 2), ("6-1", true, 3), ("6-6", true, 4)]
        {
            let last = out(3, tile, was_both_ends);
            assert_eq!(settled(Rules::BRAZILIAN, [5, 1], last, [9, 9, 9, 0]), ([5, 1 + points], Some(3)));
        }
    }

    #[test]
    fn jamaican_starts_again_when_the_side_with_points_loses() {
        assert_eq!(settled(Rules::JAMAICAN, [5, 0], out(2, "1-0", false), [3; 4]), ([6, 0], Some(2)));
        assert_eq!(settled(Rules::JAMAICAN, [5, 0], out(1, "1-0", false), [3; 4]), ([0, 0], None));
        assert_eq!(settled(Rules::JAMAICAN, [5, 0], None, [3; 4]), ([5, 0], None));
    }

    #[test]
    fn fives_rounds_the_losers_pips_to_the_nearest_five() {
        for (pips, points) in [(2, 0), (3, 5), (7, 5), (8, 10)] {
            let last = out(0, "1-0", false);
            assert_eq!(settled(Rules::FIVES, [0, 0], last, [0, pips, 0, 0]), ([points, 0], Some(0)));
        }
    }
}
