//! Pagoda functions: weights for the holes whose sum under the pegs no jump can raise.

use std::time::Duration;

use microlp::{ComparisonOp, LinearExpr, OptimizationDirection};

use crate::{bits::Bits, board::Board, budget::Budget, finishes::Finishes, stop::Stop};

/// How long the linear programme runs before it checks whether to stop.
const SLICE: Duration = Duration::from_millis(10);
/// It keeps a sum over 128 holes within an `i32`.
const MAX_WEIGHT: f64 = 1e7;
const MAX_DENOMINATOR: u32 = 5000;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pagoda {
    /// By hole.
    pub weights: Vec<i32>,
    /// The finishes that weigh more than the start.
    pub rules_out: Finishes,
}

impl Pagoda {
    pub fn weigh(&self, pegs: u128) -> i32 {
        weigh(&self.weights, pegs)
    }
}

/// Pagoda functions that between them rule out all of `goals`, if there are such.
pub(crate) fn refute(
    board: &Board,
    start: u128,
    goals: Finishes,
    budget: &Budget,
) -> Result<Option<Vec<Pagoda>>, Stop> {
    let (mut pagodas, mut open) = (Vec::new(), goals);
    while let Some(goal) = open.positions().next() {
        let Some(weights) = separate(board, start, &[goal], budget)? else { return Ok(None) };
        let rules_out = open.filter(|goal| weigh(&weights, goal) > weigh(&weights, start));
        open.holes &= !rules_out.holes;
        pagodas.push(Pagoda { weights, rules_out });
    }
    Ok(Some(pagodas))
}

/// The weights of a pagoda function under which each of `goals` outweighs `start`.
pub(crate) fn separate(
    board: &Board,
    start: u128,
    goals: &[u128],
    budget: &Budget,
) -> Result<Option<Vec<i32>>, Stop> {
    // The programme works in floating point, so only this check in whole numbers is the proof.
    let is_proof = |weights: &Vec<i32>| {
        board.jumps().all(|[from, over, to]| weights[from] + weights[over] >= weights[to])
            && goals.iter().all(|&goal| weigh(weights, goal) > weigh(weights, start))
    };
    Ok(solve_programme(board, start, goals, budget)?.as_deref().and_then(whole_numbers).filter(is_proof))
}

pub(crate) fn weigh(weights: &[i32], pegs: u128) -> i32 {
    pegs.holes().map(|hole| weights[hole]).sum()
}

/// The weights of least total size under which each goal outweighs `start` by 1. Small ones are the
/// easiest to check.
fn solve_programme(
    board: &Board,
    start: u128,
    goals: &[u128],
    budget: &Budget,
) -> Result<Option<Vec<f64>>, Stop> {
    let mut programme = microlp::Problem::new(OptimizationDirection::Minimize);
    // A weight is a positive part less a negative part.
    let parts: Vec<_> =
        board.holes.iter().map(|_| [(); 2].map(|()| programme.add_var(1.0, (0.0, f64::INFINITY)))).collect();
    let sum = |added: u128, taken: u128| {
        let mut sum = LinearExpr::empty();
        for hole in (added ^ taken).holes() {
            let sign = if taken.has(hole) { -1.0 } else { 1.0 };
            sum.add(parts[hole][0], sign);
            sum.add(parts[hole][1], -sign);
        }
        sum
    };
    for [from, over, to] in board.jumps() {
        programme.add_constraint(sum(Bits::of([from, over]), Bits::only(to)), ComparisonOp::Ge, 0.0);
    }
    for &goal in goals {
        programme.add_constraint(sum(start, goal), ComparisonOp::Le, -1.0);
    }
    programme.set_time_limit(SLICE);

    let mut attempt = programme.solve();
    // An error means that there are no such weights, or none that floating point can find.
    while let Ok(outcome) = attempt {
        if let Some(solution) = outcome.solution() {
            let weight = |&[plus, minus]: &[_; 2]| solution.var_value(plus) - solution.var_value(minus);
            return Ok(Some(parts.iter().map(weight).collect()));
        }
        budget.check()?;
        attempt = outcome.resume();
    }
    Ok(None)
}

/// The fractions times their common denominator.
fn whole_numbers(fractions: &[f64]) -> Option<Vec<i32>> {
    let is_whole = |value: f64| (value - value.round()).abs() < 1e-5 && value.abs() < MAX_WEIGHT;
    let mut denominators = (1..=MAX_DENOMINATOR).map(f64::from);
    let denominator = denominators.find(|by| fractions.iter().all(|fraction| is_whole(fraction * by)))?;
    Some(fractions.iter().map(|fraction| (fraction * denominator).round() as i32).collect())
}
