//! A whole position class, decided at once: one bit for each of its positions.
//!
//! A class of the English board has 2^29 positions, which is 64 MiB. Jumps are made on blocks of 256
//! positions at a time, so deciding them all takes less time than searching from one hard position.

mod layout;
mod sweep;

use self::{layout::Layout, sweep::Sweep};
use crate::{
    Jump, Problem,
    bits::Bits,
    board::Board,
    budget::{Budget, Stop},
    cpu::Block,
    memory::Region,
};

/// The positions from which a goal can be reached. They are stored as their complements, which are
/// the positions that can be reached from the goals' complements.
pub(crate) struct Table {
    layout: Layout,
    blocks: Region<Block>,
    all: u128,
}

impl Table {
    /// The blocks in a table for this board, if it can have one.
    pub fn blocks(board: &Board) -> Option<u64> {
        Layout::blocks(board).map(|blocks| blocks as u64)
    }

    /// `goals` are holes of one class, and there is at least one.
    pub fn build(board: &Board, goals: u128, budget: &mut Budget) -> Result<Self, Stop> {
        let (layout, all) = (Layout::new(board).ok_or(Stop::Memory)?, board.all());
        let mut blocks = budget.memory().zeroed::<Block>(1 << layout.outer.len())?;
        let seeds: Vec<u128> = goals.holes().map(|hole| all ^ u128::only(hole)).collect();
        for &seed in &seeds {
            let (block, lane, bit) = layout.locate(seed);
            blocks[block][lane] |= 1 << bit;
        }
        Sweep::new(board, &layout, seeds[0]).close(&mut blocks, budget)?;
        Ok(Self { layout, blocks, all })
    }

    pub fn bytes(&self) -> u64 {
        size_of_val(&*self.blocks) as u64
    }

    /// `pegs` is in the goals' class.
    pub fn wins(&self, pegs: u128) -> bool {
        let (block, lane, bit) = self.layout.locate(self.all ^ pegs);
        self.blocks[block][lane] >> bit & 1 == 1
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
