//! Sorting a position's jumps into those that still win and those that lose.

use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};

use crate::{
    Jump, Problem,
    bits::Bits,
    budget::Budget,
    cache::{Cache, Subject},
    proof::{Proof, Verdict, class::possible_goals},
    search::auto::Attempt,
    stop::Stop,
    table::{QUICK_BLOCKS, Table},
};

/// A quick table is built for the first hint, since the next ones will need it too. Before that, each jump is
/// searched for some 10 ms in all, so that a short deadline gets answers.
const NODES_BEFORE_A_TABLE: u64 = 200_000;
/// A position that took less than one node for so many blocks is near the end of its game.
const BLOCKS_A_NODE: u64 = 400;

/// What is known so far.
#[derive(Clone, Debug, Default)]
pub(crate) struct Advice {
    /// Each legal jump, and whether it wins.
    pub jumps: Vec<(Jump, Option<bool>)>,
    /// The start of a line that leaves few pegs, for want of a winner.
    pub fallback: Option<Jump>,
    pub proof: Option<Proof>,
}

impl Advice {
    pub fn with(&self, wins: Option<bool>) -> impl Iterator<Item = Jump> {
        self.jumps.iter().filter(move |&&(_, known)| known == wins).map(|&(jump, _)| jump)
    }

    /// A jump that wins, or else one that may, or else one that loses. Among equals the fallback comes first.
    pub fn best(&self) -> Option<Jump> {
        let or_fallback = |wins| self.with(wins).min_by_key(|&jump| Some(jump) != self.fallback);
        self.with(Some(true)).next().or_else(|| or_fallback(None)).or_else(|| or_fallback(Some(false)))
    }
}

/// A hint in the making. Its advice can be read at any moment.
pub(crate) struct Hint {
    pub problem: Problem,
    children: Vec<(Jump, Problem)>,
    stops_at_first: bool,
    subject: Option<Subject>,
    table: Option<Arc<Table>>,
    advice: Mutex<Advice>,
}

impl Hint {
    pub fn new(problem: Problem, stops_at_first: bool, cache: &Cache) -> Self {
        let children = problem.children();
        let subject = Subject::new(&problem.board, possible_goals(&problem));
        let table = subject.as_ref().and_then(|subject| cache.kept_table(subject));
        let advice =
            Advice { jumps: children.iter().map(|&(jump, _)| (jump, None)).collect(), ..Advice::default() };
        Self { problem, children, stops_at_first, subject, table, advice: Mutex::new(advice) }
    }

    /// Whether it takes next to no time, and so need not wait for a search thread.
    pub fn is_quick(&self) -> bool {
        self.table.is_some()
    }

