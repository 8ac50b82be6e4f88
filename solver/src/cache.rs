//! What the solver remembers between calls: whole classes where they fit, and single verdicts.

use std::{num::NonZero, sync::Arc};

use lru::LruCache;
use parking_lot::Mutex;

use crate::{board::Board, budget::Budget, finishes::Finishes, stop::Stop, table::Table};

const SUBJECTS: NonZero<usize> = NonZero::new(64).unwrap();
const VERDICTS_A_SUBJECT: NonZero<usize> = NonZero::new(4096).unwrap();

/// A board, and finishes of one class. Every position of a game has the same subject.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Subject {
    board: Arc<Board>,
    goals: Finishes,
}

impl Subject {
    /// None without goals.
    pub fn new(board: &Arc<Board>, goals: Finishes) -> Option<Self> {
        (!goals.is_empty()).then(|| Self { board: board.clone(), goals })
    }
}

struct Known {
    table: Option<Arc<Table>>,
    /// Whether each position wins.
    verdicts: LruCache<u128, bool>,
}

pub(crate) struct Cache {
    subjects: Mutex<LruCache<Subject, Known>>,
    max_table_bytes: u64,
}

impl Cache {
    pub fn new(max_table_bytes: u64) -> Self {
        Self { subjects: Mutex::new(LruCache::new(SUBJECTS)), max_table_bytes }
    }

    pub fn kept_table(&self, subject: &Subject) -> Option<Arc<Table>> {
        self.subjects.lock().get(subject)?.table.clone()
    }

    /// The subject's table, which is built if it is not kept.
    pub fn table(&self, subject: &Subject, budget: &mut Budget) -> Result<Arc<Table>, Stop> {
        if let Some(table) = self.kept_table(subject) {
            return Ok(table);
        }
        let table = Arc::new(Table::build(&subject.board, subject.goals, budget)?);
        if table.bytes() <= self.max_table_bytes {
            let mut subjects = self.subjects.lock();
            known(&mut subjects, subject).table = Some(table.clone());
            // From the most recently used on, tables stay while there is room.
            let mut room = self.max_table_bytes;
            for (_, known) in subjects.iter_mut() {
                known.table.take_if(|table| table.bytes() > room);
                room -= known.table.as_ref().map_or(0, |table| table.bytes());
            }
        }
        Ok(table)
    }

    pub fn verdict(&self, subject: &Subject, pegs: u128) -> Option<bool> {
        self.subjects.lock().get_mut(subject)?.verdicts.get(&pegs).copied()
    }

    pub fn remember(&self, subject: &Subject, pegs: u128, wins: bool) {
        known(&mut self.subjects.lock(), subject).verdicts.put(pegs, wins);
    }
}

fn known<'a>(subjects: &'a mut LruCache<Subject, Known>, subject: &Subject) -> &'a mut Known {
    subjects.get_or_insert_mut_ref(subject, || Known {
        table: None,
        verdicts: LruCache::sparse(VERDICTS_A_SUBJECT),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{budget, problem};

    fn one_peg(hole: usize) -> Finishes {
        Finishes { holes: 1 << hole, is_pattern: false }
    }

    #[test]
    fn the_table_used_longest_ago_makes_room() {
        let board = problem("triangle15", "a1", None).board;
        let [a, b, c] = [0, 1, 2].map(|hole| Subject::new(&board, one_peg(hole)).unwrap());
        let cache = Cache::new(2 * 1024);
        for subject in [&a, &b, &a, &c] {
            assert_eq!(cache.table(subject, &mut budget()).unwrap().bytes(), 1024);
        }
        assert_eq!([a, b, c].map(|subject| cache.kept_table(&subject).is_some()), [true, false, true]);
    }

    #[test]
    fn verdicts_are_bounded() {
        let (cache, subject) =
            (Cache::new(0), Subject::new(&problem("wiegleb", "e5", None).board, one_peg(0)).unwrap());
        (0..=VERDICTS_A_SUBJECT.get() as u128).for_each(|pegs| cache.remember(&subject, pegs, pegs == 1));
        assert_eq!([0, 1, 2].map(|pegs| cache.verdict(&subject, pegs)), [None, Some(true), Some(false)]);
    }
}
