//! Where each position of a class has its bit.

use std::{cmp::Reverse, collections::BTreeMap};

use crate::{bits::Bits, board::Board, class::Classes};

/// The holes that choose a bit within a block.
const INNER: usize = 8;
/// 2^32 blocks are 128 GiB.
const MAX_OUTER: usize = 32;
/// The usual boards have 4 or 2. Each doubles the masks that a sweep needs.
const MAX_IMPLIED: usize = 6;
/// A sweep keeps sets of jumps in a `u128`.
const MAX_JUMPS: usize = 128;

/// The outer holes that are the low bits of a block's index.
const LOWER: usize = 13;

/// A board's holes in three groups, and the order of the blocks in memory.
pub(super) struct Layout {
    /// Their pegs are the bits of a block's index.
    pub outer: Vec<usize>,
    /// Their pegs are the bits of an index within the block.
    pub inner: Vec<usize>,
    /// The class and the other holes determine these.
    pub implied: Vec<usize>,
    pub classes: Classes,
    /// By hole. They grow away from the centre, and are 0 where a block's positions differ.
    weights: Vec<usize>,
    /// By the low bits of an index: their place among the `lower_runs`, laid end to end. A sweep takes
    /// a run at a time, so it then reads and writes memory in order.
    places: Vec<u16>,
}

impl Layout {
    /// The blocks in a table for this board, if it can have one.
    pub fn blocks(board: &Board) -> Option<usize> {
        let holes = board.holes.len();
        if holes > MAX_OUTER + INNER + MAX_IMPLIED || board.jumps().count() > MAX_JUMPS {
            return None;
        }
        let free = Classes::new(board, 0..holes).free.len();
        ((INNER..=INNER + MAX_OUTER).contains(&free) && holes - free <= MAX_IMPLIED)
            .then(|| 1 << (free - INNER))
    }

    pub fn new(board: &Board) -> Option<Self> {
        let (holes, outer_count) = (0..board.holes.len(), Self::blocks(board)?.ilog2() as usize);
        let classes = Classes::new(board, rim_last(board, holes.len() - outer_count));
        let mut outer: Vec<usize> = classes.free.iter().map(|&(hole, _)| hole).collect();
        let implied = holes.clone().filter(|hole| !outer.contains(hole)).collect();
        let inner = outer.split_off(outer_count);

        // An implied hole may follow from the outer ones alone, and then has a weight as they do.
        let varying = classes.free[outer_count..].iter().fold(0, |set, (_, flip)| set | flip);
        let centre = board.centre(board.all());
        let weight = |hole| {
            if varying.has(hole) { 0 } else { 3 + (2.0 * board.distance(hole, centre)).round() as usize }
        };
        let weights = holes.map(weight).collect();
        let mut layout = Self { outer, inner, implied, classes, weights, places: vec![0; 1 << LOWER] };
        for (place, low) in (0..).zip(layout.lower_runs().into_iter().flatten()) {
            layout.places[low] = place;
        }
        Some(layout)
    }

    pub fn weigh(&self, pegs: u128) -> usize {
        pegs.holes().map(|hole| self.weights[hole]).sum()
    }

    /// The values of an index's low bits, in runs that weigh the same whatever the high bits are.
    pub fn lower_runs(&self) -> Vec<Vec<usize>> {
        self.runs(0..1 << LOWER.min(self.outer.len()))
    }

    /// The same for its high bits.
    pub fn upper_runs(&self) -> Vec<Vec<usize>> {
        self.runs((0..1 << self.outer.len()).step_by(1 << LOWER))
    }

    fn runs(&self, indexes: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
        let weighed = u128::of(self.implied.iter().copied().filter(|&hole| self.weights[hole] > 0));
        let mut runs = BTreeMap::<_, Vec<usize>>::new();
        for index in indexes {
            let pegs = scatter(index, &self.outer);
            runs.entry((self.classes.of(pegs) & weighed, self.weigh(pegs))).or_default().push(index);
        }
        runs.into_values().collect()
    }

    /// Where the block with this index is in memory.
    #[inline(always)]
    pub fn place(&self, index: usize) -> usize {
        let low = index % (1 << LOWER);
        index - low + usize::from(self.places[low])
    }

    /// The block's place, the lane and the bit.
    pub fn locate(&self, pegs: u128) -> (usize, usize, usize) {
        let within = gather(pegs, &self.inner);
        (self.place(gather(pegs, &self.outer)), within / 32, within % 32)
    }
}

/// The pegs on `holes`, as the bits of a number.
pub(super) fn gather(pegs: u128, holes: &[usize]) -> usize {
    holes.iter().enumerate().map(|(bit, &hole)| usize::from(pegs.has(hole)) << bit).sum()
}

/// The reverse of [`gather`].
pub(super) fn scatter(number: usize, holes: &[usize]) -> u128 {
    Bits::of((number as u64).holes().map(|bit| holes[bit]))
}

/// The holes from the centre outwards, ending with up to `rim_size` that suit the inside of a block.
///
/// One sweep is enough if no line that leaves those holes has its middle among them. So a hole is
/// taken only together with every line through it, and so on.
fn rim_last(board: &Board, rim_size: usize) -> Vec<usize> {
    let centre = board.centre(board.all());
    let mut holes: Vec<usize> = (0..board.holes.len()).collect();
    holes.sort_by_cached_key(|&hole| Reverse((board.distance(hole, centre) * 1000.0) as u32));
    let mut rim = 0;
    for &hole in &holes {
        let mut wider = rim | u128::only(hole);
        let leaves = |set: u128, line: [usize; 3]| set.has(line[1]) && u128::of(line) & !set != 0;
        while let Some(line) = board.lines.iter().find(|line| leaves(wider, line.holes)) {
            wider |= u128::of(line.holes);
        }
        if wider.count() <= rim_size {
            rim = wider;
        }
    }
    holes.reverse();
    holes.sort_by_key(|&hole| rim.has(hole));
    holes
}
