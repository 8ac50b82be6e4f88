//! The paper's K-NN player, and the data that it learns from.

mod data_csv;
mod data_file;
mod data_json;
mod row;
mod training;

use std::collections::BinaryHeap;

use boneyard_dominoes::{Observation, Tile};
use sha2::{Digest, Sha256};

pub(crate) use self::training::default_rows;
pub use self::{
    data_csv::CsvWriter,
    data_file::{DataError, read_file},
    row::{Features, Row},
    training::{DEFAULT_MATCHES, DEFAULT_PLAYERS, DEFAULT_SEED, generated_rounds, rows},
};
use crate::strategy::{Strategy, best_move};

pub(crate) const PAPER_K: u32 = 10;
pub(crate) const MAX_K: u32 = 10_000;

/// Rows are stored feature by feature in blocks of this many, so that the compiler measures a
/// block's distances with vector instructions.
const BLOCK: usize = 32;

/// Fills the last block. It is farther from any position than any real row, and its squared
/// distance still fits in 16 bits.
const FAR_AWAY: i16 = 54;

/// Plays the move whose resulting position has the most wins among its `k` nearest rows.
pub(crate) struct Knn {
    k: usize,
    blocks: Vec<[[i16; BLOCK]; Features::COUNT]>,
    won: Vec<bool>,
    fingerprint: String,
}

impl Knn {
    pub(crate) fn new(k: usize, rows: &[Row]) -> Result<Self, String> {
        if k > rows.len() {
            return Err(format!("k is {k}, but the data has only {} rows; lower k or add data", rows.len()));
        }
        let mut blocks = vec![[[FAR_AWAY; BLOCK]; Features::COUNT]; rows.len().div_ceil(BLOCK)];
        let mut hash = Sha256::new();
        for (number, row) in rows.iter().enumerate() {
            for (column, value) in blocks[number / BLOCK].iter_mut().zip(row.features.values()) {
                column[number % BLOCK] = value.into();
            }
            hash.update(row.features.values());
            hash.update([u8::from(row.won)]);
        }
        let fingerprint = hash.finalize()[..4].iter().map(|byte| format!("{byte:02x}")).collect();
        Ok(Self { k, blocks, won: rows.iter().map(|row| row.won).collect(), fingerprint })
    }

    /// The wins among the `k` rows nearest to `position`. Of equally near rows, the earlier counts.
    fn wins_near(&self, position: Features) -> usize {
        let position = position.values().map(i16::from);
        let mut nearest = BinaryHeap::from(vec![(i16::MAX, 0); self.k]);
        let mut farthest = i16::MAX;
        for (number, block) in self.blocks.iter().enumerate() {
            let mut distances = [0; BLOCK];
            for (column, value) in block.iter().zip(position) {
                for (distance, stored) in distances.iter_mut().zip(column) {
                    *distance += (stored - value) * (stored - value);
                }
            }
            if distances.iter().copied().fold(i16::MAX, i16::min) >= farthest {
                continue;
            }
            for (row, distance) in (number * BLOCK..).zip(distances) {
                if distance < farthest {
                    nearest.pop();
                    nearest.push((distance, row));
                    farthest = nearest.peek().map_or(distance, |&(distance, _)| distance);
                }
            }
        }
        nearest.iter().filter(|&&(_, row)| self.won[row]).count()
    }
}

impl Strategy for Knn {
    fn choose(&self, seen: &Observation) -> usize {
        let table = seen.table().count() + 1;
        let opponent = seen.hand_sizes()[1 - seen.seat()];
        best_move(seen, |play| {
            let hand: Vec<Tile> = seen.hand().iter().copied().filter(|&tile| tile != play.tile()).collect();
            self.wins_near(Features::of(&hand, table, opponent, seen.ends().after(play)))
        })
    }

    fn fingerprint(&self) -> Option<String> {
        Some(self.fingerprint.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_search_agrees_with_a_stable_sort_by_distance() {
        let all = default_rows();
        for (size, k) in [(1, 1), (33, 33), (500, 1), (500, 10), (all.len(), 10), (all.len(), 300)] {
            let knn = Knn::new(k, &all[..size]).unwrap();
            for query in all.iter().step_by(97).map(|row| row.features) {
                let mut sorted = all[..size].to_vec();
                sorted.sort_by_key(|row| {
                    let pairs = row.features.values().into_iter().zip(query.values());
                    pairs.map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum::<u32>()
                });
                assert_eq!(knn.wins_near(query), sorted[..k].iter().filter(|row| row.won).count());
            }
        }
    }

    #[test]
    fn the_fingerprint_changes_with_one_label() {
        let mut rows = default_rows();
        let before = Knn::new(1, &rows).unwrap().fingerprint();
        rows[100].won ^= true;
        assert_ne!(Knn::new(1, &rows).unwrap().fingerprint(), before);
    }
}
