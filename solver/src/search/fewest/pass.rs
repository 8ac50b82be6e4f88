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
    memory::{layer::Layer, list::STRIDE, map::Entry},
    search::quota::Quota,
    stop::Stop,
};

/// What a wasted move adds to the compact score.
const WASTE: usize = 6;
/// How far ahead of its turn a position's slot is fetched.
const AHEAD: usize = 12;
/// A position on an open board can have billions of moves. Those past this many wait for a later batch.
const MOVES_AT_ONCE: usize = 256;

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

/// What the threads find beside positions. Neither depends on their order.
struct Shared<B> {
    best: Option<Meeting<B>>,
    unfinished: BinaryHeap<Source<B>>,
}

impl<B: Bits> Pass<'_, B> {
    /// Keeps any better solution in the budget's report. Returns what it found, unless it left something out.
    pub fn run(&self, budget: &mut Budget) -> Result<Option<Found<B>>, Stop> {
        let (side, mut is_complete) = (self.side, true);
        let (size, mut nodes_left) = match self.limit {
            Limit::Width(width) => (width, u64::MAX),
            Limit::Nodes(nodes) => (side.size() / 8, nodes),
        };
        let mut found = side.end(size, budget)?;
        for depth in 0..side.puzzle.length() {
            let (done, later) = found.split_at_mut(depth + 1);
            let shared = Mutex::new(Shared { best: None, unfinished: BinaryHeap::new() });
            let mut entries: Box<dyn Iterator<Item = _>> = match self.limit {
                Limit::Width(width) if done[depth].len() > width => {
                    is_complete = false;
                    Box::new(self.best_of(&done[depth], width, budget)?)
                }
                _ => Box::new(done[depth].entries()),
            };
            let sources = iter::from_fn(|| {
                nodes_left = nodes_left.checked_sub(1)?;
                let unfinished = &mut shared.lock().unfinished;
                if matches!(self.limit, Limit::Width(_)) && !unfinished.is_empty() {
                    unfinished.clear();
                    is_complete = false;
                }
                let source =
                    |Entry { pegs, value: Distance(behind) }| Source { under_way: None, pegs, behind };
                unfinished.pop().or_else(|| entries.next().map(source))
            });
            let place = |pegs| side.depth(pegs) - depth - 1;
            Layer::fill(later, place, sources, |sources| self.expand(sources, &shared), budget)?;
            drop(entries);
            let to_beat = Jump::moves(&budget.report().line).count();
            if let Some(meeting) = shared.into_inner().best.filter(|best| usize::from(best.moves) < to_beat) {
                budget.keep(self.solution(meeting, &found, budget)?);
            }
            if nodes_left == 0 {
                return Ok(None);
            }
        }
        Ok(is_complete.then_some(found))
    }

    /// The positions to keep of those one move on.
    fn expand(&self, sources: &[Source<B>], shared: &Mutex<Shared<B>>) -> Vec<Entry<B, Distance>> {
        let (Self { side, other, .. }, length) = (self, self.side.puzzle.length());
        let (mut kept, mut outside, mut unfinished) = (Vec::new(), Vec::new(), Vec::new());
        for source in sources {
            let mut visited = 0;
            let mut visit = |pegs, peg| {
                let (depth, moves) = (side.depth(pegs), source.behind + 1);
                if depth > length || !side.may_lead_on(pegs) {
                    return false;
                }
                let key = side.folding.key(pegs);
                if depth < length && side.waste_of(pegs, moves) <= self.waste {
                    kept.push(Entry { pegs: key, value: Distance(moves) });
                } else {
                    outside.push((key, &other.found[length - depth], source));
                }
                visited += 1;
                if visited > MOVES_AT_ONCE {
                    unfinished.push(Source { under_way: Some((depth, pegs, peg)), ..*source });
                }
                visited <= MOVES_AT_ONCE
            };
            match source.under_way {
                None => side.moves.each(source.pegs, &mut visit),
                Some((_, pegs, peg)) => side.moves.go_on(pegs, peg, &mut visit),
            }
        }
        let mut nearest = None::<Meeting<B>>;
        for (at, &(key, layer, &Source { pegs, behind, .. })) in outside.iter().enumerate() {
            outside.get(at + AHEAD).inspect(|&&(key, layer, ..)| layer.prepare(key));
            if let Some(Distance(ahead)) = layer.get(key) {
                nearest =
                    nearest.into_iter().chain([Meeting { moves: behind + 1 + ahead, pegs, behind }]).min();
            }
        }
        let mut shared = shared.lock();
        shared.best = shared.best.into_iter().chain(nearest).min();
        shared.unfinished.extend(unfinished);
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
