//! What a round's outcome is worth to one side.

use boneyard_dominoes::Rules;

use super::world::Outcome;

/// What opening the next round is worth, in points.
const OPENING: f32 = 4.0;
/// A usual win with that right, in points. It is worth 1, as a round of `burrinho` is.
const USUAL_WIN: f32 = 24.0;
/// How far a lead may still swing, for the square root of the points that the two sides need.
const SWING: f32 = 5.0;

#[derive(Clone, Copy)]
pub(super) struct Stakes {
    side: usize,
    counts_pips: bool,
    /// The points that this side and the other still need; `None` if the match's end is far off.
    needs: Option<[f32; 2]>,
    scale: f32,
}

impl Stakes {
    pub fn usual(rules: &Rules, side: usize) -> Self {
        Self { side, counts_pips: rules.counts_pips(), needs: None, scale: 1.0 }
    }

    /// Points count by what they do to the chance of winning the match, so none past the target do.
    pub fn at(rules: &Rules, side: usize, scores: [u32; 2]) -> Self {
        let needs = [scores[side], scores[1 - side]].map(|score| (rules.target() - score) as f32);
        let unscaled = Self { needs: Some(needs), ..Self::usual(rules, side) };
        let [won, lost] = [side, 1 - side].map(|winner| {
            unscaled.value(Outcome { winner: Some(winner), pips: (USUAL_WIN - OPENING) as i32 })
        });
        Self { scale: 2.0 / (won - lost), ..unscaled }
    }

    pub fn is_ours(&self, seat: usize) -> bool {
        seat % 2 == self.side
    }

    pub fn value(&self, Outcome { winner, pips }: Outcome) -> f32 {
        let sign = winner.map_or(0.0, |side| if side == self.side { 1.0 } else { -1.0 });
        let points = sign * pips as f32;
        match self.needs {
            _ if !self.counts_pips => sign,
            None => (points + sign * OPENING) / USUAL_WIN,
            Some([ours, theirs]) => {
                let (ours, theirs) = (ours - points.max(0.0), theirs + points.min(0.0));
                if ours <= 0.0 || theirs <= 0.0 {
                    return sign * self.scale;
                }
                // An S-curve from -1 to 1 that needs no exponential, whose last bit differs between machines.
                let lead = theirs - ours + sign * OPENING;
                self.scale * lead / (lead * lead + SWING * SWING * (ours + theirs)).sqrt()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_pips_are_better_up_to_the_target_and_no_further() {
        let stakes = Stakes::at(&Rules::BLOCK, 1, [50, 80]);
        let value = |winner, pips| stakes.value(Outcome { winner, pips });
        let rising = [
            (Some(0), 50),
            (Some(0), 49),
            (Some(0), 0),
            (None, 9),
            (Some(1), 0),
            (Some(1), 19),
            (Some(1), 20),
        ];
        assert!(rising.is_sorted_by(|a, b| value(a.0, a.1) < value(b.0, b.1)));
        assert_eq!(value(Some(1), 20), value(Some(1), 90));
    }
}
