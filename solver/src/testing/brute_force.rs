//! Every line of play, on the matrix. It shares no code with the searches.

use std::collections::{BTreeSet, HashMap};

use crate::{Lattice, Problem};

type Cell = (i32, i32);
/// In reading order.
pub type Pegs = Vec<Cell>;

pub struct Explored {
    /// Each position that can be reached, and its solutions.
    pub positions: HashMap<Pegs, u128>,
    pub solutions: u128,
    pub fewest_moves: Option<usize>,
    /// The pegs of the positions without a jump.
    pub stuck: BTreeSet<usize>,
}

pub fn explore(problem: &Problem) -> Explored {
    let cell = |hole: &crate::Hole| (hole.row as i32, hole.column as i32);
    let mut game = Game {
        holes: problem.holes().iter().map(cell).collect(),
        finish: problem
            .pattern()
            .or(problem.finish().map(|hole| vec![hole]))
            .map(|holes| holes.iter().map(cell).collect()),
        ways: match problem.lattice() {
            Lattice::Square => 4,
            Lattice::Triangular => 6,
            Lattice::Diagonal => 8,
        },
        solutions: HashMap::new(),
        fewest: HashMap::new(),
    };
    let start: Pegs = problem.pegs().iter().map(cell).collect();
    Explored {
        solutions: game.solutions(&start),
        fewest_moves: game.fewest(&start, None),
        stuck: game.solutions.keys().filter(|pegs| game.jumps(pegs).is_empty()).map(Vec::len).collect(),
        positions: game.solutions,
    }
}

struct Game {
    holes: Vec<Cell>,
    finish: Option<Pegs>,
    ways: usize,
    solutions: HashMap<Pegs, u128>,
    fewest: HashMap<(Pegs, Option<Cell>), Option<usize>>,
}

impl Game {
    fn is_solved(&self, pegs: &Pegs) -> bool {
        self.finish.as_ref().map_or(pegs.len() == 1, |finish| pegs == finish)
    }

    /// From, to, and the pegs afterwards.
    fn jumps(&self, pegs: &Pegs) -> Vec<(Cell, Cell, Pegs)> {
        let mut jumps = Vec::new();
        for &from in pegs {
            for way in &[(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, -1), (1, -1), (-1, 1)][..self.ways] {
                let [over, to] = [1, 2].map(|steps| (from.0 + steps * way.0, from.1 + steps * way.1));
                if pegs.contains(&over) && self.holes.contains(&to) && !pegs.contains(&to) {
                    let mut after: Pegs =
                        pegs.iter().copied().filter(|&peg| peg != from && peg != over).collect();
                    after.insert(after.partition_point(|&peg| peg < to), to);
                    jumps.push((from, to, after));
                }
            }
        }
        jumps
    }

    fn solutions(&mut self, pegs: &Pegs) -> u128 {
        if !self.solutions.contains_key(pegs) {
            let later: u128 = self.jumps(pegs).iter().map(|(_, _, after)| self.solutions(after)).sum();
            self.solutions.insert(pegs.clone(), later + u128::from(self.is_solved(pegs)));
        }
        self.solutions[pegs]
    }

    fn fewest(&mut self, pegs: &Pegs, landed: Option<Cell>) -> Option<usize> {
        if self.is_solved(pegs) || self.solutions(pegs) == 0 {
            return self.is_solved(pegs).then_some(0);
        }
        let key = (pegs.clone(), landed);
        if !self.fewest.contains_key(&key) {
            let jumps = self.jumps(pegs).into_iter();
            let moves = jumps.filter_map(|(from, to, after)| {
                Some(self.fewest(&after, Some(to))? + usize::from(landed != Some(from)))
            });
            let fewest = moves.min();
            self.fewest.insert(key.clone(), fewest);
        }
        self.fewest[&key]
    }
}
