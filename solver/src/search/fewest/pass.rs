//! One search by moves from one end, which looks up in the other side whatever it does not keep.

use std::{collections::BinaryHeap, iter};

use parking_lot::Mutex;

use super::{
    moves::Direction,
    side::{Distance, Found, Side},
};
use crate::{
    Jump,
    bits::Bits,
    budget::Budget,
    memory::{Region, layer::Layer, list::STRIDE, map::Entry},
    search::quota::Quota,
    stop::Stop,
};

/// What a wasted move adds to the compact score.
const WASTE: usize = 6;
/// How far ahead of its turn a position's slot is fetched.
const AHEAD: usize = 12;
/// A position on an open board can have billions of moves. Those past this many wait for a later batch.
const MOVES_AT_ONCE: usize = 256;
const WAITING_AT_ONCE: usize = 2048;
/// The positions whose moves wait for memory together.
const LOOKED_UP_TOGETHER: usize = 32;

pub(super) struct Pass<'a, B> {
    pub side: &'a Side<'a, B>,
    pub other: &'a Side<'a, B>,
    /// The most that the line to a position may waste, for it to be kept.
    pub waste: i32,
    pub limit: Limit,
}

#[derive(Clone, Copy)]
pub(super) enum Limit {
    /// It goes on from so many positions at each depth, and leaves out the rest.
    Width(usize),
    /// It gives up after so many in all.
    Nodes(u64),
}

/// A solution through a position of this pass, whose next move leads into the other side.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Meeting<B> {
    moves: u8,
    pegs: B,
    /// Those of the moves that lie on this side of the position.
    behind: u8,
}

/// Where moves begin: at a position that was found, or part of the way through one of its moves.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Source<B> {
    /// The depth reached, the position there and the hole of the moving peg. The deepest goes on first, so that few wait.
    under_way: Option<(usize, B, usize)>,
    pegs: B,
    behind: u8,
}

/// What the threads find beside positions. None of it depends on their order.
struct Shared<B> {
    best: Option<Meeting<B>>,
    unfinished: BinaryHeap<Source<B>>,
    /// A narrow pass does so with those that would wait.
    has_dropped_moves: bool,
}

