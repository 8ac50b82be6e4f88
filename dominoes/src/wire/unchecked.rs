//! The checks that make an observation of a message's fields.

use std::{array, hint::select_unpredictable, time::Duration};

use super::{
    error::{WireError, wrong},
    tiles::DistinctTiles,
};
use crate::{Action, Ends, Event, Move, Observation, Tile, event::Kind, rules::MAX_SEATS, tile::MAX_TILES};

/// More than a round can have: a play and a draw for each tile, and a pass by each seat between plays.
pub(super) const MAX_EVENTS: usize = MAX_TILES * (2 + MAX_SEATS);

/// The fields of a `pb::Observation` but its rules. The lists are borrowed from that, or as bytes from its encoding.
pub(super) struct Unchecked<'a, N> {
    pub seat: u32,
    pub hand: &'a [N],
    pub ends: &'a [N],
    pub move_tiles: &'a [N],
    pub move_ends: &'a [N],
    pub table_tiles: &'a [N],
    pub table_ends: &'a [N],
    pub history_actions: &'a [N],
    pub history_seats: &'a [N],
    pub drawn: &'a [N],
    pub hand_sizes: &'a [N],
    pub stock_size: u32,
    /// `None` unless there are two.
    pub scores: Option<[u32; 2]>,
    pub move_time_ms: u32,
    pub random: u64,
    pub is_opening_free: bool,
    pub move_points: &'a [N],
}

