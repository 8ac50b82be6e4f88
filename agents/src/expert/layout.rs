//! The open ends, and a hand's moves on them, in the form that playing a round out needs.

use boneyard_dominoes::{Cross, Move, Rules};

use crate::tile_set::{Halves, TileSet, tile_at, tile_of};

/// A tile laid. A round's first tile a-b joins an imagined `a`, which stays the other end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Play {
    pub joined: u8,
    pub exposed: u8,
    /// Its end of a cross. On a line it is 0, since the joined number tells the end.
    pub end: u8,
}

impl Play {
    pub fn of(play: Move, rules: &Rules) -> Self {
        let end = if rules.has_spinner() { play.end() as u8 } else { 0 };
        let joined = play.on().unwrap_or(play.tile().high());
        Self { joined, exposed: play.tile().weight() - joined, end }
    }

    pub fn opening([joined, exposed]: Halves) -> Self {
        Self { joined, exposed, end: 0 }
    }

    pub fn tile(self) -> Halves {
        [self.joined, self.exposed]
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Layout {
    /// The number last exposed comes first.
    Line(Option<[u8; 2]>),
    Cross(Cross),
}

impl Layout {
    pub fn empty(rules: &Rules) -> Self {
        if rules.has_spinner() { Self::Cross(Cross::default()) } else { Self::Line(None) }
    }

    #[inline(always)]
    pub fn numbers(&self) -> &[u8] {
        match self {
            Self::Line(numbers) => numbers.as_ref().map_or(&[], |numbers| numbers),
            Self::Cross(cross) => cross.numbers(),
        }
    }

    /// The tiles that fit an end, whether they are played or not.
    pub fn fitting(&self) -> TileSet {
        if self.numbers().is_empty() { TileSet(u64::MAX) } else { TileSet::suits(self.numbers()) }
    }

    #[inline(always)]
    pub fn after(self, play: Play) -> Self {
        match self {
            Self::Line(ends) => Self::Line(Some([play.exposed, other_end(ends, play)])),
            Self::Cross(cross) => Self::Cross(cross.after(tile_of(play.tile()), play.end.into())),
        }
    }

    #[inline(always)]
    pub fn plays(self, hand: TileSet) -> Plays {
        let fitting = |number| u128::from((hand & TileSet::suit(number)).0);
        let bits = match self {
            Self::Line(Some([a, b])) => fitting(a) | if a == b { 0 } else { fitting(b) << 64 },
            Self::Cross(cross) if !cross.numbers().is_empty() => {
                let ends = cross.numbers().iter().enumerate().filter(|&(end, _)| cross.is_distinct(end));
                ends.fold(0, |bits, (end, &number)| bits | fitting(number) << (32 * end))
            }
            _ => hand.0.into(),
        };
        Plays { bits, layout: self }
    }
}

/// The end of a line that a play leaves alone.
#[inline(always)]
pub(super) fn other_end(ends: Option<[u8; 2]>, play: Play) -> u8 {
    ends.map_or(play.joined, |[a, b]| a + b - play.joined)
}

/// The legal moves of one hand: a set of tiles for each end, side by side.
#[derive(Clone, Copy)]
pub(super) struct Plays {
    bits: u128,
    layout: Layout,
}

impl Plays {
    pub fn is_empty(self) -> bool {
        self.bits == 0
    }

    pub fn is_a_choice(self) -> bool {
        self.bits & self.bits.wrapping_sub(1) != 0
    }
}

impl Iterator for Plays {
    type Item = Play;

    #[inline(always)]
    fn next(&mut self) -> Option<Play> {
        let bit = (self.bits != 0).then(|| self.bits.trailing_zeros() as u8)?;
        self.bits &= self.bits - 1;
        let (tile, joined, end) = match &self.layout {
            &Layout::Line(Some([a, b])) => (tile_at(bit), if bit < 64 { a } else { b }, 0),
            Layout::Cross(cross) if !cross.numbers().is_empty() => {
                (tile_at(bit % 32), cross.numbers()[usize::from(bit / 32)], bit / 32)
            }
            _ => (tile_at(bit), tile_at(bit).high(), 0),
        };
        Some(Play { joined, exposed: tile.weight() - joined, end })
    }
}
