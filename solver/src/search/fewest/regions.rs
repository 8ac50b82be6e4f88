//! A lower bound on the moves that lead from the start to a position, from Merson's regions.
//!
//! While a region is full, no jump from outside can take one of its pegs. So its first change is a move
//! that begins in it, and regions that share no hole need a move each. A corner is the smallest.

use std::collections::BTreeSet;

use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};

use crate::{bits::Bits, board::Board};

/// A hexagon, the region in the open on a triangular lattice.
const LARGEST: usize = 7;
const PACKINGS: usize = 200;

/// Regions that are full at the start, and share no hole.
pub(super) struct Regions<B> {
    corners: B,
    larger: Vec<B>,
}

impl<B: Bits> Regions<B> {
    pub fn new(board: &Board, start: u128) -> Self {
        let mut regions = BTreeSet::new();
        start.holes().for_each(|hole| complete(Bits::only(hole), board, start, &mut regions));
        let (mut regions, mut random) = (Vec::from_iter(regions), Xoshiro256PlusPlus::seed_from_u64(1));
        let pack = |_| {
            regions.shuffle(&mut random);
            regions.sort_by_key(|region| region.count());
            let (mut packed, mut covered) = (Vec::new(), 0);
            for &region in &regions {
                if region & covered == 0 {
                    packed.push(B::narrow(region));
                    covered |= region;
                }
            }
            packed
        };
        let most = (0..PACKINGS).map(pack).max_by_key(Vec::len).unwrap_or_default();
        let (corners, larger): (Vec<B>, _) = most.into_iter().partition(|region| region.count() == 1);
        Self { corners: corners.into_iter().fold(B::NONE, |all, corner| all | corner), larger }
    }

    #[inline]
    pub fn moves_to(&self, pegs: B) -> usize {
        (self.corners & !pegs).count()
            + self.larger.iter().filter(|&&region| region & !pegs != B::NONE).count()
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
