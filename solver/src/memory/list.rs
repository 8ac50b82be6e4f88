//! A growing list whose memory is counted.

use std::ops::Deref;

use bytemuck::Pod;

use crate::{budget::Budget, memory::Region, stop::Stop};

/// The items that a table copies or clears before it checks whether to stop.
pub(crate) const STRIDE: usize = 1 << 16;

/// The bytes that a table starts with: one page.
pub(crate) const SMALLEST: usize = 4096;

pub(crate) struct List<T> {
    items: Region<T>,
    length: usize,
}

impl<T: Pod> List<T> {
    pub fn new() -> Self {
        Self { items: Region::default(), length: 0 }
    }

    #[inline]
    pub fn push(&mut self, item: T, budget: &Budget) -> Result<(), Stop> {
        if self.length == self.items.len() {
            self.grow(budget)?;
        }
        self.items[self.length] = item;
        self.length += 1;
        Ok(())
    }

    pub fn pop(&mut self) -> Option<T> {
        self.length = self.length.checked_sub(1)?;
        Some(self.items[self.length])
    }

    pub fn clear(&mut self) {
        self.length = 0;
    }

    #[cold]
    fn grow(&mut self, budget: &Budget) -> Result<(), Stop> {
        let mut larger = budget.memory().zeroed((2 * self.length).max(SMALLEST / size_of::<T>()))?;
        for (to, from) in larger[..self.length].chunks_mut(STRIDE).zip(self.items.chunks(STRIDE)) {
            budget.check()?;
            to.copy_from_slice(from);
        }
        self.items = larger;
        Ok(())
    }
}

impl<T: Pod> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items[..self.length]
    }
}
