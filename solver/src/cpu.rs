//! What needs the processor's own instructions. It is the only module with `unsafe`.
#![allow(unsafe_code)]

/// 256 positions, one bit each.
pub(crate) type Block = [u32; 8];

/// A rearrangement of a block: lane `n` takes lane `lanes[n]`, shifted left and then right.
#[derive(Clone, Copy)]
pub(crate) struct Shuffle {
    pub lanes: [u32; 8],
    pub left: u32,
    pub right: u32,
}

/// Work on blocks, to be compiled once for each instruction set.
pub(crate) trait BlockWork {
    /// Must be `#[inline(always)]`, or it is compiled for the plainest processor alone.
    fn run(self, shuffled: impl Fn(Block, &Shuffle) -> Block + Copy);
}

/// Runs `work` with the best instructions that this processor has.
pub(crate) fn run(work: impl BlockWork) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        // SAFETY: the function is safe but for needing AVX2, which was just detected.
        return unsafe { run_with_avx2(work) };
    }
    run_portably(work);
}

pub(crate) fn run_portably(work: impl BlockWork) {
    work.run(|block, by| by.lanes.map(|lane| block[lane as usize % 8] << by.left >> by.right));
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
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
