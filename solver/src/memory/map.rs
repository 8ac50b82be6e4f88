//! Hash tables of positions whose memory is counted, and whose growth can be interrupted.

use bytemuck::{Pod, Zeroable};

use crate::{
    bits::Bits,
    budget::Budget,
    cpu,
    memory::{
        Region,
        list::{SMALLEST, STRIDE},
    },
    stop::Stop,
};

/// What a map can hold for a position.
pub(crate) trait Value: Pod + Send + Sync {
    /// The value of a position that was found in two ways.
    fn merge(self, other: Self) -> Result<Self, Stop>;
}

impl Value for () {
    fn merge(self, (): ()) -> Result<(), Stop> {
        Ok(())
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub(crate) struct Entry<B, V> {
    pub pegs: B,
    pub value: V,
}

/// Open addressing with linear probing. A position has a peg, so 0 can mark a free slot.
pub(crate) struct Map<B, V> {
    slots: Region<Entry<B, V>>,
    length: usize,
}

pub(crate) type Set<B> = Map<B, ()>;

impl<B: Bits> Set<B> {
    /// Returns whether `pegs` is new.
    #[inline]
    pub fn insert(&mut self, pegs: B, budget: &Budget) -> Result<bool, Stop> {
        self.merge(Entry { pegs, value: () }, budget)
    }

    pub fn iter(&self) -> impl Iterator<Item = B> {
        self.entries().map(|entry| entry.pegs)
    }
}

impl<B: Bits, V: Value> Map<B, V> {
    pub fn new() -> Self {
        Self { slots: Region::default(), length: 0 }
    }

    pub fn with_slots(slots: usize, budget: &Budget) -> Result<Self, Stop> {
        let slots = slots.max(SMALLEST / size_of::<Entry<B, V>>()).next_power_of_two();
        Ok(Self { slots: budget.memory().zeroed(slots)?, length: 0 })
    }

    pub fn len(&self) -> usize {
        self.length
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    pub fn get(&self, pegs: B) -> Option<V> {
        let entry = (!self.is_empty()).then(|| self.slots[slot(&self.slots, pegs)])?;
        ({ entry.pegs } == pegs).then_some(entry.value)
    }

    pub fn contains(&self, pegs: B) -> bool {
        self.get(pegs).is_some()
    }

    /// Starts to fetch the slot for `pegs`, so that several look-ups wait for memory together.
    #[inline]
    pub fn prepare(&self, pegs: B) {
        if let Some(slot) = self.slots.get(home(self.slots.len(), pegs)) {
            cpu::prefetch(slot);
        }
    }

    /// Returns whether the position is new.
    #[inline]
    pub fn merge(&mut self, entry: Entry<B, V>, budget: &Budget) -> Result<bool, Stop> {
        if 4 * self.length >= 3 * self.slots.len() {
            self.grow(budget)?;
        }
        let slots = &mut *self.slots;
        let slot = &mut slots[slot(slots, entry.pegs)];
        let is_new = { slot.pegs } == B::NONE;
        if is_new {
            *slot = entry;
            self.length += 1;
        } else {
            slot.value = slot.value.merge(entry.value)?;
        }
        Ok(is_new)
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry<B, V>> {
        taken(&self.slots)
    }

    /// Empties the map, and keeps its slots.
    pub fn clear(&mut self, budget: &Budget) -> Result<(), Stop> {
        self.length = 0;
        self.slots
            .chunks_mut(STRIDE)
            .try_for_each(|chunk| budget.check().map(|()| bytemuck::fill_zeroes(chunk)))
    }

    #[cold]
    fn grow(&mut self, budget: &Budget) -> Result<(), Stop> {
        let mut larger = Self::with_slots(2 * self.slots.len(), budget)?.slots;
        let slots = &mut *larger;
        for chunk in self.slots.chunks(STRIDE) {
            budget.check()?;
            taken(chunk).for_each(|entry| slots[slot(slots, entry.pegs)] = entry);
        }
        self.slots = larger;
        Ok(())
    }
}

fn taken<B: Bits, V: Value>(slots: &[Entry<B, V>]) -> impl Iterator<Item = Entry<B, V>> {
    slots.iter().copied().filter(|entry| { entry.pegs } != B::NONE)
}

/// The slot that holds `pegs`, or the free one where it belongs. The length is a power of two.
#[inline]
fn slot<B: Bits, V: Value>(slots: &[Entry<B, V>], pegs: B) -> usize {
    let mut slot = home(slots.len(), pegs);
    while { slots[slot].pegs } != pegs && { slots[slot].pegs } != B::NONE {
        slot = (slot + 1) & (slots.len() - 1);
    }
    slot
}

/// It scales the hash rather than masking it, so a growing map is copied in order.
#[inline]
fn home<B: Bits>(slots: usize, pegs: B) -> usize {
    ((u128::from(hash(pegs)) * slots as u128) >> 64) as usize
}

/// A map uses its high bits.
#[inline]
pub(crate) fn hash<B: Bits>(pegs: B) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let wide: u128 = pegs.into();
    // One multiplication is not enough: a layer read in order would then fill the next in order,
    // and pile up in one end of it.
    let mixed = (wide as u64 ^ ((wide >> 64) as u64).wrapping_mul(ODD)).wrapping_mul(ODD);
    (mixed ^ (mixed >> 32)).wrapping_mul(ODD)
}
