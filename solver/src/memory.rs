//! The memory of a search's tables, counted against its own cap and the server's.

pub(crate) mod layer;
pub(crate) mod list;
pub(crate) mod map;

use std::{
    marker::PhantomData,
    ops::{Deref, DerefMut},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    thread,
};

use bytemuck::Pod;
use memmap2::MmapMut;

use crate::stop::Stop;

/// Giving back more than this takes long enough to delay an answer, so another thread does it.
const SLOW_TO_FREE: usize = 32 << 20;

/// Bytes in use, under a cap.
pub(crate) struct Meter {
    cap: u64,
    used: AtomicU64,
    peak: AtomicU64,
    wanted: AtomicU64,
}

impl Meter {
    pub fn new(cap: u64) -> Arc<Self> {
        Arc::new(Self { cap, used: AtomicU64::new(0), peak: AtomicU64::new(0), wanted: AtomicU64::new(0) })
    }

    pub fn used(&self) -> u64 {
        self.used.load(Relaxed)
    }

    pub fn peak(&self) -> u64 {
        self.peak.load(Relaxed)
    }

    /// The most that was asked for at once, whether it was granted or not.
    pub fn wanted(&self) -> u64 {
        self.wanted.load(Relaxed)
    }

    fn lease(self: &Arc<Self>, bytes: u64) -> Result<Lease, Stop> {
        let add = |used: u64| used.checked_add(bytes).filter(|&sum| sum <= self.cap);
        let before = self.used.fetch_update(Relaxed, Relaxed, add).map_err(|_| Stop::Memory)?;
        self.peak.fetch_max(before + bytes, Relaxed);
        Ok(Lease { meter: self.clone(), bytes })
    }
}

struct Lease {
    meter: Arc<Meter>,
    bytes: u64,
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.meter.used.fetch_sub(self.bytes, Relaxed);
    }
}

/// The two caps that a search is under.
#[derive(Clone)]
pub(crate) struct Memory {
    pub search: Arc<Meter>,
    pub server: Arc<Meter>,
}

impl Memory {
    /// `length` zeroes. It returns at once, since the system supplies pages as they are touched.
    pub fn zeroed<T: Pod>(&self, length: usize) -> Result<Region<T>, Stop> {
        let bytes = length.checked_mul(size_of::<T>()).ok_or(Stop::Memory)?;
        self.search.wanted.fetch_max(self.search.used.load(Relaxed).saturating_add(bytes as u64), Relaxed);
        // The server's first, so that the search's peak never counts what it did not get.
        let leases = vec![self.server.lease(bytes as u64)?, self.search.lease(bytes as u64)?];
        let pages = MmapMut::map_anon(bytes).map_err(|_| Stop::Memory)?;
        // Tables are read at random, which is much faster on huge pages. It is only advice.
        #[cfg(target_os = "linux")]
        let _ = pages.advise(memmap2::Advice::HugePage);
        Ok(Region { pages: Some(pages), _leases: leases, item: PhantomData })
    }
}

/// A slice that counts against the caps for as long as it lives. The default one is empty.
pub(crate) struct Region<T> {
    pages: Option<MmapMut>,
    _leases: Vec<Lease>,
    item: PhantomData<T>,
}

impl<T> Default for Region<T> {
    fn default() -> Self {
        Self { pages: None, _leases: Vec::new(), item: PhantomData }
    }
}

impl<T: Pod> Deref for Region<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        self.pages.as_deref().map_or(&[], bytemuck::cast_slice)
    }
}

impl<T: Pod> DerefMut for Region<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        self.pages.as_deref_mut().map_or(&mut [], bytemuck::cast_slice_mut)
    }
}

impl<T> Drop for Region<T> {
    fn drop(&mut self) {
        if let Some(pages) = self.pages.take_if(|pages| pages.len() > SLOW_TO_FREE) {
            // If no thread starts, the closure is dropped here, and the pages with it.
            let _ = thread::Builder::new().spawn(move || drop(pages));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_caps_hold_and_dropped_tables_make_room() {
        let server = Meter::new(1000);
        let [a, b] = [0, 1].map(|_| Memory { search: Meter::new(800), server: server.clone() });
        assert!(a.zeroed::<u64>(101).is_err());
        let held = a.zeroed::<u64>(100).unwrap();
        assert_eq!(held[..], [0; 100]);
        assert!(b.zeroed::<u64>(26).is_err());
        drop(held);
        assert!(b.zeroed::<u64>(26).is_ok());
        assert_eq!([a.search.peak(), b.search.peak()], [800, 208]);
    }
}
