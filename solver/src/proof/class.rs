//! Position classes: the parities that no jump changes.
//!
//! A jump flips three holes. Two positions are in one class if flipping some lines, legally or not,
//! turns one into the other. On the usual boards that is the same as the classic argument, which
//! colours the diagonals in three colours and compares the parities of the pegs on them.

use crate::{Problem, bits::Bits, board::Board, finishes::Finishes};

/// The lines' flips, brought to reduced echelon form over GF(2).
pub(crate) struct Classes {
    /// Each free hole, and a sum of flips that changes it and no other free hole. Within a class,
    /// the free holes can hold anything, and they determine the rest.
    pub free: Vec<(usize, u128)>,
}

impl Classes {
    /// Holes that come early in `order` are made free before later ones.
    pub fn new(board: &Board, order: impl IntoIterator<Item = usize>) -> Self {
        let mut unused: Vec<u128> = board.lines.iter().map(|line| Bits::of(line.holes)).collect();
        let mut free: Vec<(usize, u128)> = Vec::new();
        for hole in order {
            let Some(found) = unused.iter().position(|flip| flip.has(hole)) else { continue };
            let pivot = unused.swap_remove(found);
            let others = unused.iter_mut().chain(free.iter_mut().map(|(_, flip)| flip));
            others.filter(|flip| flip.has(hole)).for_each(|flip| *flip ^= pivot);
            free.push((hole, pivot));
        }
        Self { free }
    }

    /// The member of `pegs`' class with no peg on a free hole.
    pub fn of(&self, pegs: u128) -> u128 {
        self.free.iter().filter(|(hole, _)| pegs.has(*hole)).fold(pegs, |rest, (_, flip)| rest ^ flip)
    }
}

/// The problem's finishes that are in the class of its start.
pub(crate) fn possible_goals(problem: &Problem) -> Finishes {
    let classes = Classes::new(&problem.board, 0..problem.board.holes.len());
    let class = classes.of(problem.pegs);
    problem.finishes().filter(|finish| classes.of(finish) == class)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::problem;

    #[test]
    fn the_central_games_can_end_only_where_the_books_say() {
        let goals = |name| {
            let problem = problem(name, "d4", None);
            problem
                .named_holes(possible_goals(&problem).holes)
                .iter()
                .map(ToString::to_string)
                .collect::<Vec<_>>()
        };
        assert_eq!(goals("english"), ["d1", "a4", "d4", "g4", "d7"]);
        assert_eq!(goals("european"), [""; 0]);
    }
}
