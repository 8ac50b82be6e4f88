//! An observation, to and from its flat wire form.

use std::{array, time::Duration};

use boneyard_proto::dominoes::v1 as pb;

use super::{DistinctTiles, WireError, wrong};
use crate::{Action, Ends, Event, Move, Observation, Rules, Tile, rules::MAX_SEATS, tile::MAX_TILES};

/// More than a round can have: a play and a draw for each tile, and a pass by each seat between plays.
const MAX_EVENTS: usize = MAX_TILES * (2 + MAX_SEATS);

impl From<&Observation> for pb::Observation {
    fn from(seen: &Observation) -> Self {
        let mut wire = Self::default();
        seen.write_to(&mut wire);
        wire
    }
}

impl Observation {
    /// Overwrites `wire`, and reuses its lists rather than allocate new ones.
    #[doc(hidden)]
    pub fn write_to(&self, wire: &mut pb::Observation) {
        let code = |&tile: &Tile| u32::from(tile);
        let table = self.history.iter().filter_map(|event| event.play());
        wire.rules = Some((&self.rules).into());
        wire.seat = self.seat as u32;
        refill(&mut wire.hand, self.hand.iter().map(code));
        refill(&mut wire.ends, self.ends.numbers().iter().map(|&number| number.into()));
        refill_moves(&mut wire.move_tiles, &mut wire.move_ends, self.moves.iter().copied());
        refill_moves(&mut wire.table_tiles, &mut wire.table_ends, table);
        refill(
            &mut wire.history_actions,
            self.history.iter().map(|event| pb::Action::from(event.action()).into()),
        );
        refill(&mut wire.history_seats, self.history.iter().map(|event| event.seat() as u32));
        refill(&mut wire.drawn, self.drawn.iter().map(code));
        refill(&mut wire.hand_sizes, self.hand_sizes().iter().map(|&size| size as u32));
        wire.stock_size = self.stock_size as u32;
        refill(&mut wire.scores, self.scores);
        wire.move_time_ms = self.move_time.as_millis().try_into().unwrap_or(u32::MAX);
        wire.random = self.random;
        wire.is_opening_free = self.is_opening_free;
        refill(&mut wire.move_points, self.move_points());
    }

    /// None where plays do not score.
    fn move_points(&self) -> impl Iterator<Item = u32> {
        let moves = if self.rules.has_spinner() { self.moves.as_slice() } else { &[] };
        moves.iter().map(|&play| self.points(play))
    }
}

fn refill<T>(list: &mut Vec<T>, items: impl IntoIterator<Item = T>) {
    list.clear();
    list.extend(items);
}

fn refill_moves(tiles: &mut Vec<u32>, ends: &mut Vec<u32>, moves: impl Iterator<Item = Move>) {
    tiles.clear();
    ends.clear();
    for (tile, end) in moves.map(tile_and_end) {
        tiles.push(tile);
        ends.push(end);
    }
}

fn tile_and_end(play: Move) -> (u32, u32) {
    (play.tile().into(), play.end() as u32)
}

impl TryFrom<&pb::Observation> for Observation {
    type Error = WireError;

