//! Whole moves, made or taken back.

use crate::{bits::Bits, board::ends_of_jump, budget::Budget, puzzle::Puzzle, stop::Stop};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Direction {
    Forwards,
    /// Taking jumps back, from the finishes.
    Backwards,
}

/// A jump by the peg in some hole, made or taken back.
#[derive(Clone, Copy)]
struct Hop<B> {
    line: B,
    /// The pegs that the line must have.
    needs: B,
    to: usize,
}

pub(super) struct Moves<'a, B> {
    puzzle: &'a Puzzle<B>,
    direction: Direction,
    /// By the peg's hole.
    hops: Vec<Vec<Hop<B>>>,
}

impl<'a, B: Bits> Moves<'a, B> {
    pub fn new(puzzle: &'a Puzzle<B>, direction: Direction) -> Self {
        let mut hops = vec![Vec::new(); puzzle.board.holes.len()];
        for line @ [from, over, to] in puzzle.board.jumps() {
            let needs = if direction == Direction::Forwards { B::of([from, over]) } else { B::only(from) };
            hops[from].push(Hop { line: B::of(line), needs, to });
        }
        Self { puzzle, direction, hops }
    }

    /// Shows `visit` the position after each move, and the hole of the peg that moved. Where it returns false,
    /// that move goes no further.
    #[inline]
    pub fn each(&self, pegs: B, visit: &mut impl FnMut(B, usize) -> bool) {
        let mut first = |next, peg| {
            if visit(next, peg) {
                self.go_on(next, peg, visit);
            }
        };
        match self.direction {
            Direction::Forwards => {
                self.puzzle.each_child(pegs, |child| first(child.pegs, (child.pegs & !pegs).first()))
            }
            Direction::Backwards => {
                self.puzzle.each_parent(pegs, |parent| first(parent, ends_of_jump(parent, pegs)[0]))
            }
        }
    }

    /// The same for the moves of one peg.
    pub fn go_on(&self, pegs: B, peg: usize, visit: &mut impl FnMut(B, usize) -> bool) {
        for hop in &self.hops[peg] {
            if pegs & hop.line == hop.needs && visit(pegs ^ hop.line, hop.to) {
                self.go_on(pegs ^ hop.line, hop.to, visit);
            }
        }
    }

    /// The positions, jump by jump, of a move whose last one `is_wanted`. There is such a move. On an open
    /// board the long ones are countless, so the short ones are tried first.
    pub fn find(&self, pegs: B, is_wanted: impl Fn(B) -> bool, budget: &Budget) -> Result<Vec<B>, Stop> {
        let (mut path, mut is_found, mut longest) = (Vec::new(), false, 0);
        while !is_found {
            budget.check()?;
            longest += 1;
            assert!(longest < self.hops.len(), "a move led here");
            self.each(pegs, &mut |next, _| {
                if !is_found {
                    path.truncate(next.count().abs_diff(pegs.count()) - 1);
                    path.push(next);
                    is_found = path.len() == longest && is_wanted(next);
                }
                !is_found && path.len() < longest && budget.check().is_ok()
            });
        }
        Ok(path)
    }
}
