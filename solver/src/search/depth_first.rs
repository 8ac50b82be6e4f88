//! Depth-first search and iterative deepening. Both skip the positions that they have seen.

use crate::{
    bits::Bits,
    budget::Budget,
    folding::Folding,
    memory::map::Set,
    proof::{Proof, Verdict},
    puzzle::{Child, LINE_IDS, Puzzle, line_id},
    stop::Stop,
};

pub(super) fn search<B: Bits>(
    puzzle: &Puzzle<B>,
    folding: &Folding<B>,
    budget: &mut Budget,
) -> Result<Verdict, Stop> {
    Descent::new(puzzle, folding).run(puzzle.length(), budget)
}

/// Every solution is equally long, so only the last pass can find one.
pub(super) fn deepen<B: Bits>(
    puzzle: &Puzzle<B>,
    folding: &Folding<B>,
    budget: &mut Budget,
) -> Result<Verdict, Stop> {
    let mut descent = Descent::new(puzzle, folding);
    let mut limit = 0;
    loop {
        let verdict = descent.run(limit, budget)?;
        if limit == puzzle.length() || budget.report().levels.len() <= limit {
            return Ok(verdict);
        }
        // The sets keep their slots, so a pass grows only its deepest.
        descent.seen.iter_mut().try_for_each(|set| set.clear(budget))?;
        limit += 1;
    }
}

struct Descent<'a, B> {
    puzzle: &'a Puzzle<B>,
    folding: &'a Folding<B>,
    /// Keys, by depth.
    seen: Vec<Set<B>>,
    path: Vec<B>,
    /// The children of each position on the path, with their keys.
    waiting: Vec<(Child<B>, B)>,
    /// By line id: its last hole.
    last_holes: Vec<usize>,
}

impl<'a, B: Bits> Descent<'a, B> {
    fn new(puzzle: &'a Puzzle<B>, folding: &'a Folding<B>) -> Self {
        let mut last_holes = vec![0; LINE_IDS];
        for line in &puzzle.board.lines {
            last_holes[line_id(line.axis, line.holes[0])] = line.holes[2];
        }
        let seen = (0..=puzzle.length()).map(|_| Set::new()).collect();
        Self { puzzle, folding, seen, path: Vec::new(), waiting: Vec::new(), last_holes }
    }

    fn run(&mut self, limit: usize, budget: &mut Budget) -> Result<Verdict, Stop> {
        Ok(match self.descend(self.puzzle.start, limit, budget)? {
            true => Verdict::Solved(self.puzzle.jumps_along(&self.path)),
            false => Verdict::Unsolvable(Proof::Exhaustion),
        })
    }

    /// Returns whether the path now leads to a finish.
    fn descend(&mut self, pegs: B, limit: usize, budget: &mut Budget) -> Result<bool, Stop> {
        let depth = self.path.len();
        budget.visit(depth)?;
        self.path.push(pegs);
        budget.offer(depth, || self.puzzle.jumps_along(&self.path));
        if self.puzzle.is_goal(pegs) {
            return Ok(true);
        }
        if depth < limit {
            let first = self.waiting.len();
            self.folding.each_child(self.puzzle, pegs, |child, key| {
                self.seen[depth + 1].prepare(key);
                self.waiting.push((child, key));
            });
            budget.expand(depth, self.waiting.len() - first)?;
            // A pass that cannot reach a finish visits the same positions in any order.
            if limit == self.puzzle.length() {
                self.waiting[first..].sort_by_key(|(child, _)| paper_order(child, &self.last_holes));
            }
            for index in first..self.waiting.len() {
                let (child, key) = self.waiting[index];
                if self.seen[depth + 1].insert(key, budget)? && self.descend(child.pegs, limit, budget)? {
                    return Ok(true);
                }
            }
            self.waiting.truncate(first);
        }
        self.path.pop();
        Ok(false)
    }
}

/// Pegs in reading order, and for each: left, right, up, down, then the diagonals. This order gives
/// the paper's count of positions.
fn paper_order<B: Bits>(child: &Child<B>, last_holes: &[usize]) -> (usize, usize, bool) {
    let (axis, first) = child.axis_and_first_hole();
    let is_onwards = !child.pegs.has(first);
    (if is_onwards { first } else { last_holes[child.line] }, axis, is_onwards)
}
