//! What a round's end is worth to one side.

use boneyard_dominoes::{Ending, Rules, Scoring, Settlement};

use super::outlook::Outlook;

/// How far a lead in pips may still swing, for the square root of the points that the two sides need.
const SWING: f32 = 5.0;

#[derive(Clone, Copy)]
pub(super) struct Stakes {
    side: usize,
    measure: Measure,
    usual_win: f32,
    scale: f32,
}

#[derive(Clone, Copy)]
enum Measure {
    /// Winning the round is all.
    Round,
    /// The lead in points, in a round that began at 0 to 0.
    Points,
    /// The lead in a race to this target. `block`, `draw` and `partners` are played by it, and their moves may not change.
    Race(u32),
    /// The chance of winning the match.
    Chance(Outlook),
}

/// About what a round's winner scores.
fn usual_win(rules: &Rules) -> f32 {
    match rules.scoring() {
        Scoring::GrowingHands | Scoring::SixLove => 1.0,
        Scoring::LastTile => 2.0,
        Scoring::LosersPips if rules.highest_number() > 6 => 45.0,
        Scoring::LosersPips => 20.0,
        Scoring::AllPips | Scoring::Fives => 30.0,
    }
}

impl Stakes {
    /// For a match whose end is far off. A usual win is worth 1, and a usual loss -1.
    pub fn usual(rules: &Rules, side: usize) -> Self {
        let measure = if usual_win(rules) == 1.0 { Measure::Round } else { Measure::Points };
        Self { side, measure, usual_win: usual_win(rules), scale: 1.0 }
    }

    /// Points count by what they do to the chance of winning the match, so none past the target do. A usual win is
    /// worth 2 more than a usual loss.
    pub fn at(rules: &Rules, side: usize, scores: [u32; 2]) -> Self {
        let unscaled = match rules.scoring() {
            Scoring::GrowingHands => return Self::usual(rules, side),
            _ if rules.is_of_the_first_four() => {
                Self { measure: Measure::Race(rules.target()), ..Self::usual(rules, side) }
            }
            _ => Self::chance(rules, side),
        };
        let [won, lost] = [side, 1 - side].map(|seat| {
            let (points, mut scores) = (usual_win(rules) as u32, scores);
            scores[seat] += points;
            if rules.scoring() == Scoring::SixLove && scores[1 - seat] > 0 {
                scores = [0, 0];
            }
            let opener = (scores != [0, 0]).then_some(seat);
            unscaled.value(Settlement { ending: Ending::WentOut { seat }, points, scores, opener })
        });
        Self { scale: 2.0 / (won - lost).max(f32::EPSILON), ..unscaled }
    }

    /// The chance of winning the match, from 0 to 1.
    pub fn chance(rules: &Rules, side: usize) -> Self {
        Self { measure: Measure::Chance(Outlook::fitted(rules)), ..Self::usual(rules, side) }
    }

    pub fn is_ours(&self, seat: usize) -> bool {
        seat % 2 == self.side
    }

    pub fn value(&self, Settlement { ending, scores, opener, .. }: Settlement) -> f32 {
        let sign = ending.winner().map_or(0.0, |side| if side == self.side { 1.0 } else { -1.0 });
        let (ours, theirs) = (scores[self.side], scores[1 - self.side]);
        // Opening the next round is worth about this many points.
        let opening = self.usual_win / 5.0;
        let lead = ours as f32 - theirs as f32 + sign * opening;
        match self.measure {
            Measure::Round => sign,
            Measure::Points => lead / (self.usual_win + opening),
            Measure::Race(target) if ours.max(theirs) >= target => sign * self.scale,
            // An S-curve from -1 to 1 that needs no exponential, whose last bit differs between machines.
            Measure::Race(target) => {
                self.scale * lead / (lead * lead + SWING * SWING * (2 * target - ours - theirs) as f32).sqrt()
            }
            Measure::Chance(outlook) => {
                self.scale * outlook.chance([ours, theirs], opener.map(|seat| self.is_ours(seat))) as f32
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_pips_are_better_up_to_the_target_and_no_further() {
        for rules in [Rules::BLOCK, Rules::CUBAN] {
            let stakes = Stakes::at(&rules, 1, [50, 80]);
            let value = |winner: Option<usize>, points| {
                let mut scores = [50, 80];
                winner.into_iter().for_each(|side| scores[side] += points);
                stakes.value(Settlement {
                    ending: Ending::Blocked { winner },
                    points,
                    scores,
                    opener: winner,
                })
            };
            let rising = [
                (Some(0), 50),
                (Some(0), 49),
                (Some(0), 0),
                (None, 9),
                (Some(1), 0),
                (Some(1), 19),
                (Some(1), 20),
            ];
            assert!(rising.is_sorted_by(|a, b| value(a.0, a.1) < value(b.0, b.1)), "{rules}");
            assert_eq!(value(Some(1), 20), value(Some(1), 90));
        }
    }
}
