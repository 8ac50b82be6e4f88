//! What this crate's tests share.

pub mod brute_force;

use proptest::{prelude::*, test_runner::RngSeed};

use crate::{
    Hole, Lattice, Problem,
    bits::Bits,
    budget::{Budget, Watch},
    memory::{Memory, Meter},
    puzzle::Puzzle,
};

pub fn holes(text: &str) -> Vec<Hole> {
    text.split_whitespace().map(|hole| hole.parse().unwrap()).collect()
}

pub fn problem(board: &str, empty: &str, finish: Option<&str>) -> Problem {
    let start = Problem::named(board).unwrap().with_empty(&holes(empty)).unwrap();
    start.with_finish(finish.map(|hole| hole.parse().unwrap())).unwrap()
}

pub fn budget() -> Budget {
    limited(u64::MAX, u64::MAX)
}

pub fn limited(nodes: u64, bytes: u64) -> Budget {
    Budget::start(Watch::new(Memory { search: Meter::new(bytes), server: Meter::new(u64::MAX) }), nodes, 2)
}

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}

/// Rectangles with a few holes missing, on any lattice. Most positions are built by jumping
/// backwards from one peg or a pattern, so that many can be solved, and some are then disturbed.
pub fn small_problems() -> impl Strategy<Value = Problem> {
    let size = prop_oneof![4 => (1..=5_usize, 3..=5_usize), 1 => Just((9, 9))];
    let picks = |most| prop::collection::vec(any::<prop::sample::Index>(), 0..=most);
    let lattice = prop::sample::select(&[Lattice::Square, Lattice::Triangular, Lattice::Diagonal][..]);
    let last = prop::collection::vec(any::<prop::sample::Index>(), 1..=3);
    let parts = (size, lattice, picks(2), last, picks(9), picks(2), picks(1), any::<bool>());
    parts.prop_filter_map(
        "no pegs",
        |((rows, columns), lattice, missing, mut last, mut undone, flipped, finish, is_pattern)| {
            let mut cells = vec![1; rows * columns];
            missing.iter().for_each(|pick| cells[pick.index(rows * columns)] = -1);
            last.truncate(if is_pattern { 3 } else { 1 });
            // More pegs, or more directions, are too much for brute force.
            undone.truncate(if lattice == Lattice::Diagonal { 7 } else { 10 } - last.len());
            let mut problem =
                Problem::from_matrix(&cells.chunks(columns).map(Vec::from).collect::<Vec<_>>(), lattice)
                    .ok()?;
            let (puzzle, count) = (Puzzle::<u128>::new(&problem), problem.holes().len());
            let end = u128::of(last.iter().map(|pick| pick.index(count)));
            problem.pegs = undone.iter().fold(end, |pegs, pick| {
                let parents = puzzle.parents(pegs);
                if parents.is_empty() { pegs } else { *pick.get(&parents) }
            });
            flipped.iter().for_each(|pick| problem.pegs ^= 1 << pick.index(count));
            let finish = finish.first().map(|pick| pick.index(count));
            let pattern = problem.named_holes(end | u128::of(finish.filter(|hole| hole % 2 == 0)));
            let finish = finish.map(|hole| problem.holes()[hole]);
            if is_pattern { problem.with_pattern(&pattern) } else { problem.with_finish(finish) }
                .ok()
                .filter(|problem| problem.pegs != 0)
        },
    )
}
