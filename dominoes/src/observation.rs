//! What one seat may see.

use std::time::Duration;

use crate::{Ends, Event, Move, Rules, Tile, ends::Moves, rules::MAX_SEATS, tile::Tiles};

/// All that a seat knows when it must choose. It comes from [`Match::observe`](crate::Match::observe),
/// or from its wire form through `TryFrom`, which checks it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Observation {
    pub(crate) rules: Rules,
    pub(crate) seat: usize,
    pub(crate) hand: Tiles,
    pub(crate) drawn: Tiles,
    pub(crate) ends: Ends,
    pub(crate) moves: Moves,
    pub(crate) is_opening_free: bool,
    pub(crate) history: Vec<Event>,
    pub(crate) hand_sizes: [usize; MAX_SEATS],
    pub(crate) stock_size: usize,
    pub(crate) scores: [u32; 2],
    pub(crate) move_time: Duration,
    pub(crate) random: u64,
}

impl Observation {
    /// Room for an observation of these rules, which is no position until it has been filled.
    pub(crate) fn blank(rules: Rules) -> Self {
        Self {
            rules,
            seat: 0,
            hand: Tiles::new(),
            drawn: Tiles::new(),
            ends: Ends::default(),
            moves: Moves::new(),
            is_opening_free: false,
            history: Vec::new(),
            hand_sizes: [0; MAX_SEATS],
            stock_size: 0,
            scores: [0, 0],
            move_time: Duration::ZERO,
            random: 0,
        }
    }

    /// The rules of the match.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The seat that must choose.
    pub fn seat(&self) -> usize {
        self.seat
    }

    /// Its tiles, in the order received.
    pub fn hand(&self) -> &[Tile] {
        &self.hand
    }

    /// The tiles that it drew in this round, oldest first.
    pub fn drawn(&self) -> &[Tile] {
        &self.drawn
    }

    /// The open ends.
    pub fn ends(&self) -> Ends {
        self.ends
    }

    /// Its legal moves, never empty. They follow the hand's order, and a tile that fits several ends
    /// joins the lower number first, and then the lower end. A choice is an index into this list.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// What one of its moves scores at once, which is 0 outside `fives`.
    pub fn points(&self, play: Move) -> u32 {
        self.ends.after(play).count().map_or(0, |count| self.rules.points_for(count))
    }

    /// Whether the round's opener may lay any tile first. Otherwise the first is the one
    /// [ranked highest](Tile::opening_rank) of all that were dealt.
    pub fn is_opening_free(&self) -> bool {
        self.is_opening_free
    }

    /// All that happened in this round, oldest first.
    pub fn history(&self) -> &[Event] {
        &self.history
    }

    /// The tiles laid in this round, oldest first.
    pub fn table(&self) -> impl Iterator<Item = Tile> {
        self.history.iter().filter_map(|event| event.play()).map(Move::tile)
    }

    /// How many tiles each seat holds.
    pub fn hand_sizes(&self) -> &[usize] {
        &self.hand_sizes[..self.rules.seats()]
    }

    /// How many tiles lie face down, received by nobody.
    pub fn stock_size(&self) -> usize {
        self.stock_size
    }

    /// The score of each side. Only in `fives` does it change within a round.
    pub fn scores(&self) -> [u32; 2] {
        self.scores
    }

    /// The time allowed for the whole call that carries this observation.
    pub fn move_time(&self) -> Duration {
        self.move_time
    }

    /// A random number below 2^53 for the agent's own use. It tells nothing about the deal.
    pub fn random(&self) -> u64 {
        self.random
    }
}
