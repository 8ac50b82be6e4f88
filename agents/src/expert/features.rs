//! What the policy knows of a move. It all follows from the table and the mover's own hand.

use std::{array::from_fn, sync::LazyLock};

use boneyard_dominoes::{Cross, Tile};

use super::{
    layout::{Layout, Play, other_end},
    table::Table,
};
use crate::tile_set::{Halves, Tally, TileSet, tile_of};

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

/// By an end's number, and the count of the other ends modulo five: the tiles that score there.
static SCORERS: LazyLock<[[TileSet; 5]; 7]> = LazyLock::new(|| {
    let scorers = |number: u8, rest: u8| {
        let count = |tile: &Tile| if tile.is_double() { tile.weight() } else { tile.weight() - number };
        Tile::ALL
            .into_iter()
            .filter(|tile| tile.has(number) && (rest + count(tile)).is_multiple_of(5))
            .collect()
    };
    from_fn(|number| from_fn(|rest| scorers(number as u8, rest as u8)))
});

/// A position as the seat to move sees it.
pub(super) struct View<'a> {
    table: &'a Table,
    hand: TileSet,
    unseen: TileSet,
    own_tally: Tally,
    unseen_tally: Tally,
    /// The next seat, the partner and the seat before. With two seats, the partner is this one.
    seats: [usize; 3],
    /// The pips that decide a blocked round: what its side is likely to hold, less the other side's.
    excess_pips: i32,
    /// In 256ths. It brings pips of any set into the range of the double-six set.
    pip_scale: i32,
}

impl<'a> View<'a> {
    #[inline(always)]
    pub fn new(table: &'a Table, hand: TileSet) -> Self {
        let (unseen, own_tally) = (table.unplayed - hand, hand.tally());
        let unseen_tally = unseen.tally();
        let [next, partner, previous] =
            [1, 2, 3].map(|turns| i32::from(table.hand_sizes[(table.turn + turns) % 4]));
        let others =
            if table.rules.lightest_hand_wins() { -next.min(previous) } else { partner - next - previous };
        Self {
            table,
            hand,
            unseen,
            own_tally,
            unseen_tally,
            seats: [1, 2, 3].map(|turns| table.seat_after(turns)),
            excess_pips: own_tally.pips() as i32
                + others * unseen_tally.pips() as i32 / unseen_tally.tiles().max(1) as i32,
            pip_scale: if table.rules.highest_number() > Tile::HIGHEST_NUMBER { 171 } else { 256 },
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
        let Play { joined, exposed, .. } = play;
        let (hand, own) = (self.hand - TileSet::one(play.tile()), self.own_tally - Tally::of(play.tile()));
        let of_the_ends = match self.table.layout {
            Layout::Line(ends) => self.on_a_line(play, other_end(ends, play), hand, own),
            Layout::Cross(cross) => self.on_a_cross(cross.after(tile_of(play.tile()), play.end.into()), hand),
        };
        let weight = i32::from(joined + exposed);
        let [weight, excess] = [weight, self.excess_pips - weight].map(|pips| (pips * self.pip_scale) >> 8);
        let values = [
            self.suit(exposed, own),
            of_the_ends[0],
            self.suit(joined, own) / 4 * 4
                + self.place([joined, joined], hand)
                + 3 * usize::from(joined == exposed),
            of_the_ends[1],
            (own.numbers().min(7) * 4 + own.doubles().min(3)) as usize,
            weight as usize * 13 + (excess.clamp(-26, 25) + 26) as usize / 4,
            of_the_ends[2],
            of_the_ends[3],
            of_the_ends[4],
        ];
        from_fn(|feature| const { starts(SIZES, 0).0 }[feature] + values[feature])
    }

    /// The other end; where the doubles and the tile of both ends are; who can answer; and who has played or lacked what.
    #[inline(always)]
    fn on_a_line(
        &self,
        Play { joined, exposed, .. }: Play,
        other: u8,
        hand: TileSet,
        own: Tally,
    ) -> [usize; 5] {
        let ([next, partner, previous], differ) = (self.seats, usize::from(exposed != other));
        let threats =
            |number| usize::from(self.may_hold(next, number) > 0) * self.unseen_tally.showing(number);
        let has_exposed =
            |seat: usize, number: u8| usize::from(self.table.exposed[seat % 4] >> (number % 16) & 1);
        let favours = |number| has_exposed(next, number) * 8 + has_exposed(partner, number);
        let lacks = |number| {
            usize::from(self.may_hold(partner, number) == 0) * 4
                + usize::from(self.may_hold(previous, number) == 0)
        };
        let place = |tile| self.place(tile, hand);
        [
            self.suit(other, own) * differ + SUIT * (1 - differ),
            place([exposed, exposed]) * 9 + place([other, other]) * 3 + place([exposed, other]),
            (own.showing(exposed) + differ * own.showing(other)).min(5) * 13
                + (threats(exposed) + differ * threats(other)).min(12),
            favours(joined) * 4 + favours(exposed) * 2 + favours(other),
            lacks(exposed) * 2 + lacks(other),
        ]
    }

    /// Who can answer; what it scores, and could next; what the answer could score; the count; and whether any answer does.
    #[inline(always)]
    fn on_a_cross(&self, after: Cross, hand: TileSet) -> [usize; 5] {
        let (mut fitting, mut scorers, mut lacked) = <(TileSet, TileSet, TileSet)>::default();
        for (end, &number) in after.numbers().iter().enumerate() {
            fitting = fitting | TileSet::suit(number);
            scorers = scorers | SCORERS[usize::from(number % 7)][usize::from(after.count_without(end) % 5)];
            if self.may_hold(self.seats[0], number) == 0 {
                lacked = lacked | TileSet::suit(number);
            }
        }
        let (theirs, count) = (self.unseen - lacked, after.count() as usize);
        let [answers, threats] = [fitting, scorers].map(|tiles| (theirs & tiles).len() as usize);
        let their_size = usize::from(self.table.hand_sizes[self.seats[0] % 4]);
        let likely_threats = 4 * threats * their_size / self.unseen_tally.tiles().max(1) as usize;
        let fives = self.table.rules.points_for(after.count()) as usize / 5;
        [
            answers.min(15) * 10 + (hand & fitting).len().min(9) as usize,
            fives.min(8) * 3 + (hand & scorers).len().min(2) as usize,
            likely_threats.min(8) * 8 + (count / 4).min(7),
            count.min(31) * 2 + usize::from(after.numbers().len() > 2),
            threats.min(3) * 4 + answers.min(3),
        ]
    }

    /// How a number stands after the move, as one of `SUIT` values.
    #[inline(always)]
    fn suit(&self, number: u8, own: Tally) -> usize {
        own.showing(number).min(4) * 32
            + self.unseen_tally.showing(number).min(7) * 4
            + self.may_hold(self.seats[0], number).min(3)
    }

    /// 0 on the table, 1 in the hand, and 2 unseen.
    #[inline(always)]
    fn place(&self, tile: Halves, hand: TileSet) -> usize {
        usize::from(hand.has(tile)) + 2 * usize::from(self.unseen.has(tile))
    }

    #[inline(always)]
    fn may_hold(&self, seat: usize, number: u8) -> usize {
        self.table.may_hold[seat % 4][usize::from(number % 16)].into()
    }
}
