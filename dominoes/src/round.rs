//! One round, from the deal to its ending.

mod places;

use std::{cmp::Ordering, hint::select_unpredictable, iter, mem};

pub(crate) use self::places::Options;
use self::places::Places;
use crate::{Action, Deal, Ends, Event, Move, Rules, Tile, ends::Moves, rules::MAX_SEATS};

/// Enough history for nearly every round, so that a match allocates it once.
const USUAL_EVENTS: usize = 64;

/// A round with nothing hidden: its deal, its history, and where that leaves the tiles.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Round {
    rules: Rules,
    deal: Deal,
    free_opener: Option<usize>,
    /// The tiles that show each number.
    suits: [Places; 7],
    hands: [Places; MAX_SEATS],
    drawn: [Places; MAX_SEATS],
    /// The place in the deal of the next tile to draw.
    stock_top: usize,
    /// The tiles that may open the round.
    openings: Places,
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
        /// The side with fewer pips in hand; `None` if they have as many.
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

impl Round {
    /// The round before its first tile. The deal must give a tile to every seat of the rules.
    pub(crate) fn new(rules: Rules, deal: Deal, free_opener: Option<usize>) -> Self {
        Self::reusing(Vec::with_capacity(USUAL_EVENTS), rules, deal, free_opener)
    }

    /// Becomes the round that follows it.
    pub(crate) fn deal_again(&mut self, deal: Deal) {
        *self = Self::reusing(mem::take(&mut self.events), self.rules, deal, self.next_opener());
    }

    fn reusing(mut events: Vec<Event>, rules: Rules, deal: Deal, free_opener: Option<usize>) -> Self {
        events.clear();
        let mut stock_top = 0;
        let hands = deal.hand_sizes.map(|size| {
            stock_top += size;
            Places::range(stock_top - size, stock_top)
        });
        let (turn, openings) = free_opener.map(|seat| (seat, hands[seat])).unwrap_or_else(|| {
            let highest = (0..stock_top).max_by_key(|&place| deal.tiles[place].opening_rank()).unwrap_or(0);
            (hands.iter().position(|hand| hand.has(highest)).unwrap_or(0), Places::one(highest))
        });
        Self {
            rules,
            deal,
            free_opener,
            suits: Places::suits(&deal.tiles),
            hands,
            drawn: Default::default(),
            stock_top,
            openings,
            ends: Ends::default(),
            turn,
            passes_in_a_row: 0,
            events,
            ending: None,
        }
    }

    /// The tiles as they were dealt.
    pub fn deal(&self) -> &Deal {
        &self.deal
    }

    /// The seat that won the right to open with any tile; `None` if the highest tile dealt had to open.
    pub fn free_opener(&self) -> Option<usize> {
        self.free_opener
    }

    /// A seat's tiles now, in the order received.
    pub fn hand(&self, seat: usize) -> impl ExactSizeIterator<Item = Tile> {
        self.tiles(self.hands.get(seat).copied().unwrap_or_default())
    }

    /// The tiles that a seat has drawn, oldest first.
    pub(crate) fn drawn(&self, seat: usize) -> impl Iterator<Item = Tile> {
        self.tiles(self.drawn[seat])
    }

    fn tiles(&self, places: Places) -> impl ExactSizeIterator<Item = Tile> {
        places.map(|place| self.deal.tiles[place])
    }

    /// The tiles that nobody has received, in drawing order.
    pub fn stock(&self) -> &[Tile] {
        &self.deal.tiles[self.stock_top..]
    }

    /// The pips in a side's hands.
    pub fn pips(&self, side: usize) -> u32 {
        self.weight(side) + self.weight(side + 2)
    }

    fn weight(&self, seat: usize) -> u32 {
        self.hand(seat).map(|tile| u32::from(tile.weight())).sum()
    }

    /// What its winner scores; 0 if it has none.
    pub fn points(&self) -> u32 {
        let winner = self.ending.and_then(Ending::winner);
        winner.map_or(0, |side| if self.rules.counts_pips() { self.pips(1 - side) } else { 1 })
    }

