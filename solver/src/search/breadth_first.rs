//! Breadth-first search, from the start or from both ends.

use super::seen::{Seen, line_along, retrace};
use crate::{
    bits::Bits,
    budget::Budget,
    finishes::Finishes,
    folding::Folding,
    memory::map::Set,
    proof::{Proof, Verdict},
    puzzle::Puzzle,
    stop::Stop,
};

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Forwards,
    /// On complements, from the finishes.
    Backwards,
}

pub(super) fn search<B: Bits>(
    puzzle: &Puzzle<B>,
    folding: &Folding<B>,
    budget: &mut Budget,
) -> Result<Verdict, Stop> {
    budget.visit(0)?;
    let mut layers = Seen::new(puzzle, folding, [puzzle.start], budget)?;
    let last = puzzle.length();
    for depth in 0..last {
        extend(puzzle, folding, &mut layers.sets[..=depth + 1], Direction::Forwards, budget)?;
    }
    let goal = layers.sets[last].iter().find(|&key| puzzle.is_goal(key));
    Ok(goal.map_or(Verdict::Unsolvable(Proof::Exhaustion), |key| Verdict::Solved(layers.line_to(last, key))))
}

/// Takes a layer from each end in turn. Every solution is equally long, so they meet in one layer.
pub(super) fn from_both_ends<B: Bits>(
    puzzle: &Puzzle<B>,
    folding: &Folding<B>,
    goals: Finishes,
    budget: &mut Budget,
) -> Result<Verdict, Stop> {
    budget.visit(0)?;
    if goals.is_empty() {
        return Ok(Verdict::Unsolvable(Proof::PositionClass));
    }
    if puzzle.is_goal(puzzle.start) {
        return Ok(Verdict::Solved(Vec::new()));
    }
    let mut forth = Seen::new(puzzle, folding, [puzzle.start], budget)?;
    let mut back =
        Seen::new(puzzle, folding, goals.positions().map(|goal| puzzle.complement(B::narrow(goal))), budget)?;
    back.sets[0].iter().try_for_each(|_| budget.spend(1))?;

    let (mut ahead, mut behind) = (0, 0);
    while ahead + behind < puzzle.length() {
        if forth.sets[ahead].is_empty() || back.sets[behind].is_empty() {
            return Ok(Verdict::Unsolvable(Proof::Exhaustion));
        }
        if ahead == behind {
            ahead += 1;
            extend(puzzle, folding, &mut forth.sets[..=ahead], Direction::Forwards, budget)?;
        } else {
            behind += 1;
            extend(puzzle, folding, &mut back.sets[..=behind], Direction::Backwards, budget)?;
        }
    }

    let opposite = |key| folding.key(puzzle.complement(key));
    for key in forth.sets[ahead].iter() {
        budget.check()?;
        if back.sets[behind].contains(opposite(key)) {
            let mut keys = forth.keys_to(ahead, key);
            keys.extend(back.keys_to(behind, opposite(key)).into_iter().rev().skip(1).map(opposite));
            return Ok(Verdict::Solved(line_along(puzzle, folding, &keys)));
        }
    }
    Ok(Verdict::Unsolvable(Proof::Exhaustion))
}

/// Fills the last set with the children of the one before.
fn extend<B: Bits>(
    puzzle: &Puzzle<B>,
    folding: &Folding<B>,
    sets: &mut [Set<B>],
    direction: Direction,
    budget: &mut Budget,
) -> Result<(), Stop> {
    let depth = sets.len() - 1;
    let (earlier, next) = sets.split_at_mut(depth);
    let (next, mut keys) = (&mut next[0], Vec::new());
    for parent in earlier[depth - 1].iter() {
        keys.clear();
        folding.each_child(puzzle, parent, |_, key| {
            next.prepare(key);
            keys.push(key);
        });
        match direction {
            Direction::Forwards => budget.expand(depth - 1, keys.len())?,
            Direction::Backwards => budget.check()?,
        }
        for &key in &keys {
            match (next.insert(key, budget)?, direction) {
                (false, _) => {}
                (true, Direction::Backwards) => budget.spend(1)?,
                (true, Direction::Forwards) => {
                    budget.visit(depth)?;
                    budget.offer(depth, || {
                        line_along(puzzle, folding, &retrace(puzzle, folding, earlier, key))
                    });
                }
            }
        }
    }
    Ok(())
}
