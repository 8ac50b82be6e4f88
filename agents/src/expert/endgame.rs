//! Solving a round exactly, once every hand is known and nothing can be drawn.

use super::{layout::Play, stakes::Stakes, world::World};

/// An alpha-beta search that gives up after so many positions.
pub(super) struct Endgame<'a> {
    pub stakes: &'a Stakes,
    pub positions_left: u32,
}

impl Endgame<'_> {
    /// The value of a move to the side of the stakes, with best play by all. It is exact within the
    /// `window`, and otherwise no nearer to it than the truth.
    pub fn value(&mut self, mut world: World, play: Play, window: [f32; 2]) -> Option<f32> {
        self.positions_left = self.positions_left.checked_sub(1)?;
        let replies = match world.step(play) {
            Ok(replies) => replies,
            Err(settled) => return Some(self.stakes.value(settled)),
        };
        let ([mut least, mut most], is_ours) = (window, self.stakes.is_ours(world.table.turn));
        for reply in replies {
            let value = self.value(world, reply, [least, most])?;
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
