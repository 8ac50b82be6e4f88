//! Sampling the hidden tiles, each deal as often as the round's history makes it likely.
//!
//! Every tile that another seat has received fills a slot. A draw or a pass bars the open numbers from that
//! seat's slots so far, but not from those that it draws later. Slots are filled one by one, and a deal's weight
//! is the product of the choices that there were, which makes up for the order of filling. The weight is then
//! multiplied by the chance that those hands would have made the moves that they made.

use std::cmp::Reverse;

use boneyard_dominoes::{Action, Observation, Tile};
use rand::{Rng, RngExt};

use super::{layout::Play, style::Style, table::Table};
use crate::tile_set::{TileSet, bits, tile_of};

/// A move rated this far below the best is taken to be half as likely.
const REGRET: f32 = 0.05;
/// The appeal of the worst move, where the best has 1.
const WHIM: f32 = 0.03;
/// More than the tiles of any set.
const MAX_SLOTS: usize = 64;

struct Slot {
    seat: usize,
    barred: TileSet,
}

/// A tile that another seat laid.
struct Clue {
    table: Table,
    play: Play,
    /// A bit for each slot that it can have come from.
    sources: u64,
    /// A bit for each slot that the seat had by then.
    received: u64,
    was_free: bool,
}

pub(super) struct Inference {
    pub table: Table,
    pub hand: TileSet,
    slots: Vec<Slot>,
    /// The slots, with the most restricted first, so that few samples come to a dead end.
    order: Vec<usize>,
    clues: Vec<Clue>,
}

impl Inference {
    /// `None` if the history has more draws than the hands account for.
    pub fn new(seen: &Observation) -> Option<Self> {
        let mut dealt = [0; 4];
        for (seat, &held) in seen.hand_sizes().iter().enumerate() {
            let events = || seen.history().iter().filter(|event| event.seat() == seat);
            let received = held + events().filter_map(|event| event.play()).count();
            dealt[seat] =
                received.checked_sub(events().filter(|event| event.action() == Action::Draw).count())? as u8;
        }
        let others = (0..4).filter(|&seat| seat != seen.seat());
        let slots =
            others.flat_map(|seat| (0..dealt[seat]).map(move |_| Slot { seat, barred: TileSet::default() }));
        let mut inference = Self {
            table: Table::dealt(seen.rules(), dealt, 0),
            hand: seen.hand().iter().copied().collect(),
            slots: slots.collect(),
            order: Vec::new(),
            clues: Vec::new(),
        };
        inference.read_history(seen);
        let Self { table, hand, slots, order, .. } = &mut inference;
        order.extend(0..slots.len());
        order.sort_by_key(|&slot| Reverse((slots[slot].barred & (table.unplayed - *hand)).len()));
        Some(inference)
    }

    fn read_history(&mut self, seen: &Observation) {
        for (at, event) in seen.history().iter().enumerate() {
            let seat = event.seat();
            self.table.turn = seat;
            if event.play().is_none() {
                let fitting = self.table.layout.fitting();
                self.bar(|other| other == seat, fitting);
            }
            match event.action() {
                Action::Play(laid) => {
                    let (play, was_free) = (Play::of(laid, seen.rules()), at > 0 || seen.is_opening_free());
                    if !was_free {
                        let outranks = |tile: &Tile| tile.opening_rank() > laid.tile().opening_rank();
                        self.bar(|_| true, seen.rules().tiles().iter().copied().filter(outranks).collect());
                    }
                    if seat != seen.seat() {
                        let received = self.slots_where(|slot| slot.seat == seat);
                        let sources = received & self.slots_where(|slot| !slot.barred.has(play.tile()));
                        self.clues.push(Clue { table: self.table, play, sources, received, was_free });
                    }
                    self.table.play(play);
                }
                Action::Draw => {
                    self.slots
                        .extend((seat != seen.seat()).then_some(Slot { seat, barred: TileSet::default() }));
                    self.table.draw(seen.history().get(at + 1).is_some_and(|next| next.play().is_none()));
                }
                Action::Pass => self.table.pass(),
            }
        }
        (self.table.turn, self.table.scores) = (seen.seat(), seen.scores());
    }

    fn bar(&mut self, applies_to: impl Fn(usize) -> bool, tiles: TileSet) {
        for slot in self.slots.iter_mut().filter(|slot| applies_to(slot.seat)) {
            slot.barred = slot.barred | tiles;
        }
    }

