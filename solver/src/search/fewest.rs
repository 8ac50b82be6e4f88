//! The solution in the fewest moves, where a run of jumps by one peg is one move.
//!
//! A pass takes jumps back from the finish, a layer at a time. For each position it keeps the fewest
//! moves that finish from there, and the holes where they can begin. It leaves out positions that the
//! start cannot reach, and those that cannot beat the best solution so far. Going backwards makes that
//! bound strong, since the start's full regions are many and the finish has none.
//!
//! Passes keep only the most promising positions, and widen. One that had room for all is the proof.

mod regions;

use bytemuck::{Pod, Zeroable};

use self::regions::Regions;
use crate::{
    Jump, Problem,
    bits::Bits,
    board::ends_of_jump,
    budget::Budget,
    folding::Folding,
    memory::{
        layer::Layer,
        list::STRIDE,
        map::{Entry, Value},
    },
    proof::class::possible_goals,
    puzzle::Puzzle,
    reachable::{Found, Reachable, if_it_fits},
    search::{
        quota::Quota,
        scatter::{HALFWAY, Scatter},
    },
    stop::Stop,
};

const FIRST_WIDTH: usize = 64;
const WIDENING: usize = 6;
const SETTLED_WIDTH: usize = 10_000;
/// What a move adds to the compact score, where that must keep a pass to positions that can be reached.
const MOVE: usize = 6;
/// The same where it only breaks ties.
const MOVE_ABOVE_ALL: usize = 1 << 8;

/// The best ways to finish from a position.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Finish<B> {
    moves: u8,
    /// The holes whose peg can make the first of those moves.
    firsts: B,
}

impl<B: Bits> Value for Finish<B> {
    /// A way with more moves is never better, even if a peg that has just landed can go on into it.
    #[inline]
    fn merge(self, other: Self) -> Result<Self, Stop> {
        let moves = self.moves.min(other.moves);
        let firsts = |way: Self| if way.moves == moves { way.firsts } else { B::NONE };
        Ok(Self { moves, firsts: firsts(self) | firsts(other) })
    }
}

/// Improves on a `solution` until it is proved best. Each improvement is kept in the budget's report.
pub(crate) fn minimise<B: Bits>(
    problem: &Problem,
    solution: Vec<Jump>,
    budget: &mut Budget,
) -> Result<Vec<Jump>, Stop> {
    budget.keep(solution);
    let puzzle = Puzzle::<B>::new(problem);
    let mut search = Search {
        folding: Folding::keeping(&puzzle, &[puzzle.start, puzzle.goals]),
        regions: Regions::new(&problem.board, problem.pegs),
        scatter: Scatter::new(&problem.board, puzzle.complement(puzzle.start).into(), HALFWAY),
        goals: possible_goals(problem),
        reachable: None,
        puzzle,
    };
    budget.in_parallel(|budget| {
        let (mut width, mut may_leap) = (FIRST_WIDTH, true);
        while !budget.report().line.is_empty() {
            if search.reachable.is_none() {
                let effort = (width * search.puzzle.length()) as u64;
                let found =
                    Found::within(effort, &search.puzzle, &search.folding, |layer, _| Ok(layer), budget);
                search.reachable = if_it_fits(found)?.flatten();
            }
            let before = budget.report().line.clone();
            if search.pass(width, budget)? {
                break;
            }
            // The best so far is now likely to be the best, and the passes between would be wasted.
            if may_leap
                && width >= SETTLED_WIDTH
                && search.reachable.is_some()
                && budget.report().line == before
            {
                if if_it_fits(search.pass(usize::MAX, budget))?.is_some() {
                    break;
                }
                may_leap = false;
            }
            width = width.saturating_mul(WIDENING);
        }
        Ok(budget.report().line.clone())
    })
}

struct Search<B> {
    puzzle: Puzzle<B>,
    folding: Folding<B>,
    regions: Regions<B>,
    scatter: Scatter<B>,
    goals: u128,
    /// Absent until it is worth its time.
    reachable: Option<Reachable<B>>,
}

type Way<B> = Entry<B, Finish<B>>;

