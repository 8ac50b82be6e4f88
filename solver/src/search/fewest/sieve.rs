//! Pagoda functions that a search learns from its own positions, to leave out those that cannot reach the other end.

use std::array;

use super::moves::Direction;
use crate::{
    bits::{Bits, byte_tables},
    budget::Budget,
    proof::pagoda::{separate, weigh},
    puzzle::Puzzle,
    stop::Stop,
};

/// The functions that are tested at once.
const LANES: usize = 32;
type Lanes = [i8; LANES];

/// A position passes if its pegs weigh at least `least`.
struct Test {
    weights: Vec<i32>,
    least: i32,
}

impl Test {
    /// One that `pegs` fails, if a pagoda function shows that it cannot reach the other end.
    fn against<B: Bits>(
        pegs: u128,
        puzzle: &Puzzle<B>,
        direction: Direction,
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        let (board, start) = (&puzzle.board, puzzle.start.into());
        let test = match direction {
            Direction::Forwards => {
                let goals: Vec<u128> = puzzle.finishes().positions().collect();
                separate(board, pegs, &goals, budget)?.map(|weights| Self {
                    least: goals.iter().map(|&goal| weigh(&weights, goal)).min().unwrap_or(0),
                    weights,
                })
            }
            Direction::Backwards => separate(board, start, &[pegs], budget)?.map(|weights| Self {
                least: -weigh(&weights, start),
                weights: weights.iter().map(|weight| -weight).collect(),
            }),
        };
        Ok(test.filter(Self::fits_a_lane))
    }

    /// Whether what any position weighs above or below `least` does.
    fn fits_a_lane(&self) -> bool {
        [i32::min, i32::max].iter().all(|extreme| {
            let sum: i32 = self.weights.iter().map(|&weight| extreme(weight, 0)).sum();
            i8::try_from(sum - self.least).is_ok()
        })
    }

    fn passes(&self, pegs: u128) -> bool {
        weigh(&self.weights, pegs) >= self.least
    }
}

#[derive(Default)]
pub(super) struct Sieve {
    tests: Vec<Test>,
    /// What a position without pegs has to spare in each test, and what each of its bytes adds.
    spare: Lanes,
    bytes: Vec<[Lanes; 256]>,
}

impl Sieve {
    #[inline]
    pub fn passes<B: Bits>(&self, pegs: B) -> bool {
        let parts = self.bytes.iter().enumerate().map(|(n, table)| table[pegs.byte(n)]);
        parts.fold(self.spare, add).iter().fold(0, |all, lane| all | lane) >= 0
    }

    /// Tries to refute so many positions of `sample`, and keeps the functions that refute the most of it.
    pub fn learn<B: Bits>(
        &mut self,
        mut sample: Vec<u128>,
        mut tries: usize,
        puzzle: &Puzzle<B>,
        direction: Direction,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let mut found = std::mem::take(&mut self.tests);
        for &pegs in &sample {
            if tries > 0 && found.iter().all(|test| test.passes(pegs)) {
                budget.check()?;
                tries -= 1;
                found.extend(Test::against(pegs, puzzle, direction, budget)?);
            }
        }
        while self.tests.len() < LANES && !found.is_empty() {
            budget.check()?;
            let refuted = |&index: &usize| sample.iter().filter(|&&pegs| !found[index].passes(pegs)).count();
            let best = found.swap_remove((0..found.len()).max_by_key(refuted).unwrap_or(0));
            sample.retain(|&pegs| best.passes(pegs));
            self.tests.push(best);
        }
        let lanes =
            |value: &dyn Fn(&Test) -> i32| array::from_fn(|lane| self.tests.get(lane).map_or(0, value) as i8);
        let holes: Vec<_> =
            (0..puzzle.board.holes.len()).map(|hole| lanes(&|test| test.weights[hole])).collect();
        (self.spare, self.bytes) = (lanes(&|test| -test.least), byte_tables(&holes, [0; LANES], add));
        Ok(())
    }
}

/// Sums may wrap on the way, since each whole one fits.
#[inline(always)]
fn add(a: Lanes, b: Lanes) -> Lanes {
    array::from_fn(|lane| a[lane].wrapping_add(b[lane]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        proof::class::possible_goals,
        table::Table,
        testing::{budget, problem},
    };

    #[test]
    fn it_stops_many_positions_but_none_that_can_reach_the_other_end() {
        let problem = problem("triangle21", "a1", None);
        let (board, goals) = (&problem.board, possible_goals(&problem));
        let puzzle = Puzzle::<u64>::between(board.clone(), problem.pegs, goals);
        let winning = Table::build(board, goals, &mut budget()).unwrap();
        let reachable = Table::reached_from(board, &[problem.pegs], &mut budget()).unwrap();
        let classes = crate::proof::class::Classes::new(board, 0..21);
        let class: Vec<u128> =
            (1..1 << 21).filter(|&pegs| classes.of(pegs) == classes.of(problem.pegs)).collect();
        for direction in [Direction::Forwards, Direction::Backwards] {
            let mut sieve = Sieve::default();
            let sample = class.iter().copied().step_by(251).collect();
            sieve.learn(sample, 2000, &puzzle, direction, &budget()).unwrap();
            let stopped: Vec<_> = class.iter().filter(|&&pegs| !sieve.passes(pegs)).collect();
            let can_reach = |pegs| {
                if direction == Direction::Forwards { winning.wins(pegs) } else { reachable.contains(pegs) }
            };
            assert!(stopped.len() > 500, "{direction:?} {}", stopped.len());
            assert!(!stopped.iter().any(|&&pegs| can_reach(pegs)), "{direction:?}");
        }
    }
}
