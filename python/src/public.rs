//! What a round's history has shown to every seat.

use boneyard_dominoes::{Action, Ends, Event, Rules};

/// It is brought up to date event by event, so that a step does not read the round again.
#[derive(Clone)]
pub struct Public {
    events: usize,
    has_just_drawn: bool,
    pub ends: Ends,
    /// By seat: a bit for each tile that it has laid.
    pub laid: [u64; 4],
    /// By seat: a bit for each number that it cannot hold.
    pub lacks: [u16; 4],
    /// By seat: a bit for each number that it has exposed.
    pub exposed: [u16; 4],
    /// By number: the tiles that show it and are not on the table.
    pub unlaid: [u8; 16],
}

impl Public {
    pub fn new(rules: &Rules) -> Self {
        Self {
            events: 0,
            has_just_drawn: false,
            ends: Ends::default(),
            laid: [0; 4],
            lacks: [0; 4],
            exposed: [0; 4],
            unlaid: [rules.highest_number() + 1; 16],
        }
    }

    /// Takes in the events that have been added to the round's `history` since it last saw it.
    pub fn follow(&mut self, history: &[Event]) {
        for event in &history[self.events..] {
            let seat = event.seat() % 4;
            if let Some(play) = event.play() {
                let [high, low] = play.tile().halves();
                self.ends.lay(play);
                self.laid[seat] |= 1 << play.tile().index();
                self.exposed[seat] |= play.exposed().map_or(1 << high | 1 << low, |number| 1 << number);
                self.unlaid[usize::from(high % 16)] -= 1;
                self.unlaid[usize::from(low % 16)] -= u8::from(high != low);
            } else {
                // A drawn tile that was kept may show any number but the open ones.
                let before = if self.has_just_drawn { 0 } else { self.lacks[seat] };
                self.lacks[seat] =
                    self.ends.numbers().iter().fold(before, |lacks, number| lacks | 1 << number);
            }
            self.has_just_drawn = event.action() == Action::Draw;
        }
        self.events = history.len();
    }
}
