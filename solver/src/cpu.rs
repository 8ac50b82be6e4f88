//! What needs the processor's own instructions. It is the only module with `unsafe`.
#![allow(unsafe_code)]

use crate::table::block::{Block, Shuffle};

/// Work on blocks, to be compiled once for each instruction set.
pub(crate) trait BlockWork {
    /// Must be `#[inline(always)]`, or it is compiled for the plainest processor alone.
    fn run(self, shuffled: impl Fn(Block, &Shuffle) -> Block + Copy);
}

/// The instructions to use.
#[derive(Clone, Copy)]
pub(crate) struct Cpu {
    has_avx2: bool,
}

impl Cpu {
    pub const PORTABLE: Self = Self { has_avx2: false };

    pub fn best() -> Self {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt") {
            return Self { has_avx2: true };
        }
        Self::PORTABLE
    }

    pub fn run(self, work: impl BlockWork) {
        match self.has_avx2 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the function is safe but for needing the features that `best` detected.
            true => unsafe { run_with_avx2(work) },
            _ => work.run(Block::shuffled),
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,popcnt")]
fn run_with_avx2(work: impl BlockWork) {
    use std::arch::x86_64::{
        _mm256_permutevar8x32_epi32, _mm256_set1_epi32, _mm256_sllv_epi32, _mm256_srlv_epi32,
    };

    use bytemuck::cast;

    work.run(|block, by| {
        let moved = _mm256_permutevar8x32_epi32(cast(block), cast(by.lanes));
        let left = _mm256_sllv_epi32(moved, _mm256_set1_epi32(by.left as i32));
        cast(_mm256_srlv_epi32(left, _mm256_set1_epi32(by.right as i32)))
    });
}

/// Starts to bring `item` into the cache.
#[inline(always)]
pub(crate) fn prefetch<T>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: it needs SSE, which every x86-64 processor has, and it changes no memory.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(item).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = item;
}