    fn slots_where(&self, test: impl Fn(&Slot) -> bool) -> u64 {
        self.slots.iter().zip(0..).map(|(slot, at)| u64::from(test(slot)) << at).sum()
    }

    /// The hands, if the one other seat must hold all that is unseen.
    pub fn certain_hands(&self) -> Option<[TileSet; 4]> {
        let (mut hands, other, unseen) =
            (self.own_hand(), self.table.seat_after(1), self.table.unplayed - self.hand);
        hands[other] = unseen;
        (unseen.len() == u32::from(self.table.hand_sizes[other])).then_some(hands)
    }

    fn own_hand(&self) -> [TileSet; 4] {
        std::array::from_fn(|seat| if seat == self.table.turn { self.hand } else { TileSet::default() })
    }

    /// The hands as they are now, and their weight if the sides play in these styles; `None` at a dead end.
    pub fn sample(&self, sides: [Style; 2], random: &mut impl Rng) -> Option<([TileSet; 4], f64)> {
        let (hands, filled, mut weight) = self.deal(random)?;
        for clue in self.clues.iter().filter(|clue| clue.was_free) {
            let received = bits(clue.received)
                .fold(TileSet::default(), |all, slot| all | TileSet(1 << filled[usize::from(slot)]));
            weight *= f64::from(clue.likelihood(received & clue.table.unplayed, sides[clue.table.turn % 2]));
        }
        Some((hands, weight))
    }

    /// In a game without draws, the tiles that a seat cannot hold.
    pub fn barred(&self, seat: usize) -> TileSet {
        self.slots.iter().find(|slot| slot.seat == seat).map(|slot| slot.barred).unwrap_or_default()
    }

    /// In a game without draws, the chance that a seat which now holds `hand` made its moves.
    pub fn likelihood(&self, seat: usize, mut hand: TileSet, style: Style) -> f64 {
        let newest_first = self.clues.iter().rev().filter(|clue| clue.table.turn == seat && clue.was_free);
        let each = newest_first.map(|clue| {
            hand = hand | TileSet::one(clue.play.tile());
            f64::from(clue.likelihood(hand, style))
        });
        each.product()
    }

    /// The hands, the index of the tile in each slot, and the weight that makes all possible deals equally likely.
    pub fn deal(&self, random: &mut impl Rng) -> Option<([TileSet; 4], [u8; MAX_SLOTS], f64)> {
        let (mut filled, mut is_laid, mut weight) = ([0; MAX_SLOTS], 0_u64, 1.0);
        let mut pick = |choices: u32| {
            weight *= f64::from(choices);
            random.random_range(0..choices.max(1)) as usize
        };
        for clue in &self.clues {
            let sources = clue.sources & !is_laid;
            let slot = bits(sources).nth(pick(sources.count_ones()))?;
            filled[usize::from(slot)] = tile_of(clue.play.tile()).index() as u8;
            is_laid |= 1 << slot;
        }
        let (mut hands, mut unseen) = (self.own_hand(), self.table.unplayed - self.hand);
        for &slot in self.order.iter().filter(|&slot| is_laid >> slot & 1 == 0) {
            let Slot { seat, barred } = self.slots[slot];
            let allowed = unseen - barred;
            filled[slot] = bits(allowed.0).nth(pick(allowed.len()))?;
            let tile = TileSet(1 << filled[slot]);
            (hands[seat], unseen) = (hands[seat] | tile, unseen - tile);
        }
        Some((hands, filled, weight))
    }
}

impl Clue {
    /// The chance that a player with this hand makes the move. Even a poor move has some, since the player is unknown.
    fn likelihood(&self, hand: TileSet, style: Style) -> f32 {
        if !self.table.layout.plays(hand).is_a_choice() {
            return 1.0;
        }
        let (mut ratings, mut count, mut made) = ([0.0; MAX_SLOTS], 0, 0.0);
        style.rate(&self.table, hand, |play, rating| {
            (ratings[count], count) = (rating, count + 1);
            made = if play == self.play { rating } else { made };
        });
        let best = ratings[..count].iter().copied().fold(f32::MIN, f32::max);
        let appeal = |rating: f32| 1.0 / (1.0 + ((best - rating) / REGRET).powi(2)) + WHIM;
        appeal(made) / ratings[..count].iter().copied().map(appeal).sum::<f32>()
    }
}
