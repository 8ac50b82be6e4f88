//! The named boards and puzzles.

use crate::{Hole, Lattice, Problem};

/// A board with a start that can be solved, or a puzzle.
pub(crate) struct Named {
    pub name: &'static str,
    pub summary: &'static str,
    lattice: Lattice,
    /// The rows' lengths. They are centred on a square lattice, and start at the left on a triangular one.
    rows: &'static [usize],
    start: Start,
}

enum Start {
    /// One hole is empty, and the last peg may end anywhere.
    Empty(&'static str),
    /// These holes have pegs, and the last must end on d4.
    Puzzle(&'static str),
}

const ENGLISH: &[usize] = &[3, 3, 7, 7, 7, 3, 3];

pub(crate) const CATALOGUE: [Named; 11] = [
    square("english", "the common cross", ENGLISH, "d4"),
    square("european", "also called french", &[3, 5, 7, 7, 7, 5, 3], "c1"),
    square("diamond41", "a diamond", &[1, 3, 5, 7, 9, 7, 5, 3, 1], "d2"),
    square("wiegleb", "a cross with longer arms", &[3, 3, 3, 9, 9, 9, 3, 3, 3], "e5"),
    square("square6", "six by six", &[6; 6], "b2"),
    triangle("triangle15", "a triangle of side 5", &[1, 2, 3, 4, 5]),
    triangle("triangle21", "a triangle of side 6", &[1, 2, 3, 4, 5, 6]),
    puzzle("cross", "d2 c3 d3 e3 d4 d5"),
    puzzle("plus", "d2 d3 b4 c4 d4 e4 f4 d5 d6"),
    puzzle("fireplace", "c1 d1 e1 c2 d2 e2 c3 d3 e3 c4 e4"),
    puzzle("pyramid", "d2 c3 d3 e3 b4 c4 d4 e4 f4 a5 b5 c5 d5 e5 f5 g5"),
];

const fn square(
    name: &'static str,
    summary: &'static str,
    rows: &'static [usize],
    empty: &'static str,
) -> Named {
    Named { name, summary, lattice: Lattice::Square, rows, start: Start::Empty(empty) }
}

const fn triangle(name: &'static str, summary: &'static str, rows: &'static [usize]) -> Named {
    Named { name, summary, lattice: Lattice::Triangular, rows, start: Start::Empty("a1") }
}

const fn puzzle(name: &'static str, pegs: &'static str) -> Named {
    let summary = "a puzzle on the English board";
    Named { name, summary, lattice: Lattice::Square, rows: ENGLISH, start: Start::Puzzle(pegs) }
}

/// A name that no board or puzzle has.
#[derive(Debug, thiserror::Error)]
#[error("there is no board named {0:?}; choose from {names}", names = CATALOGUE.map(|named| named.name).join(", "))]
pub struct UnknownBoard(String);

impl Problem {
    /// A named board with its usual start, or a named puzzle.
    pub fn named(name: &str) -> Result<Self, UnknownBoard> {
        let wanted = if name.eq_ignore_ascii_case("french") { "european" } else { name };
        let found = CATALOGUE.iter().find(|named| named.name.eq_ignore_ascii_case(wanted));
        found.map(Named::problem).ok_or_else(|| UnknownBoard(name.to_owned()))
    }
}

impl Named {
    pub fn problem(&self) -> Problem {
        let width = self.rows.iter().copied().max().unwrap_or(0);
        let row = |&length: &usize| {
            let left = if self.lattice == Lattice::Square { (width - length) / 2 } else { 0 };
            (0..width).map(|column| if (left..left + length).contains(&column) { 1 } else { -1 }).collect()
        };
        let hole = |text: &str| text.parse::<Hole>().expect("the catalogue's holes are well written");
        let full = Problem::from_matrix(&self.rows.iter().map(row).collect::<Vec<_>>(), self.lattice);
        let problem = full.and_then(|full| match self.start {
            Start::Empty(empty) => full.with_empty(&[hole(empty)]),
            Start::Puzzle(pegs) => {
                full.with_pegs(&pegs.split(' ').map(hole).collect::<Vec<_>>())?.with_finish(Some(hole("d4")))
            }
        });
        problem.expect("the catalogue's holes are on their boards")
    }
}
