//! The positions with one number of pegs, each with a value, and making the next such layer on all threads.

use rayon::prelude::*;

use crate::{
    bits::Bits,
    budget::{Budget, Stop},
    map::{Entry, Map, Value, hash},
};

/// The positions that one task expands.
const TASK: usize = 1024;
/// Those whose successors are listed before any is stored.
const BATCH: usize = 64 * TASK;
const MOST_SHARDS: usize = 64;
/// How far ahead of its turn an entry's slot is fetched.
const AHEAD: usize = 12;

/// Each position belongs to one shard, so threads can fill different shards at once. The contents
/// and their order do not depend on the number of threads.
pub(crate) struct Layer<B, V> {
    shards: Vec<Map<B, V>>,
}

impl<B: Bits, V: Value> Layer<B, V> {
    pub fn of(entries: impl IntoIterator<Item = Entry<B, V>>, budget: &Budget) -> Result<Self, Stop> {
        let mut shard = Map::new();
        entries.into_iter().try_for_each(|entry| shard.merge(entry, budget).map(drop))?;
        Ok(Self { shards: vec![shard] })
    }

    /// All that `expand` lists for `entries`, which are about `count`.
    pub fn after(
        mut entries: impl Iterator<Item = Entry<B, V>>,
        count: usize,
        expand: impl Fn(&[Entry<B, V>]) -> Vec<Entry<B, V>> + Sync,
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        let parts = (count / TASK).next_power_of_two().min(MOST_SHARDS);
        let mut shards: Vec<_> =
            (0..parts).map(|_| Map::with_slots(count / parts, budget)).collect::<Result<_, _>>()?;
        loop {
            let batch: Vec<_> = entries.by_ref().take(BATCH).collect();
            if batch.is_empty() {
                return Ok(Self { shards });
            }
            budget.spend(batch.len() as u64)?;
            let sort = |task| {
                let found = budget.check().map(|()| expand(task))?;
                let mut lists: Vec<_> =
                    (0..parts).map(|_| Vec::with_capacity(found.len() * 3 / 2 / parts)).collect();
                found.into_iter().for_each(|entry| lists[shard_of(entry.pegs, parts)].push(entry));
                Ok(lists)
            };
            let tasks: Vec<Vec<Vec<_>>> = batch.par_chunks(TASK).map(sort).collect::<Result<_, _>>()?;
            shards.par_iter_mut().enumerate().try_for_each(|(part, shard)| {
                let found = || tasks.iter().flat_map(|lists| &lists[part]);
                let mut ahead = found().skip(AHEAD);
                found().try_for_each(|&entry| {
                    ahead.next().inspect(|entry| shard.prepare(entry.pegs));
                    shard.merge(entry, budget).map(drop)
                })
            })?;
        }
    }

    pub fn len(&self) -> usize {
        self.shards.iter().map(Map::len).sum()
    }

    pub fn get(&self, pegs: B) -> Option<V> {
        self.shards[shard_of(pegs, self.shards.len())].get(pegs)
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry<B, V>> {
        self.shards.iter().flat_map(Map::entries)
    }

    pub fn shards(&self) -> &[Map<B, V>] {
        &self.shards
    }
}

/// `shards` is a power of two.
#[inline]
fn shard_of<B: Bits>(pegs: B, shards: usize) -> usize {
    (hash(pegs) >> 24) as usize & (shards - 1)
}
