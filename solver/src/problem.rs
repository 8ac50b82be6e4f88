//! A position on a board, and how it must end.

use std::sync::Arc;

use crate::{Hole, Jump, Lattice, bits::Bits, board::Board, finishes::Finishes};

const MAX_HOLES: usize = 128;
const MAX_ROWS: usize = 128;
const MAX_COLUMNS: usize = 26;

/// A position with at least one peg, and how it must end: with one peg, or with a pattern of them.
#[derive(Clone, Debug)]
pub struct Problem {
    pub(crate) board: Arc<Board>,
    pub(crate) pegs: u128,
    /// The pegs at the end. None means one peg, anywhere.
    finish: u128,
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
    #[error("the finish has no pegs")]
    NoFinish,
    #[error("the finish has {0} twice")]
    Twice(Hole),
    #[error("diagonal jumps are for square boards, and this one is triangular")]
    NoDiagonals,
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
        Self { board, pegs: 0, finish: 0, size: (rows.len(), width) }.with_pegs(&pegs)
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
        Ok(Self { finish: self.set_of(finish.as_slice())?, ..self })
    }

    /// The same position, to finish with pegs on exactly these holes.
    pub fn with_pattern(self, pattern: &[Hole]) -> Result<Self, BadProblem> {
        let mut finish = 0;
        for &hole in pattern {
            let index = self.index(hole)?;
            if finish.has(index) {
                return Err(BadProblem::Twice(hole));
            }
            finish |= u128::only(index);
        }
        if finish == 0 { Err(BadProblem::NoFinish) } else { Ok(Self { finish, ..self }) }
    }

    /// The same square problem, with jumps in eight directions.
    pub fn with_diagonals(self) -> Result<Self, BadProblem> {
        if self.lattice() == Lattice::Triangular {
            return Err(BadProblem::NoDiagonals);
        }
        Ok(Self { board: Arc::new(Board::new(Lattice::Diagonal, self.board.holes.clone())), ..self })
    }

    /// The directions in which pegs jump.
    pub fn lattice(&self) -> Lattice {
        self.board.lattice
    }

    /// The hole where the last peg must end, if there is one.
    pub fn finish(&self) -> Option<Hole> {
        (self.finish.count() == 1).then(|| self.board.holes[self.finish.first()])
    }

    /// The holes that must have the pegs at the end, in reading order, if they are more than one.
    pub fn pattern(&self) -> Option<Vec<Hole>> {
        (self.finish.count() > 1).then(|| self.named_holes(self.finish))
    }

    /// The board's holes, in reading order.
    pub fn holes(&self) -> &[Hole] {
        &self.board.holes
    }

    /// The holes with a peg, in reading order.
    pub fn pegs(&self) -> Vec<Hole> {
        self.named_holes(self.pegs)
    }

    /// The position, as [`from_matrix`](Self::from_matrix) takes it.
    pub fn matrix(&self) -> Vec<Vec<i32>> {
        self.matrix_of(-1, |hole| self.pegs.has(hole).into())
    }

    /// Whether one peg is left, in an allowed hole, or the pattern.
    pub fn is_solved(&self) -> bool {
        self.pegs & !self.finishes().holes == 0 && self.pegs.count() == self.finishes().pegs()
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

    pub(crate) fn finishes(&self) -> Finishes {
        let holes = if self.finish == 0 { self.board.all() } else { self.finish };
        Finishes { holes, is_pattern: self.finish.count() > 1 }
    }

    pub(crate) fn named_holes(&self, set: u128) -> Vec<Hole> {
        set.holes().map(|hole| self.board.holes[hole]).collect()
    }

    /// A matrix of the problem's shape, with a value for each hole.
    pub(crate) fn matrix_of<T: Clone>(&self, off_board: T, value: impl Fn(usize) -> T) -> Vec<Vec<T>> {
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
