//! Solving a round exactly, once every hand is known and nothing can be drawn.

use super::{
    stakes::Stakes,
    table::{Play, Plays},
    world::Outcome,
};
use crate::tile_set::TileSet;

/// An alpha-beta search that gives up after so many positions.
pub(super) struct Endgame<'a> {
    pub stakes: &'a Stakes,
    pub seats: usize,
    pub positions_left: u32,
}

impl Endgame<'_> {
    /// The value of a move to the side of the stakes, with best play by all. It is exact within the
    /// `window`, and otherwise no nearer to it than the truth.
    pub fn value(
        &mut self,
        mut hands: [TileSet; 4],
        seat: usize,
        play: Play,
        window: [f32; 2],
    ) -> Option<f32> {
        self.positions_left = self.positions_left.checked_sub(1)?;
        hands[seat] = hands[seat] - TileSet::one(play.tile());
        if hands[seat].is_empty() {
            return Some(self.stakes.value(Outcome::went_out(&hands, seat)));
        }
        let plays = |seat: usize| Plays::of(hands[seat], Some([play.exposed, play.other])).iter();
        let mut in_turn = (1..=self.seats).map(|turns| (seat + turns) & (self.seats - 1));
        let Some(next) = in_turn.find(|&next| plays(next).next().is_some()) else {
            return Some(self.stakes.value(Outcome::blocked(&hands)));
        };
        let ([mut least, mut most], is_ours) = (window, self.stakes.is_ours(next));
        for reply in plays(next) {
            let value = self.value(hands, next, reply, [least, most])?;
            if is_ours {
                least = least.max(value)
            } else {
                most = most.min(value)
            }
            if least >= most {
                break;
            }
        }
        Some(if is_ours { least } else { most })
    }
}