impl<N: Copy + Into<u32>> Unchecked<'_, N> {
    /// Overwrites all of `seen` but its rules, which a batch then need not copy or allocate for. After an error it is of no use.
    #[inline]
    pub fn check_into(&self, seen: &mut Observation) -> Result<(), WireError> {
        let rules = seen.rules;
        seen.seat = seat("seat", self.seat, rules.seats())?;
        let mut tiles = DistinctTiles::of(&rules);
        seen.hand = tiles.hand("hand", self.hand)?;
        let own_draws = self.follow_history(&mut tiles, seen)?;
        self.check_moves(seen)?;
        self.check_sizes(seen)?;

        seen.drawn = DistinctTiles::of(&rules).hand("drawn", self.drawn)?;
        if seen.drawn.len() != own_draws {
            return Err(wrong("drawn", format_args!("the history has {own_draws} draws by this seat")));
        }
        seen.scores = self
            .scores
            .filter(|scores| scores.iter().all(|&score| score < rules.target()))
            .ok_or_else(|| wrong("scores", "needs one score below the target for each of the 2 sides"))?;
        if self.random >> 53 != 0 {
            return Err(wrong("random", "must be below 2^53"));
        }
        // They follow from the rest, so a request that is written by hand may leave them out.
        if !self.move_points.is_empty() && !seen.move_points().eq(numbers(self.move_points)) {
            let points: Vec<u32> = seen.move_points().collect();
            return Err(wrong("move_points", format_args!("the moves score {points:?}")));
        }
        seen.move_time = Duration::from_millis(self.move_time_ms.into());
        seen.random = self.random;
        seen.is_opening_free = self.is_opening_free;
        Ok(())
    }

    /// Sets the events of the parallel lists, and the ends that they leave. Returns how often the seat itself drew.
    #[inline]
    fn follow_history(&self, tiles: &mut DistinctTiles, seen: &mut Observation) -> Result<usize, WireError> {
        if self.history_actions.len() > MAX_EVENTS {
            return Err(wrong("history_actions", "is longer than any round"));
        }
        if self.history_seats.len() != self.history_actions.len() {
            return Err(wrong("history_seats", "must be as long as history_actions"));
        }
        if self.table_ends.len() != self.table_tiles.len() {
            return Err(wrong("table_ends", "must be as long as table_tiles"));
        }
        let (mut table, mut plays) = (Tile::DOUBLE_NINE, [Move::ANY; MAX_TILES]);
        tiles.fill("table_tiles", self.table_tiles, &mut table)?;
        seen.ends = Ends::empty(&seen.rules).follow(&table, self.table_ends, &mut plays).map_err(|at| {
            wrong("table_ends", format_args!("{} does not fit end {}", table[at], self.table_ends[at].into()))
        })?;

        let (mut played, mut own_draws, seats) = (0, 0, seen.rules.seats());
        seen.history.resize(self.history_actions.len(), Event::new(0, Action::Pass));
        let listed = self.history_actions.iter().zip(self.history_seats);
        for (event, (&action, &actor)) in seen.history.iter_mut().zip(listed) {
            let (kind, actor) = (kind(action.into())?, seat("history_seats", actor.into(), seats)?);
            let laid = select_unpredictable(kind == Kind::Play, plays[played.min(MAX_TILES - 1)], Move::ANY);
            *event = Event { laid, seat: actor as u8, kind };
            played += usize::from(kind == Kind::Play);
            own_draws += usize::from((kind == Kind::Draw) & (actor == seen.seat));
        }
        if played != self.table_tiles.len() {
            return Err(wrong("table_tiles", "needs one tile for each ACTION_PLAY in history_actions"));
        }
        if !numbers(seen.ends.numbers()).eq(numbers(self.ends)) {
            return Err(wrong("ends", format_args!("the table leaves the ends {:?}", seen.ends.numbers())));
        }
        Ok(own_draws)
    }

    #[inline]
    fn check_moves(&self, seen: &mut Observation) -> Result<(), WireError> {
        seen.moves = seen.ends.moves(seen.hand.iter().copied());
        if seen.moves.is_empty() {
            return Err(wrong("hand", "has no legal move, so there is nothing to choose"));
        }
        let legal = || seen.moves.iter().map(|&play: &Move| (u32::from(play.tile()), play.end() as u32));
        let listed = numbers(self.move_tiles).zip(numbers(self.move_ends));
        if self.move_tiles.len() != self.move_ends.len() || !legal().eq(listed) {
            let (tiles, ends): (Vec<_>, Vec<_>) = legal().unzip();
            return Err(wrong(
                "move_tiles",
                format_args!("the legal moves are {tiles:?}, with move_ends {ends:?}"),
            ));
        }
        Ok(())
    }

    #[inline]
    fn check_sizes(&self, seen: &mut Observation) -> Result<(), WireError> {
        let (seats, set) = (seen.rules.seats(), seen.rules.tiles().len());
        if self.hand_sizes.len() != seats {
            return Err(wrong("hand_sizes", format_args!("needs one size for each of the {seats} seats")));
        }
        seen.hand_sizes =
            array::from_fn(|seat| self.hand_sizes.get(seat).map_or(0, |&size| size.into() as usize));
        if seen.hand_sizes[seen.seat] != seen.hand.len() || numbers(self.hand_sizes).any(|size| size == 0) {
            return Err(wrong("hand_sizes", "must agree with the hand, and give every seat a tile"));
        }
        let held: u64 = numbers(self.hand_sizes).map(u64::from).sum();
        let placed = held + u64::from(self.stock_size) + self.table_tiles.len() as u64;
        if placed != set as u64 {
            return Err(wrong(
                "stock_size",
                format_args!("hands, table and stock hold {placed} tiles, not {set}"),
            ));
        }
        seen.stock_size = self.stock_size as usize;
        Ok(())
    }
}

fn numbers<N: Copy + Into<u32>>(list: &[N]) -> impl Iterator<Item = u32> {
    list.iter().map(|&number| number.into())
}

#[inline]
fn kind(action: u32) -> Result<Kind, WireError> {
    match action {
        1 => Ok(Kind::Play),
        2 => Ok(Kind::Draw),
        3 => Ok(Kind::Pass),
        _ => Err(no_action(action.cast_signed())),
    }
}

#[cold]
fn no_action(action: i32) -> WireError {
    wrong("history_actions", format_args!("{action} is not an action"))
}

#[inline]
fn seat(field: &'static str, seat: u32, seats: usize) -> Result<usize, WireError> {
    let seat = seat as usize;
    if seat >= seats {
        return Err(no_seat(field, seat, seats));
    }
    Ok(seat)
}

#[cold]
fn no_seat(field: &'static str, seat: usize, seats: usize) -> WireError {
    wrong(field, format_args!("there is no seat {seat}; the {seats} seats count from 0"))
}
