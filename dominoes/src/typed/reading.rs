//! One reading of the moves that a person typed, followed move by move.

use std::fmt::Display;

use super::notation::{On, Typed};
use crate::{
    Action, Ends, Event, Move, Rules, Scoring, Tile,
    hidden::{Hidden, Mask, mask},
    rules::MAX_SEATS,
};

/// What is the same in every reading. Seat 0 opened.
pub(super) struct Setting {
    pub rules: Rules,
    pub seat: usize,
    pub hand: Vec<Tile>,
    /// Every tile that the person has held in this round.
    pub own: Mask,
    pub may_draw_own: bool,
    pub is_opening_free: bool,
}

impl Setting {
    pub fn name_of(&self, seat: usize) -> &'static str {
        match (self.rules.seats(), (seat + MAX_SEATS - self.seat) % self.rules.seats()) {
            (_, 0) => "you",
            (2, _) => "your opponent",
            (_, 1) => "the player after you",
            (_, 2) => "your partner",
            _ => "the player before you",
        }
    }

    pub fn possible_for(&self, seat: usize) -> Mask {
        if seat == self.seat { self.own } else { !self.own }
    }
}

#[derive(Clone)]
pub(super) struct Reading {
    pub turn: usize,
    pub ends: Ends,
    /// The tile at each end.
    tips: [Tile; 4],
    pub history: Vec<Event>,
    pub hand_sizes: [usize; MAX_SEATS],
    pub stock_size: usize,
    /// What each side has scored in this round.
    pub points: [u32; 2],
    /// `None` if the person's tiles do not add up, so that nothing follows from them.
    pub hidden: Option<Hidden>,
    /// For each move that had several ends to choose from: its number, and how to write the one taken.
    pub guesses: Vec<(usize, String)>,
}

impl Reading {
    pub fn dealt(setting: &Setting, hand_sizes: [usize; MAX_SEATS], adds_up: bool) -> Self {
        let mut hidden = Hidden::new(&setting.rules);
        for (seat, &size) in hand_sizes.iter().enumerate() {
            (0..size).for_each(|_| hidden.receive(seat, setting.possible_for(seat)));
        }
        Self {
            turn: 0,
            ends: Ends::empty(&setting.rules),
            tips: [Tile::ALL[0]; 4],
            history: Vec::new(),
            hand_sizes,
            stock_size: setting.rules.tiles().len() - hand_sizes.iter().sum::<usize>(),
            points: [0, 0],
            hidden: adds_up.then_some(hidden),
            guesses: Vec::new(),
        }
    }

    /// All that the move may have meant, each with why it cannot have happened if it cannot.
    pub fn after(&self, setting: &Setting, typed: Typed, number: usize) -> Vec<Result<Self, String>> {
        let (tile, on) = match typed {
            Typed::Play(tile, on) => (tile, on),
            Typed::Pass => return vec![self.clone().act(setting, Action::Pass)],
            Typed::Draw(tiles) => {
                return vec![
                    (0..tiles).try_fold(self.clone(), |reading, _| reading.act(setting, Action::Draw)),
                ];
            }
        };
        let plays = match self.plays(setting, tile, on) {
            Ok(plays) => plays,
            Err(problem) => return vec![Err(problem)],
        };
        let each = plays.iter().map(|&play| {
            let mut reading = self.clone().act(setting, Action::Play(play))?;
            if let (Some(on), [_, _, ..]) = (play.on(), plays.as_slice()) {
                let is_shared = plays.iter().filter(|other| other.on() == Some(on)).count() > 1;
                let end = if is_shared { self.tips[play.end()].to_string() } else { on.to_string() };
                reading.guesses.push((number, format!("\"{tile} on {end}\"")));
            }
            Ok(reading)
        });
        each.collect()
    }

    fn plays(&self, setting: &Setting, tile: Tile, on: Option<On>) -> Result<Vec<Move>, String> {
        let laid =
            |tile| self.history.iter().filter_map(|event| event.play()).find(|play| play.tile() == tile);
        if laid(tile).is_some() {
            return Err("that tile is on the table already".to_owned());
        } else if setting.hand.contains(&tile) {
            return Err(
                "that tile is in your hand, which should be just the tiles that you hold now".to_owned()
            );
        }
        let mut plays = self.ends.moves([tile].into_iter()).to_vec();
        if plays.is_empty() {
            let has_drawn = self.history.last().is_some_and(|event| event.action() == Action::Draw);
            let advice = if has_drawn { "; a drawn tile is not named until it is laid" } else { "" };
            return Err(format!("it does not fit, since the ends show {}{advice}", self.shown("and")));
        }
        plays.retain(|play| match on {
            None => true,
            Some(On::Number(number)) => play.on() == Some(number),
            Some(On::Tile(tip)) => laid(tip).zip(play.on()).is_some_and(|(earlier, number)| {
                earlier.exposed().map_or(tip.has(number), |exposed| exposed == number)
            }),
        });
        // Two ends of one number differ in whether the double lies there.
        if let (Some(On::Tile(tip)), [_, _, ..]) = (on, plays.as_slice()) {
            plays.retain(|play| self.tips[play.end()].is_double() == tip.is_double());
        }
        match (plays.is_empty(), self.history.is_empty()) {
            (false, _) => Ok(plays),
            (true, true) => Err("a round's first tile joins nothing".to_owned()),
            (true, false) => Err(format!("it cannot lie there, since the ends show {}", self.shown("and"))),
        }
    }

