//! Adding to a table every position that can be reached from those in it.
//!
//! A block takes its positions from the blocks that a jump leads from, and is then closed under the
//! jumps that stay inside it. Blocks go in falling order of the weight of their outer pegs. On the
//! usual boards every jump between blocks lowers that weight, so one pass finds everything, and the
//! blocks of one weight can be filled at the same time.

use std::{array, cmp::Reverse, collections::BTreeMap};

use rayon::prelude::*;

use super::layout::{Half, Layout, gather};
use crate::{
    bits::Bits,
    board::Board,
    budget::Budget,
    cpu::BlockWork,
    stop::Stop,
    table::block::{Block, Shuffle},
};

/// The runs that are filled before any is stored. A few megabytes.
const BATCH: usize = 512;

/// One jump, made on a whole block.
struct Step {
    jump: [usize; 3],
    /// By variant: the positions of the target block in which the jump could just have been made.
    lands: [Block; 64],
    /// A bit for each variant in which it lands anywhere.
    variants: u64,
    shuffle: Shuffle,
    /// The source block's index is the target's with these bits flipped.
    flip: usize,
}

/// A block of a run that a step can lead to.
struct Link {
    target: u16,
    /// Its place in its chunk.
    source: u16,
    variant: u8,
}

/// Blocks that lie together and weigh the same, in any chunk.
struct Run<'a> {
    lowers: &'a [Half],
    /// A bit for the variant of each.
    variants: u64,
    /// By step between blocks.
    links: Vec<Vec<Link>>,
}

pub(super) struct Sweep<'a> {
    layout: &'a Layout,
    between: Vec<Step>,
    within: Vec<Step>,
    /// How often `within` must be gone through.
    rounds_within: usize,
    runs: Vec<Run<'a>>,
    /// The holes of an index's high bits.
    upper_holes: u128,
    /// Each run of upper halves with each of `runs`, heaviest first.
    by_weight: Vec<Vec<(usize, usize)>>,
    needs_one_pass: bool,
}

impl<'a> Sweep<'a> {
    pub fn new(board: &Board, layout: &'a Layout, class: u128) -> Self {
        let [lower_holes, upper_holes] = [&layout.lowers, &layout.uppers]
            .map(|runs| runs.iter().flatten().fold(0, |all, half| all | half.pegs));
        let (jumps, variants) = (board.jumps().collect::<Vec<_>>(), layout.variants(class));
        // The outer holes are left out here, since the halves of the index speak for them.
        let steps =
            jumps.par_iter().map(|&jump| Step::new(jump, layout, &variants, !(lower_holes | upper_holes)));
        let (between, within): (Vec<_>, Vec<_>) = steps.partition(|step| step.flip != 0);

        let mut by_weight = BTreeMap::<_, Vec<_>>::new();
        for (high, uppers) in layout.uppers.iter().enumerate() {
            for (low, lowers) in layout.lowers.iter().enumerate() {
                let weight = layout.weigh(layout.member(class, uppers[0].pegs | lowers[0].pegs));
                by_weight.entry(Reverse(weight)).or_default().push((high, low));
            }
        }
        let falls = |&Step { jump: [from, over, to], .. }| {
            layout.weigh(Bits::of([from, over])) > layout.weigh(Bits::only(to))
        };
        Self {
            layout,
            runs: layout
                .lowers
                .par_iter()
                .map(|lowers| Run::new(lowers, &between, layout, lower_holes))
                .collect(),
            rounds_within: (0..variants.len())
                .map(|variant| rounds_to_close(&within, variant))
                .max()
                .unwrap_or(0),
            needs_one_pass: between.iter().all(falls),
            between,
            within,
            upper_holes,
            by_weight: by_weight.into_values().collect(),
        }
    }

    pub fn close(&self, blocks: &mut [Block], budget: &mut Budget) -> Result<(), Stop> {
        let mut spare = Vec::new();
        loop {
            let mut has_changed = false;
            for pairs in &self.by_weight {
                let with_uppers = |&(high, low): &(usize, usize)| {
                    self.layout.uppers[high].iter().map(move |&upper| (upper, &self.runs[low]))
                };
                let mut runs: Vec<_> = pairs.iter().flat_map(with_uppers).collect();
                runs.sort_unstable_by_key(|&(upper, run)| self.place(upper, run));
                for batch in runs.chunks(BATCH) {
                    has_changed |= self.fill(batch, blocks, &mut spare, budget)?;
                }
            }
            if self.needs_one_pass || !has_changed {
                return Ok(());
            }
        }
    }

