//! The solution in the fewest moves, where a run of jumps by one peg is one move.
//!
//! Every solution spends a move on each of the start's full [`regions`]. Its other moves are its waste, which
//! never falls along a line. So take all that lies within a waste of `a` from the start, and within `b` of the
//! finishes. Each solution that wastes up to `a + b + 1` steps from the one set into the other. The cheaper set
//! is grown, by one waste at a time, until that proves the best solution so far.
//!
//! In between, narrow passes look for better solutions. They go as far as could beat the best, but keep only
//! the most promising positions.

mod moves;
mod pass;
mod regions;
mod side;
mod sieve;

use self::{
    moves::Direction,
    pass::{Limit, Pass},
    regions::Regions,
    side::Side,
};
use crate::{
    Jump, Problem,
    bits::Bits,
    budget::Budget,
    folding::Folding,
    proof::class::possible_goals,
    puzzle::Puzzle,
    reachable::if_it_fits,
    stop::Stop,
    table::{QUICK_BLOCKS, Table},
};

const FIRST_WIDTH: usize = 8;
const WIDENING: usize = 4;
/// A side may try to grow for so many times a narrow pass's nodes. One more waste is often 10 to 50 times the positions.
const GROWTH: u64 = 64;
/// A small class is swept for what the start can reach, after one node for so many of its blocks.
const BLOCKS_A_NODE: u64 = 256;

/// Improves on a `solution` until it is proved best. Each improvement is kept in the budget's report.
pub(crate) fn minimise<B: Bits>(
    problem: &Problem,
    solution: Vec<Jump>,
    budget: &mut Budget,
) -> Result<Vec<Jump>, Stop> {
    budget.keep(solution);
    let puzzle = &Puzzle::<B>::between(problem.board.clone(), problem.pegs, possible_goals(problem));
    let (folding, regions) =
        (&Folding::keeping(puzzle, &[puzzle.start, puzzle.goals]), &Regions::new(puzzle));
    let [forth, back] = [Direction::Forwards, Direction::Backwards]
        .map(|direction| Side::new(direction, puzzle, folding, regions, budget));
    let mut sides = [forth?, back?];
    let mut width = FIRST_WIDTH;
    let mut table_blocks = Table::blocks(&problem.board).filter(|&blocks| blocks <= QUICK_BLOCKS);
    budget.in_parallel(|budget| {
        while !is_proved(&sides, budget) {
            if table_blocks.take_if(|blocks| budget.report().nodes > *blocks / BLOCKS_A_NODE).is_some()
                && let Some(back) = sides.iter_mut().find(|side| side.direction == Direction::Backwards)
            {
                back.reachable = if_it_fits(Table::reached_from(&problem.board, &[problem.pegs], budget))?;
                back.cost = 0;
            }
            sides.sort_by_key(|side| side.cost);
            let [cheaper, dearer] = &mut sides;
            let narrow_cost = (width * puzzle.length()) as u64;
            if cheaper.cost < narrow_cost {
                grow(cheaper, dearer, GROWTH * narrow_cost, budget)?;
                continue;
            }
            for (side, other) in [(&*cheaper, &*dearer), (dearer, cheaper)] {
                let waste = most_waste(side, budget) - other.waste - 1;
                if (Pass { side, other, waste, limit: Limit::Width(width) }).run(budget)?.is_some() {
                    return Ok(budget.report().line.clone());
                }
            }
            width *= WIDENING;
        }
        Ok(budget.report().line.clone())
    })
}

/// The most that a solution can waste and beat the best so far.
fn most_waste<B: Bits>(side: &Side<B>, budget: &Budget) -> i32 {
    Jump::moves(&budget.report().line).count() as i32 - 1 - side.regions.least_moves()
}

fn is_proved<B: Bits>([a, b]: &[Side<B>; 2], budget: &Budget) -> bool {
    let seen = if a.waste.max(b.waste) < 0 { -1 } else { a.waste + b.waste + 1 };
    budget.report().line.is_empty() || most_waste(a, budget) <= seen
}

/// Takes in one more waste, if that fits the memory and so many `nodes`.
fn grow<B: Bits>(side: &mut Side<B>, other: &Side<B>, nodes: u64, budget: &mut Budget) -> Result<(), Stop> {
    side.learn(budget)?;
    let (waste, before) = (side.waste + 1, budget.report().nodes);
    let found = if_it_fits(Pass { side, other, waste, limit: Limit::Nodes(nodes) }.run(budget))?;
    side.cost = if found.is_some() { budget.report().nodes - before } else { u64::MAX };
    if let Some(found) = found.flatten() {
        (side.found, side.waste) = (found, waste);
    }
    Ok(())
}
