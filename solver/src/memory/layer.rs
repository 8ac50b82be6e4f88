//! The positions with one number of pegs, each with a value, and making the next such layer on all threads.

use rayon::prelude::*;

use crate::{
    bits::Bits,
    budget::Budget,
    memory::map::{Entry, Map, Value, hash},
    stop::Stop,
};

/// The positions that one task expands.
const TASK: usize = 1024;
/// The fewest and the most positions whose successors are listed before any is stored.
const BATCH: [usize; 2] = [2 * TASK, 64 * TASK];
/// No meter counts those lists, so a batch is sized to keep them near this.
const LISTED_BYTES: usize = 8 << 20;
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

    /// An empty one, with the shards for about `count` positions.
    pub fn sharded_for(count: usize) -> Self {
        Self { shards: (0..shards_for(count)).map(|_| Map::new()).collect() }
    }

    /// All that `expand` lists for `entries`, which are about `count`.
    pub fn after(
        entries: impl Iterator<Item = Entry<B, V>>,
        count: usize,
        expand: impl Fn(&[Entry<B, V>]) -> Vec<Entry<B, V>> + Sync,
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        let parts = shards_for(count);
        let shards = (0..parts).map(|_| Map::with_slots(count / parts, budget)).collect::<Result<_, _>>()?;
        let mut layer = Self { shards };
        Self::fill(std::slice::from_mut(&mut layer), |_| 0, entries, expand, budget)?;
        Ok(layer)
    }

    /// Adds all that `expand` lists for `entries`, each to the layer that `place` names. The layers have
    /// equally many shards.
    pub fn fill<T: Sync>(
        layers: &mut [Self],
        place: impl Fn(B) -> usize + Sync,
        mut entries: impl Iterator<Item = T>,
        expand: impl Fn(&[T]) -> Vec<Entry<B, V>> + Sync,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        let parts = layers.first().map_or(1, |layer| layer.shards.len());
        let mut by_part: Vec<Vec<_>> = (0..parts).map(|_| Vec::new()).collect();
        for layer in layers {
            by_part.iter_mut().zip(&mut layer.shards).for_each(|(shards, shard)| shards.push(shard));
        }
        let mut size = BATCH[0];
        loop {
            let batch: Vec<_> = entries.by_ref().take(size).collect();
            if batch.is_empty() {
                return Ok(());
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
            let bytes: usize = tasks.iter().flatten().map(|list| size_of_val(list.as_slice())).sum();
            size = (LISTED_BYTES * batch.len() / bytes.max(1)).clamp(BATCH[0], BATCH[1].min(2 * size));
            by_part.par_iter_mut().enumerate().try_for_each(|(part, shards)| {
                let found = || tasks.iter().flat_map(|lists| &lists[part]);
                let mut ahead = found().skip(AHEAD);
                found().try_for_each(|&entry| {
                    ahead.next().inspect(|entry| shards[place(entry.pegs)].prepare(entry.pegs));
                    shards[place(entry.pegs)].merge(entry, budget).map(drop)
                })
            })?;
        }
    }

    pub fn insert(&mut self, entry: Entry<B, V>, budget: &Budget) -> Result<(), Stop> {
        let part = shard_of(entry.pegs, self.shards.len());
        self.shards[part].merge(entry, budget).map(drop)
    }

    /// Starts to fetch the slot for `pegs`.
    #[inline]
    pub fn prepare(&self, pegs: B) {
        self.shards[shard_of(pegs, self.shards.len())].prepare(pegs);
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

fn shards_for(count: usize) -> usize {
    (count / TASK).next_power_of_two().min(MOST_SHARDS)
}

/// `shards` is a power of two.
#[inline]
fn shard_of<B: Bits>(pegs: B, shards: usize) -> usize {
    (hash(pegs) >> 24) as usize & (shards - 1)
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    use super::*;
    use crate::testing::budget;

    #[test]
    fn positions_with_many_successors_are_expanded_a_few_at_a_time() {
        const SUCCESSORS: usize = 128;
        let [waiting, most] = [(); 2].map(|()| AtomicUsize::new(0));
        let parents = (1..=70_000).map(|pegs: u128| Entry { pegs, value: () }).inspect(|_| {
            most.fetch_max(waiting.fetch_add(1, Relaxed) + 1, Relaxed);
        });
        let expand = |parents: &[Entry<u128, ()>]| {
            waiting.fetch_sub(parents.len(), Relaxed);
            parents.repeat(SUCCESSORS)
        };
        assert_eq!(Layer::after(parents, 70_000, expand, &mut budget()).unwrap().len(), 70_000);
        assert_eq!(most.into_inner() * SUCCESSORS * size_of::<u128>(), LISTED_BYTES);
    }
}
