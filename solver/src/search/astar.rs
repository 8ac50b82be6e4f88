//! A*: always expands the position whose depth plus score is least, and of those the newest.

use super::{Heuristic, seen::Seen};
use crate::{
    bits::Bits,
    budget::Budget,
    folding::Folding,
    memory::list::List,
    proof::{Proof, Verdict},
    puzzle::Puzzle,
    stop::Stop,
};

pub(super) fn search<B: Bits>(
    puzzle: &Puzzle<B>,
    folding: &Folding<B>,
    heuristic: &Heuristic<B>,
    budget: &mut Budget,
) -> Result<Verdict, Stop> {
    let mut seen = Seen::new(puzzle, folding, [puzzle.start], budget)?;
    let mut open = Buckets { by_cost: Vec::new(), least: 0 };
    open.push(0, folding.key(puzzle.start), budget)?;
    let mut keys = Vec::new();
    while let Some(key) = open.pop() {
        let depth = puzzle.start.count() - key.count();
        budget.visit(depth)?;
        if puzzle.is_goal(key) {
            return Ok(Verdict::Solved(seen.line_to(depth, key)));
        }
        budget.offer(depth, || seen.line_to(depth, key));
        if depth == puzzle.length() {
            budget.expand(depth, 0)?;
            continue;
        }
        keys.clear();
        folding.each_child(puzzle, key, |_, child| {
            seen.sets[depth + 1].prepare(child);
            keys.push(child);
        });
        budget.expand(depth, keys.len())?;
        for &child in &keys {
            if seen.sets[depth + 1].insert(child, budget)? {
                open.push(depth + 1 + heuristic.of(puzzle, child), child, budget)?;
            }
        }
    }
    Ok(Verdict::Unsolvable(Proof::Exhaustion))
}

/// A priority queue for small whole costs.
struct Buckets<B> {
    by_cost: Vec<List<B>>,
    /// No bucket before this one holds anything.
    least: usize,
}

impl<B: Bits> Buckets<B> {
    fn push(&mut self, cost: usize, key: B, budget: &Budget) -> Result<(), Stop> {
        if cost >= self.by_cost.len() {
            self.by_cost.resize_with(cost + 1, List::new);
        }
        self.least = self.least.min(cost);
        self.by_cost[cost].push(key, budget)
    }

    fn pop(&mut self) -> Option<B> {
        self.least += self.by_cost[self.least..].iter().position(|bucket| !bucket.is_empty())?;
        self.by_cost[self.least].pop()
    }
}