    fn place(&self, upper: Half, run: &Run) -> usize {
        self.layout.place(upper.index | run.lowers[0].index)
    }

    /// All threads read the table, and then each writes its own runs. Returns whether any changed.
    fn fill(
        &self,
        batch: &[(Half, &Run)],
        blocks: &mut [Block],
        spare: &mut Vec<Block>,
        budget: &mut Budget,
    ) -> Result<bool, Stop> {
        let length = batch.iter().map(|(_, run)| run.lowers.len()).sum();
        budget.spend(length as u64)?;
        spare.resize(spare.len().max(length), Block::EMPTY);
        let mut rest = &mut spare[..];
        let mut filled: Vec<_> =
            batch.iter().filter_map(|(_, run)| rest.split_off_mut(..run.lowers.len())).collect();
        filled.par_iter_mut().zip(batch).for_each(|(filled, &(upper, run))| {
            budget.cpu.run(Fill { sweep: self, blocks, upper, run, filled });
        });

        let (end, mut rest) = (blocks.len(), blocks);
        let homes = batch.iter().filter_map(|&(upper, run)| {
            rest.split_off_mut(..self.place(upper, run) - (end - rest.len()))?;
            rest.split_off_mut(..run.lowers.len())
        });
        let store = |(home, filled): (&mut [Block], &mut [Block])| {
            let has_changed = home != filled;
            home.copy_from_slice(filled);
            has_changed
        };
        Ok(homes.collect::<Vec<_>>().into_par_iter().zip(filled).map(store).reduce(|| false, |a, b| a | b))
    }
}

/// Whether the `known` holes of `pegs` look as they would just after `jump`.
fn could_follow(jump @ [_, _, to]: [usize; 3], known: u128) -> impl Fn(u128) -> bool {
    let (line, landed) = (u128::of(jump) & known, u128::only(to) & known);
    move |pegs| pegs & line == landed
}

impl Step {
    fn new(
        jump @ [from, over, to]: [usize; 3],
        layout: &Layout,
        variants: &[[u128; 256]],
        known: u128,
    ) -> Self {
        let follows = could_follow(jump, known);
        let lands = array::from_fn(|variant| {
            variants
                .get(variant)
                .map_or(Block::EMPTY, |positions| Block::from_fn(|bit| follows(positions[bit])))
        });
        // The jump clears some bits of a position's index and sets another, which moves its bit.
        let (cleared, set) =
            (gather(Bits::of([from, over]), &layout.inner), gather(Bits::only(to), &layout.inner));
        let lanes = array::from_fn(|lane| (lane ^ ((cleared | set) / 32)) as u32);
        let (up, down) = ((set % 32) as u32, (cleared % 32) as u32);
        Self {
            jump,
            variants: Bits::of((0..lands.len()).filter(|&variant| lands[variant] != Block::EMPTY)),
            lands,
            shuffle: Shuffle { lanes, left: up.saturating_sub(down), right: down.saturating_sub(up) },
            flip: gather(Bits::of(jump), &layout.outer),
        }
    }
}

impl<'a> Run<'a> {
    fn new(lowers: &'a [Half], between: &[Step], layout: &Layout, known: u128) -> Self {
        let links = |step: &Step| {
            let follows = could_follow(step.jump, known);
            let link = |(target, lower): (u16, &Half)| {
                let source = layout.place(lower.index ^ step.flip) % layout.chunk();
                Link { target, source: source as u16, variant: lower.variant as u8 }
            };
            (0..).zip(lowers).filter(|(_, lower)| follows(lower.pegs)).map(link).collect()
        };
        let variants = Bits::of(lowers.iter().map(|lower| lower.variant));
        Self { lowers, variants, links: between.iter().map(links).collect() }
    }
}

/// The most times that going through the steps adds to a block, whichever position it starts with.
fn rounds_to_close(within: &[Step], variant: usize) -> usize {
    let round = |block: Block| {
        within.iter().fold(block, |block, step| block | (block.shuffled(&step.shuffle) & step.lands[variant]))
    };
    let rounds = |bit| {
        let growth = |&block: &Block| Some(round(block)).filter(|&larger| larger != block);
        std::iter::successors(Some(Block::only(bit)), growth).count() - 1
    };
    (0..256).map(rounds).max().unwrap_or(0)
}

