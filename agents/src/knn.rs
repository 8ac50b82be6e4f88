//! The paper's K-NN player, and the data that it learns from.

mod data_csv;
mod data_file;
mod data_json;
mod index;
mod row;
mod training;

use boneyard_dominoes::{Observation, Rules, Tile};

use self::index::Index;
pub use self::{
    data_csv::CsvWriter,
    row::{Features, Row},
    training::{DEFAULT_MATCHES, DEFAULT_PLAYERS, DEFAULT_SEED, generated_rounds, rows},
};
pub(crate) use self::{data_file::read_file, training::default_rows};
use crate::strategy::{Strategy, best_move, fingerprint};

pub(crate) const PAPER_K: u32 = 10;
pub(crate) const MAX_K: u32 = 10_000;

/// Whether the paper's features fit a rule set. They rank seven numbers, and count two ends.
pub fn describes(rules: &Rules) -> bool {
    rules.highest_number() == Tile::HIGHEST_NUMBER && !rules.has_spinner()
}

/// Plays the move whose resulting position has the most wins among its `k` nearest rows.
pub(crate) struct Knn {
    k: usize,
    index: Index,
    won: Vec<bool>,
    fingerprint: String,
}

impl Knn {
    pub(crate) fn new(k: usize, rows: &[Row]) -> Result<Self, String> {
        if k > rows.len() {
            return Err(format!("k is {k}, but the data has only {} rows; lower k or add data", rows.len()));
        }
        let fingerprint =
            fingerprint(rows.iter().map(|row| [&row.features.values()[..], &[row.won.into()]].concat()));
        Ok(Self { k, index: Index::new(rows), won: rows.iter().map(|row| row.won).collect(), fingerprint })
    }
}

impl Strategy for Knn {
    fn choose(&self, seen: &Observation) -> usize {
        let table = seen.table().count() + 1;
        let opponent = seen.hand_sizes()[(seen.seat() + 1) % seen.rules().seats()];
        best_move(seen, |play| {
            let hand: Vec<Tile> = seen.hand().iter().copied().filter(|&tile| tile != play.tile()).collect();
            let position = Features::of(&hand, table, opponent, seen.ends().after(play));
            self.index.nearest(position, self.k).filter(|&row| self.won[row]).count()
        })
    }

    fn plays(&self, rules: &Rules) -> bool {
        describes(rules)
    }

    fn fingerprint(&self) -> Option<String> {
        Some(self.fingerprint.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fingerprint_changes_with_one_label() {
        let mut rows = default_rows();
        let before = Knn::new(1, &rows).unwrap().fingerprint();
        rows[100].won ^= true;
        assert_ne!(Knn::new(1, &rows).unwrap().fingerprint(), before);
    }
}