impl<B: Bits> Search<B> {
    /// Looks for a solution in fewer moves than the report's. Returns whether it looked everywhere.
    fn pass(&self, width: usize, budget: &mut Budget) -> Result<bool, Stop> {
        let to_beat = Jump::moves(&budget.report().line).count();
        let goal = |hole| Entry { pegs: B::only(hole), value: Finish { moves: 0, firsts: B::NONE } };
        let goals = self.keys(self.goals.holes().map(goal).collect(), self.puzzle.length());
        let (mut layers, mut is_complete) = (vec![Layer::of(goals, budget)?], true);
        for (back, depth) in (0..self.puzzle.length()).rev().enumerate() {
            let layer = &layers[back];
            let expand = |ways: &[Way<B>]| self.keys(self.one_jump_back(ways, to_beat), depth);
            let next = if layer.len() <= width {
                Layer::after(layer.entries(), layer.len(), expand, budget)?
            } else {
                is_complete = false;
                Layer::after(self.best_of(layer, width, budget)?, width, expand, budget)?
            };
            layers.push(next);
        }
        if let Some(line) = self.retrace(&layers) {
            budget.keep(line);
        }
        Ok(is_complete)
    }

    fn one_jump_back(&self, ways: &[Way<B>], to_beat: usize) -> Vec<Way<B>> {
        let mut earlier = Vec::with_capacity(8 * ways.len());
        for &Entry { pegs: after, value: Finish { moves, firsts } } in ways {
            self.puzzle.each_parent(after, |pegs| {
                let [from, to] = ends_of_jump(pegs, after);
                let moves = moves + u8::from(!firsts.has(to));
                // The last move before this position may run on into the first after it.
                if usize::from(moves) + self.regions.moves_to(pegs).saturating_sub(1) < to_beat {
                    earlier.push(Entry { pegs, value: Finish { moves, firsts: B::only(from) } });
                }
            });
        }
        earlier
    }

    /// Those that can be reached, as keys.
    fn keys(&self, mut ways: Vec<Way<B>>, depth: usize) -> Vec<Way<B>> {
        self.reachable.iter().for_each(|reachable| reachable.filter(&mut ways, depth, &self.folding));
        for way in &mut ways {
            let (pegs, firsts) = self.folding.key_and_marks(way.pegs, way.value.firsts);
            *way = Entry { pegs, value: Finish { firsts, ..way.value } };
        }
        ways
    }

    /// The `width` most promising of a layer.
    fn best_of<'a>(
        &'a self,
        layer: &'a Layer<B, Finish<B>>,
        width: usize,
        budget: &Budget,
    ) -> Result<impl Iterator<Item = Way<B>> + use<'a, B>, Stop> {
        let weight = if self.reachable.is_some() { MOVE_ABOVE_ALL } else { MOVE };
        let score = move |way: Way<B>| {
            let moves = usize::from(way.value.moves) + self.regions.moves_to(way.pegs);
            weight * moves + usize::from(self.scatter.of(self.puzzle.complement(way.pegs)))
        };
        let mut quota = Quota::default();
        for (seen, way) in layer.entries().enumerate() {
            if seen % STRIDE == 0 {
                budget.check()?;
            }
            quota.count(score(way));
        }
        quota.limit(width);
        Ok(layer.entries().filter(move |&way| quota.admits(score(way))))
    }

    /// A line in as many moves as the last layer has for the start, if it has the start.
    fn retrace(&self, layers: &[Layer<B, Finish<B>>]) -> Option<Vec<Jump>> {
        let mut moves_left = layers.last()?.get(self.puzzle.start)?.moves;
        let (mut path, mut landed) = (vec![self.puzzle.start], None);
        for (depth, layer) in layers.iter().rev().skip(1).enumerate() {
            let follow = |child: B| {
                let [from, to] = ends_of_jump(path[depth], child);
                let left = moves_left.checked_sub(u8::from(landed != Some(from)))?;
                let (key, marks) = self.folding.key_and_marks(child, B::only(to));
                let Finish { moves, firsts } = layer.get(key)?;
                (moves <= left + u8::from(firsts & marks != B::NONE)).then_some((child, left, Some(to)))
            };
            let child;
            (child, moves_left, landed) = self.puzzle.children(path[depth]).into_iter().find_map(follow)?;
            path.push(child);
        }
        Some(self.puzzle.jumps_along(&path))
    }
}
