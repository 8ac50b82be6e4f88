//! Shuffling and dealing.

use rand_chacha::rand_core::Rng;

use crate::{MatchKey, Rules, Tile, rules::MAX_SEATS, tile::MAX_TILES};

/// Where every tile lies at the start of a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deal {
    /// Each hand in seat order, then the stock. Tiles that the set lacks follow, in their order.
    pub(crate) places: [Tile; MAX_TILES],
    /// How many tiles the set has.
    count: u8,
    /// 0 for a seat that is not there.
    pub(crate) hand_sizes: [u8; MAX_SEATS],
}

impl Deal {
    /// `tiles` must be a whole set, with room for the hands.
    pub(crate) fn of(tiles: &[Tile], hand_sizes: [u8; MAX_SEATS]) -> Self {
        let mut places = Tile::DOUBLE_NINE;
        places[..tiles.len()].copy_from_slice(tiles);
        Self { places, count: tiles.len() as u8, hand_sizes }
    }

    /// Stored matches hold only their key, so this shuffle can never change. That is why it is
    /// not `rand`'s, which may.
    #[doc(hidden)]
    pub fn shuffled(rules: &Rules, key: MatchKey, round: u64, scores: [u32; 2]) -> Self {
        let mut stream = key.shuffle_stream(round);
        let (mut places, count) = (Tile::DOUBLE_NINE, rules.tiles().len());
        for last in (1..count).rev() {
            // Scaling 64 bits favours no position by more than 2^-58.
            let other = (u128::from(stream.next_u64()) * (last as u128 + 1)) >> 64;
            places.swap(last, other as usize);
        }
        Self { places, count: count as u8, hand_sizes: rules.hand_sizes(scores) }
    }

    /// The whole set: each hand in seat order, then the stock.
    pub(crate) fn tiles(&self) -> &[Tile] {
        &self.places[..self.count.into()]
    }

    /// Each seat's tiles, in the order dealt.
    pub fn hands(&self) -> impl Iterator<Item = &[Tile]> {
        self.hand_sizes
            .iter()
            .filter(|&&size| size > 0)
            .scan(self.tiles(), |rest, &size| rest.split_off(..size.into()))
    }

    /// The tiles dealt to nobody, in drawing order.
    pub fn stock(&self) -> &[Tile] {
        &self.tiles()[self.hand_sizes.iter().sum::<u8>().into()..]
    }
}
