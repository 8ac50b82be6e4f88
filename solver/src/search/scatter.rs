//! The compact score: how scattered a position's pegs are.

use crate::{
    bits::{Bits, byte_tables},
    board::{Board, Point},
};

/// The cost of an open side, and of one hole's distance. Of the ratios tried, this one solved the
/// single-vacancy problems of eight boards in the fewest positions.
const SIDE: u16 = 4;
const DISTANCE: f64 = 2.0;

/// The pull that suits most problems.
pub(crate) const HALFWAY: f64 = 0.5;

/// Each peg costs its distance from a focus, and each of its sides that touches no other peg costs
/// more. Lower is better.
pub(crate) struct Scatter<B> {
    /// A peg's cost, were it alone.
    alone: Vec<[u16; 256]>,
    /// For each axis: how far on in reading order the next hole lies, and the holes for which it does.
    neighbours: Vec<Vec<(usize, B)>>,
}

impl<B: Bits> Scatter<B> {
    /// For a search that must end on `target`'s holes. The focus lies the share `pull` of the way
    /// from the board's centre to theirs.
    pub fn new(board: &Board, target: u128, pull: f64) -> Self {
        let (centre, end) = (board.centre(board.all()), board.centre(target));
        let focus: Point = [0, 1].map(|axis| centre[axis] + pull * (end[axis] - centre[axis]));
        let (holes, axes) = (0..board.holes.len(), 0..board.lattice.axes().len());
        let sides = 2 * axes.len() as u16 * SIDE;
        let cost = |hole| sides + (DISTANCE * board.distance(hole, focus)).round() as u16;
        let along = |axis| {
            let mut steps: Vec<(usize, B)> = Vec::new();
            for (hole, next) in holes.clone().filter_map(|hole| Some((hole, board.next(hole, axis)?))) {
                match steps.iter_mut().find(|(step, _)| *step == next - hole) {
                    Some((_, holes)) => *holes = *holes | B::only(hole),
                    None => steps.push((next - hole, B::only(hole))),
                }
            }
            steps
        };
        let alone = byte_tables(&holes.clone().map(cost).collect::<Vec<_>>(), 0, |a, b| a + b);
        Self { alone, neighbours: axes.map(along).collect() }
    }

    #[inline]
    pub fn of(&self, pegs: B) -> u16 {
        let alone: u16 = self.alone.iter().enumerate().map(|(n, table)| table[pegs.byte(n)]).sum();
        let pairs = |steps: &Vec<(usize, B)>| {
            let followed =
                steps.iter().fold(B::NONE, |found, &(step, holes)| found | (holes & (pegs >> step)));
            (pegs & followed).count() as u16
        };
        alone - 2 * SIDE * self.neighbours.iter().map(pairs).sum::<u16>()
    }
}
