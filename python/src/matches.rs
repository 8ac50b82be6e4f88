//! One place of a vector environment: a match after a match, each stopped at the learner's choices.

use std::time::Duration;

use boneyard_agents::Builtin;
use boneyard_dominoes::{Match, Rules};
use rand::RngExt;

use crate::{
    actions::Legal,
    arguments::Random,
    public::Public,
    tensor::{Sight, Tensors},
};

/// A match can end without a choice. With a hand of one tile, nearly all do.
const MOST_DEALS: usize = 10_000;

pub struct Setting {
    pub rules: Rules,
    /// Without one, the learner has every seat.
    pub opponent: Option<Builtin>,
}

pub struct Matches {
    random: Random,
    game: Match,
    /// The side that the learner plays against an opponent.
    side: usize,
    /// The seat that must choose or, once the match is over, the learner's last to do so.
    pub seat: usize,
    pub legal: Legal,
    public: Public,
    public_round: Option<u64>,
}

impl Matches {
    /// `None` if the learner never gets a choice.
    pub fn new(setting: &Setting, mut random: Random) -> Option<Self> {
        let (game, side) = (0..MOST_DEALS).find_map(|_| {
            let mut game = Match::new(setting.rules, random.random::<[u8; 32]>().into());
            let side = usize::from(random.random::<bool>());
            let_the_opponent_play(&mut game, setting, side);
            game.turn().map(|_| (game, side))
        })?;
        let (legal, public) = (Legal::default(), Public::new(&setting.rules, [0; 4]));
        let mut matches = Self { random, game, side, seat: 0, legal, public, public_round: None };
        matches.look();
        Some(matches)
    }

    /// The next match of the same stream.
    pub fn next(&self, setting: &Setting) -> Option<Self> {
        Self::new(setting, self.random.clone())
    }

    pub fn game(&self) -> &Match {
        &self.game
    }

    pub fn is_over(&self) -> bool {
        self.legal.ids().is_empty()
    }

    /// Makes a legal move, and plays on to the learner's next choice. [`look`](Self::look) must follow.
    pub fn play(&mut self, setting: &Setting, index: usize) {
        self.game.choose(index).expect("the move is legal");
        let_the_opponent_play(&mut self.game, setting, self.side);
    }

    /// Brings the moves and what is public up to date.
    pub fn look(&mut self) {
        let round = self.game.round();
        if self.public_round != Some(self.game.round_number()) {
            self.public = Public::new(round.rules(), round.rules().hand_sizes(round.scores_at_deal()));
            self.public_round = Some(self.game.round_number());
        }
        self.public.follow(round.events());
        match self.game.turn() {
            Some(seat) => (self.seat, self.legal) = (seat, Legal::of(round.rules(), &round.moves())),
            None => self.legal = Legal::default(),
        }
    }

    pub fn write(&self, seat: usize, tensors: &mut Tensors) {
        let round = self.game.round();
        tensors.push(Sight {
            rules: round.rules(),
            seat,
            hand: round.hand(seat),
            legal: if seat == self.seat { self.legal.ids() } else { &[] },
            public: &self.public,
            stock_size: round.stock().len(),
            scores: round.scores(),
            is_opening_free: round.free_opener().is_some(),
        })
    }
}

#[inline]
fn let_the_opponent_play(game: &mut Match, setting: &Setting, learner: usize) {
    let Some(opponent) = &setting.opponent else { return };
    while let Some(seen) =
        game.turn().filter(|seat| seat % 2 != learner).and_then(|_| game.observe(Duration::MAX))
    {
        game.choose(opponent.strategy().choose(&seen)).expect("built-ins move legally");
    }
}
