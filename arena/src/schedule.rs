//! Which matches to play next.

use std::{cmp::Reverse, collections::BinaryHeap, ops::Range};

/// Hands out each match once, always from the pairing that is furthest behind.
pub(crate) struct Schedule {
    matches_per_pairing: u32,
    /// The next index and the position of each pairing that has matches left.
    pending: BinaryHeap<Reverse<(u32, usize)>>,
}

impl Schedule {
    pub fn new(pairings: usize, matches_per_pairing: u32) -> Self {
        Self { matches_per_pairing, pending: (0..pairings).map(|position| Reverse((0, position))).collect() }
    }

    /// A pairing's position and a range of its indexes, no longer than `wanted(position)`.
    ///
    /// A pairing's first range is about an eighth of it at most, and a later one at most three times
    /// what it has had besides. So results come early, and no pairing runs far ahead.
    pub fn next(&mut self, wanted: impl FnOnce(usize) -> u32) -> Option<(usize, Range<u32>)> {
        let Reverse((start, position)) = self.pending.pop()?;
        let longest = self.matches_per_pairing / 8 + 8 + 3 * start;
        let end = self.matches_per_pairing.min(start + wanted(position).clamp(1, longest));
        if end < self.matches_per_pairing {
            self.pending.push(Reverse((end, position)));
        }
        Some((position, start..end))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_match_is_handed_out_once_and_the_pairing_furthest_behind_goes_first() {
        let mut schedule = Schedule::new(3, 1000);
        let mut given = [0; 3];
        while let Some((position, range)) = schedule.next(|position| [0, 7, 5000][position]) {
            assert_eq!(Some(&range.start), given.iter().min());
            assert_eq!(range.start, given[position]);
            assert!((1..=[1, 7, 3 * range.start as usize + 133][position]).contains(&range.len()));
            given[position] = range.end;
        }
        assert_eq!(given, [1000; 3]);
    }
}
