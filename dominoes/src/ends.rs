//! The open ends of the table, and the moves that they allow.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;

use crate::{Cross, Rules, Tile, tile::MAX_TILES};

/// Room for any hand's moves: one with each tile on an empty table, or seven on each of four ends.
pub(crate) type Moves = ArrayVec<Move, { Tile::COUNT }>;

/// A tile laid at one end of the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    tile: Tile,
    /// Two bytes, so that a move is copied as one word.
    end: u16,
    /// The number that it joins. A first move tells the table's shape instead, so that any history can be followed from
    /// [`Ends::default`].
    joint: u8,
}

const STARTS_LINE: u8 = 100;
const STARTS_CROSS: u8 = 200;

impl Move {
    /// A filler for a place that is not read.
    pub(crate) const ANY: Self = Self { tile: Tile::ALL[0], end: 0, joint: STARTS_LINE };

    /// The tile.
    pub fn tile(self) -> Tile {
        self.tile
    }

    /// The index of the end that it joins; 0 for a round's first tile.
    pub fn end(self) -> usize {
        self.end.into()
    }

    /// The number that it joins; `None` for a round's first tile.
    pub fn on(self) -> Option<u8> {
        (self.joint < STARTS_LINE).then_some(self.joint)
    }

    /// The number that its end shows afterwards; `None` for a round's first tile, which shows both.
    pub fn exposed(self) -> Option<u8> {
        self.on().map(|on| self.tile.weight() - on)
    }
}

/// The numbers at the open ends: two, or in `fives` up to four. The default is the empty table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ends(Shape);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Shape {
    #[default]
    Empty,
    Line([u8; 2]),
    Cross(Cross),
}

impl Ends {
    /// The table of these rules before the first tile.
    #[doc(hidden)]
    pub fn empty(rules: &Rules) -> Self {
        Self(if rules.has_spinner() { Shape::Cross(Cross::default()) } else { Shape::Empty })
    }

    /// The numbers by end index; empty before the first tile.
    #[inline]
    pub fn numbers(&self) -> &[u8] {
        match &self.0 {
            Shape::Empty => &[],
            Shape::Line(numbers) => numbers,
            Shape::Cross(cross) => cross.numbers(),
        }
    }

    /// What the ends add up to in `fives`; `None` where they are not counted.
    pub fn count(&self) -> Option<u32> {
        match &self.0 {
            Shape::Cross(cross) => Some(cross.count()),
            Shape::Empty | Shape::Line(_) => None,
        }
    }

    /// What each end adds to that, by its index. A spinner that lies alone is both ends, and is given for each.
    #[doc(hidden)]
    pub fn counts(&self) -> [u8; 4] {
        if let Shape::Cross(cross) = &self.0 { cross.counts() } else { [0; 4] }
    }

    /// The ends once `play`, a move listed for these ends, is made.
    #[inline]
    #[must_use]
    pub fn after(mut self, play: Move) -> Self {
        self.lay(play);
        self
    }

    /// The same in place, which for a line writes two bytes.
    #[inline(always)]
    #[doc(hidden)]
    pub fn lay(&mut self, play: Move) {
        match (&mut self.0, play.joint) {
            (Shape::Line(numbers), on @ ..STARTS_LINE) => {
                let ([a, b], exposed) = (*numbers, play.tile.weight() - on);
                *numbers = select_unpredictable(play.end == 0, [exposed, b], [a, exposed]);
            }
            (Shape::Cross(cross), ..STARTS_LINE) => *cross = cross.after(play.tile, play.end()),
            (shape, STARTS_CROSS) => *shape = Shape::Cross(Cross::default().after(play.tile, 0)),
            (shape, _) => *shape = Shape::Line(play.tile.halves()),
        }
    }

    /// The move that lays `tile` at `end`, if it fits there.
    #[inline]
    #[doc(hidden)]
    pub fn join(&self, tile: Tile, end: usize) -> Option<Move> {
        let joint = match (self.numbers(), &self.0) {
            ([], _) if end > 0 => return None,
            ([], Shape::Cross(_)) => STARTS_CROSS,
            ([], _) => STARTS_LINE,
            (numbers, _) => *numbers.get(end).filter(|&&number| tile.has(number))?,
        };
        Some(Move { tile, end: end as u16, joint })
    }

