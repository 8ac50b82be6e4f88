//! What a round's history shows of where each tile was dealt.
//!
//! Every tile has a place in the deal: in a hand, among the draws, or in the stock. A draw or a pass bars the open numbers
//! from the places that the seat has by then, and a tile that is laid must have come from one of them.

mod ways;

pub(crate) use self::ways::Ways;
use crate::{Action, Ends, Event, Rules, Tile};

/// A bit for each tile, at its index.
pub(crate) type Mask = u64;

pub(crate) fn mask(tiles: impl IntoIterator<Item = Tile>) -> Mask {
    tiles.into_iter().fold(0, |mask, tile| mask | 1 << tile.index())
}

#[derive(Clone)]
struct Place {
    seat: usize,
    /// The tiles that it may still hold.
    held: Mask,
    /// Those that may have been laid from it.
    laid: Mask,
}

/// The places that seats have received, in the order of the deal.
#[derive(Clone)]
pub(crate) struct Hidden {
    set: &'static [Tile],
    places: Vec<Place>,
    unlaid: Mask,
}

impl Hidden {
    pub fn new(rules: &Rules) -> Self {
        Self { set: rules.tiles(), places: Vec::new(), unlaid: mask(rules.tiles().iter().copied()) }
    }

    /// A seat is dealt or draws a tile, which is one of `possible`.
    pub fn receive(&mut self, seat: usize, possible: Mask) {
        self.places.push(Place { seat, held: possible & self.unlaid, laid: 0 });
    }

    /// No tile that has been dealt outranks this one.
    pub fn open_with_the_highest(&mut self, first: Tile) {
        let higher = mask(self.set.iter().copied().filter(|tile| tile.opening_rank() > first.opening_rank()));
        self.places.iter_mut().for_each(|place| place.held &= !higher);
    }

    /// Takes in an event that happened at these ends. A draw is followed by [`receive`](Self::receive).
    pub fn see(&mut self, event: Event, ends: Ends) {
        let fits = |tile: &Tile| ends.numbers().iter().any(|&number| tile.has(number));
        let (laid, lacked) = match event.action() {
            Action::Play(play) => (mask([play.tile()]), 0),
            Action::Draw | Action::Pass => (0, mask(self.set.iter().copied().filter(fits))),
        };
        self.unlaid &= !laid;
        for place in &mut self.places {
            if place.seat == event.seat() {
                place.laid |= place.held & laid;
                place.held &= !lacked;
            }
            place.held &= !laid;
        }
    }

    /// The deals that fit, if the rest of the stock is among `in_stock`; `None` if there is none.
    pub fn ways(&self, in_stock: Mask) -> Option<Ways> {
        let mut allowed: Vec<Mask> = self.places.iter().map(|place| place.held | place.laid).collect();
        let stock = self.set.len().checked_sub(allowed.len())?;
        allowed.extend(std::iter::repeat_n(in_stock & self.unlaid, stock));
        Ways::count(self.set, &allowed)
    }
}
