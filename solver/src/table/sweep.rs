//! Adding to a table every position that can be reached from those in it.
//!
//! A block takes its positions from the blocks that a jump leads from, and is then closed under the
//! jumps that stay inside it. Blocks go in falling order of the weight of their outer pegs. On the
//! usual boards every jump between blocks lowers that weight, so one pass finds everything.

use std::{array, cmp::Reverse};

use super::layout::{Layout, gather, scatter};
use crate::{
    bits::Bits,
    board::Board,
    budget::{Budget, Stop},
    cpu::{self, Block, BlockWork, Shuffle},
};

/// Each step reads its own stream of blocks, and there are more streams than a processor follows.
const AHEAD: usize = 16;

/// One jump, made on a whole block.
#[derive(Clone, Copy)]
struct Step {
    /// The positions of the target block in which the jump could just have been made.
    lands: Block,
    shuffle: Shuffle,
    /// The source block's index is the target's with these bits flipped.
    flip: usize,
}

/// The steps, for blocks with the same pegs on the implied holes in their first position.
struct Steps {
    between: Vec<Step>,
    /// Those of `between` that land anywhere.
    possible: u128,
    within: Vec<Step>,
}

/// What the high or the low bits of a block's index say about it. Two small tables so describe
/// every block.
#[derive(Clone, Copy)]
struct Half {
    /// The steps between blocks that it allows.
    steps: u128,
    index: usize,
    /// Its share, by XOR, of the index of the block's [`Steps`].
    implied: usize,
}

pub(super) struct Sweep<'a> {
    layout: &'a Layout,
    steps: Vec<Steps>,
    uppers: Vec<Vec<Half>>,
    lowers: Vec<Vec<Half>>,
    /// Each run of `uppers` with each run of `lowers`, heaviest first.
    order: Vec<(usize, usize)>,
    needs_one_pass: bool,
}

impl<'a> Sweep<'a> {
    /// For the class of `member`.
    pub fn new(board: &Board, layout: &'a Layout, member: u128) -> Self {
        let (outer, class) = (u128::of(layout.outer.iter().copied()), layout.classes.of(member));
        let (between, within): (Vec<_>, Vec<_>) =
            board.jumps().partition(|&jump| u128::of(jump) & outer != 0);
        // The member of the class with these pegs on its free holes.
        let position = |pegs: u128| pegs ^ layout.classes.of(pegs) ^ class;

        let halves = |runs: Vec<Vec<usize>>| -> Vec<Vec<Half>> {
            let known = scatter(runs.iter().flatten().fold(0, |all, index| all | index), &layout.outer);
            let half = |index| {
                let pegs = scatter(index, &layout.outer);
                let steps =
                    Bits::of((0..between.len()).filter(|&step| could_follow(between[step], pegs, known)));
                Half { steps, index, implied: gather(layout.classes.of(pegs), &layout.implied) }
            };
            runs.into_iter().map(|run| run.into_iter().map(half).collect()).collect()
        };
        let (uppers, lowers) = (halves(layout.upper_runs()), halves(layout.lower_runs()));
        let mut order: Vec<_> =
            (0..uppers.len()).flat_map(|high| (0..lowers.len()).map(move |low| (high, low))).collect();
        order.sort_by_cached_key(|&(high, low)| {
            Reverse(
                layout.weigh(position(scatter(uppers[high][0].index | lowers[low][0].index, &layout.outer))),
            )
        });

        let steps = |implied| {
            // The outer holes are left empty here, since `Half::steps` speaks for them.
            let positions = array::from_fn(|index| {
                position(scatter(index, &layout.inner)) ^ scatter(implied, &layout.implied)
            });
            let step = |&jump: &[usize; 3]| Step::new(jump, layout, &positions, !outer);
            let between: Vec<Step> = between.iter().map(step).collect();
            let possible =
                Bits::of((0..between.len()).filter(|&step| between[step].lands != Block::default()));
            Steps { between, possible, within: within.iter().map(step).collect() }
        };
        let falls = |&[from, over, to]: &[usize; 3]| {
            layout.weigh(Bits::of([from, over])) > layout.weigh(Bits::only(to))
        };
        let steps = (0..1 << layout.implied.len()).map(steps).collect();
        Self { layout, steps, uppers, lowers, order, needs_one_pass: between.iter().all(falls) }
    }

    pub fn close(&self, blocks: &mut [Block], budget: &mut Budget) -> Result<(), Stop> {
        self.close_with(blocks, budget, |fill| cpu::run(fill))
    }

    fn runs(&self) -> impl Iterator<Item = (Half, &[Half])> {
        self.order.iter().flat_map(move |&(high, low)| {
            self.uppers[high].iter().map(move |&upper| (upper, &self.lowers[low][..]))
        })
    }

