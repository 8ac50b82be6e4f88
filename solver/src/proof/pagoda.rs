//! Pagoda functions: weights for the holes whose sum under the pegs no jump can raise.

use std::time::Duration;

use microlp::{ComparisonOp, LinearExpr, OptimizationDirection};

use crate::{bits::Bits, board::Board, budget::Budget, stop::Stop};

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
    pub rules_out: u128,
}

impl Pagoda {
    pub fn weigh(&self, pegs: u128) -> i32 {
        pegs.holes().map(|hole| self.weights[hole]).sum()
    }
}

/// Pagoda functions that between them rule out all of `goals`, if there are such.
pub(crate) fn refute(
    board: &Board,
    start: u128,
    goals: u128,
    budget: &Budget,
) -> Result<Option<Vec<Pagoda>>, Stop> {
    let (mut pagodas, mut open) = (Vec::new(), goals);
    while open != 0 {
        let goal = open.first();
        let Some(fractions) = solve_programme(board, start, goal, budget)? else { return Ok(None) };
        let Some(mut pagoda) = whole_numbers(&fractions).map(|weights| Pagoda { weights, rules_out: 0 })
        else {
            return Ok(None);
        };
        // The programme works in floating point, so only this check in whole numbers is the proof.
        let weights = &pagoda.weights;
        let is_pagoda = board.jumps().all(|[from, over, to]| weights[from] + weights[over] >= weights[to]);
        pagoda.rules_out = Bits::of(open.holes().filter(|&hole| weights[hole] > pagoda.weigh(start)));
        if !is_pagoda || !pagoda.rules_out.has(goal) {
            return Ok(None);
        }
        open &= !pagoda.rules_out;
        pagodas.push(pagoda);
    }
    Ok(Some(pagodas))
}

/// The weights of least total size under which `goal` outweighs `start` by 1. Small ones are the
/// easiest to check.
fn solve_programme(
    board: &Board,
    start: u128,
    goal: usize,
    budget: &Budget,
) -> Result<Option<Vec<f64>>, Stop> {
    let mut programme = microlp::Problem::new(OptimizationDirection::Minimize);
    // A weight is a positive part less a negative part.
    let parts: Vec<_> =
        board.holes.iter().map(|_| [(); 2].map(|()| programme.add_var(1.0, (0.0, f64::INFINITY)))).collect();
    let sum = |added: u128, taken: usize| {
        let mut sum = LinearExpr::empty();
        for hole in (added ^ u128::only(taken)).holes() {
            let sign = if hole == taken { -1.0 } else { 1.0 };
            sum.add(parts[hole][0], sign);
            sum.add(parts[hole][1], -sign);
        }
        sum
    };
    for [from, over, to] in board.jumps() {
        programme.add_constraint(sum(Bits::of([from, over]), to), ComparisonOp::Ge, 0.0);
    }
    programme.add_constraint(sum(start, goal), ComparisonOp::Le, -1.0);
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
