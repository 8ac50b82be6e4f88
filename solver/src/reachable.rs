//! Every position that a start can reach: layer by layer while they are few, and else as a table.

use crate::{
    bits::Bits,
    budget::Budget,
    folding::Folding,
    memory::{
        layer::Layer,
        map::{Entry, Value},
    },
    puzzle::Puzzle,
    stop::Stop,
    table::Table,
};

/// Layers get one position for each so many blocks of the table, which is a few hundredths of its time.
const BLOCKS_A_POSITION: u64 = 128;

pub(crate) enum Found<L> {
    Table(Box<Table>),
    /// What was kept of each layer of keys, by jumps from the start.
    Layers(Vec<L>),
}

pub(crate) type Reachable<B> = Found<Layer<B, ()>>;

impl<L> Found<L> {
    /// `None` if it would take longer than `effort` positions do. A caller who needs less of a layer than
    /// all of it saves memory with `keep`.
    pub fn within<B: Bits>(
        effort: u64,
        puzzle: &Puzzle<B>,
        folding: &Folding<B>,
        keep: impl Fn(Layer<B, ()>, &Budget) -> Result<L, Stop> + Copy,
        budget: &mut Budget,
    ) -> Result<Option<Self>, Stop> {
        let before_table = Table::blocks(&puzzle.board).map(|blocks| blocks / BLOCKS_A_POSITION);
        if let Some(most) = before_table.filter(|&most| most <= effort) {
            if let Some(layers) = if_it_fits(layers(most, puzzle, folding, keep, budget))?.flatten() {
                return Ok(Some(Self::Layers(layers)));
            }
            if let Some(table) =
                if_it_fits(Table::reached_from(&puzzle.board, &[puzzle.start.into()], budget))?
            {
                return Ok(Some(Self::Table(Box::new(table))));
            }
        }
        Ok(layers(effort, puzzle, folding, keep, budget)?.map(Self::Layers))
    }

    pub fn all<B: Bits>(
        puzzle: &Puzzle<B>,
        folding: &Folding<B>,
        keep: impl Fn(Layer<B, ()>, &Budget) -> Result<L, Stop> + Copy,
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        Self::within(u64::MAX, puzzle, folding, keep, budget)?.ok_or(Stop::MaxNodes)
    }
}

impl<B: Bits> Reachable<B> {
    /// As layers, unless they have more than `most` keys.
    pub fn if_few(
        most: u64,
        puzzle: &Puzzle<B>,
        folding: &Folding<B>,
        budget: &mut Budget,
    ) -> Result<Option<Self>, Stop> {
        Ok(layers(most, puzzle, folding, |layer, _| Ok(layer), budget)?.map(Self::Layers))
    }

    /// `pegs` is in the start's class, and `depth` jumps from it.
    #[inline]
    pub fn contains(&self, pegs: B, depth: usize, folding: &Folding<B>) -> bool {
        match self {
            Self::Table(table) => table.contains(pegs.into()),
            Self::Layers(layers) => layers[depth].get(folding.key(pegs)).is_some(),
        }
    }

    /// Keeps the entries that can be reached. They are in the start's class, and `depth` jumps from it.
    pub fn filter<V: Value>(&self, entries: &mut Vec<Entry<B, V>>, depth: usize, folding: &Folding<B>) {
        match self {
            Self::Table(table) => table.filter(entries),
            Self::Layers(_) => entries.retain(|entry| self.contains(entry.pegs, depth, folding)),
        }
    }
}

/// For work that has another way to go if memory is short.
pub(crate) fn if_it_fits<T>(tried: Result<T, Stop>) -> Result<Option<T>, Stop> {
    match tried {
        Err(Stop::Memory) => Ok(None),
        other => other.map(Some),
    }
}

/// `None` once there are more than `most` keys.
fn layers<B: Bits, L>(
    most: u64,
    puzzle: &Puzzle<B>,
    folding: &Folding<B>,
    keep: impl Fn(Layer<B, ()>, &Budget) -> Result<L, Stop>,
    budget: &mut Budget,
) -> Result<Option<Vec<L>>, Stop> {
    let expand = |parents: &[Entry<B, ()>]| {
        let mut children = Vec::new();
        for parent in parents {
            folding.each_child(puzzle, parent.pegs, |_, pegs| children.push(Entry { pegs, value: () }));
        }
        children
    };
    let (mut layer, mut kept, mut keys) =
        (Layer::of([Entry { pegs: puzzle.start, value: () }], budget)?, Vec::new(), 0);
    for _ in 0..=puzzle.length() {
        keys += layer.len() as u64;
        if keys > most {
            return Ok(None);
        }
        let next = Layer::after(layer.entries(), layer.len(), expand, budget)?;
        kept.push(keep(std::mem::replace(&mut layer, next), budget)?);
    }
    Ok(Some(kept))
}