    /// Lays a tile at each of `ends` in turn, and writes the moves to `plays`. Fails with the index of one that does not fit.
    #[inline(never)]
    pub(crate) fn follow<N: Copy + Into<u32>>(
        mut self,
        tiles: &[Tile; MAX_TILES],
        ends: &[N],
        plays: &mut [Move; MAX_TILES],
    ) -> Result<Self, usize> {
        let mut rest = 0..ends.len().min(MAX_TILES);
        let [mut a, mut b] = loop {
            if let Some(line) = self.line() {
                break line;
            }
            let Some(at) = rest.next() else { return Ok(self) };
            plays[at] = self.join(tiles[at], ends[at].into() as usize).ok_or(at)?;
            self.lay(plays[at]);
        };
        // The same for a line, whose two numbers can stay in registers.
        for at in rest {
            let (tile, end) = (tiles[at], ends[at].into());
            let joint = select_unpredictable(end == 0, a, b);
            let exposed = tile.weight().wrapping_sub(joint);
            if (end > 1) | !tile.has(joint) {
                return Err(at);
            }
            (a, b) = (select_unpredictable(end == 0, exposed, a), select_unpredictable(end == 0, b, exposed));
            plays[at] = Move { tile, end: end as u16, joint };
        }
        Ok(Self(Shape::Line([a, b])))
    }

    /// The two numbers, if the table is a line.
    #[inline]
    pub(crate) fn line(&self) -> Option<[u8; 2]> {
        if let Shape::Line(numbers) = self.0 { Some(numbers) } else { None }
    }

    /// The move that starts a line with `tile`, or joins it to the lower or the higher number, which it must fit.
    #[inline]
    pub(crate) fn join_by_rank(&self, tile: Tile, higher: bool) -> Move {
        let Some([a, b]) = self.line() else { return Move { tile, end: 0, joint: STARTS_LINE } };
        let end = u16::from((b < a) != higher);
        Move { tile, end, joint: select_unpredictable(end == 0, a, b) }
    }

    /// The legal moves of a hand. Stored matches are indexes into this list, and the contract
    /// promises its order, so the order can never change.
    pub(crate) fn moves(self, hand: impl Iterator<Item = Tile>) -> Moves {
        let mut moves = Moves::new();
        match self.0 {
            Shape::Line([a, b]) => {
                // Each tile is written for both numbers, and kept where it fits: a processor cannot guess that.
                let (mut all, mut count) = ([Move::ANY; Tile::COUNT], 0);
                for tile in hand {
                    all[count] = self.join_by_rank(tile, false);
                    count += usize::from(tile.has(a.min(b)));
                    all[count] = self.join_by_rank(tile, true);
                    count += usize::from(tile.has(a.max(b)) & (a != b));
                }
                moves = all.into();
                moves.truncate(count);
            }
            Shape::Cross(cross) if !cross.numbers().is_empty() => {
                let ends = cross.distinct_ends();
                hand.for_each(|tile| {
                    moves.extend(ends.iter().filter_map(|&end| self.join(tile, end.into())))
                });
            }
            _ => moves.extend(hand.filter_map(|tile| self.join(tile, 0))),
        }
        moves
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tile::tiles;

    fn listed(numbers: [u8; 2], hand: &str) -> Vec<String> {
        let moves = Ends(Shape::Line(numbers)).moves(tiles(hand).into_iter());
        moves.iter().map(|play| format!("{}@{}", play.tile(), play.end())).collect()
    }

    #[test]
    fn moves_follow_the_hand_and_join_the_lower_number_first() {
        assert_eq!(listed([6, 3], "6-1 2-2 6-3 3-3"), ["6-1@0", "6-3@1", "6-3@0", "3-3@1"]);
        assert_eq!(listed([3, 6], "6-3"), ["6-3@0", "6-3@1"]);
    }

    #[test]
    fn equal_ends_give_one_move_on_the_lower_index() {
        assert_eq!(listed([4, 4], "4-4 5-4"), ["4-4@0", "5-4@0"]);
    }

    #[test]
    fn the_first_tile_shows_its_higher_half_at_end_zero() {
        let empty = Ends::default();
        let ends = empty.after(empty.moves(tiles("2-5").into_iter())[0]);
        assert_eq!(ends.numbers(), [5, 2]);
        assert_eq!(ends.after(ends.moves(tiles("2-0").into_iter())[0]).numbers(), [5, 0]);
    }
}
