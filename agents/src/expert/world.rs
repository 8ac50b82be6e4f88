//! A round with every tile placed, which can be played to its end.

use boneyard_dominoes::Tile;
use rand::{Rng, seq::SliceRandom};

use super::{
    style::Style,
    table::{Play, Plays, Table},
};
use crate::tile_set::{Halves, TileSet};

#[derive(Clone, Copy, Debug)]
pub(super) struct World {
    pub table: Table,
    pub hands: [TileSet; 4],
    /// Drawn from place `table.stock - 1` down.
    stock: [Halves; Tile::COUNT],
}

/// How a round ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Outcome {
    pub winner: Option<usize>,
    /// In the hands of the side that lost.
    pub pips: i32,
}

impl Outcome {
    pub fn went_out(hands: &[TileSet; 4], seat: usize) -> Self {
        let loser = 1 - seat % 2;
        Self { winner: Some(seat % 2), pips: (hands[loser] | hands[loser + 2]).pips() }
    }

    pub fn blocked(hands: &[TileSet; 4]) -> Self {
        let [a, b] = [0, 1].map(|side| (hands[side] | hands[side + 2]).pips());
        Self { winner: (a != b).then_some(usize::from(b < a)), pips: a.max(b) }
    }
}

impl World {
    /// The tiles in no hand become the stock, in a random order.
    pub fn new(mut table: Table, hands: [TileSet; 4], random: &mut impl Rng) -> Self {
        let mut stock = [[0; 2]; Tile::COUNT];
        if table.stock > 0 {
            let undealt = hands.iter().fold(table.unplayed, |rest, &hand| rest - hand);
            stock.iter_mut().zip(undealt.iter()).for_each(|(place, tile)| *place = tile);
            table.stock = undealt.len() as u8;
            stock[..table.stock.into()].shuffle(random);
        }
        Self { table, hands, stock }
    }

    pub fn hand(&self) -> TileSet {
        self.hands[self.table.seat_after(0)]
    }

    pub fn plays(&self) -> Plays {
        Plays::of(self.hand(), self.table.ends)
    }

    /// Makes a move and all that is then forced, up to the next choice or the round's end.
    pub fn play(&mut self, mut play: Play) -> Option<Outcome> {
        loop {
            let seat = self.table.seat_after(0);
            self.hands[seat] = self.hands[seat] - TileSet::one(play.tile());
            if self.hands[seat].is_empty() {
                return Some(Outcome::went_out(&self.hands, seat));
            }
            self.table.play(play);
            let mut passes = 0;
            play = loop {
                let plays = self.plays();
                if plays.is_a_choice() {
                    return None;
                } else if let Some(only) = plays.iter().next() {
                    break only;
                } else if self.table.stock > 0 {
                    self.draw();
                } else if passes == self.table.seats {
                    return Some(Outcome::blocked(&self.hands));
                } else {
                    passes += 1;
                    self.table.pass();
                }
            };
        }
    }

    fn draw(&mut self) {
        let (seat, tile) = (self.table.seat_after(0), self.stock[usize::from(self.table.stock - 1)]);
        self.hands[seat] = self.hands[seat] | TileSet::one(tile);
        self.table.draw(!self.table.fitting().has(tile));
    }

    /// Makes a move, and plays on with a style for each side. No seat sees another's tiles.
    pub fn play_out(mut self, mut play: Play, sides: [Style; 2]) -> Outcome {
        loop {
            match self.play(play) {
                Some(outcome) => return outcome,
                None => play = sides[self.table.turn % 2].best(&self.table, self.hand()),
            }
        }
    }
}
