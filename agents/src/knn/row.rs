//! A position as the paper describes it: eleven small numbers.

use std::{array, cmp::Reverse};

use boneyard_dominoes::{Ends, Tile};

use crate::counting::Counts;

/// A position, and whether its player won the round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row {
    /// The position.
    pub features: Features,
    /// False for a lost or a tied round.
    pub won: bool,
}

/// The paper's description of a position, from one player's side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Features([u8; Self::COUNT]);

impl Features {
    /// How many there are.
    pub const COUNT: usize = 11;

    /// In the paper's order: the tiles in the hand, on the table and in the opponent's hand; the
    /// seven numbers from most to least common in the hand (equal: the higher first); and how many
    /// ends the hand can play on.
    pub const NAMES: [&str; Self::COUNT] = [
        "hand",
        "table",
        "opponent",
        "rank1",
        "rank2",
        "rank3",
        "rank4",
        "rank5",
        "rank6",
        "rank7",
        "playable_ends",
    ];

    const LARGEST: [u32; Self::COUNT] = [28, 28, 28, 6, 6, 6, 6, 6, 6, 6, 2];

    /// Describes a hand, given how many tiles are on the table and with the opponent.
    pub fn of(hand: &[Tile], table: usize, opponent: usize, ends: Ends) -> Self {
        let counts = Counts::of(hand.iter().copied());
        let mut ranks: [u8; 7] = array::from_fn(|number| number as u8);
        ranks.sort_unstable_by_key(|&number| Reverse((counts[number], number)));
        let playable = ends.numbers().iter().filter(|&&number| counts[number] > 0).count();

        let mut values = [0; Self::COUNT];
        values[..3].copy_from_slice(&[hand.len(), table, opponent].map(|size| size.min(Tile::COUNT) as u8));
        values[3..10].copy_from_slice(&ranks);
        values[10] = playable as u8;
        Self(values)
    }

    /// The values, in the order of [`NAMES`](Self::NAMES).
    pub fn values(self) -> [u8; Self::COUNT] {
        self.0
    }

    /// Checks values that came from a file.
    pub(super) fn checked(values: [u32; Self::COUNT]) -> Result<Self, String> {
        for ((name, value), largest) in Self::NAMES.iter().zip(values).zip(Self::LARGEST) {
            if value > largest {
                return Err(format!("{name} is {value}, but can be at most {largest}"));
            }
        }
        if let Some(number) = (0..=6).find(|number| !values[3..10].contains(number)) {
            return Err(format!(
                "rank1 to rank7 must hold each number from 0 to 6 once, but {number} is missing"
            ));
        }
        Ok(Self(values.map(|value| value as u8)))
    }
}

/// A number from a file, if it is whole and not negative.
pub(super) fn whole(number: f64) -> Option<u32> {
    Some(number as u32).filter(|&whole| f64::from(whole) == number)
}
