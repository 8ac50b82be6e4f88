//! Beam search: breadth-first, keeping only the least scattered positions of each depth.

use crate::{
    Jump,
    bits::Bits,
    budget::Budget,
    folding::Folding,
    memory::{
        list::{List, STRIDE},
        map::Set,
    },
    puzzle::Puzzle,
    search::{quota::Quota, scatter::Scatter},
    stop::Stop,
};

pub(super) enum Outcome {
    Solved(Vec<Jump>),
    /// It dropped no position, so there is no solution.
    Exhausted,
    TooNarrow,
}

pub(super) struct Beam<B> {
    /// It searches on complements, from the finishes to the start.
    is_backwards: bool,
    folding: Folding<B>,
    scatter: Scatter<B>,
}

/// The tables of a beam. The beams of one step share them.
pub(super) struct Workspace<B> {
    /// The keys kept at each depth, one depth after another.
    kept: List<B>,
    /// Where each depth starts in `kept`.
    starts: Vec<usize>,
    seen: Set<B>,
    candidates: List<B>,
    scores: List<u16>,
}

impl<B: Bits> Workspace<B> {
    pub fn new() -> Self {
        Self {
            kept: List::new(),
            starts: Vec::new(),
            seen: Set::new(),
            candidates: List::new(),
            scores: List::new(),
        }
    }

    fn layer(&self, depth: usize) -> &[B] {
        &self.kept[self.starts[depth]..self.starts.get(depth + 1).copied().unwrap_or(self.kept.len())]
    }

    /// Makes the `width` best candidates the next layer.
    fn keep_best(&mut self, width: usize, budget: &Budget) -> Result<(), Stop> {
        let mut quota = Quota::default();
        for scores in self.scores.chunks(STRIDE) {
            budget.check()?;
            scores.iter().for_each(|&score| quota.count(score.into()));
        }
        quota.limit(width);
        self.starts.push(self.kept.len());
        for (&key, &score) in self.candidates.iter().zip(self.scores.iter()) {
            budget.check()?;
            if quota.admits(score.into()) {
                self.kept.push(key, budget)?;
            }
        }
        Ok(())
    }
}

impl<B: Bits> Beam<B> {
    pub fn forwards(puzzle: &Puzzle<B>, pull: f64) -> Self {
        Self::new(puzzle, false, puzzle.goals, pull)
    }

    pub fn backwards(puzzle: &Puzzle<B>, pull: f64) -> Self {
        Self::new(puzzle, true, puzzle.complement(puzzle.start), pull)
    }

    fn new(puzzle: &Puzzle<B>, is_backwards: bool, target: B, pull: f64) -> Self {
        let folding = Folding::keeping(puzzle, &[puzzle.start, puzzle.goals]);
        Self { is_backwards, folding, scatter: Scatter::new(&puzzle.board, target.into(), pull) }
    }

    pub fn run(
        &self,
        puzzle: &Puzzle<B>,
        width: usize,
        space: &mut Workspace<B>,
        budget: &mut Budget,
    ) -> Result<Outcome, Stop> {
        self.plant(puzzle, space, budget)?;
        let (mut depth, mut dropped_some) = (0, false);
        while depth < puzzle.length() {
            self.expand(puzzle, depth, space, budget)?;
            if space.candidates.is_empty() {
                break;
            }
            depth += 1;
            // Any of the last layer may be the finish.
            let width = if depth == puzzle.length() { usize::MAX } else { width };
            dropped_some |= space.candidates.len() > width;
            space.keep_best(width, budget)?;
        }

        let is_end = |&&key: &&B| {
            if self.is_backwards { puzzle.complement(key) == puzzle.start } else { puzzle.is_goal(key) }
        };
        if depth == puzzle.length()
            && let Some(&end) = space.layer(depth).iter().find(is_end)
        {
            return Ok(Outcome::Solved(self.line_to(puzzle, depth, end, space, budget)?));
        }
        if !self.is_backwards && depth > budget.report().line.len() {
            let line = self.line_to(puzzle, depth, space.layer(depth)[0], space, budget)?;
            budget.offer(depth, || line);
        }
        Ok(if dropped_some { Outcome::TooNarrow } else { Outcome::Exhausted })
    }

    fn plant(&self, puzzle: &Puzzle<B>, space: &mut Workspace<B>, budget: &mut Budget) -> Result<(), Stop> {
        space.kept.clear();
        space.starts = vec![0];
        if !self.is_backwards {
            budget.visit(0)?;
            return space.kept.push(puzzle.start, budget);
        }
        for root in puzzle.finishes().positions().map(|goal| puzzle.complement(B::narrow(goal))) {
            if root == self.folding.key(root) {
                budget.spend(1)?;
                space.kept.push(root, budget)?;
            }
        }
        Ok(())
    }

    /// Lists and scores the distinct children of the layer at `depth`.
    fn expand(
        &self,
        puzzle: &Puzzle<B>,
        depth: usize,
        space: &mut Workspace<B>,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        let Workspace { kept, starts, seen, candidates, scores } = space;
        seen.clear(budget)?;
        candidates.clear();
        scores.clear();
        let mut keys = Vec::new();
        for &parent in &kept[starts[depth]..] {
            keys.clear();
            self.folding.each_child(puzzle, parent, |_, key| {
                seen.prepare(key);
                keys.push(key);
            });
            if self.is_backwards {
                budget.check()?
            } else {
                budget.expand(depth, keys.len())?
            }
            for &key in &keys {
                if seen.insert(key, budget)? {
                    if self.is_backwards {
                        budget.spend(1)?
                    } else {
                        budget.visit(depth + 1)?
                    }
                    candidates.push(key, budget)?;
                    scores.push(self.scatter.of(key), budget)?;
                }
            }
        }
        Ok(())
    }

    fn line_to(
        &self,
        puzzle: &Puzzle<B>,
        depth: usize,
        end: B,
        space: &Workspace<B>,
        budget: &Budget,
    ) -> Result<Vec<Jump>, Stop> {
        let mut keys = vec![end];
        for (back, depth) in (0..depth).rev().enumerate() {
            let parents: Vec<B> =
                puzzle.parents(keys[back]).into_iter().map(|parent| self.folding.key(parent)).collect();
            for chunk in space.layer(depth).chunks(STRIDE) {
                budget.check()?;
                if let Some(&parent) = chunk.iter().find(|key| parents.contains(key)) {
                    keys.push(parent);
                    break;
                }
            }
        }
        if self.is_backwards {
            keys.iter_mut().for_each(|key| *key = self.folding.key(puzzle.complement(*key)));
        } else {
            keys.reverse();
        }
        Ok(puzzle.jumps_along(&self.folding.unfold(puzzle, puzzle.start, &keys)))
    }
}
