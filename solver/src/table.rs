//! A whole position class, decided at once: one bit for each of its positions.
//!
//! A class of the English board has 2^29 positions, which is 64 MiB. Jumps are made on blocks of 256
//! positions at a time, so deciding them all takes less time than searching from one hard position.

pub(crate) mod block;
pub(crate) mod census;
mod layout;
mod sweep;

use rayon::prelude::*;

use self::{layout::Layout, sweep::Sweep};
use crate::{
    Jump, Problem,
    bits::Bits,
    board::Board,
    budget::Budget,
    cpu,
    finishes::Finishes,
    memory::{
        Region,
        list::{SMALLEST, STRIDE},
        map::{Entry, Value},
    },
    stop::Stop,
    table::block::Block,
};

/// A table of up to 64 MiB takes a fraction of a second.
pub(crate) const QUICK_BLOCKS: u64 = 1 << 21;

/// The positions that can be reached from some others.
pub(crate) struct Table {
    layout: Layout,
    blocks: Region<Block>,
    class: u128,
    all: u128,
}

impl Table {
    /// The blocks in a table for this board, if it can have one.
    pub fn blocks(board: &Board) -> Option<u64> {
        Layout::blocks(board).map(|blocks| blocks as u64)
    }

    /// Its bytes.
    pub fn size(board: &Board) -> Option<u64> {
        Self::blocks(board).map(|blocks| blocks * size_of::<Block>() as u64)
    }

    /// `seeds` are positions of one class, and there is at least one.
    pub fn reached_from(board: &Board, seeds: &[u128], budget: &mut Budget) -> Result<Self, Stop> {
        let layout = Layout::new(board).ok_or(Stop::Memory)?;
        let mut blocks = budget.memory().zeroed::<Block>(1 << layout.outer.len())?;
        let class = layout.classes.of(seeds[0]);
        budget.in_parallel(|budget| {
            // A page that is read before it is written has to be mapped twice.
            blocks.par_chunks_mut(STRIDE).try_for_each(|chunk| {
                chunk
                    .iter_mut()
                    .step_by(SMALLEST / size_of::<Block>())
                    .for_each(|block| *block = Block::EMPTY);
                budget.check()
            })?;
            for (place, bit) in seeds.iter().map(|&seed| layout.locate(seed)) {
                blocks[place] |= Block::only(bit);
            }
            Sweep::new(board, &layout, class).close(&mut blocks, budget)
        })?;
        Ok(Self { layout, blocks, class, all: board.all() })
    }

    /// A table for [`wins`](Self::wins). A position reaches a goal just when the goal's complement
    /// reaches its complement. `goals` are of one class, and there is at least one.
    pub fn build(board: &Board, goals: Finishes, budget: &mut Budget) -> Result<Self, Stop> {
        let seeds: Vec<u128> = goals.positions().map(|goal| board.all() ^ goal).collect();
        Self::reached_from(board, &seeds, budget)
    }

    pub fn bytes(&self) -> u64 {
        size_of_val(&*self.blocks) as u64
    }

    /// `pegs` is in the table's class.
    #[inline]
    pub fn contains(&self, pegs: u128) -> bool {
        let (place, bit) = self.layout.locate(pegs);
        self.blocks[place].has(bit)
    }

    /// Keeps the entries that it contains. They wait for memory together.
    pub fn filter<B: Bits, V: Value>(&self, entries: &mut Vec<Entry<B, V>>) {
        let (blocks, mut kept) = (&*self.blocks, 0);
        let mut places = [(0, 0); 64];
        for first in (0..entries.len()).step_by(places.len()) {
            for (place, entry) in places.iter_mut().zip(&entries[first..]) {
                *place = self.layout.locate(entry.pegs);
                cpu::prefetch(&blocks[place.0]);
            }
            for (&(place, bit), at) in places.iter().zip(first..entries.len()) {
                entries[kept] = entries[at];
                kept += usize::from(blocks[place].has(bit));
            }
        }
        entries.truncate(kept);
    }

    /// `pegs` is in the goals' class.
    pub fn wins(&self, pegs: u128) -> bool {
        self.contains(self.all ^ pegs)
    }

    /// One of its positions with the fewest pegs, if that is fewer than `than`.
    pub fn emptiest(&self, mut than: usize, budget: &Budget) -> Result<Option<u128>, Stop> {
        let (variants, mut found) = (self.layout.variants(self.class), None);
        for upper in self.layout.uppers.iter().flatten() {
            budget.check()?;
            for (lower, block) in self.layout.lowers.iter().flatten().zip(&self.blocks[upper.index..]) {
                if (upper.pegs | lower.pegs).count() < than && *block != Block::EMPTY {
                    let inner = (0..256).filter(|&bit| block.has(bit));
                    let pegs = inner
                        .map(|bit| upper.pegs | lower.pegs | variants[upper.variant ^ lower.variant][bit]);
                    if let Some(pegs) =
                        pegs.min_by_key(|pegs| pegs.count()).filter(|pegs| pegs.count() < than)
                    {
                        (than, found) = (pegs.count(), Some(pegs));
                    }
                }
            }
        }
        Ok(found)
    }

    pub fn solution(&self, problem: &Problem) -> Option<Vec<Jump>> {
        let (mut now, mut jumps) = (problem.clone(), Vec::new());
        while !now.is_solved() {
            let (jump, child) = now.children().into_iter().find(|(_, child)| self.wins(child.pegs))?;
            jumps.push(jump);
            now = child;
        }
        Some(jumps)
    }
}
