//! A round with every tile placed, which can be played to its end.

use boneyard_dominoes::{Ending, LastTile, Settlement, Tile};
use rand::{Rng, seq::SliceRandom};

use super::{
    layout::{Layout, Play, Plays, other_end},
    style::Style,
    table::Table,
};
use crate::tile_set::{Halves, TileSet, tile_of};

#[derive(Clone, Copy, Debug)]
pub(super) struct World {
    pub table: Table,
    pub hands: [TileSet; 4],
    /// Drawn from place `table.stock - 1` down. Only games of the double-six set draw.
    stock: [Halves; Tile::COUNT],
}

impl World {
    /// The tiles in no hand become the stock, in a random order.
    pub fn new(table: Table, hands: [TileSet; 4], random: &mut impl Rng) -> Self {
        let mut world = Self::without_stock(table, hands);
        if table.stock > 0 {
            let undealt = hands.iter().fold(table.unplayed, |rest, &hand| rest - hand);
            world.stock.iter_mut().zip(undealt.iter()).for_each(|(place, tile)| *place = tile);
            world.table.stock = undealt.len() as u8;
            world.stock[..world.table.stock.into()].shuffle(random);
        }
        world
    }

    pub fn without_stock(table: Table, hands: [TileSet; 4]) -> Self {
        Self { table: Table { stock: 0, ..table }, hands, stock: [[0; 2]; Tile::COUNT] }
    }

    pub fn hand(&self) -> TileSet {
        self.hands[self.table.seat_after(0)]
    }

    #[inline(always)]
    pub fn plays(&self) -> Plays {
        self.table.layout.plays(self.hand())
    }

    /// Lays a tile, and then draws and passes until a seat can lay one. Returns the round's end, if that comes first.
    #[inline(always)]
    pub fn step(&mut self, play: Play) -> Result<Plays, Settlement> {
        let (seat, before) = (self.table.seat_after(0), self.table.layout);
        self.hands[seat] = self.hands[seat] - TileSet::one(play.tile());
        self.table.play(play);
        let scores = self.table.scores;
        if scores[seat % 2] >= self.table.rules.target() {
            return Err(Settlement { ending: Ending::WentOut { seat }, points: 0, scores, opener: None });
        } else if self.hands[seat].is_empty() {
            let was_both_ends =
                matches!(before, Layout::Line(ends @ Some(_)) if other_end(ends, play) == play.exposed);
            return Err(self.settle(Some(LastTile { seat, tile: tile_of(play.tile()), was_both_ends })));
        }
        let mut passes = 0;
        loop {
            let plays = self.plays();
            if !plays.is_empty() {
                return Ok(plays);
            } else if self.table.stock > 0 {
                self.draw();
            } else if passes == self.table.rules.seats() {
                return Err(self.settle(None));
            } else {
                passes += 1;
                self.table.pass();
            }
        }
    }

    fn settle(&self, last: Option<LastTile>) -> Settlement {
        self.table.rules.settle(self.table.scores, last, |seat| self.hands[seat].tally().pips())
    }

    /// Makes a move and all that is then forced, up to the next choice or the round's end.
    pub fn play(&mut self, mut play: Play) -> Option<Settlement> {
        loop {
            match self.step(play) {
                Err(settled) => return Some(settled),
                Ok(plays) if plays.is_a_choice() => return None,
                Ok(mut only) => play = only.next()?,
            }
        }
    }

    fn draw(&mut self) {
        let (seat, tile) = (self.table.seat_after(0), self.stock[usize::from(self.table.stock - 1)]);
        self.hands[seat] = self.hands[seat] | TileSet::one(tile);
        self.table.draw(!self.table.layout.fitting().has(tile));
    }

    /// Makes a move, and plays on with a style for each side. No seat sees another's tiles.
    pub fn play_out(mut self, mut play: Play, sides: [Style; 2]) -> Settlement {
        loop {
            match self.play(play) {
                Some(settled) => return settled,
                None => play = sides[self.table.turn % 2].best(&self.table, self.hand()),
            }
        }
    }
}
