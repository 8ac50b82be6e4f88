//! The open ends of the line, and the moves that they allow.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;

use crate::Tile;

/// Room for a move with every tile, and a second one with the tile that fits both ends.
pub(crate) type Moves = ArrayVec<Move, { Tile::COUNT + 1 }>;

/// A tile laid at one end of the line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    tile: Tile,
    end: u8,
    on: Option<u8>,
}

impl Move {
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
        self.on
    }

    /// The number that its end shows afterwards; `None` for a round's first tile, which shows both.
    pub fn exposed(self) -> Option<u8> {
        self.on.map(|on| self.tile.weight() - on)
    }
}

/// The numbers at the ends of the line. The default is the empty table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ends(Option<[u8; 2]>);

impl Ends {
    /// The numbers by end index; empty before the first tile.
    pub fn numbers(&self) -> &[u8] {
        self.0.as_ref().map_or(&[], |numbers| numbers)
    }

    /// The ends once `play`, a move listed for these ends, is made.
    #[must_use]
    pub fn after(self, play: Move) -> Self {
        match (self.0, play.exposed()) {
            (Some([a, b]), Some(exposed)) => {
                Self(Some(select_unpredictable(play.end == 0, [exposed, b], [a, exposed])))
            }
            _ => Self(Some(play.tile.halves())),
        }
    }

    /// The move that lays `tile` at `end`, if it fits there.
    pub(crate) fn join(self, tile: Tile, end: usize) -> Option<Move> {
        let on = match self.0 {
            Some(numbers) => Some(*numbers.get(end).filter(|&&number| tile.has(number))?),
            None if end == 0 => None,
            None => return None,
        };
        Some(Move { tile, end: end as u8, on })
    }

    /// The move that joins `tile` to the lower or the higher of the two numbers, which it must fit.
    pub(crate) fn join_by_rank(self, tile: Tile, higher: bool) -> Move {
        let end = self.0.map_or(0, |numbers| u8::from((numbers[1] < numbers[0]) != higher));
        Move { tile, end, on: self.0.map(|[a, b]| select_unpredictable(end == 0, a, b)) }
    }

    /// The legal moves of a hand. Stored matches are indexes into this list, and the contract
    /// promises its order, so the order can never change.
    pub(crate) fn moves(self, hand: &[Tile]) -> Moves {
        let Some([a, b]) = self.0 else {
            return hand.iter().map(|&tile| self.join_by_rank(tile, false)).collect();
        };
        let mut moves = Moves::new();
        for &tile in hand {
            if tile.has(a.min(b)) {
                moves.push(self.join_by_rank(tile, false));
            }
            if a != b && tile.has(a.max(b)) {
                moves.push(self.join_by_rank(tile, true));
            }
        }
        moves
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tile::tiles;

    fn listed(numbers: [u8; 2], hand: &str) -> Vec<String> {
        let moves = Ends(Some(numbers)).moves(&tiles(hand));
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
        let ends = empty.after(empty.moves(&tiles("2-5"))[0]);
        assert_eq!(ends.numbers(), [5, 2]);
        assert_eq!(ends.after(ends.moves(&tiles("2-0"))[0]).numbers(), [5, 0]);
    }
}
