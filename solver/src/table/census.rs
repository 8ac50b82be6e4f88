//! Counting a table's positions by their pegs, and up to symmetry.

use rayon::prelude::*;

use super::{Table, layout::Half};
use crate::{
    bits::Bits,
    budget::Budget,
    cpu::BlockWork,
    stop::Stop,
    table::block::{Block, Shuffle},
    tally::Tally,
};

/// A task tries every choice of this many of a symmetry's cycles.
const CYCLES_A_TASK: usize = 14;

/// The positions of one table or, with a second, those of them that also win.
pub(crate) struct Census<'a> {
    pub reachable: &'a Table,
    pub winning: Option<&'a Table>,
}

/// Counts by number of pegs.
type Counts = Vec<u64>;

impl Census<'_> {
    /// By number of pegs. `symmetries` are a group that maps the positions to themselves, the identity
    /// first. By Burnside's lemma, the distinct positions are the mean of those that each one leaves unchanged.
    pub fn tally(&self, symmetries: &[Vec<usize>], budget: &Budget) -> Result<Vec<Tally>, Stop> {
        let all = self.count_all(budget)?;
        let mut fixed = all.clone();
        for symmetry in &symmetries[1..] {
            fixed = add(fixed, self.count_fixed(symmetry, budget)?)?;
        }
        let tally = |(total, fixed): (u64, u64)| Tally {
            total: total.into(),
            distinct: u128::from(fixed) / symmetries.len() as u128,
        };
        Ok(all.into_iter().zip(fixed).map(tally).collect())
    }

    fn zeroes(&self) -> Counts {
        vec![0; self.reachable.all.count() + 1]
    }

    fn count_all(&self, budget: &Budget) -> Result<Counts, Stop> {
        let Table { layout, class, .. } = self.reachable;
        let masks = |positions: &[u128; 256]| {
            let sizes = positions.map(|pegs| pegs.count());
            let mask = |pegs| (pegs, Block::from_fn(|bit| sizes[bit] == pegs));
            u64::of(sizes).holes().map(mask).collect()
        };
        let masks: &[Vec<_>] = &layout.variants(*class).iter().map(masks).collect::<Vec<_>>();
        let count = |&upper| {
            let mut counts = self.zeroes();
            budget.cpu.run(CountChunk { census: self, masks, upper, counts: &mut counts });
            budget.check().map(|()| counts)
        };
        layout.uppers.par_iter().flatten().map(count).try_reduce(|| self.zeroes(), add)
    }

    /// A position is unchanged if each of the symmetry's cycles of holes is full or empty.
    fn count_fixed(&self, symmetry: &[usize], budget: &Budget) -> Result<Counts, Stop> {
        let Table { layout, class, .. } = self.reachable;
        let cycle = |first| {
            u128::of(std::iter::successors(Some(first), |&hole| {
                Some(symmetry[hole]).filter(|&next| next != first)
            }))
        };
        let cycles =
            (0..symmetry.len()).map(cycle).enumerate().filter(|&(hole, cycle)| cycle.first() == hole);

        // Elimination leaves one such position of the class, and the flips that lead to the others.
        let (mut flips, mut changing) = (Vec::new(), Vec::<(u128, u128)>::new());
        let reduce = |changing: &[(u128, u128)], start: (u128, u128)| {
            changing.iter().fold(start, |(pegs, class), &(by, its_class)| {
                if class.has(its_class.first()) { (pegs ^ by, class ^ its_class) } else { (pegs, class) }
            })
        };
        for (_, cycle) in cycles {
            match reduce(&changing, (cycle, layout.classes.of(cycle))) {
                (flip, 0) => flips.push(flip),
                other => changing.push(other),
            }
        }
        let (first, 0) = reduce(&changing, (0, *class)) else { return Ok(self.zeroes()) };

        let (inner, outer) = flips.split_at(flips.len().min(CYCLES_A_TASK));
        let count = |task: u64| {
            let (mut counts, mut pegs) = (self.zeroes(), task.holes().fold(first, |pegs, n| pegs ^ outer[n]));
            for step in 1..=1_u64 << inner.len() {
                let is_in =
                    self.reachable.contains(pegs) && self.winning.is_none_or(|table| table.wins(pegs));
                counts[pegs.count()] += u64::from(is_in);
                pegs ^= inner.get(step.first()).unwrap_or(&0);
            }
            budget.check().map(|()| counts)
        };
        (0..1 << outer.len()).into_par_iter().map(count).try_reduce(|| self.zeroes(), add)
    }
}

fn add(a: Counts, b: Counts) -> Result<Counts, Stop> {
    a.into_iter().zip(b).map(|(a, b)| a.checked_add(b).ok_or(Stop::Overflow)).collect()
}

struct CountChunk<'a> {
    census: &'a Census<'a>,
    /// By variant: each number of pegs that a block's positions have beside their outer ones, and those positions.
    masks: &'a [Vec<(usize, Block)>],
    upper: Half,
    counts: &'a mut Counts,
}

impl BlockWork for CountChunk<'_> {
    #[inline(always)]
    fn run(self, _: impl Fn(Block, &Shuffle) -> Block + Copy) {
        let Self { census: Census { reachable, winning }, masks, upper, counts } = self;
        let (layout, winning) = (&reachable.layout, winning.map(|table| &*table.blocks));
        let mut blocks = reachable.blocks[upper.index..].iter().copied();
        for run in &layout.lowers {
            for (lower, mut block) in run.iter().zip(&mut blocks) {
                if let Some(winning) = winning {
                    block = block
                        & winning[layout.place((upper.index | lower.index) ^ (winning.len() - 1))].reversed();
                }
                if block != Block::EMPTY {
                    let counts = &mut counts[(upper.index | lower.index).count_ones() as usize..];
                    for &(pegs, mask) in &masks[upper.variant ^ lower.variant] {
                        counts[pegs] += u64::from((block & mask).count());
                    }
                }
            }
        }
    }
}