/// Works out the new contents of a run. It takes a step at a time through the whole run, so that the
/// processor has nothing to guess and nothing to wait for.
struct Fill<'a> {
    sweep: &'a Sweep<'a>,
    blocks: &'a [Block],
    upper: Half,
    run: &'a Run<'a>,
    filled: &'a mut [Block],
}

impl BlockWork for Fill<'_> {
    #[inline(always)]
    fn run(self, shuffled: impl Fn(Block, &Shuffle) -> Block + Copy) {
        let Self { sweep, blocks, upper, run, filled } = self;
        let chunk = sweep.layout.chunk();
        let variants = u64::of(run.variants.holes().map(|variant| variant ^ upper.variant));
        filled.copy_from_slice(&blocks[sweep.place(upper, run)..][..filled.len()]);
        for (step, links) in sweep.between.iter().zip(&run.links) {
            if step.variants & variants != 0 && could_follow(step.jump, sweep.upper_holes)(upper.pegs) {
                let (sources, shuffle) = (&blocks[(upper.index ^ step.flip) & !(chunk - 1)..], step.shuffle);
                for link in links {
                    let lands = step.lands[(usize::from(link.variant) ^ upper.variant) % 64];
                    filled[usize::from(link.target)] |=
                        shuffled(sources[usize::from(link.source)], &shuffle) & lands;
                }
            }
        }
        for step in (0..sweep.rounds_within).flat_map(|_| &sweep.within) {
            let shuffle = step.shuffle;
            for (block, lower) in filled.iter_mut().zip(run.lowers) {
                *block |= shuffled(*block, &shuffle) & step.lands[(lower.variant ^ upper.variant) % 64];
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::{
        Lattice, Problem,
        cpu::Cpu,
        testing::{budget, problem},
    };

    /// Returns whether one pass was enough.
    fn check_against_a_plain_search(start: &Problem) -> bool {
        let (mut reachable, mut waiting) = (HashSet::from([start.pegs]), vec![start.clone()]);
        while let Some(now) = waiting.pop() {
            waiting.extend(
                now.children()
                    .into_iter()
                    .map(|(_, child)| child)
                    .filter(|child| reachable.insert(child.pegs)),
            );
        }
        let layout = Layout::new(&start.board).unwrap();
        let table_of = |positions: &HashSet<u128>| {
            let mut blocks = vec![Block::EMPTY; 1 << layout.outer.len()];
            for (place, bit) in positions.iter().map(|&pegs| layout.locate(pegs)) {
                blocks[place] |= Block::only(bit);
            }
            blocks
        };
        let sweep = Sweep::new(&start.board, &layout, layout.classes.of(start.pegs));
        for cpu in [Cpu::best(), Cpu::PORTABLE] {
            let (mut blocks, mut budget) = (table_of(&HashSet::from([start.pegs])), budget());
            budget.cpu = cpu;
            sweep.close(&mut blocks, &mut budget).unwrap();
            assert!(blocks == table_of(&reachable));
            assert_eq!(blocks.iter().map(|block| block.count() as usize).sum::<usize>(), reachable.len());
        }
        sweep.needs_one_pass
    }

    #[test]
    fn one_pass_is_enough_on_the_usual_boards() {
        for name in ["english", "european", "square6"] {
            let Problem { board, pegs, .. } = Problem::named(name).unwrap();
            let layout = Layout::new(&board).unwrap();
            assert!(Sweep::new(&board, &layout, layout.classes.of(pegs)).needs_one_pass, "{name}");
        }
    }

    #[test]
    fn both_instruction_sets_find_exactly_the_reachable_positions() {
        let rectangle = |rows, columns| {
            let full = Problem::from_matrix(&vec![vec![1; columns]; rows], Lattice::Square).unwrap();
            full.with_empty(&["b1".parse().unwrap()]).unwrap()
        };
        let starts = [
            problem("triangle15", "a1", None),
            rectangle(4, 5),
            rectangle(3, 6),
            Problem::named("pyramid").unwrap(),
        ];
        let passes = starts.each_ref().map(check_against_a_plain_search);
        assert!(
            passes.contains(&true) && passes.contains(&false),
            "both kinds of sweep must be tried: {passes:?}"
        );
    }
}
