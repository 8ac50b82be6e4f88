//! The ways that an opponent may play. Each sample takes one, and weighs as much as it explains the round so far.

use rand::{Rng, RngExt};

use super::{layout::Play, policy::Policy, table::Table};
use crate::tile_set::TileSet;

#[derive(Clone, Copy)]
pub(super) enum Style<'a> {
    Learned(&'a Policy),
    /// Exposes the number that it has seen most, as `blocker` does.
    Blocking,
    /// Lays the tile whose numbers it has seen most, as `h2` does.
    Counting,
}

impl<'a> Style<'a> {
    pub const COUNT: usize = 3;

    /// Each with its share of the players: half are good, and half follow a rule of thumb.
    pub fn all(policy: &'a Policy) -> [(Self, f64); Style::COUNT] {
        [(Self::Learned(policy), 0.5), (Self::Blocking, 0.25), (Self::Counting, 0.25)]
    }

    /// One of them, by their shares.
    pub fn any(policy: &'a Policy, random: &mut impl Rng) -> Self {
        match random.random_range(0..4) {
            0 => Self::Blocking,
            1 => Self::Counting,
            _ => Self::Learned(policy),
        }
    }

    /// Shows `each` every legal move, and how much this player likes it.
    #[inline(always)]
    pub fn rate(self, table: &Table, hand: TileSet, mut each: impl FnMut(Play, f32)) {
        if let Self::Learned(policy) = self {
            return policy.rate(table, hand, each);
        }
        let seen = (TileSet::all(&table.rules) - table.unplayed) | hand;
        let tally = seen.tally();
        let halves = |number: u8| tally.showing(number) as u8 + u8::from(seen.has([number, number]));
        for play in table.layout.plays(hand) {
            let joined = if matches!(self, Self::Counting) { halves(play.joined) } else { 0 };
            each(
                play,
                f32::from(halves(play.exposed) + joined) * 16.0 + f32::from(play.joined + play.exposed),
            );
        }
    }

    pub fn best(self, table: &Table, hand: TileSet) -> Play {
        let mut best = (Play::default(), f32::MIN);
        self.rate(table, hand, |play, rating| best = if rating > best.1 { (play, rating) } else { best });
        best.0
    }
}
