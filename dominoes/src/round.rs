//! One round, from the deal to its ending.

use std::{array, iter};

use crate::{Action, Deal, Ends, Event, Move, Tile, ends::Moves, rules::SEATS, tile::Tiles};

/// Enough history for nearly every round, so that it allocates once.
const USUAL_EVENTS: usize = 64;

/// A round with nothing hidden: its deal, its history, and where that leaves the tiles.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Round {
    pub(crate) deal: Deal,
    pub(crate) hands: [Tiles; SEATS],
    /// The tiles that each seat has drawn.
    pub(crate) drawn: [Tiles; SEATS],
    ends: Ends,
    turn: usize,
    passes_in_a_row: usize,
    events: Vec<Event>,
    ending: Option<Ending>,
}

/// How a round ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// A seat played its last tile.
    WentOut {
        /// That seat.
        seat: usize,
    },
    /// Every seat passed in turn.
    Blocked {
        /// The side with the lighter hand; `None` if they weigh the same.
        winner: Option<usize>,
    },
}

impl Ending {
    /// The side that won; `None` for a tie.
    pub fn winner(self) -> Option<usize> {
        match self {
            Self::WentOut { seat } => Some(seat % 2),
            Self::Blocked { winner } => winner,
        }
    }
}

/// Any double opens before any other tile; then the heavier; then the one with the higher half.
fn opening_rank(tile: Tile) -> (bool, u8, u8) {
    (tile.is_double(), tile.weight(), tile.high())
}

impl Round {
    /// The round before its first tile. Every hand of the deal must hold a tile.
    pub(crate) fn new(deal: Deal) -> Self {
        let mut dealt = deal.hands();
        let hands: [Tiles; SEATS] = array::from_fn(|_| dealt.next().into_iter().flatten().copied().collect());
        let opener = (0..SEATS).max_by_key(|&seat| hands[seat].iter().copied().map(opening_rank).max());
        Self {
            deal,
            hands,
            drawn: Default::default(),
            ends: Ends::default(),
            turn: opener.unwrap_or(0),
            passes_in_a_row: 0,
            events: Vec::with_capacity(USUAL_EVENTS),
            ending: None,
        }
    }

    /// The tiles as they were dealt.
    pub fn deal(&self) -> &Deal {
        &self.deal
    }

    /// Each seat's tiles now, in the order received.
    pub fn hands(&self) -> impl Iterator<Item = &[Tile]> {
        self.hands.iter().map(Tiles::as_slice)
    }

    /// The tiles of the seat to move, in the order received.
    pub fn hand_to_move(&self) -> &[Tile] {
        &self.hands[self.turn]
    }

    /// The tiles left to draw, in drawing order.
    pub fn stock(&self) -> &[Tile] {
        &self.deal.stock()[self.drawn.iter().map(Tiles::len).sum()..]
    }

    /// The open ends.
    pub fn ends(&self) -> Ends {
        self.ends
    }

    /// The seat to move.
    pub fn turn(&self) -> usize {
        self.turn
    }

    /// What has happened, oldest first.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// How the round ended; `None` while it goes on.
    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// Each event, with the tile that it played or drew.
    pub fn events_with_tiles(&self) -> impl Iterator<Item = (Event, Option<Tile>)> {
        let mut stock = self.deal.stock().iter().copied();
        self.events.iter().map(move |&event| match event.action() {
            Action::Play(play) => (event, Some(play.tile())),
            Action::Draw => (event, stock.next()),
            Action::Pass => (event, None),
        })
    }

    /// The round as dealt, and then after each of its events.
    pub fn positions(&self) -> impl Iterator<Item = Self> {
        let mut events = self.events.iter();
        iter::successors(Some(Self::new(self.deal)), move |before| {
            let mut after = before.clone();
            after.act(events.next()?.action());
            Some(after)
        })
    }

    /// The legal moves of the seat to move.
    pub(crate) fn moves(&self) -> Moves {
        let hand = self.hand_to_move();
        if self.events.is_empty() {
            let opening = hand.iter().copied().max_by_key(|&tile| opening_rank(tile));
            return self.ends.moves(opening.as_slice());
        }
        self.ends.moves(hand)
    }

    /// What the seat to move must do when it has no move.
    pub(crate) fn action_when_stuck(&self) -> Action {
        if self.stock().is_empty() { Action::Pass } else { Action::Draw }
    }