    pub fn advice(&self) -> MutexGuard<'_, Advice> {
        self.advice.lock()
    }

    pub fn work(&self, cache: &Cache, budget: &mut Budget) -> Result<(), Stop> {
        if self.problem.is_solved() {
            // A pattern may leave jumps.
            self.record_all(|_| Some(false));
            return Ok(());
        }
        if self.problem.holes().len() <= 64 {
            self.work_with::<u64>(cache, budget)
        } else {
            self.work_with::<u128>(cache, budget)
        }
    }

    fn work_with<B: Bits>(&self, cache: &Cache, budget: &mut Budget) -> Result<(), Stop> {
        self.look_up(cache);
        if !self.has_winner() {
            self.search_the_whole::<B>(cache, budget)?;
        }
        if let Some(subject) = &self.subject
            && !self.stops_at_first
            && let Some(blocks) = Table::blocks(&self.problem.board).filter(|&blocks| blocks <= QUICK_BLOCKS)
        {
            self.search_the_rest::<B>(budget.report().nodes + NODES_BEFORE_A_TABLE, cache, budget)?;
            // Without room for it, the searches below still have their turn.
            if budget.report().nodes > blocks / BLOCKS_A_NODE
                && let Ok(table) = cache.table(subject, budget)
            {
                self.record_all(|child| Some(table.wins(child.pegs)));
            }
        }
        self.search_the_rest::<B>(u64::MAX, cache, budget)
    }

    /// One search of the whole position finds a winner, or refutes every jump at once.
    fn search_the_whole<B: Bits>(&self, cache: &Cache, budget: &mut Budget) -> Result<(), Stop> {
        let whole = Attempt::<B>::new(&self.problem);
        whole.sketch(budget);
        self.advice().fallback = budget.report().line.first().copied();
        let is_known_to_lose = self.subject.is_some() && self.is_done();
        match if is_known_to_lose {
            Verdict::Unsolvable(Proof::Exhaustion)
        } else {
            whole.finish(cache, budget)?
        } {
            Verdict::Solved(line) => self.learn(&self.problem, Some(&line), cache),
            Verdict::Unsolvable(proof) => {
                self.record_all(|_| Some(false));
                self.advice().proof = Some(proof);
            }
        }
        Ok(())
    }

    /// The open jumps take turns, so that a hard one does not use up the time of the easy ones.
    fn search_the_rest<B: Bits>(
        &self,
        until_nodes: u64,
        cache: &Cache,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        let mut attempts: Vec<Option<Attempt<B>>> = self.children.iter().map(|_| None).collect();
        while !self.is_done() && budget.report().nodes < until_nodes {
            for (index, (_, child)) in self.children.iter().enumerate() {
                if self.is_done() || self.advice().jumps[index].1.is_some() {
                    continue;
                }
                let attempt = attempts[index].get_or_insert_with(|| Attempt::new(child));
                let line = match attempt.step(cache, budget)? {
                    None => continue,
                    Some(Verdict::Solved(line)) => Some(line),
                    Some(Verdict::Unsolvable(_)) => None,
                };
                self.advice().jumps[index].1 = Some(line.is_some());
                self.learn(child, line.as_deref(), cache);
            }
        }
        Ok(())
    }

    /// Remembers that `problem` loses, or that each position along its solution wins.
    fn learn(&self, problem: &Problem, solution: Option<&[Jump]>, cache: &Cache) {
        let Some(subject) = &self.subject else { return };
        let mut along = vec![problem.clone()];
        for (played, &jump) in solution.unwrap_or_default().iter().enumerate() {
            along.extend(along[played].after(jump));
        }
        along.iter().for_each(|now| cache.remember(subject, now.pegs, solution.is_some()));
        self.record_all(|child| along.iter().any(|now| now.pegs == child.pegs).then_some(solution.is_some()));
        self.look_up(cache);
    }

    fn look_up(&self, cache: &Cache) {
        let Some(subject) = &self.subject else { return };
        match self.table.clone().or_else(|| cache.kept_table(subject)) {
            Some(table) => self.record_all(|child| Some(table.wins(child.pegs))),
            None => self.record_all(|child| cache.verdict(subject, child.pegs)),
        }
    }

    fn record_all(&self, wins: impl Fn(&Problem) -> Option<bool>) {
        for (index, (_, child)) in self.children.iter().enumerate() {
            if !self.is_done() {
                let known = &mut self.advice().jumps[index].1;
                *known = known.or_else(|| wins(child));
            }
        }
    }

    fn has_winner(&self) -> bool {
        self.advice().with(Some(true)).next().is_some()
    }

    fn is_done(&self) -> bool {
        (self.stops_at_first && self.has_winner()) || self.advice().with(None).next().is_none()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_jump_that_loses_is_not_advised_while_another_may_win() {
        let jumps = Jump::parse_moves("d2-d4 b4-d4 f4-d4").unwrap();
        for (known, best) in [
            ([None, None, Some(true)], 2),
            ([None, None, None], 1),
            ([Some(false), Some(false), None], 2),
            ([Some(false); 3], 1),
        ] {
            let advice = Advice {
                jumps: jumps.iter().copied().zip(known).collect(),
                fallback: Some(jumps[1]),
                proof: None,
            };
            assert_eq!(advice.best(), Some(jumps[best]), "{known:?}");
        }
    }
}