    fn next_opener(&self) -> Option<usize> {
        match self.ending.filter(|_| self.rules.counts_pips())? {
            Ending::WentOut { seat } => Some(seat),
            Ending::Blocked { winner } => {
                (winner?..self.rules.seats()).step_by(2).min_by_key(|&seat| self.weight(seat))
            }
        }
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
        iter::successors(Some(Self::new(self.rules, self.deal, self.free_opener)), move |before| {
            let mut after = before.clone();
            after.act(events.next()?.action());
            Some(after)
        })
    }

    /// The legal moves of the seat to move, in the order of [`Ends::moves`].
    pub(crate) fn options(&self) -> Options {
        let hand = self.hands[self.turn];
        match *self.ends.numbers() {
            [a, b] => {
                let [lower, higher] =
                    [a.min(b), a.max(b)].map(|number| hand & self.suits[usize::from(number)]);
                Options::new(lower, select_unpredictable(a == b, Places::default(), higher))
            }
            _ => Options::new(self.openings, Places::default()),
        }
    }

    pub(crate) fn moves(&self) -> Moves {
        self.options().map(|(place, higher)| self.ends.join_by_rank(self.deal.tiles[place], higher)).collect()
    }

    /// What the seat to move must do when it has no move.
    pub(crate) fn action_when_stuck(&self) -> Action {
        if self.rules.draws() && self.stock_top < Tile::COUNT { Action::Draw } else { Action::Pass }
    }

    /// Does one of [`moves`](Self::moves) or, if there are none, [`action_when_stuck`](Self::action_when_stuck).
    pub(crate) fn act(&mut self, action: Action) {
        match action {
            Action::Play(play) => {
                let place = self.deal.tiles.iter().position(|&tile| tile == play.tile());
                self.lay(place.unwrap_or_default(), play);
            }
            Action::Draw => self.draw(1),
            Action::Pass => self.pass(),
        }
    }

    /// Makes one of the [`options`](Self::options).
    #[inline(always)]
    pub(crate) fn take(&mut self, (place, higher): (usize, bool)) {
        self.lay(place, self.ends.join_by_rank(self.deal.tiles[place], higher));
    }

    #[inline(always)]
    fn lay(&mut self, place: usize, play: Move) {
        self.events.push(Event::new(self.turn, Action::Play(play)));
        self.hands[self.turn].remove(place);
        if self.hands[self.turn] == Places::default() {
            self.ending = Some(Ending::WentOut { seat: self.turn });
        }
        self.ends = self.ends.after(play);
        self.passes_in_a_row = 0;
        self.end_turn();
    }

    /// For a seat without a move: draws until a tile fits, or passes if it cannot draw.
    #[inline(always)]
    pub(crate) fn get_unstuck(&mut self) {
        let (Action::Draw, &[a, b]) = (self.action_when_stuck(), self.ends.numbers()) else {
            return self.pass();
        };
        let mut fits = (self.suits[usize::from(a)] | self.suits[usize::from(b)])
            & Places::range(self.stock_top, Tile::COUNT);
        self.draw(fits.next().map_or(Tile::COUNT, |place| place + 1) - self.stock_top);
    }

    #[inline(always)]
    fn draw(&mut self, count: usize) {
        self.events.extend(iter::repeat_n(Event::new(self.turn, Action::Draw), count));
        let places = Places::range(self.stock_top, self.stock_top + count);
        self.hands[self.turn] = self.hands[self.turn] | places;
        self.drawn[self.turn] = self.drawn[self.turn] | places;
        self.stock_top += count;
    }

    #[inline(always)]
    fn pass(&mut self) {
        self.events.push(Event::new(self.turn, Action::Pass));
        self.passes_in_a_row += 1;
        if self.passes_in_a_row == self.rules.seats() {
            let winner = match self.pips(0).cmp(&self.pips(1)) {
                Ordering::Less => Some(0),
                Ordering::Equal => None,
                Ordering::Greater => Some(1),
            };
            self.ending = Some(Ending::Blocked { winner });
        }
        self.end_turn();
    }

    fn end_turn(&mut self) {
        self.turn = select_unpredictable(self.turn + 1 == self.rules.seats(), 0, self.turn + 1);
    }
}

#[cfg(test)]
mod tests;
