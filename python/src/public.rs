//! What a round's history has shown to every seat.

use boneyard_dominoes::{Action, Ends, Event, Rules, Tile};

/// A byte for each number: how many of some tiles show it.
pub type Counts = u128;

#[inline(always)]
pub fn counts_of(tile: Tile) -> Counts {
    static ONES: [Counts; 16] = {
        let (mut ones, mut number) = ([0; 16], 0);
        while number < 16 {
            ones[number] = 1 << (8 * number);
            number += 1;
        }
        ones
    };
    ONES[usize::from(tile.high() % 16)] | ONES[usize::from(tile.low() % 16)]
}

/// It is brought up to date event by event, so that a step does not read the round again.
#[derive(Clone)]
pub struct Public {
    events: usize,
    has_just_drawn: bool,
    pub ends: Ends,
    pub hand_sizes: [u8; 4],
    /// By seat: a bit for each tile that it has laid.
    pub laid: [u64; 4],
    /// By seat: a bit for each number that it cannot hold.
    pub lacks: [u16; 4],
    /// By seat: a bit for each number that it has exposed.
    pub exposed: [u16; 4],
    /// Of the tiles that are not on the table.
    pub unlaid: Counts,
}

impl Public {
    pub fn new(rules: &Rules, hand_sizes: [u8; 4]) -> Self {
        Self {
            events: 0,
            has_just_drawn: false,
            ends: Ends::empty(rules),
            hand_sizes,
            laid: [0; 4],
            lacks: [0; 4],
            exposed: [0; 4],
            unlaid: Counts::from_le_bytes([rules.highest_number() + 1; 16]),
        }
    }

    /// Takes in the events that have been added to the round's `history` since it last saw it.
    pub fn follow(&mut self, history: &[Event]) {
        for event in &history[self.events..] {
            let (seat, is_a_draw) = (event.seat() % 4, event.action() == Action::Draw);
            if let Some(play) = event.play() {
                let [high, low] = play.tile().halves();
                self.ends.lay(play);
                self.hand_sizes[seat] = self.hand_sizes[seat].wrapping_sub(1);
                self.laid[seat] |= 1 << play.tile().index();
                self.exposed[seat] |= play.exposed().map_or(1 << high | 1 << low, |number| 1 << number);
                self.unlaid -= counts_of(play.tile());
            } else {
                // A drawn tile that was kept may show any number but the open ones.
                let before = if self.has_just_drawn { 0 } else { self.lacks[seat] };
                self.lacks[seat] =
                    self.ends.numbers().iter().fold(before, |lacks, number| lacks | 1 << number);
                self.hand_sizes[seat] = self.hand_sizes[seat].wrapping_add(is_a_draw.into());
            }
            self.has_just_drawn = is_a_draw;
        }
        self.events = history.len();
    }
}