    fn try_from(wire: &pb::Observation) -> Result<Self, WireError> {
        let rules = Rules::try_from(wire.rules.as_ref().ok_or_else(|| wrong("rules", "is missing"))?)?;
        let seats = rules.seats();
        let seat = seat("seat", wire.seat, seats)?;
        let mut tiles = DistinctTiles::of(&rules);
        let hand = tiles.hand("hand", &wire.hand)?;
        let (history, ends) = history(wire, &rules, &mut tiles)?;
        if !ends.numbers().iter().map(|&number| u32::from(number)).eq(wire.ends.iter().copied()) {
            return Err(wrong("ends", format_args!("the table leaves the ends {:?}", ends.numbers())));
        }

        let moves = ends.moves(hand.iter().copied());
        if moves.is_empty() {
            return Err(wrong("hand", "has no legal move, so there is nothing to choose"));
        }
        let listed = wire.move_tiles.iter().copied().zip(wire.move_ends.iter().copied());
        if wire.move_tiles.len() != wire.move_ends.len()
            || !moves.iter().copied().map(tile_and_end).eq(listed)
        {
            let (tiles, ends): (Vec<_>, Vec<_>) = moves.iter().copied().map(tile_and_end).unzip();
            return Err(wrong(
                "move_tiles",
                format_args!("the legal moves are {tiles:?}, with move_ends {ends:?}"),
            ));
        }

        if wire.hand_sizes.len() != seats {
            return Err(wrong("hand_sizes", format_args!("needs one size for each of the {seats} seats")));
        }
        let hand_sizes = array::from_fn(|seat| wire.hand_sizes.get(seat).map_or(0, |&size| size as usize));
        if hand_sizes[seat] != hand.len() || wire.hand_sizes.contains(&0) {
            return Err(wrong("hand_sizes", "must agree with the hand, and give every seat a tile"));
        }
        let placed =
            wire.hand_sizes.iter().chain([&wire.stock_size]).map(|&size| u64::from(size)).sum::<u64>()
                + wire.table_tiles.len() as u64;
        if placed != rules.tiles().len() as u64 {
            return Err(wrong(
                "stock_size",
                format_args!("hands, table and stock hold {placed} tiles, not {}", rules.tiles().len()),
            ));
        }

        let drawn = DistinctTiles::of(&rules).hand("drawn", &wire.drawn)?;
        let own_draws = history.iter().filter(|&&event| event == Event::new(seat, Action::Draw)).count();
        if drawn.len() != own_draws {
            return Err(wrong("drawn", format_args!("the history has {own_draws} draws by this seat")));
        }
        let scores = <[u32; 2]>::try_from(wire.scores.as_slice())
            .ok()
            .filter(|scores| scores.iter().all(|&score| score < rules.target()))
            .ok_or_else(|| wrong("scores", "needs one score below the target for each of the 2 sides"))?;
        if wire.random >> 53 != 0 {
            return Err(wrong("random", "must be below 2^53"));
        }

        let seen = Self {
            rules,
            seat,
            hand,
            drawn,
            ends,
            moves,
            is_opening_free: wire.is_opening_free,
            history,
            hand_sizes,
            stock_size: wire.stock_size as usize,
            scores,
            move_time: Duration::from_millis(wire.move_time_ms.into()),
            random: wire.random,
        };
        // They follow from the rest, so a request that is written by hand may leave them out.
        if !wire.move_points.is_empty() && !seen.move_points().eq(wire.move_points.iter().copied()) {
            let points: Vec<u32> = seen.move_points().collect();
            return Err(wrong("move_points", format_args!("the moves score {points:?}")));
        }
        Ok(seen)
    }
}

fn seat(field: &'static str, seat: u32, seats: usize) -> Result<usize, WireError> {
    let seat = seat as usize;
    if seat >= seats {
        return Err(wrong(field, format_args!("there is no seat {seat}; the {seats} seats count from 0")));
    }
    Ok(seat)
}

/// The events of the parallel lists, and the ends that they leave.
fn history(
    wire: &pb::Observation,
    rules: &Rules,
    tiles: &mut DistinctTiles,
) -> Result<(Vec<Event>, Ends), WireError> {
    if wire.history_actions.len() > MAX_EVENTS {
        return Err(wrong("history_actions", "is longer than any round"));
    }
    if wire.history_seats.len() != wire.history_actions.len() {
        return Err(wrong("history_seats", "must be as long as history_actions"));
    }
    if wire.table_ends.len() != wire.table_tiles.len() {
        return Err(wrong("table_ends", "must be as long as table_tiles"));
    }
    let miscounted = || wrong("table_tiles", "needs one tile for each ACTION_PLAY in history_actions");

    let mut table = wire.table_tiles.iter().zip(&wire.table_ends);
    let mut ends = Ends::empty(rules);
    let mut events = Vec::with_capacity(wire.history_actions.len());
    for (&action, &actor) in wire.history_actions.iter().zip(&wire.history_seats) {
        let action = match pb::Action::try_from(action) {
            Ok(pb::Action::Play) => {
                let (&code, &end) = table.next().ok_or_else(miscounted)?;
                let tile = tiles.one("table_tiles", code)?;
                let play = ends
                    .join(tile, end as usize)
                    .ok_or_else(|| wrong("table_ends", format_args!("{tile} does not fit end {end}")))?;
                ends.lay(play);
                Action::Play(play)
            }
            Ok(pb::Action::Draw) => Action::Draw,
            Ok(pb::Action::Pass) => Action::Pass,
            Ok(pb::Action::Unspecified) | Err(_) => {
                return Err(wrong("history_actions", format_args!("{action} is not an action")));
            }
        };
        events.push(Event::new(seat("history_seats", actor, rules.seats())?, action));
    }
    match table.next() {
        Some(_) => Err(miscounted()),
        None => Ok((events, ends)),
    }
}
