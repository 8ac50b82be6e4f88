//! One round, from the deal to its ending.

mod places;

use std::{
    array,
    hint::{black_box, select_unpredictable},
    iter, mem,
    time::Duration,
};

use self::places::{Options, Places};
use crate::{
    Action, Deal, Ends, Event, LastTile, Move, Observation, Rules, Settlement, Tile, ends::Moves,
    rules::MAX_SEATS,
};

/// Enough history for nearly every round, so that a match allocates it once.
const USUAL_EVENTS: usize = 64;

/// A round with nothing hidden: its deal, its history, and where that leaves the tiles.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Round {
    rules: Rules,
    deal: Deal,
    free_opener: Option<usize>,
    scores_at_deal: [u32; 2],
    scores: [u32; 2],
    /// The tiles that show each number.
    suits: [Places; 10],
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
    settlement: Option<Settlement>,
    /// Whether it has an ending, or a play has won the match.
    is_over: bool,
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
        /// The side with fewer pips or, by [some rules](Rules::lightest_hand_wins), the lightest hand; `None` for a tie.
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
    #[doc(hidden)]
    pub fn new(rules: Rules, deal: Deal, free_opener: Option<usize>, scores: [u32; 2]) -> Self {
        Self::reusing(Vec::with_capacity(USUAL_EVENTS), rules, deal, free_opener, scores)
    }

    /// Becomes the round that follows it.
    #[doc(hidden)]
    pub fn deal_again(&mut self, deal: Deal) {
        let opener = self.settlement.and_then(|settled| settled.opener);
        *self = Self::reusing(mem::take(&mut self.events), self.rules, deal, opener, self.scores);
    }

    #[inline(always)]
    fn reusing(
        mut events: Vec<Event>,
        rules: Rules,
        deal: Deal,
        free_opener: Option<usize>,
        scores: [u32; 2],
    ) -> Self {
        events.clear();
        let mut stock_top = 0;
        let hands = deal.hand_sizes.map(usize::from).map(|size| {
            stock_top += size;
            Places::range(stock_top - size, stock_top)
        });
        let (turn, openings) = free_opener.map(|seat| (seat, hands[seat])).unwrap_or_else(|| {
            let highest = (0..stock_top).max_by_key(|&place| deal.places[place].opening_rank()).unwrap_or(0);
            (hands.iter().position(|hand| hand.has(highest)).unwrap_or(0), Places::one(highest))
        });
        Self {
            rules,
            deal,
            free_opener,
            scores_at_deal: scores,
            scores,
            suits: Places::suits(deal.tiles()),
            hands,
            drawn: Default::default(),
            stock_top,
            openings,
            ends: Ends::empty(&rules),
            turn,
            passes_in_a_row: 0,
            events,
            settlement: None,
            is_over: false,
        }
    }

    /// The rules that it is played under.
    pub fn rules(&self) -> &Rules {
        &self.rules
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

    fn tiles(&self, places: Places) -> impl ExactSizeIterator<Item = Tile> {
        places.map(|place| self.deal.places[place])
    }

    /// The tiles that nobody has received, in drawing order.
    pub fn stock(&self) -> &[Tile] {
        &self.deal.tiles()[self.stock_top..]
    }

    /// The pips in a side's hands.
    pub fn pips(&self, side: usize) -> u32 {
        self.pips_of_seat(side) + self.pips_of_seat(side + 2)
    }

    /// The pips in one hand.
    pub fn pips_of_seat(&self, seat: usize) -> u32 {
        self.hand(seat).map(|tile| u32::from(tile.weight())).sum()
    }

    /// What its winner scores for winning it; 0 if it has none. In `fives`, plays score too.
    pub fn points(&self) -> u32 {
        self.settlement.map_or(0, |settled| settled.points)
    }

    /// Whether its winner has wiped out the other side's points, as in `jamaican`.
    pub fn is_reset(&self) -> bool {
        self.scores == [0, 0] && self.scores_at_deal != [0, 0]
    }

    /// The score of each side when it was dealt.
    pub fn scores_at_deal(&self) -> [u32; 2] {
        self.scores_at_deal
    }

    /// The score of each side now, with all that this round has changed.
    pub fn scores(&self) -> [u32; 2] {
        self.scores
    }

    /// The side that has won the match, if one has.
    pub fn match_winner(&self) -> Option<usize> {
        self.scores.iter().position(|&score| score >= self.rules.target())
    }

    /// What the seat to move may know. It must have a move.
    #[doc(hidden)]
    pub fn observe(&self, move_time: Duration, random: u64) -> Observation {
        let mut seen = Observation::blank(self.rules);
        self.observe_into(&mut seen, move_time, random);
        seen
    }

    /// The same, over an earlier observation of these rules.
    #[inline]
    pub(crate) fn observe_into(&self, seen: &mut Observation, move_time: Duration, random: u64) {
        seen.seat = self.turn;
        seen.hand.clear();
        seen.hand.extend(self.hand(self.turn));
        seen.drawn.clear();
        seen.drawn.extend(self.tiles(self.drawn[self.turn]));
        seen.ends = self.ends;
        seen.moves = self.moves();
        seen.is_opening_free = self.free_opener.is_some();
        seen.history.clone_from(&self.events);
        seen.hand_sizes = array::from_fn(|seat| self.hand(seat).len());
        seen.stock_size = self.stock().len();
        seen.scores = self.scores;
        seen.move_time = move_time;
        seen.random = random;
    }

    #[inline]
    pub(crate) fn prefetch(&self) {
        let events =
            [0, 8, self.events.len().wrapping_sub(1)].map(|at| self.events.get(at).map(|event| event.seat));
        let places = (
            self.deal.places[0],
            self.deal.places[27],
            self.suits[0],
            self.suits[6],
            self.hands[0],
            self.drawn[1],
        );
        black_box((events, places, self.rules.seats(), self.turn, self.stock_top, self.scores, self.is_over));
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

    /// How the round ended; `None` while it goes on, or if a play in `fives` has won the match before its end.
    pub fn ending(&self) -> Option<Ending> {
        self.settlement.map(|settled| settled.ending)
    }

    /// Whether nothing more can happen in it.
    pub fn is_over(&self) -> bool {
        self.is_over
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
        iter::successors(
            Some(Self::new(self.rules, self.deal, self.free_opener, self.scores_at_deal)),
            move |before| {
                let mut after = before.clone();
                after.act(events.next()?.action());
                Some(after)
            },
        )
    }

    /// The legal moves of the seat to move.
    #[doc(hidden)]
    #[inline]
    pub fn moves(&self) -> Moves {
        if !self.rules.has_spinner() {
            let mut moves = Moves::new();
            for (place, higher) in self.options().all() {
                moves.push(self.ends.join_by_rank(self.deal.places[place], higher));
            }
            return moves;
        }
        let playable =
            if self.events.is_empty() { self.openings } else { self.hands[self.turn] & self.fitting() };
        self.ends.moves(self.tiles(playable))
    }

    /// The same without a list, unless the rules have a spinner.
    #[inline(always)]
    fn options(&self) -> Options {
        let Some([a, b]) = self.ends.line() else { return Options::new(self.openings, Places::default()) };
        let [lower, higher] =
            [a.min(b), a.max(b)].map(|number| self.hands[self.turn] & self.suits[usize::from(number)]);
        Options::new(lower, select_unpredictable(a == b, Places::default(), higher))
    }

    /// The tiles that fit an end, wherever they are.
    #[inline(always)]
    fn fitting(&self) -> Places {
        self.ends
            .numbers()
            .iter()
            .fold(Places::default(), |all, &number| all | self.suits[usize::from(number)])
    }

    /// Does all that is forced. Returns how many moves the seat to move then has, which is 0 once the round is over.
    #[inline(always)]
    #[doc(hidden)]
    pub fn play_forced(&mut self) -> usize {
        if self.rules.has_spinner() {
            return self.play_forced_from_lists();
        }
        while !self.is_over {
            let options = self.options();
            if options.is_a_choice() {
                return options.len();
            }
            match options.only() {
                Some(only) => self.take(only),
                None => self.get_unstuck(),
            }
        }
        0
    }

    #[inline(never)]
    fn play_forced_from_lists(&mut self) -> usize {
        while !self.is_over {
            match *self.moves() {
                [] => self.get_unstuck(),
                [only] => self.act(Action::Play(only)),
                ref several => return several.len(),
            }
        }
        0
    }

    /// Makes the move at this index of [`moves`](Self::moves), if there is one.
    #[inline(always)]
    #[doc(hidden)]
    pub fn choose(&mut self, index: usize) {
        if self.rules.has_spinner() {
            self.moves().get(index).into_iter().for_each(|&play| self.act(Action::Play(play)));
        } else if let Some(option) = self.options().nth(index) {
            self.take(option);
        }
    }

    /// Whether this may happen next.
    pub(crate) fn allows(&self, event: Event) -> bool {
        let moves = self.moves();
        let is_legal =
            event.play().map_or(moves.is_empty() && event.action() == self.action_when_stuck(), |play| {
                moves.contains(&play)
            });
        !self.is_over && event.seat() == self.turn && is_legal
    }

    /// What the seat to move must do when it has no move.
    pub(crate) fn action_when_stuck(&self) -> Action {
        if self.rules.draws() && !self.stock().is_empty() { Action::Draw } else { Action::Pass }
    }

    /// Does one of [`moves`](Self::moves) or, if there are none, [`action_when_stuck`](Self::action_when_stuck).
    pub(crate) fn act(&mut self, action: Action) {
        match action {
            Action::Play(play) => {
                let place = self.deal.tiles().iter().position(|&tile| tile == play.tile());
                if let Some(count) = self.ends.after(play).count() {
                    let score = &mut self.scores[self.turn % 2];
                    *score += self.rules.points_for(count);
                    self.is_over = *score >= self.rules.target();
                }
                self.lay(place.unwrap_or_default(), play);
            }
            Action::Draw => self.draw(1),
            Action::Pass => self.pass(),
        }
    }

    /// Makes one of the [`options`](Self::options).
    #[inline(always)]
    fn take(&mut self, (place, higher): (usize, bool)) {
        self.lay(place, self.ends.join_by_rank(self.deal.places[place], higher));
    }

    #[inline(always)]
    fn lay(&mut self, place: usize, play: Move) {
        self.events.push(Event::new(self.turn, Action::Play(play)));
        self.hands[self.turn].remove(place);
        if self.hands[self.turn] == Places::default() && !self.is_over {
            let was_both_ends =
                self.ends.line().is_some_and(|[a, b]| self.rules.tile(a, b) == Some(play.tile()));
            self.settle(Some(LastTile { seat: self.turn, tile: play.tile(), was_both_ends }));
        }
        self.ends.lay(play);
        self.passes_in_a_row = 0;
        self.end_turn();
    }

    /// For a seat without a move: draws until a tile fits, or passes if it cannot draw.
    #[inline(always)]
    fn get_unstuck(&mut self) {
        if self.action_when_stuck() == Action::Pass {
            return self.pass();
        }
        let end = self.deal.tiles().len();
        let mut fits = self.fitting() & Places::range(self.stock_top, end);
        self.draw(fits.next().map_or(end, |place| place + 1) - self.stock_top);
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
            self.settle(None);
        }
        self.end_turn();
    }

    fn settle(&mut self, last: Option<LastTile>) {
        let settled = self.rules.settle(self.scores, last, |seat| self.pips_of_seat(seat));
        (self.scores, self.settlement, self.is_over) = (settled.scores, Some(settled), true);
    }

    fn end_turn(&mut self) {
        self.turn = select_unpredictable(self.turn + 1 == self.rules.seats(), 0, self.turn + 1);
    }
}

#[cfg(test)]
mod tests;
