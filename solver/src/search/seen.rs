//! The positions that a search has seen, by depth. They are all that it needs to retrace a line.

use crate::{
    Jump, bits::Bits, budget::Budget, folding::Folding, memory::map::Set, puzzle::Puzzle, stop::Stop,
};

/// Sets of keys. Each key past the first set has a parent in the set before its own.
pub(super) struct Seen<'a, B> {
    puzzle: &'a Puzzle<B>,
    folding: &'a Folding<B>,
    pub sets: Vec<Set<B>>,
}

impl<'a, B: Bits> Seen<'a, B> {
    /// A set for each depth of a solution, the first holding `roots`.
    pub fn new(
        puzzle: &'a Puzzle<B>,
        folding: &'a Folding<B>,
        roots: impl IntoIterator<Item = B>,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let mut sets: Vec<_> = (0..=puzzle.length()).map(|_| Set::new()).collect();
        for root in roots {
            sets[0].insert(folding.key(root), budget)?;
        }
        Ok(Self { puzzle, folding, sets })
    }

    /// Keys from a root to `key`, which is at `depth`.
    pub fn keys_to(&self, depth: usize, key: B) -> Vec<B> {
        retrace(self.puzzle, self.folding, &self.sets[..depth], key)
    }

    /// Jumps from the start to an image of `key`, which is at `depth`.
    pub fn line_to(&self, depth: usize, key: B) -> Vec<Jump> {
        line_along(self.puzzle, self.folding, &self.keys_to(depth, key))
    }
}

/// Keys from the first of the `earlier` sets to `key`, which comes after the last.
pub(super) fn retrace<B: Bits>(
    puzzle: &Puzzle<B>,
    folding: &Folding<B>,
    earlier: &[Set<B>],
    key: B,
) -> Vec<B> {
    let mut keys = vec![key];
    for (back, set) in earlier.iter().rev().enumerate() {
        let mut parents = puzzle.parents(keys[back]).into_iter().map(|parent| folding.key(parent));
        keys.push(parents.find(|&parent| set.contains(parent)).expect("each key came from a parent"));
    }
    keys.reverse();
    keys
}

/// The jumps from the start through positions with these keys.
pub(super) fn line_along<B: Bits>(puzzle: &Puzzle<B>, folding: &Folding<B>, keys: &[B]) -> Vec<Jump> {
    puzzle.jumps_along(&folding.unfold(puzzle, puzzle.start, keys))
}
