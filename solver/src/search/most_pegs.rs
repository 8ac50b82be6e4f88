//! The shortest line to a position without a legal jump, which leaves the most pegs.
//!
//! A pass goes breadth-first, as deep as could beat the best line so far, and keeps the positions with the
//! fewest jumps. Passes widen, and one that had room for all is the proof.

use super::{quota::Quota, seen::line_along};
use crate::{
    Jump,
    bits::Bits,
    board::Board,
    budget::Budget,
    folding::Folding,
    memory::{layer::Layer, list::STRIDE, map::Entry},
    puzzle::{LINE_IDS, Puzzle, line_id},
    stop::Stop,
};

const WIDENING: usize = 8;

/// The best line so far is kept in the budget's report.
pub(super) fn search<B: Bits>(puzzle: &Puzzle<B>, budget: &mut Budget) -> Result<Vec<Jump>, Stop> {
    budget.keep(puzzle.greedy_line());
    let (folding, around) = (Folding::keeping(puzzle, &[]), around(&puzzle.board));
    budget.in_parallel(|budget| {
        let mut width = WIDENING;
        while !pass(puzzle, &folding, &around, width, budget)? {
            width = width.saturating_mul(WIDENING);
        }
        Ok(budget.report().line.clone())
    })
}

/// Returns whether it looked everywhere.
fn pass<B: Bits>(
    puzzle: &Puzzle<B>,
    folding: &Folding<B>,
    around: &[B],
    width: usize,
    budget: &mut Budget,
) -> Result<bool, Stop> {
    let root = Entry { pegs: folding.key(puzzle.start), value: () };
    let (mut layers, mut is_complete) = (vec![Layer::of([root], budget)?], true);
    for jumps_left in (0..budget.report().line.len().saturating_sub(1)).rev() {
        let expand = |parents: &[Entry<B, ()>]| {
            let mut children = Vec::new();
            for parent in parents {
                folding.each_child(puzzle, parent.pegs, |child, pegs| {
                    if jumps_needed(puzzle, around, child.pegs) <= jumps_left {
                        children.push(Entry { pegs, value: () });
                    }
                });
            }
            children
        };
        let layer = &layers[layers.len() - 1];
        let mut quota = Quota::default();
        for (seen, entry) in layer.entries().enumerate() {
            if seen % STRIDE == 0 {
                budget.check()?;
            }
            quota.count(puzzle.jump_count(entry.pegs));
        }
        quota.limit(width);
        is_complete &= layer.len() <= width;
        let best = layer.entries().filter(|entry| quota.admits(puzzle.jump_count(entry.pegs)));
        let next = Layer::after(best, width.min(layer.len()), expand, budget)?;

        if let Some(end) = next.entries().find(|entry| puzzle.jump_count(entry.pegs) == 0) {
            let mut keys = vec![end.pegs];
            for layer in layers.iter().rev() {
                let mut parents = puzzle.parents(keys[0]).into_iter().map(|parent| folding.key(parent));
                keys.insert(
                    0,
                    parents.find(|&key| layer.get(key).is_some()).expect("each key came from a parent"),
                );
            }
            budget.keep(line_along(puzzle, folding, &keys));
            break;
        }
        layers.push(next);
    }
    Ok(is_complete)
}

/// A legal jump stays legal until another touches one of its holes. So legal jumps that no one line
/// touches two of need a jump each.
#[inline]
fn jumps_needed<B: Bits>(puzzle: &Puzzle<B>, around: &[B], pegs: B) -> usize {
    let (mut near, mut needed) = (B::NONE, 0);
    puzzle.each_child(pegs, |child| {
        if (child.pegs ^ pegs) & near == B::NONE {
            (near, needed) = (near | around[child.line], needed + 1);
        }
    });
    needed
}

/// By line id: the holes of every line that shares a hole with it.
fn around<B: Bits>(board: &Board) -> Vec<B> {
    let mut around = vec![B::NONE; LINE_IDS];
    for line in &board.lines {
        let others = board.lines.iter().map(|other| B::of(other.holes));
        let touching = others.filter(|&other| other & B::of(line.holes) != B::NONE);
        around[line_id(line.axis, line.holes[0])] = touching.fold(B::NONE, |all, other| all | other);
    }
    around
}
