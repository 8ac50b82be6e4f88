//! What every seat knows of a round, in the form that playing it out needs.

use boneyard_dominoes::Rules;

use super::layout::{Layout, Play};
use crate::tile_set::TileSet;

#[derive(Clone, Copy, Debug)]
pub(super) struct Table {
    pub rules: Rules,
    pub turn: usize,
    pub layout: Layout,
    pub scores: [u32; 2],
    pub unplayed: TileSet,
    pub hand_sizes: [u8; 4],
    /// The tiles that can still be drawn.
    pub stock: u8,
    /// By seat and number: how many tiles it has received since it last showed that it lacked the number.
    pub may_hold: [[u8; 16]; 4],
    /// By seat: a bit for each number that it has exposed.
    pub exposed: [u16; 4],
}

impl Table {
    pub fn dealt(rules: &Rules, hand_sizes: [u8; 4], turn: usize) -> Self {
        let undealt =
            hand_sizes.iter().fold(rules.tiles().len() as u8, |rest, &size| rest.saturating_sub(size));
        Self {
            rules: *rules,
            turn,
            layout: Layout::empty(rules),
            scores: [0, 0],
            unplayed: TileSet::all(rules),
            hand_sizes,
            stock: if rules.draws() { undealt } else { 0 },
            may_hold: hand_sizes.map(|size| [size; 16]),
            exposed: [0; 4],
        }
    }

    /// The seat that moves so many turns from now. There are 2 or 4.
    #[inline(always)]
    pub fn seat_after(&self, turns: usize) -> usize {
        (self.turn + turns) & (self.rules.seats() - 1) & 3
    }

    #[inline(always)]
    pub fn play(&mut self, play: Play) {
        let seat = self.seat_after(0);
        self.layout = self.layout.after(play);
        if let Layout::Cross(cross) = self.layout {
            self.scores[seat % 2] += self.rules.points_for(cross.count());
        }
        self.unplayed = self.unplayed - TileSet::one(play.tile());
        self.hand_sizes[seat] = self.hand_sizes[seat].saturating_sub(1);
        self.exposed[seat] |= 1 << (play.exposed % 16);
        self.turn = self.seat_after(1);
    }

    /// A drawn tile that fits is played at once, so only one that is `kept` changes what the hand may hold.
    pub fn draw(&mut self, is_kept: bool) {
        let seat = self.seat_after(0);
        self.stock = self.stock.saturating_sub(1);
        self.hand_sizes[seat] += 1;
        self.may_hold[seat] = self.may_hold[seat].map(|tiles| tiles + u8::from(is_kept));
        self.note_lack();
    }

    #[inline(always)]
    pub fn pass(&mut self) {
        self.note_lack();
        self.turn = self.seat_after(1);
    }

    #[inline(always)]
    fn note_lack(&mut self) {
        let seat = self.seat_after(0);
        for &number in self.layout.numbers() {
            self.may_hold[seat][usize::from(number % 16)] = 0;
        }
    }
}
