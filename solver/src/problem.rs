//! A position on a board, and where its last peg may end.

use std::sync::Arc;

use crate::{Hole, Jump, Lattice, bits::Bits, board::Board};

const MAX_HOLES: usize = 128;
const MAX_ROWS: usize = 128;
const MAX_COLUMNS: usize = 26;

/// A position with at least one peg, and where its last peg may end.
#[derive(Clone, Debug)]
pub struct Problem {
    pub(crate) board: Arc<Board>,
    pub(crate) pegs: u128,
    finish: Option<usize>,
    /// The matrix's rows and columns, which may reach past the outermost holes.
    size: (usize, usize),
}

/// Why a matrix or a hole makes no [`Problem`]. Rows and columns count from 0.
#[derive(Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
#[non_exhaustive]
pub enum BadProblem {
    #[error("row {} has {found} cells, but the first has {expected}; fill it up with -1", .row + 1)]
    Ragged { row: usize, found: usize, expected: usize },
    #[error("{hole} is {value}; a cell is -1 off the board, 0 for an empty hole or 1 for a peg")]
    Cell { hole: Hole, value: i32 },
    #[error("a board has at most {MAX_ROWS} rows, not {0}")]
    Rows(usize),
    #[error("a board has at most {MAX_COLUMNS} columns, not {0}")]
    Columns(usize),
    #[error("a board has at most {MAX_HOLES} holes, not {0}")]
    Holes(usize),
    #[error("the position has no pegs")]
    NoPegs,
    #[error("{0} is off the board")]
    OffBoard(Hole),
}

/// Why a jump cannot be made.
#[derive(Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
#[non_exhaustive]
pub enum IllegalJump {
    #[error("{0} is off the board")]
    OffBoard(Hole),
    #[error("{} and {} are not the ends of three holes in a line", .0.from, .0.to)]
    NoLine(Jump),
    #[error("there is no peg on {0} to move")]
    NothingToMove(Hole),
    #[error("there is no peg on {0} to jump over")]
    NothingToTake(Hole),
    #[error("{0} is not empty")]
    Occupied(Hole),
}

impl Problem {
    /// The position in a matrix of -1 (off the board), 0 (an empty hole) and 1 (a peg), to finish anywhere.
    pub fn from_matrix(rows: &[Vec<i32>], lattice: Lattice) -> Result<Self, BadProblem> {
        let width = rows.first().map_or(0, Vec::len);
        check_size(rows.len(), width)?;
        let (mut holes, mut pegs) = (Vec::new(), Vec::new());
        for (row, cells) in rows.iter().enumerate() {
            if cells.len() != width {
                return Err(BadProblem::Ragged { row, found: cells.len(), expected: width });
            }
            for (column, &value) in (0..).zip(cells) {
                let hole = Hole { row: row as u32, column };
                match value {
                    -1 => continue,
                    0 => {}
                    1 => pegs.push(hole),
                    _ => return Err(BadProblem::Cell { hole, value }),
                }
                holes.push(hole);
            }
        }
        if holes.len() > MAX_HOLES {
            return Err(BadProblem::Holes(holes.len()));
        }
        let board = Arc::new(Board::new(lattice, holes));
        Self { board, pegs: 0, finish: None, size: (rows.len(), width) }.with_pegs(&pegs)
    }

    /// The same board and finish, with pegs on these holes alone.
    pub fn with_pegs(self, pegs: &[Hole]) -> Result<Self, BadProblem> {
        let pegs = self.set_of(pegs)?;
        self.with_set(pegs)
    }

    /// The same board and finish, with pegs on all holes but these.
    pub fn with_empty(self, empty: &[Hole]) -> Result<Self, BadProblem> {
        let pegs = self.board.all() & !self.set_of(empty)?;
        self.with_set(pegs)
    }

    /// The same position, to finish in this hole, or anywhere.
    pub fn with_finish(self, finish: Option<Hole>) -> Result<Self, BadProblem> {
        Ok(Self { finish: finish.map(|hole| self.index(hole)).transpose()?, ..self })
    }

