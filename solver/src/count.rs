//! Exact counts of positions and of solutions.

#[cfg(test)]
mod tests;

use rayon::prelude::*;

use crate::{
    Problem,
    bits::Bits,
    budget::Budget,
    finishes::Finishes,
    folding::Folding,
    memory::{
        layer::Layer,
        map::{Entry, Map, Value},
    },
    proof::class::{Classes, possible_goals},
    puzzle::Puzzle,
    reachable::{Found, Reachable, if_it_fits},
    stop::Stop,
    table::{Table, census::Census},
    tally::Tally,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Reachable,
    /// Positions that can be reached, and then still solved.
    Winning,
    Solutions,
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Count {
    pub all: Tally,
    /// Positions, by jumps from the start. For solutions, they are the winning ones.
    pub by_depth: Vec<Tally>,
}

/// The ways to finish from all the positions with one key.
impl Value for u128 {
    fn merge(self, other: Self) -> Result<Self, Stop> {
        self.checked_add(other).ok_or(Stop::Overflow)
    }
}

pub(crate) fn count(problem: &Problem, kind: Kind, budget: &mut Budget) -> Result<Count, Stop> {
    budget.in_parallel(|budget| match problem.holes().len() {
        ..=64 => Counter::<u64>::new(problem, kind).count(kind, budget),
        _ => Counter::<u128>::new(problem, kind).count(kind, budget),
    })
}

struct Counter<B> {
    puzzle: Puzzle<B>,
    folding: Folding<B>,
    symmetries: Vec<Vec<usize>>,
    /// Those that position class allows.
    goals: Finishes,
}

impl<B: Bits> Counter<B> {
    fn new(problem: &Problem, kind: Kind) -> Self {
        let mut puzzle = Puzzle::new(problem);
        if kind == Kind::Reachable {
            // Jumps go on past a pattern.
            puzzle.left = 1;
        }
        Self {
            folding: Folding::keeping(&puzzle, &[puzzle.start, puzzle.goals]),
            symmetries: problem.board.symmetries(&[problem.pegs, problem.finishes().holes]),
            goals: possible_goals(problem),
            puzzle,
        }
    }

    fn count(&self, kind: Kind, budget: &mut Budget) -> Result<Count, Stop> {
        let (mut by_depth, solutions) = match kind {
            Kind::Reachable => (self.reachable(budget)?, None),
            _ if self.goals.is_empty() => (Vec::new(), None),
            Kind::Winning => (self.winning(budget)?, None),
            Kind::Solutions => self.backwards(&self.all_reachable(budget)?, 1_u128, budget)?,
        };
        by_depth.retain(|tally| tally.total > 0);
        let sum = |part: fn(&Tally) -> u128| by_depth.iter().map(part).try_fold(0, u128::merge);
        let all = match solutions {
            Some(total) => Tally { total, distinct: self.distinct_solutions(total, budget)? },
            None => Tally { total: sum(|tally| tally.total)?, distinct: sum(|tally| tally.distinct)? },
        };
        Ok(Count { all, by_depth })
    }

    /// By Burnside's lemma, the mean of the solutions that each symmetry leaves unchanged.
    fn distinct_solutions(&self, total: u128, budget: &mut Budget) -> Result<u128, Stop> {
        let mut unchanged = 0;
        for image in &self.symmetries[1..] {
            let still = Bits::of((0..image.len()).filter(|&hole| image[hole] == hole));
            unchanged = self.solutions_within(still, budget)?.merge(unchanged)?;
        }
        let symmetries = self.symmetries.len() as u128;
        // The plain sum could overflow.
        Ok(total / symmetries + (total % symmetries).merge(unchanged)? / symmetries)
    }

    /// The solutions that touch no other holes.
    fn solutions_within(&self, holes: u128, budget: &mut Budget) -> Result<u128, Stop> {
        let start: u128 = self.puzzle.start.into();
        let goals = self.goals.filter(|goal| (goal ^ start) & !holes == 0);
        if goals.is_empty() || self.puzzle.length() == 0 {
            return Ok(goals.positions().any(|goal| goal == start).into());
        } else if start & holes == 0 || goals.holes & holes == 0 {
            return Ok(0);
        }
        let (board, moved) = self.puzzle.board.part(holes);
        let goals = Finishes { holes: moved(goals.holes), ..goals };
        let classes = Classes::new(&board, 0..board.holes.len());
        let goals = goals.filter(|goal| classes.of(goal) == classes.of(moved(start)));
        if goals.is_empty() {
            return Ok(0);
        }
        let puzzle = Puzzle::between(board.into(), moved(start), goals);
        let part = Self { puzzle, folding: Folding::none(), symmetries: Vec::new(), goals };
        let reachable = part.all_reachable(budget)?;
        Ok(part.backwards(&reachable, 1, budget)?.1.unwrap_or(0))
    }

    fn reachable(&self, budget: &mut Budget) -> Result<Vec<Tally>, Stop> {
        budget.foresee(Table::size(&self.puzzle.board));
        match Found::all(&self.puzzle, &self.folding, |layer, budget| self.tally(&layer, budget), budget)? {
            Found::Layers(tallies) => Ok(tallies),
            Found::Table(table) => self.census(Census { reachable: &table, winning: None }, budget),
        }
    }

    fn all_reachable(&self, budget: &mut Budget) -> Result<Reachable<B>, Stop> {
        Found::all(&self.puzzle, &self.folding, |layer, _| Ok(layer), budget)
    }

    fn winning(&self, budget: &mut Budget) -> Result<Vec<Tally>, Stop> {
        let board = &self.puzzle.board;
        // Where the finish is the start's complement, the table of either end is the other's too.
        let has_one_table = self.goals.positions().eq([self.puzzle.complement(self.puzzle.start).into()]);
        budget.foresee(Table::size(board).map(|bytes| if has_one_table { bytes } else { 2 * bytes }));
        let found = self.all_reachable(budget)?;
        if let Found::Table(reachable) = &found {
            let other =
                if has_one_table { None } else { if_it_fits(Table::build(board, self.goals, budget))? };
            if let Some(winning) = other.as_ref().or(has_one_table.then_some(reachable)) {
                return self.census(Census { reachable, winning: Some(winning) }, budget);
            }
        }
        Ok(self.backwards(&found, (), budget)?.0)
    }

    fn census(&self, census: Census, budget: &Budget) -> Result<Vec<Tally>, Stop> {
        Ok(census.tally(&self.symmetries, budget)?[..=self.puzzle.start.count()]
            .iter()
            .rev()
            .copied()
            .collect())
    }

    /// Takes jumps back from the goals, each worth `value`, through the positions that can be reached.
    /// Returns those, and the value that arrives at the start.
    fn backwards<V: Value>(
        &self,
        reachable: &Reachable<B>,
        value: V,
        budget: &mut Budget,
    ) -> Result<(Vec<Tally>, Option<V>), Stop> {
        let Self { puzzle, folding, .. } = self;
        let keys = |mut entries: Vec<Entry<B, V>>, depth| {
            reachable.filter(&mut entries, depth, folding);
            entries.iter_mut().for_each(|entry| entry.pegs = folding.key(entry.pegs));
            entries
        };
        let goals = self.goals.positions().map(|goal| Entry { pegs: B::narrow(goal), value }).collect();
        let mut layer = Layer::of(keys(goals, puzzle.length()), budget)?;
        let mut tallies = vec![self.tally(&layer, budget)?];
        for depth in (0..puzzle.length()).rev() {
            let expand = |children: &[Entry<B, V>]| {
                let mut parents = Vec::new();
                for &Entry { pegs, value } in children {
                    puzzle.each_parent(pegs, |pegs| parents.push(Entry { pegs, value }));
                }
                keys(parents, depth)
            };
            layer = Layer::after(layer.entries(), layer.len(), expand, budget)?;
            tallies.insert(0, self.tally(&layer, budget)?);
        }
        Ok((tallies, layer.get(puzzle.start)))
    }

    fn tally<V: Value>(&self, layer: &Layer<B, V>, budget: &Budget) -> Result<Tally, Stop> {
        let positions = |shard: &Map<B, V>| {
            budget.check().map(|()| shard.entries().map(|entry| self.folding.orbit(entry.pegs) as u128).sum())
        };
        let total = layer.shards().par_iter().map(positions).try_reduce(|| 0, u128::merge)?;
        Ok(Tally { total, distinct: layer.len() as u128 })
    }
}