    /// Does one of [`moves`](Self::moves) or, if there are none, [`action_when_stuck`](Self::action_when_stuck).
    pub(crate) fn act(&mut self, action: Action) {
        self.events.push(Event::new(self.turn, action));
        match action {
            Action::Play(play) => self.play(play),
            Action::Draw => self.draw(),
            Action::Pass => self.pass(),
        }
    }

    fn play(&mut self, play: Move) {
        let hand = &mut self.hands[self.turn];
        hand.retain(|tile| *tile != play.tile());
        if hand.is_empty() {
            self.ending = Some(Ending::WentOut { seat: self.turn });
        }
        self.ends = self.ends.after(play);
        self.passes_in_a_row = 0;
        self.turn = (self.turn + 1) % SEATS;
    }

    fn draw(&mut self) {
        let tile = self.stock()[0];
        self.hands[self.turn].push(tile);
        self.drawn[self.turn].push(tile);
    }

    fn pass(&mut self) {
        self.passes_in_a_row += 1;
        if self.passes_in_a_row == SEATS {
            let weights = self.hands.each_ref().map(|hand| hand.iter().map(|tile| tile.weight()).sum::<u8>());
            let winner = (weights[0] != weights[1]).then_some(usize::from(weights[1] < weights[0]));
            self.ending = Some(Ending::Blocked { winner });
        }
        self.turn = (self.turn + 1) % SEATS;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tile::tiles;

    /// A deal of these hands, whose stock starts with `top` and goes on in the set's order.
    fn round(hands: [&str; 2], top: &str) -> Round {
        let mut order = tiles(&format!("{} {} {top}", hands[0], hands[1]));
        let rest: Vec<Tile> = Tile::ALL.into_iter().filter(|tile| !order.contains(tile)).collect();
        order.extend(rest);
        Round::new(Deal {
            tiles: order.into_inner().unwrap(),
            hand_sizes: hands.map(|hand| tiles(hand).len()),
        })
    }

    /// Plays to the end, each seat making its first legal move.
    fn play_out(mut round: Round) -> Round {
        while round.ending().is_none() {
            let first = round.moves().first().copied();
            round.act(first.map_or(round.action_when_stuck(), Action::Play));
        }
        round
    }

    #[test]
    fn the_highest_double_opens_and_failing_that_the_heaviest_tile() {
        for (hands, seat, tile) in [
            (["6-5 1-1", "0-0 2-2"], 1, "2-2"),
            (["6-5 6-4", "0-0 1-0"], 1, "0-0"),
            (["6-0 5-4", "6-2 1-0"], 0, "5-4"),
            (["5-4 1-0", "2-0 6-3"], 1, "6-3"),
        ] {
            let round = round(hands, "");
            let moves: Vec<Tile> = round.moves().iter().map(|play| play.tile()).collect();
            assert_eq!((round.turn(), moves.as_slice()), (seat, tiles(tile).as_slice()));
        }
    }

    #[test]
    fn a_stuck_seat_draws_until_a_tile_fits_and_going_out_wins() {
        let round = play_out(round(["6-6 3-1", "5-4 2-0"], "1-0 6-3"));
        let story: Vec<_> =
            round.events_with_tiles().map(|(event, tile)| (event.seat(), tile.unwrap())).collect();
        let expected: Vec<_> = [0, 1, 1, 1, 0].into_iter().zip(tiles("6-6 1-0 6-3 6-3 3-1")).collect();
        assert_eq!(story, expected);
        assert_eq!(round.ending(), Some(Ending::WentOut { seat: 0 }));
    }

    #[test]
    fn a_dead_line_costs_the_next_seat_the_whole_stock_and_the_lighter_hand_wins() {
        // The 18 tiles off the line weigh 90, and seat 1 keeps 40 of that besides `last`.
        for (last, winner) in [("4-0", Some(1)), ("5-0", None), ("5-1", Some(0))] {
            let second = format!("6-0 6-1 3-2 6-4 6-5 5-5 4-4 5-3 5-2 4-3 {last}");
            let mut round = round(["6-6 1-0 6-2 6-3 5-4 0-0", &second], "");
            for tile in tiles("6-6 6-0 1-0 6-1 6-2 3-2 6-3 6-4 5-4 6-5") {
                round.act(Action::Play(round.ends().join(tile, 0).unwrap()));
            }
            let round = play_out(round);
            let mut expected = vec![Event::new(0, Action::Draw); 11];
            expected.extend([Event::new(0, Action::Pass), Event::new(1, Action::Pass)]);
            assert_eq!(round.events()[10..], expected);
            assert_eq!(round.ending(), Some(Ending::Blocked { winner }));
        }
    }
}