    fn act(mut self, setting: &Setting, action: Action) -> Result<Self, String> {
        let (rules, seat, before) = (&setting.rules, self.turn, self.ends);
        let (event, has_stock) = (Event::new(seat, action), rules.draws() && self.stock_size > 0);
        match action {
            Action::Play(play) => self.lay(rules, play),
            _ if self.history.is_empty() => return Err("a round opens with a tile".to_owned()),
            Action::Draw if !rules.draws() => return Err(format!("nobody draws in {}", rules.name())),
            Action::Draw if !has_stock => return Err("the stock has run out".to_owned()),
            Action::Pass if has_stock => {
                return Err(format!("nobody passes in {} while there are tiles to draw", rules.name()));
            }
            Action::Draw => {
                (self.stock_size, self.hand_sizes[seat]) = (self.stock_size - 1, self.hand_sizes[seat] + 1)
            }
            Action::Pass => {}
        }
        if action != Action::Draw {
            self.turn = (seat + 1) % rules.seats();
        }
        if let Some(hidden) = &mut self.hidden {
            if let Some(first) = event.play().filter(|_| self.history.is_empty() && !setting.is_opening_free)
            {
                hidden.open_with_the_highest(first.tile());
            }
            hidden.see(event, before);
            if action == Action::Draw {
                hidden.receive(seat, setting.possible_for(seat));
            }
            if hidden.ways(if setting.may_draw_own { Mask::MAX } else { !setting.own }).is_none() {
                return Err(self.why_not(setting, event));
            }
        }
        self.history.push(event);
        let passes = self.history.iter().rev().take_while(|event| event.action() == Action::Pass).count();
        if self.hand_sizes[seat] == 0 {
            Err("that was the last tile in that hand, so the round is over".to_owned())
        } else if passes == rules.seats() {
            Err("everyone has passed, so the round is over".to_owned())
        } else {
            Ok(self)
        }
    }

    fn lay(&mut self, rules: &Rules, play: Move) {
        if self.history.is_empty() {
            self.tips = [play.tile(); 4];
        } else if play.tile().is_double() && self.ends.numbers().len() == 2 && !self.tips[2].is_double() {
            self.tips[2..].fill(play.tile());
        }
        self.tips[play.end()] = play.tile();
        self.ends = self.ends.after(play);
        self.points[self.turn % 2] += self.ends.count().map_or(0, |count| rules.points_for(count));
        self.hand_sizes[self.turn] -= 1;
    }

    /// Why no deal allows the event that follows the history.
    fn why_not(&self, setting: &Setting, event: Event) -> String {
        let who = setting.name_of(event.seat());
        let laid = mask(self.history.iter().filter_map(|event| Some(event.play()?.tile())));
        let Some(tile) = event.play().map(Move::tile) else {
            let own = setting.rules.tiles().iter().filter(|tile| setting.own & !laid & mask([**tile]) != 0);
            let mut fitting = own.filter(|&&tile| !self.ends.moves([tile].into_iter()).is_empty());
            return match fitting.next().filter(|_| event.seat() == setting.seat && !setting.may_draw_own) {
                Some(tile) => format!("you held {tile}, which fits, and a player who can play must"),
                None => {
                    format!("{who} must have held a {}, and a player who can play must", self.shown("or"))
                }
            };
        };
        let mut ends = Ends::default();
        for earlier in &self.history {
            match earlier.play() {
                Some(play) => ends = ends.after(play),
                None if earlier.seat() == event.seat() => {
                    if let Some(number) = ends.numbers().iter().find(|&&number| tile.has(number)) {
                        return format!(
                            "{who} had no {number} earlier, and cannot have come by this one since"
                        );
                    }
                }
                None => {}
            }
        }
        match self.history.first().and_then(|first| first.play()).map_or(tile, Move::tile) {
            first
                if !setting.is_opening_free
                    && (self.history.is_empty() || tile.opening_rank() > first.opening_rank()) =>
            {
                format!(
                    "this round opens with the highest double dealt, or else the heaviest tile, and that was not {first}{}",
                    if setting.rules.scoring() == Scoring::GrowingHands {
                        ""
                    } else {
                        "; if it is not the first round, leave the score out"
                    }
                )
            }
            _ => "the tiles that are left could not fill the hands, given who has passed or drawn".to_owned(),
        }
    }

    /// The different numbers at the ends, as in "3 and 5".
    pub fn shown(&self, conjunction: &str) -> String {
        let mut numbers = self.ends.numbers().to_vec();
        numbers.sort_unstable();
        numbers.dedup();
        listed(&numbers, conjunction)
    }
}

pub(super) fn listed(items: &[impl Display], conjunction: &str) -> String {
    let mut texts: Vec<String> = items.iter().map(ToString::to_string).collect();
    let last = texts.pop().unwrap_or_default();
    if texts.is_empty() { last } else { format!("{} {conjunction} {last}", texts.join(", ")) }
}
