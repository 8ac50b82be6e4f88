//! A board's geometry: its holes, the lines along which pegs jump, and its symmetries.

use crate::{Hole, Jump, bits::Bits};

/// The directions in which pegs jump.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Lattice {
    /// Along rows and columns.
    Square,
    /// Also along the diagonals that run down to the right.
    Triangular,
    /// Along rows, columns and both diagonals.
    Diagonal,
}

impl Lattice {
    /// One step along each axis, in rows and columns. Each leads on in reading order.
    pub(crate) fn axes(self) -> &'static [(i32, i32)] {
        match self {
            Self::Square => &[(0, 1), (1, 0)],
            Self::Triangular => &[(0, 1), (1, 0), (1, 1)],
            Self::Diagonal => &[(0, 1), (1, 0), (1, 1), (1, -1)],
        }
    }

    /// The smallest turn that maps the lattice to itself.
    fn turn(self, (row, column): (i32, i32)) -> (i32, i32) {
        match self {
            Self::Square | Self::Diagonal => (column, -row),
            Self::Triangular => (column, column - row),
        }
    }
}

/// Three holes in a row, in reading order. A jump either way flips all three.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Line {
    pub axis: usize,
    pub holes: [usize; 3],
}

/// A point in the plane, where neighbouring holes are 1 apart.
pub(crate) type Point = [f64; 2];

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Board {
    pub lattice: Lattice,
    /// In reading order. Elsewhere a hole is its index here.
    pub holes: Vec<Hole>,
    pub lines: Vec<Line>,
}

impl Board {
    /// `holes` are in reading order, and at most 128.
    pub fn new(lattice: Lattice, holes: Vec<Hole>) -> Self {
        let mut board = Self { lattice, holes, lines: Vec::new() };
        for axis in 0..lattice.axes().len() {
            for first in 0..board.holes.len() {
                if let Some(middle) = board.next(first, axis)
                    && let Some(last) = board.next(middle, axis)
                {
                    board.lines.push(Line { axis, holes: [first, middle, last] });
                }
            }
        }
        board
    }

    pub fn index(&self, hole: Hole) -> Option<usize> {
        self.holes.binary_search(&hole).ok()
    }

    /// The neighbour one step along `axis`.
    pub fn next(&self, hole: usize, axis: usize) -> Option<usize> {
        self.index(self.holes[hole].moved(self.lattice.axes()[axis])?)
    }

    pub fn all(&self) -> u128 {
        Bits::of(0..self.holes.len())
    }

    /// Every jump that the board has room for, as `[from, over, to]`.
    pub fn jumps(&self) -> impl Iterator<Item = [usize; 3]> {
        self.lines.iter().flat_map(|&Line { holes: [a, b, c], .. }| [[a, b, c], [c, b, a]])
    }

    /// The same lattice with these holes alone, and what becomes of a set of holes there.
    pub fn part(&self, holes: u128) -> (Self, impl Fn(u128) -> u128 + use<>) {
        let part = Self::new(self.lattice, holes.holes().map(|hole| self.holes[hole]).collect());
        (part, move |set: u128| {
            Bits::of(holes.holes().enumerate().filter(|&(_, hole)| set.has(hole)).map(|(index, _)| index))
        })
    }

    /// The jump that leads from one position to the next.
    pub fn jump_between(&self, before: u128, after: u128) -> Jump {
        let [from, to] = ends_of_jump(before, after);
        Jump { from: self.holes[from], to: self.holes[to] }
    }

    pub fn point(&self, hole: usize) -> Point {
        let [row, column] = [self.holes[hole].row, self.holes[hole].column].map(f64::from);
        match self.lattice {
            Lattice::Square | Lattice::Diagonal => [column, row],
            Lattice::Triangular => [column - row / 2.0, row * 0.75_f64.sqrt()],
        }
    }

    /// The mean of some holes' points.
    pub fn centre(&self, holes: u128) -> Point {
        [0, 1]
            .map(|axis| holes.holes().map(|hole| self.point(hole)[axis]).sum::<f64>() / holes.count() as f64)
    }

    pub fn distance(&self, hole: usize, [x, y]: Point) -> f64 {
        let [hole_x, hole_y] = self.point(hole);
        ((hole_x - x).powi(2) + (hole_y - y).powi(2)).sqrt()
    }

    /// The turns and mirror images that map the board to itself, and each set in `kept` to itself.
    /// Each lists the image of every hole. The first is the identity.
    pub fn symmetries(&self, kept: &[u128]) -> Vec<Vec<usize>> {
        let mut cells: Vec<_> = self.holes.iter().map(|hole| (hole.row as i32, hole.column as i32)).collect();
        let mut found = Vec::new();
        for _ in 0..2 * self.lattice.axes().len() {
            let mirrored: Vec<_> = cells.iter().map(|&(row, column)| (column, row)).collect();
            for image in [&cells, &mirrored].into_iter().filter_map(|cells| self.laid_over(cells)) {
                let keeps = |&set: &u128| set.holes().all(|hole| set.has(image[hole]));
                if kept.iter().all(keeps) && !found.contains(&image) {
                    found.push(image);
                }
            }
            cells.iter_mut().for_each(|cell| *cell = self.lattice.turn(*cell));
        }
        found
    }

    /// The hole under each cell, if the cells can be slid to cover the board.
    fn laid_over(&self, cells: &[(i32, i32)]) -> Option<Vec<usize>> {
        let (&(top, left), first) = (cells.iter().min()?, self.holes[0]);
        cells.iter().map(|&(row, column)| self.index(first.moved((row - top, column - left))?)).collect()
    }
}

/// The holes that the jump between two positions leaves and lands in.
#[inline]
pub(crate) fn ends_of_jump<B: Bits>(before: B, after: B) -> [usize; 2] {
    let (changed, to) = (before ^ after, (after & !before).first());
    [changed.first() + changed.last() - to, to]
}

#[cfg(test)]
mod tests {
    use crate::Problem;

    #[test]
    fn boards_have_their_known_holes_jumps_and_symmetries() {
        for (name, holes, jumps, symmetries) in [
            ("english", 33, 76, 8),
            ("european", 37, 92, 8),
            ("diamond41", 41, 100, 8),
            ("wiegleb", 45, 108, 8),
            ("square6", 36, 96, 8),
            ("triangle15", 15, 36, 6),
            ("triangle21", 21, 60, 6),
        ] {
            let board = Problem::named(name).unwrap().board;
            let found = (board.holes.len(), board.jumps().count(), board.symmetries(&[]).len());
            assert_eq!(found, (holes, jumps, symmetries), "{name}");
        }
    }

    #[test]
    fn a_marked_hole_leaves_only_the_symmetries_that_fix_it() {
        let board = Problem::named("english").unwrap().board;
        let fixing = |hole: &str| board.symmetries(&[1 << board.index(hole.parse().unwrap()).unwrap()]).len();
        assert_eq!(["d4", "d1", "c3", "c1"].map(fixing), [8, 2, 2, 1]);
    }
}
