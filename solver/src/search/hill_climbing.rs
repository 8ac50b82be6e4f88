//! Hill climbing: takes the jump with the best score, and starts again when it is stuck.

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};

use super::Heuristic;
use crate::{bits::Bits, budget::Budget, proof::Verdict, puzzle::Puzzle, stop::Stop};

/// With the compact score, the share of jumps that are made at random.
const WHIM: f64 = 0.1;

pub(super) fn search<B: Bits>(
    puzzle: &Puzzle<B>,
    heuristic: &Heuristic<B>,
    budget: &mut Budget,
) -> Result<Verdict, Stop> {
    // The paper's climber stops where every jump scores worse than staying.
    let is_bold = matches!(heuristic, Heuristic::Compact(_));
    // A fixed seed, so that a search repeats.
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let (mut path, mut choices) = (Vec::new(), Vec::new());
    loop {
        let (mut pegs, mut had_choice) = (puzzle.start, false);
        path.clear();
        loop {
            let depth = path.len();
            budget.visit(depth)?;
            path.push(pegs);
            if puzzle.is_goal(pegs) {
                return Ok(Verdict::Solved(puzzle.jumps_along(&path)));
            }
            budget.offer(depth, || puzzle.jumps_along(&path));
            choices.clear();
            if depth < puzzle.length() {
                puzzle.each_child(pegs, |child| choices.push((heuristic.of(puzzle, child.pegs), child.pegs)));
            }
            budget.expand(depth, choices.len())?;
            had_choice |= is_bold && choices.len() > 1;

            let Some(&(best, _)) = choices.iter().min() else { break };
            if !is_bold && best > heuristic.of(puzzle, pegs) {
                break;
            }
            if !(is_bold && random.random_bool(WHIM)) {
                choices.retain(|&(score, _)| score == best);
            }
            had_choice |= choices.len() > 1;
            pegs = choices.choose(&mut random).map_or(pegs, |&(_, child)| child);
        }
        if !had_choice {
            return Err(Stop::GaveUp);
        }
    }
}
