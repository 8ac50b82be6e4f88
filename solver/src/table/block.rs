//! 256 positions, one bit each.

use std::{
    array,
    ops::{BitAnd, BitOr, BitOrAssign},
};

use bytemuck::{Pod, Zeroable};

/// Eight lanes of 32 bits.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Block([u32; 8]);

/// A rearrangement of a block: lane `n` takes lane `lanes[n]`, shifted left and then right.
#[derive(Clone, Copy)]
pub(crate) struct Shuffle {
    pub lanes: [u32; 8],
    pub left: u32,
    pub right: u32,
}

impl Block {
    pub const EMPTY: Self = Self([0; 8]);

    pub fn only(bit: usize) -> Self {
        Self(array::from_fn(|lane| u32::from(lane == bit / 32) << (bit % 32)))
    }

    pub fn from_fn(has: impl Fn(usize) -> bool) -> Self {
        Self(array::from_fn(|lane| (0..32).map(|bit| u32::from(has(32 * lane + bit)) << bit).sum()))
    }

    #[inline(always)]
    pub fn has(&self, bit: usize) -> bool {
        self.0[bit / 32 % 8] >> (bit % 32) & 1 == 1
    }

    #[inline(always)]
    pub fn count(self) -> u32 {
        bytemuck::cast::<_, [u64; 4]>(self).iter().map(|word| word.count_ones()).sum()
    }

    /// Each position in the place of its complement.
    #[inline(always)]
    pub fn reversed(self) -> Self {
        Self(array::from_fn(|lane| self.0[7 - lane].reverse_bits()))
    }

    #[inline(always)]
    pub fn shuffled(self, by: &Shuffle) -> Self {
        Self(by.lanes.map(|lane| self.0[lane as usize % 8] << by.left >> by.right))
    }
}

impl BitAnd for Block {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(array::from_fn(|lane| self.0[lane] & other.0[lane]))
    }
}

impl BitOr for Block {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(array::from_fn(|lane| self.0[lane] | other.0[lane]))
    }
}

impl BitOrAssign for Block {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}
