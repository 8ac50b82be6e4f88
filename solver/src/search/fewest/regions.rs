//! A lower bound on the moves between two positions, from Merson's regions.
//!
//! While a region is full, no jump from outside can take one of its pegs. So its first change is a move
//! that begins in it, and regions that share no hole need a move each. A corner is the smallest.

use std::collections::BTreeSet;

use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};

use crate::{bits::Bits, board::Board, puzzle::Puzzle};

/// A hexagon, the region in the open on a triangular lattice.
const LARGEST: usize = 7;
const PACKINGS: usize = 200;

/// Regions that are full at the start, and share no hole.
pub(super) struct Regions<B> {
    corners: B,
    /// The others, and their images under each symmetry of the problem.
    packings: Vec<Vec<B>>,
    /// How many are full at the start, and the most that are at a finish.
    pub full_at_ends: [i32; 2],
}

impl<B: Bits> Regions<B> {
    pub fn new(puzzle: &Puzzle<B>) -> Self {
        let (board, start): (_, u128) = (&puzzle.board, puzzle.start.into());
        let mut regions = BTreeSet::new();
        start.holes().for_each(|hole| complete(Bits::only(hole), board, start, &mut regions));
        let (mut regions, mut random) = (Vec::from_iter(regions), Xoshiro256PlusPlus::seed_from_u64(1));
        let pack = |_| {
            regions.shuffle(&mut random);
            regions.sort_by_key(|region| region.count());
            let (mut packed, mut covered) = (Vec::new(), 0);
            for &region in &regions {
                if region & covered == 0 {
                    packed.push(region);
                    covered |= region;
                }
            }
            packed
        };
        let most = (0..PACKINGS).map(pack).max_by_key(Vec::len).unwrap_or_default();
        let (corners, larger): (Vec<u128>, _) = most.into_iter().partition(|region| region.count() == 1);
        let image = |symmetry: &Vec<usize>| {
            BTreeSet::from_iter(larger.iter().map(|region| B::of(region.holes().map(|hole| symmetry[hole]))))
        };
        let packings = BTreeSet::from_iter(board.symmetries(&[start, puzzle.goals.into()]).iter().map(image));
        let mut regions = Self {
            corners: B::narrow(corners.into_iter().sum()),
            packings: packings.into_iter().map(Vec::from_iter).collect(),
            full_at_ends: [0, 0],
        };
        let at_finish = puzzle.finishes().positions().map(|goal| regions.full(B::narrow(goal))).max();
        regions.full_at_ends = [regions.full(puzzle.start), at_finish.unwrap_or(0)];
        regions
    }

    /// Those of a solution that wastes none.
    pub fn least_moves(&self) -> i32 {
        self.full_at_ends[0] - self.full_at_ends[1]
    }

    /// How many are full, in the packing that has the most. A move lowers it by one at most, and no symmetry changes it.
    #[inline]
    pub fn full(&self, pegs: B) -> i32 {
        let full = |regions: &Vec<B>| regions.iter().filter(|&&region| region & !pegs == B::NONE).count();
        ((self.corners & pegs).count() + self.packings.iter().map(full).max().unwrap_or(0)) as i32
    }
}

/// Finds the regions within `start` that `holes` can grow into: each line over a hole needs an end inside.
fn complete(holes: u128, board: &Board, start: u128, regions: &mut BTreeSet<u128>) {
    let mut lines = board.lines.iter().map(|line| line.holes);
    match lines.find(|&[a, over, b]| holes.has(over) && !holes.has(a) && !holes.has(b)) {
        None => _ = regions.insert(holes),
        Some([a, _, b]) if holes.count() < LARGEST => {
            for end in [a, b].into_iter().filter(|&end| start.has(end)) {
                complete(holes | u128::only(end), board, start, regions);
            }
        }
        Some(_) => {}
    }
}