impl<B: Bits> Pass<'_, B> {
    /// Keeps any better solution in the budget's report. Returns what it found, unless it left something out.
    pub fn run(&self, budget: &mut Budget) -> Result<Option<Found<B>>, Stop> {
        let (side, mut is_complete) = (self.side, true);
        let (size, until) = match self.limit {
            Limit::Width(width) => (width, u64::MAX),
            Limit::Nodes(nodes) => (side.size() / 8, budget.report().nodes + nodes),
        };
        let mut found = side.end(size, budget)?;
        for depth in 0..side.puzzle.length() {
            let (done, later) = found.split_at_mut(depth + 1);
            let shared = match self.limit {
                Limit::Width(width) if done[depth].len() > width => {
                    is_complete = false;
                    self.go_on(self.best_of(&done[depth], width, budget)?, depth, later, until, budget)?
                }
                _ => self.go_on(done[depth].entries(), depth, later, until, budget)?,
            };
            let to_beat = Jump::moves(&budget.report().line).count();
            if let Some(meeting) = shared.best.filter(|best| usize::from(best.moves) < to_beat) {
                budget.keep(self.solution(meeting, &found, budget)?);
            }
            if budget.report().nodes >= until {
                return Ok(None);
            }
            is_complete &= !shared.has_dropped_moves;
        }
        Ok(is_complete.then_some(found))
    }

    /// Makes the moves of some positions of one depth, `until` the budget has so many nodes.
    fn go_on(
        &self,
        entries: impl Iterator<Item = Entry<B, Distance>>,
        depth: usize,
        later: &mut [Layer<B, Distance>],
        until: u64,
        budget: &mut Budget,
    ) -> Result<Shared<B>, Stop> {
        let source = |Entry { pegs, value: Distance(behind) }| Source { under_way: None, pegs, behind };
        let mut fresh = entries.map(source).peekable();
        let shared =
            Mutex::new(Shared { best: None, unfinished: BinaryHeap::new(), has_dropped_moves: false });
        let is_none_waiting = || shared.lock().unfinished.is_empty();
        // It is never touched. It makes the heap count against the caps.
        let mut room = Region::<u8>::default();
        while budget.report().nodes < until && (fresh.peek().is_some() || !is_none_waiting()) {
            let waiting: Vec<_> =
                iter::from_fn(|| shared.lock().unfinished.pop()).take(WAITING_AT_ONCE).collect();
            let sources = waiting.into_iter().chain(iter::from_fn(|| fresh.next_if(|_| is_none_waiting())));
            let sources = sources.take((until - budget.report().nodes) as usize);
            let place = |pegs| self.side.depth(pegs) - depth - 1;
            Layer::fill(later, place, sources, |sources| self.expand(sources, &shared), budget)?;
            let bytes = shared.lock().unfinished.capacity() * size_of::<Source<B>>();
            if bytes > room.len() {
                room = budget.memory().zeroed(bytes)?;
            }
        }
        Ok(shared.into_inner())
    }

    /// The positions to keep of those one move on.
    fn expand(&self, sources: &[Source<B>], shared: &Mutex<Shared<B>>) -> Vec<Entry<B, Distance>> {
        let (Self { side, other, .. }, length) = (self, self.side.puzzle.length());
        let (mut kept, mut outside, mut unfinished) = (Vec::new(), Vec::new(), Vec::new());
        let (mut best, mut has_dropped_moves) = (None, false);
        for some in sources.chunks(LOOKED_UP_TOGETHER) {
            for source in some {
                let mut visited = 0;
                let mut visit = |pegs, peg| {
                    let (depth, moves) = (side.depth(pegs), source.behind + 1);
                    if depth > length || !side.may_lead_on(pegs, depth) {
                        return false;
                    }
                    let key = side.folding.key(pegs);
                    if depth < length && side.waste_of(pegs, moves) <= self.waste {
                        kept.push(Entry { pegs: key, value: Distance(moves) });
                    } else {
                        outside.push((key, &other.found[length - depth], source));
                    }
                    visited += 1;
                    match self.limit {
                        _ if visited <= MOVES_AT_ONCE => {}
                        Limit::Width(_) => has_dropped_moves = true,
                        Limit::Nodes(_) => {
                            unfinished.push(Source { under_way: Some((depth, pegs, peg)), ..*source })
                        }
                    }
                    visited <= MOVES_AT_ONCE
                };
                match source.under_way {
                    None => side.moves.each(source.pegs, &mut visit),
                    Some((_, pegs, peg)) => side.moves.go_on(pegs, peg, &mut visit),
                }
            }
            for (at, &(key, layer, &Source { pegs, behind, .. })) in outside.iter().enumerate() {
                outside.get(at + AHEAD).inspect(|&&(key, layer, ..)| layer.prepare(key));
                if let Some(Distance(ahead)) = layer.get(key) {
                    best =
                        best.into_iter().chain([Meeting { moves: behind + 1 + ahead, pegs, behind }]).min();
                }
            }
            outside.clear();
        }
        let mut shared = shared.lock();
        shared.best = shared.best.into_iter().chain(best).min();
        shared.unfinished.extend(unfinished);
        shared.has_dropped_moves |= has_dropped_moves;
        kept
    }

    /// The most promising of a layer.
    fn best_of<'a>(
        &'a self,
        layer: &'a Layer<B, Distance>,
        width: usize,
        budget: &Budget,
    ) -> Result<impl Iterator<Item = Entry<B, Distance>> + use<'a, B>, Stop> {
        let score = move |Entry { pegs, value: Distance(moves) }| {
            WASTE * self.side.waste_of(pegs, moves) as usize + self.side.scatter(pegs)
        };
        let mut quota = Quota::default();
        for (seen, entry) in layer.entries().enumerate() {
            if seen % STRIDE == 0 {
                budget.check()?;
            }
            quota.count(score(entry));
        }
        quota.limit(width);
        Ok(layer.entries().filter(move |&entry| quota.admits(score(entry))))
    }

    fn solution(&self, meeting: Meeting<B>, found: &Found<B>, budget: &Budget) -> Result<Vec<Jump>, Stop> {
        let (Self { side, other, .. }, Meeting { moves, pegs, behind }) = (self, meeting);
        let mut path = side.path_from(pegs, behind, found, &other.moves, budget)?;
        path.reverse();
        path.extend(&other.path_from(pegs, moves - behind, &other.found, &side.moves, budget)?[1..]);
        if side.direction == Direction::Backwards {
            path.reverse();
        }
        Ok(side.puzzle.jumps_along(&path))
    }
}
