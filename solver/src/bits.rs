//! Sets of holes as bits: bit `n` is a board's `n`th hole in reading order.

use std::{
    fmt::Debug,
    iter,
    ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr},
};

/// `u64` or `u128`. Searches are compiled for both, since nearly every board fits the first, which
/// halves their memory.
pub(crate) trait Bits:
    bytemuck::Pod
    + Debug
    + Send
    + Sync
    + Ord
    + Into<u128>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<usize, Output = Self>
    + Shr<usize, Output = Self>
{
    const NONE: Self;

    /// The low bits of `wide`.
    fn narrow(wide: u128) -> Self;
    fn count(self) -> usize;
    fn first(self) -> usize;
    fn last(self) -> usize;
    fn without_first(self) -> Self;

    fn only(hole: usize) -> Self {
        Self::narrow(1) << hole
    }

    fn has(self, hole: usize) -> bool {
        self & Self::only(hole) != Self::NONE
    }

    fn holes(mut self) -> impl Iterator<Item = usize> {
        iter::from_fn(move || {
            let first = (self != Self::NONE).then(|| self.first());
            self = self.without_first();
            first
        })
    }

    fn of(holes: impl IntoIterator<Item = usize>) -> Self {
        holes.into_iter().fold(Self::NONE, |set, hole| set | Self::only(hole))
    }

    /// The `n`th group of eight holes.
    fn byte(self, n: usize) -> usize {
        usize::from((self >> (8 * n)).into() as u8)
    }
}

macro_rules! bits {
    ($($type:ty),*) => {$(
        impl Bits for $type {
            const NONE: Self = 0;

            fn narrow(wide: u128) -> Self {
                wide as Self
            }

            fn count(self) -> usize {
                self.count_ones() as usize
            }

            fn first(self) -> usize {
                self.trailing_zeros() as usize
            }

            fn last(self) -> usize {
                self.ilog2() as usize
            }

            fn without_first(self) -> Self {
                self & self.wrapping_sub(1)
            }
        }
    )*};
}
bits!(u64, u128);

/// For each group of eight holes, and each subset of it, the `join` of its holes' values. A function
/// of that form then costs a look-up for each byte of a position.
pub(crate) fn byte_tables<T: Copy>(values: &[T], zero: T, join: impl Fn(T, T) -> T) -> Vec<[T; 256]> {
    let table = |values: &[T]| {
        let mut table = [zero; 256];
        for byte in 1..1_usize << values.len() {
            table[byte] = join(table[byte & (byte - 1)], values[byte.trailing_zeros() as usize]);
        }
        table
    };
    values.chunks(8).map(table).collect()
}
