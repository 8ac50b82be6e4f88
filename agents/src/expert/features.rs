//! What the policy knows of a move. It all follows from the table and the mover's own hand.

use std::array::from_fn;

use super::table::{Play, Table};
use crate::tile_set::TileSet;

/// How many values each of a move's features takes, in the order of [`View::features`].
const SIZES: [usize; 9] = [SUIT, SUIT + 1, SUIT, 27, 32, 13 * 13, 6 * 13, 64, 16];
/// Likewise for the features that are the same for every move.
const SHARED_SIZES: [usize; 3] = [64, 23, 64];
/// The ways that one number can stand: the tiles held, the tiles unseen, and how many the next seat may hold.
const SUIT: usize = 5 * 8 * 4;

const SHARED_STARTS: ([usize; SHARED_SIZES.len()], usize) = starts(SHARED_SIZES, starts(SIZES, 0).1);
/// Each value of each feature has a row of weights.
pub(super) const ROWS: usize = SHARED_STARTS.1;

/// The first row of each feature, and the row after the last.
const fn starts<const N: usize>(sizes: [usize; N], mut next: usize) -> ([usize; N], usize) {
    let (mut starts, mut feature) = ([0; N], 0);
    while feature < N {
        starts[feature] = next;
        next += sizes[feature];
        feature += 1;
    }
    (starts, next)
}

/// A position as the seat to move sees it. What it says of each number is a byte of one word, so that all
/// seven are worked out at once.
pub(super) struct View<'a> {
    table: &'a Table,
    hand: TileSet,
    unseen: TileSet,
    own_counts: [u8; 8],
    /// The part of the number's `SUIT` value that no move changes.
    others: [u8; 8],
    /// The unseen tiles that show the number, if the next seat may hold any.
    threats: [u8; 8],
    /// Whether the partner lacks the number, as 4, and whether the seat before does, as 1.
    lacks: [u8; 8],
    /// Whether the next seat has exposed the number, as 8, and whether the partner has, as 1.
    favours: [u8; 8],
    /// The pips that its side is likely to hold, less the other side's.
    excess_pips: i32,
}

impl<'a> View<'a> {
    #[inline(always)]
    pub fn new(table: &'a Table, hand: TileSet) -> Self {
        let (unseen, pips) = (table.unplayed - hand, hand.pips());
        let tiles = |seat: usize| i32::from(table.hand_sizes[seat % 4]);
        let others = tiles(table.turn + 2) - tiles(table.turn + 1) - tiles(table.turn + 3);
        let [next, partner, previous] = [1, 2, 3].map(|turns| table.seat_after(turns));
        let (counts, may_hold) = (unseen.counts(), &table.may_hold);
        Self {
            table,
            hand,
            unseen,
            own_counts: hand.counts(),
            others: from_fn(|number| counts[number] * 4 + may_hold[next][number].min(3)),
            threats: from_fn(|number| if may_hold[next][number] == 0 { 0 } else { counts[number] }),
            lacks: from_fn(|number| {
                u8::from(may_hold[partner][number] == 0) * 4 + u8::from(may_hold[previous][number] == 0)
            }),
            favours: from_fn(|number| table.exposed[next][number] * 8 + table.exposed[partner][number]),
            excess_pips: pips + others * (table.unplayed_pips - pips) / unseen.len().max(1) as i32,
        }
    }

    #[inline(always)]
    pub fn shared_features(&self) -> [usize; SHARED_SIZES.len()] {
        let size = |turns| usize::from(self.table.hand_sizes[self.table.seat_after(turns)].clamp(1, 8) - 1);
        let values = [size(0) * 8 + size(1), self.table.stock.min(22).into(), size(2) * 8 + size(3)];
        from_fn(|feature| SHARED_STARTS.0[feature] + values[feature])
    }

    #[inline(always)]
    pub fn features(&self, play: Play) -> [usize; SIZES.len()] {
        let Play { joined, exposed, other } = play;
        let hand = self.hand - TileSet::one(play.tile());
        let of = |bytes: &[u8; 8], number: u8| usize::from(bytes[usize::from(number % 8)]);
        let own =
            |number| of(&self.own_counts, number) - usize::from((number == joined) | (number == exposed));
        let end = |number| own(number).min(4) * 32 + of(&self.others, number);
        let place = |tile| usize::from(hand.has(tile)) + 2 * usize::from(self.unseen.has(tile));
        let (differ, weight) = (usize::from(exposed != other), joined + exposed);
        let threats = of(&self.threats, exposed) + differ * of(&self.threats, other);
        let values = [
            end(exposed),
            end(other) * differ + SUIT * (1 - differ),
            end(joined) / 4 * 4 + place([joined, joined]) + 3 * usize::from(joined == exposed),
            place([exposed, exposed]) * 9 + place([other, other]) * 3 + place([exposed, other]),
            (hand.numbers() * 4 + hand.doubles().min(3)) as usize,
            usize::from(weight) * 13
                + ((self.excess_pips - i32::from(weight)).clamp(-26, 25) + 26) as usize / 4,
            (own(exposed) + differ * own(other)).min(5) * 13 + threats.min(12),
            of(&self.favours, joined) * 4 + of(&self.favours, exposed) * 2 + of(&self.favours, other),
            of(&self.lacks, exposed) * 2 + of(&self.lacks, other),
        ];
        from_fn(|feature| const { starts(SIZES, 0).0 }[feature] + values[feature])
    }
}
