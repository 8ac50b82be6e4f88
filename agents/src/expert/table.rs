//! What every seat knows of a round, in the form that playing it out needs.

use boneyard_dominoes::{Ends, Move, Rules};

use crate::tile_set::{Halves, TileSet, bits};

/// A tile laid. A round's first tile a-b joins an imagined `a`, which stays the other end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Play {
    pub joined: u8,
    pub exposed: u8,
    /// The end that it leaves alone.
    pub other: u8,
}

impl Play {
    pub fn of(play: Move, before: Ends) -> Self {
        match (play.on(), before.numbers()) {
            (Some(joined), &[a, b]) => {
                Self { joined, exposed: play.tile().weight() - joined, other: a + b - joined }
            }
            _ => Self::opening(play.tile().halves()),
        }
    }

    pub fn opening([joined, exposed]: Halves) -> Self {
        Self { joined, exposed, other: joined }
    }

    pub fn tile(self) -> Halves {
        [self.joined, self.exposed]
    }
}

/// The legal moves of one hand, a bit each.
#[derive(Clone, Copy)]
pub(super) struct Plays {
    bits: u64,
    ends: Option<[u8; 2]>,
}

impl Plays {
    pub fn of(hand: TileSet, ends: Option<[u8; 2]>) -> Self {
        let bits = match ends {
            Some([a, b]) => u64::from(hand.row(a)) | u64::from(if a == b { 0 } else { hand.row(b) }) << 8,
            None => hand.iter().map(|[high, low]| 1 << (8 * high + low)).sum(),
        };
        Self { bits, ends }
    }

    pub fn is_a_choice(self) -> bool {
        self.bits & self.bits.wrapping_sub(1) != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Play> {
        bits(self.bits).map(move |bit| match self.ends {
            Some([a, b]) => {
                let (joined, other) = if bit < 8 { (a, b) } else { (b, a) };
                Play { joined, exposed: bit % 8, other }
            }
            None => Play::opening([bit / 8, bit % 8]),
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Table {
    /// 2 or 4.
    pub seats: usize,
    pub turn: usize,
    pub ends: Option<[u8; 2]>,
    pub unplayed: TileSet,
    pub unplayed_pips: i32,
    pub hand_sizes: [u8; 4],
    /// The tiles that can still be drawn.
    pub stock: u8,
    /// By seat and number: how many tiles it has received since it last showed that it lacked the number.
    pub may_hold: [[u8; 8]; 4],
    /// By seat and number: 1 if it has exposed the number, and else 0.
    pub exposed: [[u8; 8]; 4],
}

impl Table {
    pub fn dealt(rules: &Rules, hand_sizes: [u8; 4], turn: usize) -> Self {
        let undealt =
            hand_sizes.iter().fold(TileSet::ALL.len() as u8, |rest, &size| rest.saturating_sub(size));
        Self {
            seats: rules.seats(),
            turn,
            ends: None,
            unplayed: TileSet::ALL,
            unplayed_pips: TileSet::ALL.pips(),
            hand_sizes,
            stock: if rules.draws() { undealt } else { 0 },
            may_hold: hand_sizes.map(|size| [size; 8]),
            exposed: [[0; 8]; 4],
        }
    }

    /// The seat that moves so many turns from now.
    pub fn seat_after(&self, turns: usize) -> usize {
        (self.turn + turns) & (self.seats - 1) & 3
    }

    pub fn play(&mut self, play: Play) {
        let seat = self.seat_after(0);
        self.ends = Some([play.exposed, play.other]);
        self.unplayed = self.unplayed - TileSet::one(play.tile());
        self.unplayed_pips -= i32::from(play.joined + play.exposed);
        self.hand_sizes[seat] = self.hand_sizes[seat].saturating_sub(1);
        self.exposed[seat][usize::from(play.exposed % 8)] = 1;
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

    pub fn pass(&mut self) {
        self.note_lack();
        self.turn = self.seat_after(1);
    }

    fn note_lack(&mut self) {
        for number in self.ends.into_iter().flatten() {
            self.may_hold[self.seat_after(0)][usize::from(number % 8)] = 0;
        }
    }

    /// The tiles that fit an end, whether they are played or not.
    pub fn fitting(&self) -> TileSet {
        self.ends.map_or(TileSet::ALL, |[a, b]| TileSet::suit(a) | TileSet::suit(b))
    }
}
