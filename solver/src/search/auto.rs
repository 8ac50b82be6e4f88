//! The default search: position class, a widening beam, a pagoda function, then the whole class.

use super::beam::{Beam, Outcome, Workspace};
use crate::{
    Problem,
    bits::Bits,
    budget::Budget,
    cache::{Cache, Subject},
    proof::{Proof, Verdict, class::possible_goals, pagoda},
    puzzle::Puzzle,
    search::scatter::HALFWAY,
    stop::Stop,
    table::Table,
};

pub(super) const FIRST_WIDTH: usize = 8;

/// Looking for a pagoda function costs about as much as this many of the beam's positions. Waiting
/// until then keeps its cost off the easy problems.
const PAGODA_AFTER: u64 = 100_000;

/// The beam gets one position for each so many blocks of the class's table, which is about a tenth
/// of the table's time.
pub(super) const BLOCKS_A_POSITION: u64 = 4;

/// A search that can be advanced a step at a time, so that a hint can take turns among several.
pub(crate) struct Attempt<B> {
    problem: Problem,
    puzzle: Puzzle<B>,
    /// Absent if position class rules out every finish.
    subject: Option<Subject>,
    /// Absent if the class has no table, or no room for one.
    table_blocks: Option<u64>,
    width: usize,
    spent: u64,
    has_tried_pagoda: bool,
}

impl<B: Bits> Attempt<B> {
    pub fn new(problem: &Problem) -> Self {
        let (mut puzzle, goals) = (Puzzle::new(problem), possible_goals(problem));
        let subject = Subject::new(&problem.board, goals);
        if subject.is_some() {
            puzzle.goals = B::narrow(goals.holes);
        }
        let table_blocks = Table::blocks(&problem.board);
        Self {
            problem: problem.clone(),
            puzzle,
            subject,
            table_blocks,
            width: FIRST_WIDTH,
            spent: 0,
            has_tried_pagoda: false,
        }
    }

    pub fn finish(mut self, cache: &Cache, budget: &mut Budget) -> Result<Verdict, Stop> {
        loop {
            if let Some(verdict) = self.step(cache, budget)? {
                return Ok(verdict);
            }
        }
    }

    /// Each step does about twice the work of the one before.
    pub fn step(&mut self, cache: &Cache, budget: &mut Budget) -> Result<Option<Verdict>, Stop> {
        let Some(subject) = self.subject.clone() else {
            self.sketch(budget);
            return Ok(Some(Verdict::Unsolvable(Proof::PositionClass)));
        };
        if self.spent >= PAGODA_AFTER
            && let Some(proof) = self.pagoda(budget)?
        {
            return Ok(Some(Verdict::Unsolvable(proof)));
        }
        let solution = if self.table_blocks.is_some_and(|blocks| self.spent > blocks / BLOCKS_A_POSITION) {
            match cache.table(&subject, budget) {
                Ok(table) => table.solution(&self.problem),
                Err(Stop::Memory) => {
                    self.table_blocks = None;
                    return Ok(None);
                }
                Err(stop) => return Err(stop),
            }
        } else {
            match self.widen(budget)? {
                Outcome::Solved(jumps) => Some(jumps),
                Outcome::Exhausted => None,
                Outcome::TooNarrow => return Ok(None),
            }
        };
        Ok(Some(match solution {
            Some(jumps) => Verdict::Solved(jumps),
            // A pagoda function is the better proof, since anyone can check it.
            None => Verdict::Unsolvable(self.pagoda(budget).ok().flatten().unwrap_or(Proof::Exhaustion)),
        }))
    }

    /// Offers the budget a line that leaves few pegs, quickly. No verdict depends on it, so a limit
    /// that stops it is no failure.
    pub fn sketch(&self, budget: &mut Budget) {
        let beam = Beam::forwards(&self.puzzle, HALFWAY);
        if let Ok(Outcome::Solved(line)) = beam.run(&self.puzzle, FIRST_WIDTH, &mut Workspace::new(), budget)
        {
            budget.offer(line.len(), || line);
        }
    }

    fn widen(&mut self, budget: &mut Budget) -> Result<Outcome, Stop> {
        let (puzzle, before) = (&self.puzzle, budget.report().nodes);
        // On a long board the pegs must gather at the finish itself, so every other beam tries that.
        let pull = if (self.width / FIRST_WIDTH).ilog2().is_multiple_of(2) { HALFWAY } else { 1.0 };
        let mut beams = vec![Beam::forwards(puzzle, pull)];
        // Backwards, the beam must end on the start's empty holes exactly, so they must be few.
        if 4 * puzzle.complement(puzzle.start).count() <= puzzle.start.count() {
            beams.push(Beam::backwards(puzzle, pull));
        }
        let mut space = Workspace::new();
        for beam in beams {
            match beam.run(puzzle, self.width, &mut space, budget)? {
                Outcome::TooNarrow => {}
                decided => return Ok(decided),
            }
        }
        self.width *= 2;
        self.spent += budget.report().nodes - before;
        Ok(Outcome::TooNarrow)
    }

    fn pagoda(&mut self, budget: &Budget) -> Result<Option<Proof>, Stop> {
        if std::mem::replace(&mut self.has_tried_pagoda, true) {
            return Ok(None);
        }
        let Puzzle { board, start, .. } = &self.puzzle;
        Ok(pagoda::refute(board, (*start).into(), self.puzzle.finishes(), budget)?.map(Proof::Pagoda))
    }
}
