//! Shuffling and dealing.

use rand_chacha::rand_core::Rng;

use crate::{MatchKey, Tile, rules::MAX_SEATS};

/// Where every tile lies at the start of a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deal {
    /// Each hand in seat order, then the stock.
    pub(crate) tiles: [Tile; Tile::COUNT],
    /// 0 for a seat that is not there.
    pub(crate) hand_sizes: [usize; MAX_SEATS],
}

impl Deal {
    /// Stored matches hold only their key, so this shuffle can never change. That is why it is
    /// not `rand`'s, which may.
    pub(crate) fn shuffled(key: MatchKey, round: u64, hand_sizes: [usize; MAX_SEATS]) -> Self {
        let mut stream = key.shuffle_stream(round);
        let mut tiles = Tile::ALL;
        for last in (1..Tile::COUNT).rev() {
            // Scaling 64 bits favours no position by more than 2^-59.
            let other = (u128::from(stream.next_u64()) * (last as u128 + 1)) >> 64;
            tiles.swap(last, other as usize);
        }
        Self { tiles, hand_sizes }
    }

    /// Each seat's tiles, in the order dealt.
    pub fn hands(&self) -> impl Iterator<Item = &[Tile]> {
        self.hand_sizes
            .iter()
            .filter(|&&size| size > 0)
            .scan(self.tiles.as_slice(), |rest, &size| rest.split_off(..size))
    }

    /// The tiles dealt to nobody, in drawing order.
    pub fn stock(&self) -> &[Tile] {
        &self.tiles[self.hand_sizes.iter().sum()..]
    }
}
