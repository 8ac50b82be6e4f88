//! A problem compiled for searching: positions as bits, and their jumps found by shifts.

use std::sync::Arc;

use crate::{Jump, Problem, bits::Bits, board::Board, finishes::Finishes};

/// The number of distinct [`Child::line`]s: four axes, and a first hole.
pub(crate) const LINE_IDS: usize = 4 * 128;

pub(crate) fn line_id(axis: usize, first: usize) -> usize {
    axis * 128 + first
}

/// Lines whose holes are the same distances apart in reading order, so that two shifts test them all.
#[derive(Clone, Copy)]
struct Group<B> {
    axis: usize,
    to_middle: usize,
    to_last: usize,
    firsts: B,
    /// The holes of such a line, were its first hole 0.
    pattern: B,
}

impl<B: Bits> Group<B> {
    /// The first holes of the lines with a legal jump: a peg in the middle, and one at one end.
    fn jumps(&self, pegs: B) -> B {
        self.firsts & (pegs >> self.to_middle) & (pegs ^ (pegs >> self.to_last))
    }
}

/// A position one jump away.
#[derive(Clone, Copy)]
pub(crate) struct Child<B> {
    pub pegs: B,
    pub line: usize,
}

impl<B> Child<B> {
    pub fn axis_and_first_hole(&self) -> (usize, usize) {
        (self.line / 128, self.line % 128)
    }
}

pub(crate) struct Puzzle<B> {
    pub board: Arc<Board>,
    pub start: B,
    /// A goal has `left` pegs, all on these holes.
    pub goals: B,
    pub left: usize,
    pub all: B,
    groups: Vec<Group<B>>,
}

impl<B: Bits> Puzzle<B> {
    pub fn new(problem: &Problem) -> Self {
        Self::between(problem.board.clone(), problem.pegs, problem.finishes())
    }

    pub fn between(board: Arc<Board>, start: u128, finishes: Finishes) -> Self {
        let mut groups: Vec<Group<B>> = Vec::new();
        for line in &board.lines {
            let [first, middle, last] = line.holes;
            let (axis, to_middle, to_last) = (line.axis, middle - first, last - first);
            let pattern = B::of([0, to_middle, to_last]);
            match groups.iter_mut().find(|group| (group.axis, group.pattern) == (axis, pattern)) {
                Some(group) => group.firsts = group.firsts | B::only(first),
                None => groups.push(Group { axis, to_middle, to_last, firsts: B::only(first), pattern }),
            }
        }
        let [start, goals, all] = [start, finishes.holes, board.all()].map(B::narrow);
        Self { board, start, goals, left: finishes.pegs(), all, groups }
    }

    /// The jumps in any solution, since each takes one peg.
    pub fn length(&self) -> usize {
        self.start.count().saturating_sub(self.left)
    }

    pub fn is_goal(&self, pegs: B) -> bool {
        let is_few = if self.left == 1 { pegs.without_first() == B::NONE } else { pegs.count() == self.left };
        is_few && pegs & !self.goals == B::NONE
    }

    /// The goals, unless they are several pegs on more holes than that.
    pub fn finishes(&self) -> Finishes {
        Finishes { holes: self.goals.into(), is_pattern: self.left > 1 }
    }

    /// Pegs for holes and holes for pegs. A jump leads from `a` to `b` exactly when one leads from
    /// `b`'s complement to `a`'s, so searching backwards is searching forwards on complements.
    pub fn complement(&self, pegs: B) -> B {
        self.all & !pegs
    }

    pub fn jump_count(&self, pegs: B) -> usize {
        self.groups.iter().map(|group| group.jumps(pegs).count()).sum()
    }

    #[inline(always)]
    pub fn each_child(&self, pegs: B, mut visit: impl FnMut(Child<B>)) {
        for group in &self.groups {
            for first in group.jumps(pegs).holes() {
                visit(Child { pegs: pegs ^ (group.pattern << first), line: line_id(group.axis, first) });
            }
        }
    }

    pub fn children(&self, pegs: B) -> Vec<B> {
        let mut children = Vec::new();
        self.each_child(pegs, |child| children.push(child.pegs));
        children
    }

    /// Shows `visit` each position from which one jump leads to `pegs`.
    #[inline(always)]
    pub fn each_parent(&self, pegs: B, mut visit: impl FnMut(B)) {
        self.each_child(self.complement(pegs), |child| visit(self.complement(child.pegs)));
    }

    pub fn parents(&self, pegs: B) -> Vec<B> {
        let mut parents = Vec::new();
        self.each_parent(pegs, |parent| parents.push(parent));
        parents
    }

    /// A line to a position without a jump, at once. Each jump leaves the fewest others.
    pub fn greedy_line(&self) -> Vec<Jump> {
        let next = |&pegs: &B| self.children(pegs).into_iter().min_by_key(|&child| self.jump_count(child));
        self.jumps_along(&std::iter::successors(Some(self.start), next).collect::<Vec<_>>())
    }

    /// The jumps between successive positions.
    pub fn jumps_along(&self, path: &[B]) -> Vec<Jump> {
        let jump = |&[before, after]: &[B; 2]| self.board.jump_between(before.into(), after.into());
        path.array_windows().map(jump).collect()
    }
}
