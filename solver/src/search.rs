//! The searches. Each takes a budget, and decides its problem or says what stopped it.

mod astar;
pub(crate) mod auto;
mod beam;
mod breadth_first;
mod depth_first;
mod fewest;
mod fewest_pegs;
mod hill_climbing;
mod most_pegs;
mod quota;
mod scatter;
mod seen;
#[cfg(test)]
mod tests;

use self::scatter::{HALFWAY, Scatter};
use crate::{
    Problem, bits::Bits, budget::Budget, cache::Cache, folding::Folding, proof::Verdict, puzzle::Puzzle,
    stop::Stop,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Algorithm {
    Auto,
    /// `Auto`, and then on to the solution in the fewest moves.
    FewestMoves,
    FewestPegs,
    /// The most that can be left without a legal jump.
    MostPegs,
    DepthFirst,
    BreadthFirst,
    IterativeDeepening,
    Bidirectional,
    HillClimbing,
    AStar,
}

/// A search, and the two switches that improve on the paper's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Method {
    pub algorithm: Algorithm,
    pub symmetry: bool,
    pub compact: bool,
}

pub(crate) fn solve(
    problem: &Problem,
    method: Method,
    cache: &Cache,
    budget: &mut Budget,
) -> Result<Verdict, Stop> {
    if problem.holes().len() <= 64 {
        solve_with::<u64>(problem, method, cache, budget)
    } else {
        solve_with::<u128>(problem, method, cache, budget)
    }
}

fn solve_with<B: Bits>(
    problem: &Problem,
    method: Method,
    cache: &Cache,
    budget: &mut Budget,
) -> Result<Verdict, Stop> {
    let puzzle = &Puzzle::<B>::new(problem);
    let folding =
        || if method.symmetry { Folding::keeping(puzzle, &[puzzle.goals]) } else { Folding::none() };
    let heuristic = || match method.compact {
        true => Heuristic::Compact(Scatter::new(&puzzle.board, puzzle.goals.into(), HALFWAY)),
        false => Heuristic::Jumps,
    };
    match method.algorithm {
        Algorithm::Auto => auto::Attempt::<B>::new(problem).finish(cache, budget),
        Algorithm::FewestMoves => match auto::Attempt::<B>::new(problem).finish(cache, budget)? {
            Verdict::Solved(jumps) => fewest::minimise::<B>(problem, jumps, budget).map(Verdict::Solved),
            unsolvable => Ok(unsolvable),
        },
        Algorithm::FewestPegs => fewest_pegs::search::<B>(problem, cache, budget).map(Verdict::Solved),
        Algorithm::MostPegs => most_pegs::search(puzzle, budget).map(Verdict::Solved),
        Algorithm::DepthFirst => depth_first::search(puzzle, &folding(), budget),
        Algorithm::IterativeDeepening => depth_first::deepen(puzzle, &folding(), budget),
        Algorithm::BreadthFirst => breadth_first::search(puzzle, &folding(), budget),
        Algorithm::Bidirectional => {
            let goals = if method.symmetry {
                crate::proof::class::possible_goals(problem)
            } else {
                problem.finishes()
            };
            breadth_first::from_both_ends(puzzle, &folding(), goals, budget)
        }
        Algorithm::HillClimbing => hill_climbing::search(puzzle, &heuristic(), budget),
        Algorithm::AStar => astar::search(puzzle, &folding(), &heuristic(), budget),
    }
}

/// A score of positions, lower being better.
enum Heuristic<B> {
    /// The paper's: the number of legal jumps.
    Jumps,
    Compact(Scatter<B>),
}

impl<B: Bits> Heuristic<B> {
    fn of(&self, puzzle: &Puzzle<B>, pegs: B) -> usize {
        match self {
            Self::Jumps => puzzle.jump_count(pegs),
            Self::Compact(scatter) => scatter.of(pegs).into(),
        }
    }
}
