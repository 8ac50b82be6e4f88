//! Finding the rows nearest to a position, exactly.

use std::{array, collections::BinaryHeap};

use super::row::{Features, Row};

/// Rows are stored feature by feature in blocks of this many, so that the compiler measures a
/// block's distances with vector instructions.
const BLOCK: usize = 32;

/// The feature that rows are sorted by: the tiles on the table, which varies the most.
const AXIS: usize = 1;

/// A row's squared distance above its place in the data, so that one comparison orders by both.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Neighbour(i64);

impl Neighbour {
    fn new(distance: i16, row: usize) -> Self {
        Self(i64::from(distance) << 48 | row as i64)
    }

    fn distance(self) -> i16 {
        (self.0 >> 48) as i16
    }

    fn row(self) -> usize {
        (self.0 & ((1 << 48) - 1)) as usize
    }
}

pub(super) struct Index {
    /// In order of `AXIS`.
    blocks: Vec<Block>,
}

struct Block {
    columns: [[i16; BLOCK]; Features::COUNT],
    /// Each row's place in the data. The last block may have fewer than `BLOCK`.
    rows: Vec<usize>,
}

impl Index {
    pub(super) fn new(rows: &[Row]) -> Self {
        let values = |row: usize| rows[row].features.values();
        let mut order: Vec<usize> = (0..rows.len()).collect();
        order.sort_by_key(|&row| values(row)[AXIS]);
        let block = |rows: &[usize]| Block {
            // A short block repeats its last row.
            columns: array::from_fn(|feature| {
                array::from_fn(|slot| values(rows[slot.min(rows.len() - 1)])[feature].into())
            }),
            rows: rows.to_vec(),
        };
        Self { blocks: order.chunks(BLOCK).map(block).collect() }
    }

    /// The places of the `k` rows nearest to `position`, in no order. Of equally near rows, the
    /// earlier wins. There must be at least `k` rows.
    pub(super) fn nearest(&self, position: Features, k: usize) -> impl Iterator<Item = usize> {
        let position = position.values().map(i16::from);
        let mut nearest = BinaryHeap::from(vec![Neighbour::new(i16::MAX, 0); k]);
        let middle = self.blocks.partition_point(|block| block.columns[AXIS][BLOCK - 1] < position[AXIS]);
        let (below, above) = self.blocks.split_at(middle);
        // Outwards in both directions, until the one feature alone puts a block out of reach.
        let (mut below, mut above) = (below.iter().rev(), above.iter());
        loop {
            let went_up = above.next().is_some_and(|block| block.offer(position, &mut nearest));
            let went_down = below.next().is_some_and(|block| block.offer(position, &mut nearest));
            if !went_up && !went_down {
                return nearest.into_iter().map(Neighbour::row);
            }
        }
    }
}

impl Block {
    /// Puts its rows among the `nearest` where they belong. Returns whether it was within reach.
    fn offer(&self, position: [i16; Features::COUNT], nearest: &mut BinaryHeap<Neighbour>) -> bool {
        let reach = nearest.peek().map_or(0, |farthest| farthest.distance());
        let gap = position[AXIS] - position[AXIS].clamp(self.columns[AXIS][0], self.columns[AXIS][BLOCK - 1]);
        if gap * gap > reach {
            return false;
        }
        let mut distances = [0; BLOCK];
        for (column, value) in self.columns.iter().zip(position) {
            for (distance, stored) in distances.iter_mut().zip(column) {
                *distance += (stored - value) * (stored - value);
            }
        }
        // Few rows are within reach, and finding those without a branch for each is much faster.
        let within =
            distances.iter().enumerate().map(|(slot, &distance)| u32::from(distance <= reach) << slot);
        let mut slots = within.sum::<u32>() & u32::MAX >> (BLOCK - self.rows.len());
        while slots != 0 {
            let slot = slots.trailing_zeros() as usize;
            slots &= slots - 1;
            let candidate = Neighbour::new(distances[slot], self.rows[slot]);
            if let Some(mut farthest) = nearest.peek_mut().filter(|farthest| candidate < **farthest) {
                *farthest = candidate;
            }
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::knn::default_rows;

    #[test]
    fn the_search_agrees_with_a_stable_sort_by_distance() {
        let all = default_rows();
        for (size, k) in [(1, 1), (33, 33), (500, 1), (500, 10), (all.len(), 10), (all.len(), 300)] {
            let index = Index::new(&all[..size]);
            for query in all.iter().step_by(37).map(|row| row.features) {
                let mut expected: Vec<usize> = (0..size).collect();
                expected.sort_by_cached_key(|&row| {
                    let pairs = all[row].features.values().into_iter().zip(query.values());
                    pairs.map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum::<u32>()
                });
                let mut found: Vec<usize> = index.nearest(query, k).collect();
                found.sort_unstable();
                expected[..k].sort_unstable();
                assert_eq!(found, expected[..k]);
            }
        }
    }
}
