//! A hash set of positions whose memory is counted, and whose growth can be interrupted.

use crate::{
    bits::Bits,
    budget::{Budget, Stop},
    cpu,
    list::{SMALLEST, STRIDE},
    memory::Region,
};

/// Open addressing with linear probing. A position has a peg, so 0 can mark a free slot.
pub(crate) struct Set<B> {
    slots: Region<B>,
    length: usize,
}

impl<B: Bits> Set<B> {
    pub fn new() -> Self {
        Self { slots: Region::default(), length: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    pub fn contains(&self, pegs: B) -> bool {
        !self.is_empty() && self.slots[slot(&self.slots, pegs)] == pegs
    }

    /// Starts to fetch the slot for `pegs`, so that several look-ups wait for memory together.
    #[inline]
    pub fn prepare(&self, pegs: B) {
        if let Some(slot) = self.slots.get(home(self.slots.len(), pegs)) {
            cpu::prefetch(slot);
        }
    }

    /// Returns whether `pegs` is new.
    #[inline]
    pub fn insert(&mut self, pegs: B, budget: &Budget) -> Result<bool, Stop> {
        if 4 * self.length >= 3 * self.slots.len() {
            self.grow(budget)?;
        }
        let slots = &mut *self.slots;
        let slot = slot(slots, pegs);
        let is_new = slots[slot] == B::NONE;
        if is_new {
            slots[slot] = pegs;
            self.length += 1;
        }
        Ok(is_new)
    }

    pub fn iter(&self) -> impl Iterator<Item = B> {
        self.slots.iter().copied().filter(|&pegs| pegs != B::NONE)
    }

    /// Empties the set, and keeps its slots.
    pub fn clear(&mut self, budget: &Budget) -> Result<(), Stop> {
        self.length = 0;
        self.slots.chunks_mut(STRIDE).try_for_each(|chunk| budget.check().map(|()| chunk.fill(B::NONE)))
    }

    #[cold]
    fn grow(&mut self, budget: &Budget) -> Result<(), Stop> {
        let mut larger = budget.memory().zeroed((2 * self.slots.len()).max(SMALLEST / size_of::<B>()))?;
        for chunk in self.slots.chunks(STRIDE) {
            budget.check()?;
            for &pegs in chunk.iter().filter(|&&pegs| pegs != B::NONE) {
                let slot = slot(&larger, pegs);
                larger[slot] = pegs;
            }
        }
        self.slots = larger;
        Ok(())
    }
}

/// The slot that holds `pegs`, or the free one where it belongs. The length is a power of two.
#[inline]
fn slot<B: Bits>(slots: &[B], pegs: B) -> usize {
    let mut slot = home(slots.len(), pegs);
    while slots[slot] != pegs && slots[slot] != B::NONE {
        slot = (slot + 1) & (slots.len() - 1);
    }
    slot
}

/// It scales the hash rather than masking it, so a growing set is copied in order.
#[inline]
fn home<B: Bits>(slots: usize, pegs: B) -> usize {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let wide: u128 = pegs.into();
    // One multiplication is not enough: a layer read in order would then fill the next in order,
    // and pile up in one end of it.
    let mixed = (wide as u64 ^ ((wide >> 64) as u64).wrapping_mul(ODD)).wrapping_mul(ODD);
    let hash = (mixed ^ (mixed >> 32)).wrapping_mul(ODD);
    ((u128::from(hash) * slots as u128) >> 64) as usize
}
