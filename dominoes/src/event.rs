//! A round's public history.

use crate::Move;

/// Something that every seat saw happen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    seat: u8,
    action: Action,
}

/// What a seat did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// It laid a tile.
    Play(Move),
    /// It took the next tile of the stock. Which tile is not public, so it is not here.
    Draw,
    /// It gave up its turn.
    Pass,
}

impl Event {
    pub(crate) fn new(seat: usize, action: Action) -> Self {
        Self { seat: seat as u8, action }
    }

    /// The seat that acted.
    pub fn seat(self) -> usize {
        self.seat.into()
    }

    /// What it did.
    pub fn action(self) -> Action {
        self.action
    }

    /// The move, if it laid a tile.
    pub fn play(self) -> Option<Move> {
        match self.action {
            Action::Play(play) => Some(play),
            Action::Draw | Action::Pass => None,
        }
    }
}
