//! The line that leaves the fewest pegs. Once one peg is ruled out, a line that leaves two is the best.
//! Any other is proved by seeing every position.

use super::{
    auto::{Attempt, BLOCKS_A_POSITION, FIRST_WIDTH},
    beam::{Beam, Outcome, Workspace},
    scatter::HALFWAY,
};
use crate::{
    Jump, Problem, bits::Bits, budget::Budget, cache::Cache, proof::Verdict, puzzle::Puzzle,
    reachable::if_it_fits, stop::Stop, table::Table,
};

/// `problem` may finish anywhere. The best line so far is kept in the budget's report.
pub(super) fn search<B: Bits>(
    problem: &Problem,
    cache: &Cache,
    budget: &mut Budget,
) -> Result<Vec<Jump>, Stop> {
    let mut puzzle = Puzzle::<B>::new(problem);
    budget.keep(puzzle.greedy_line());
    if let Verdict::Solved(line) = Attempt::<B>::new(problem).finish(cache, budget)? {
        return Ok(line);
    }
    puzzle.left = 2;
    let (beam, mut width) = (Beam::forwards(&puzzle, HALFWAY), FIRST_WIDTH);
    let mut table_blocks = Table::blocks(&problem.board);
    while budget.report().line.len() < puzzle.length() {
        if table_blocks.take_if(|blocks| budget.report().nodes > *blocks / BLOCKS_A_POSITION).is_some()
            && let Some(table) = if_it_fits(Table::reached_from(&problem.board, &[problem.pegs], budget))?
        {
            if let Some(end) = table.emptiest(puzzle.start.count() - budget.report().line.len(), budget)? {
                budget.keep(line_to(B::narrow(end), &puzzle, &table));
            }
            break;
        }
        match beam.run(&puzzle, width, &mut Workspace::new(), budget)? {
            Outcome::Solved(line) => budget.keep(line),
            Outcome::Exhausted => break,
            Outcome::TooNarrow => width *= 2,
        }
    }
    Ok(budget.report().line.clone())
}

/// `table` has what the start can reach, and `end` is in it.
fn line_to<B: Bits>(end: B, puzzle: &Puzzle<B>, table: &Table) -> Vec<Jump> {
    let parent = |&pegs: &B| puzzle.parents(pegs).into_iter().find(|&parent| table.contains(parent.into()));
    let mut path: Vec<B> = std::iter::successors(Some(end), parent).collect();
    path.reverse();
    puzzle.jumps_along(&path)
}
