//! A round's public history.

use std::fmt;

use crate::Move;

/// Something that every seat saw happen.
// It is flat, so that a history can be converted without a branch for each event.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Event {
    /// `Move::ANY` unless it is a play.
    pub(crate) laid: Move,
    pub(crate) seat: u8,
    pub(crate) kind: Kind,
}

/// An [`Action`] without its move, numbered as on the wire.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Play = 1,
    Draw = 2,
    Pass = 3,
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
        let (kind, laid) = match action {
            Action::Play(play) => (Kind::Play, play),
            Action::Draw => (Kind::Draw, Move::ANY),
            Action::Pass => (Kind::Pass, Move::ANY),
        };
        Self { laid, seat: seat as u8, kind }
    }

    /// The seat that acted.
    pub fn seat(self) -> usize {
        self.seat.into()
    }

    /// What it did.
    pub fn action(self) -> Action {
        match self.kind {
            Kind::Play => Action::Play(self.laid),
            Kind::Draw => Action::Draw,
            Kind::Pass => Action::Pass,
        }
    }

    /// The move, if it laid a tile.
    pub fn play(self) -> Option<Move> {
        (self.kind == Kind::Play).then_some(self.laid)
    }
}

impl fmt::Debug for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Event").field("seat", &self.seat).field("action", &self.action()).finish()
    }
}
