//! Where each position of a class has its bit.

use std::{array, cmp::Reverse, collections::BTreeMap};

use crate::{
    bits::{Bits, byte_tables},
    board::Board,
    proof::class::Classes,
};

/// The holes that choose a bit within a block.
const INNER: usize = 8;
/// 2^32 blocks are 128 GiB.
const MAX_OUTER: usize = 32;
/// The usual boards have 4 or 2. Each doubles the masks that a sweep needs.
const MAX_IMPLIED: usize = 6;

/// The outer holes that are the low bits of a block's index.
const LOWER: usize = 13;

/// The high or the low bits of a block's index. Two short lists of them describe every block.
#[derive(Clone, Copy)]
pub(super) struct Half {
    pub index: usize,
    pub pegs: u128,
    /// Its share, by XOR, of the block's variant: what its outer pegs do to the implied holes.
    pub variant: usize,
}

/// A board's holes in three groups, and the order of the blocks in memory.
pub(super) struct Layout {
    /// Their pegs are the bits of a block's index.
    pub outer: Vec<usize>,
    /// Their pegs are the bits of an index within the block.
    pub inner: Vec<usize>,
    /// The class and the other holes determine these.
    pub implied: Vec<usize>,
    pub classes: Classes,
    /// The values of an index's low bits, in runs that weigh the same whatever the high bits are.
    pub lowers: Vec<Vec<Half>>,
    /// The same for its high bits.
    pub uppers: Vec<Vec<Half>>,
    /// By hole. They grow away from the centre, and are 0 where a block's positions differ.
    weights: Vec<usize>,
    /// By the low bits of an index: their place among the `lowers`, laid end to end. A sweep takes
    /// a run at a time, so it then reads and writes memory in order.
    places: Vec<u16>,
    /// For each byte of a position: its share of the block's index, and below that of the bit's.
    codes: Vec<[u64; 256]>,
}

impl Layout {
    /// The blocks in a table for this board, if it can have one.
    pub fn blocks(board: &Board) -> Option<usize> {
        let holes = board.holes.len();
        if holes > MAX_OUTER + INNER + MAX_IMPLIED {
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
        let code =
            |hole| (gather(Bits::only(hole), &outer) << INNER | gather(Bits::only(hole), &inner)) as u64;
        let codes = byte_tables(&holes.clone().map(code).collect::<Vec<_>>(), 0, |a, b| a | b);
        let (weights, places) = (holes.map(weight).collect(), vec![0; 1 << LOWER]);
        let mut layout = Self {
            outer,
            inner,
            implied,
            classes,
            lowers: Vec::new(),
            uppers: Vec::new(),
            weights,
            places,
            codes,
        };
        layout.lowers = layout.runs(0..layout.chunk());
        layout.uppers = layout.runs((0..1 << outer_count).step_by(1 << LOWER));
        for (place, lower) in (0..).zip(layout.lowers.iter().flatten()) {
            layout.places[lower.index] = place;
        }
        Some(layout)
    }

    /// The blocks that share the high bits of their index. They lie together.
    pub fn chunk(&self) -> usize {
        1 << LOWER.min(self.outer.len())
    }

    pub fn weigh(&self, pegs: u128) -> usize {
        pegs.holes().map(|hole| self.weights[hole]).sum()
    }

    fn runs(&self, indexes: impl Iterator<Item = usize>) -> Vec<Vec<Half>> {
        let weighed = u128::of(self.implied.iter().copied().filter(|&hole| self.weights[hole] > 0));
        let mut runs = BTreeMap::<_, Vec<Half>>::new();
        for index in indexes {
            let pegs = scatter(index, &self.outer);
            let class = self.classes.of(pegs);
            let half = Half { index, pegs, variant: gather(class, &self.implied) };
            runs.entry((class & weighed, self.weigh(pegs))).or_default().push(half);
        }
        runs.into_values().collect()
    }

    /// The member of `class` with these pegs on its free holes.
    pub fn member(&self, class: u128, free: u128) -> u128 {
        free ^ self.classes.of(free) ^ class
    }

    /// For each variant, the positions of such a block without their outer pegs.
    pub fn variants(&self, class: u128) -> Vec<[u128; 256]> {
        let plain: [u128; 256] = array::from_fn(|index| self.member(class, scatter(index, &self.inner)));
        let flips = (0..1 << self.implied.len()).map(|variant| scatter(variant, &self.implied));
        flips.map(|flip| plain.map(|pegs| pegs ^ flip)).collect()
    }

    /// Where the block with this index is in memory.
    #[inline(always)]
    pub fn place(&self, index: usize) -> usize {
        let low = index % (1 << LOWER);
        index - low + usize::from(self.places[low])
    }

    /// The place of a position's block, and its bit there.
    #[inline]
    pub fn locate<B: Bits>(&self, pegs: B) -> (usize, usize) {
        let code = self.codes.iter().enumerate().fold(0, |code, (n, table)| code | table[pegs.byte(n)]);
        (self.place((code >> INNER) as usize), usize::from(code as u8))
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