    fn close_with(&self, blocks: &mut [Block], budget: &mut Budget, work: fn(Fill)) -> Result<(), Stop> {
        let mut filled = Vec::new();
        loop {
            let mut has_changed = false;
            for (upper, lowers) in self.runs() {
                budget.spend(lowers.len() as u64)?;
                filled.resize(lowers.len(), Block::default());
                work(Fill { sweep: self, blocks, upper, lowers, filled: &mut filled });
                let old = &mut blocks[self.layout.place(upper.index | lowers[0].index)..][..lowers.len()];
                has_changed = has_changed || *old != filled;
                old.copy_from_slice(&filled);
            }
            if self.needs_one_pass || !has_changed {
                return Ok(());
            }
        }
    }
}

/// Whether the `known` holes of `pegs` look as they would just after `jump`.
fn could_follow(jump @ [_, _, to]: [usize; 3], pegs: u128, known: u128) -> bool {
    (pegs ^ u128::only(to)) & u128::of(jump) & known == 0
}

impl Step {
    fn new(
        jump @ [from, over, to]: [usize; 3],
        layout: &Layout,
        positions: &[u128; 256],
        known: u128,
    ) -> Self {
        let mut lands = Block::default();
        for (index, &pegs) in positions.iter().enumerate() {
            lands[index / 32] |= u32::from(could_follow(jump, pegs, known)) << (index % 32);
        }
        // The jump clears some bits of a position's index and sets another, which moves its bit.
        let (cleared, set) =
            (gather(Bits::of([from, over]), &layout.inner), gather(Bits::only(to), &layout.inner));
        let lanes = array::from_fn(|lane| (lane ^ ((cleared | set) / 32)) as u32);
        let (up, down) = ((set % 32) as u32, (cleared % 32) as u32);
        let shuffle = Shuffle { lanes, left: up.saturating_sub(down), right: down.saturating_sub(up) };
        Self { lands, shuffle, flip: gather(Bits::of(jump), &layout.outer) }
    }
}

/// Works out the new contents of some blocks of one weight.
struct Fill<'a> {
    sweep: &'a Sweep<'a>,
    blocks: &'a [Block],
    upper: Half,
    lowers: &'a [Half],
    filled: &'a mut [Block],
}

impl BlockWork for Fill<'_> {
    #[inline(always)]
    fn run(self, shuffled: impl Fn(Block, &Shuffle) -> Block + Copy) {
        let Self { sweep: Sweep { layout, steps, .. }, blocks, upper, lowers, filled } = self;
        for (lower, filled) in lowers.iter().zip(filled) {
            let (index, steps) = (upper.index | lower.index, &steps[upper.implied ^ lower.implied]);
            let mut block = blocks[layout.place(index)];
            let allowed = upper.steps & lower.steps & steps.possible;
            for (first, word) in [(0, allowed as u64), (64, (allowed >> 64) as u64)] {
                for step in word.holes() {
                    let step = &steps.between[first + step];
                    let source = layout.place(index ^ step.flip);
                    cpu::prefetch(&blocks[(source + AHEAD) & (blocks.len() - 1)]);
                    block = joined(block, shuffled(blocks[source], &step.shuffle), step.lands);
                }
            }
            let mut before = Block::default();
            while block != before {
                before = block;
                for step in &steps.within {
                    block = joined(block, shuffled(block, &step.shuffle), step.lands);
                }
            }
            *filled = block;
        }
    }
}

#[inline(always)]
fn joined(block: Block, more: Block, mask: Block) -> Block {
    array::from_fn(|lane| block[lane] | (more[lane] & mask[lane]))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::{
        Lattice, Problem,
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
            let mut blocks = vec![Block::default(); 1 << layout.outer.len()];
            for (block, lane, bit) in positions.iter().map(|&pegs| layout.locate(pegs)) {
                blocks[block][lane] |= 1 << bit;
            }
            blocks
        };
        let sweep = Sweep::new(&start.board, &layout, start.pegs);
        for run in [(|fill| cpu::run(fill)) as fn(Fill), |fill| cpu::run_portably(fill)] {
            let mut blocks = table_of(&HashSet::from([start.pegs]));
            sweep.close_with(&mut blocks, &mut budget(), run).unwrap();
            assert!(blocks == table_of(&reachable));
            assert_eq!(
                blocks.as_flattened().iter().map(|lane| lane.count_ones() as usize).sum::<usize>(),
                reachable.len()
            );
        }
        sweep.needs_one_pass
    }

    #[test]
    fn one_pass_is_enough_on_the_usual_boards() {
        for name in ["english", "european", "square6"] {
            let Problem { board, pegs, .. } = Problem::named(name).unwrap();
            assert!(Sweep::new(&board, &Layout::new(&board).unwrap(), pegs).needs_one_pass, "{name}");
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