    /// The directions in which pegs jump.
    pub fn lattice(&self) -> Lattice {
        self.board.lattice
    }

    /// The hole where the last peg must end, if there is one.
    pub fn finish(&self) -> Option<Hole> {
        self.finish.map(|hole| self.board.holes[hole])
    }

    /// The board's holes, in reading order.
    pub fn holes(&self) -> &[Hole] {
        &self.board.holes
    }

    /// The holes with a peg, in reading order.
    pub fn pegs(&self) -> Vec<Hole> {
        self.pegs.holes().map(|hole| self.board.holes[hole]).collect()
    }

    /// The position, as [`from_matrix`](Self::from_matrix) takes it.
    pub fn matrix(&self) -> Vec<Vec<i32>> {
        self.matrix_of(-1, |hole| self.pegs.has(hole).into())
    }

    /// Whether one peg is left, in an allowed hole.
    pub fn is_solved(&self) -> bool {
        self.pegs.count() == 1 && self.pegs & self.goals() != 0
    }

    /// The problem that remains after a jump.
    pub fn after(&self, jump: Jump) -> Result<Self, IllegalJump> {
        let index = |hole| self.board.index(hole).ok_or(IllegalJump::OffBoard(hole));
        let (from, to) = (index(jump.from)?, index(jump.to)?);
        let line = self.board.jumps().find(|line| (line[0], line[2]) == (from, to));
        let [_, over, _] = line.ok_or(IllegalJump::NoLine(jump))?;
        match [from, over, to].map(|hole| self.pegs.has(hole)) {
            [false, ..] => Err(IllegalJump::NothingToMove(jump.from)),
            [_, false, _] => Err(IllegalJump::NothingToTake(self.board.holes[over])),
            [.., true] => Err(IllegalJump::Occupied(jump.to)),
            _ => Ok(Self { pegs: self.pegs ^ u128::of([from, over, to]), ..self.clone() }),
        }
    }

    /// Each legal jump and what remains after it, in the reading order of the jumps' holes.
    pub(crate) fn children(&self) -> Vec<(Jump, Self)> {
        let Board { holes, .. } = &*self.board;
        let mut children = Vec::new();
        for line @ [from, over, to] in self.board.jumps() {
            if self.pegs.has(from) && self.pegs.has(over) && !self.pegs.has(to) {
                let child = Self { pegs: self.pegs ^ u128::of(line), ..self.clone() };
                children.push((Jump { from: holes[from], to: holes[to] }, child));
            }
        }
        children.sort_by_key(|&(jump, _)| jump);
        children
    }

    /// The holes where the last peg may end.
    pub(crate) fn goals(&self) -> u128 {
        self.finish.map_or(self.board.all(), Bits::only)
    }

    /// A matrix of the problem's shape, with a value for each hole.
    pub(crate) fn matrix_of(&self, off_board: i32, value: impl Fn(usize) -> i32) -> Vec<Vec<i32>> {
        let mut rows = vec![vec![off_board; self.size.1]; self.size.0];
        for (index, hole) in self.board.holes.iter().enumerate() {
            rows[hole.row as usize][hole.column as usize] = value(index);
        }
        rows
    }

    fn with_set(self, pegs: u128) -> Result<Self, BadProblem> {
        if pegs == 0 { Err(BadProblem::NoPegs) } else { Ok(Self { pegs, ..self }) }
    }

    fn index(&self, hole: Hole) -> Result<usize, BadProblem> {
        self.board.index(hole).ok_or(BadProblem::OffBoard(hole))
    }

    fn set_of(&self, holes: &[Hole]) -> Result<u128, BadProblem> {
        holes.iter().try_fold(0, |set, &hole| Ok(set | u128::only(self.index(hole)?)))
    }
}

pub(crate) fn check_size(rows: usize, columns: usize) -> Result<(), BadProblem> {
    match (rows, columns) {
        (..=MAX_ROWS, ..=MAX_COLUMNS) => Ok(()),
        (..=MAX_ROWS, _) => Err(BadProblem::Columns(columns)),
        _ => Err(BadProblem::Rows(rows)),
    }
}
