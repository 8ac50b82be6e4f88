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
    reachable::{Reachable, if_it_fits},
    stop::Stop,
    table::{QUICK_BLOCKS, Table},
};

const FIRST_WIDTH: usize = 8;
const WIDENING: usize = 4;
const MOST_WIDTH: usize = 1 << 29;
/// A side may try to grow for so many times a narrow pass's nodes. One more waste is often 10 to 50 times the positions.
const GROWTH: u64 = 64;
/// The same for a try to list all that the start can reach, whose nodes cost less.
const EFFORT: u64 = 512;
/// With more pegs than this, that is seldom few enough.
const FEW_PEGS: usize = 24;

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
    budget.in_parallel(|budget| {
        while !is_proved(&sides, budget) {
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
            width = Some(width * WIDENING).filter(|&width| width <= MOST_WIDTH).ok_or(Stop::Memory)?;
            for back in sides.iter_mut().filter(|side| side.direction == Direction::Backwards) {
                if back.reachable.is_none() {
                    back.reachable = if_it_fits(reachable(back, EFFORT * narrow_cost, budget))?.flatten();
                    back.cost = if back.reachable.is_some() { 0 } else { back.cost };
                }
            }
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

/// All that the start can reach, if that is quick to find.
fn reachable<B: Bits>(side: &Side<B>, nodes: u64, budget: &mut Budget) -> Result<Option<Reachable<B>>, Stop> {
    let Side { puzzle, folding, .. } = side;
    let has_few_pegs = puzzle.start.count() <= FEW_PEGS;
    let few = if has_few_pegs { Reachable::if_few(nodes, puzzle, folding, budget)? } else { None };
    if few.is_some() || Table::blocks(&puzzle.board).is_none_or(|blocks| blocks > QUICK_BLOCKS) {
        return Ok(few);
    }
    let table = if_it_fits(Table::reached_from(&puzzle.board, &[puzzle.start.into()], budget))?;
    Ok(table.map(|table| Reachable::Table(Box::new(table))))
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
