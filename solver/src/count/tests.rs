use std::collections::HashSet;

use proptest::prelude::*;

use super::*;
use crate::{
    Hole, Lattice,
    cpu::Cpu,
    testing::{brute_force, budget, holes, limited, problem, seeded, small_problems},
};

fn total(problem: &Problem, kind: Kind) -> u128 {
    count(problem, kind, &mut budget()).unwrap().all.total
}

/// Positions by depth, from a list of them.
fn tally<'a>(problem: &Problem, positions: impl Iterator<Item = &'a brute_force::Pegs>) -> Vec<Tally> {
    let symmetries = problem.board.symmetries(&[problem.pegs, problem.finishes().holes]);
    let index = |&(row, column): &(i32, i32)| {
        problem.board.index(Hole { row: row as u32, column: column as u32 }).unwrap()
    };
    let mut by_depth = vec![(0, HashSet::new()); problem.pegs.count()];
    for pegs in positions {
        let (total, keys) = &mut by_depth[problem.pegs.count() - pegs.len()];
        *total += 1;
        keys.insert(symmetries.iter().map(|image| u128::of(pegs.iter().map(|peg| image[index(peg)]))).min());
    }
    let rows = by_depth.into_iter().filter(|row| row.0 > 0);
    rows.map(|(total, keys)| Tally { total, distinct: keys.len() as u128 }).collect()
}

fn check_against_brute_force(problem: &Problem) {
    let explored = brute_force::explore(problem);
    let reachable = tally(problem, explored.positions.keys());
    let winning = tally(problem, explored.positions.keys().filter(|&pegs| explored.positions[pegs] > 0));
    for cpu in [Cpu::best(), Cpu::PORTABLE] {
        let mut budget = budget();
        budget.cpu = cpu;
        assert_eq!(count(problem, Kind::Reachable, &mut budget).unwrap().by_depth, reachable);
        assert_eq!(count(problem, Kind::Winning, &mut budget).unwrap().by_depth, winning);
        let solutions = count(problem, Kind::Solutions, &mut budget).unwrap();
        assert_eq!((solutions.all.total, &solutions.by_depth), (explored.solutions, &winning));
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn counts_agree_with_brute_force(problem in small_problems()) {
        check_against_brute_force(&problem);
    }
}

#[test]
fn symmetric_starts_agree_with_brute_force() {
    let rectangle = |rows, columns, empty| {
        let full = Problem::from_matrix(&vec![vec![1; columns]; rows], Lattice::Square).unwrap();
        full.with_empty(&holes(empty)).unwrap()
    };
    for start in [
        problem("triangle15", "a1", Some("a1")),
        problem("triangle15", "a3 c3 c5", None),
        rectangle(4, 4, "b1 d2 c4 a3"),
        rectangle(4, 4, "a1 d1 a4 d4"),
        rectangle(3, 5, "c2"),
        rectangle(5, 4, "a3"),
        Problem::named("fireplace").unwrap(),
    ] {
        check_against_brute_force(&start);
    }
}

#[test]
fn mirrored_solutions_are_one_unless_the_mirror_leaves_them_alone() {
    let solutions = |problem: Problem| count(&problem, Kind::Solutions, &mut budget()).unwrap().all;
    assert_eq!(solutions(Problem::named("cross").unwrap()), Tally { total: 2, distinct: 1 });
    let on_the_mirror = problem("english", "d4", None).with_pegs(&holes("d2 d3")).unwrap();
    assert_eq!(solutions(on_the_mirror), Tally { total: 2, distinct: 2 });
    let pattern = |pegs, finish| {
        let start = problem("english", "d4", None).with_pegs(&holes(pegs)).unwrap();
        solutions(start.with_pattern(&holes(finish)).unwrap())
    };
    // The mirror swaps a3 and g3, which never move.
    assert_eq!(pattern("d2 d3 a3 g3", "d4 a3 g3"), Tally { total: 1, distinct: 1 });
    assert_eq!(pattern("a3 g3", "a3 g3"), Tally { total: 1, distinct: 1 });
    assert_eq!(pattern("a3 b3 f3 g3", "c3 e3"), Tally { total: 2, distinct: 1 });
}

#[test]
fn the_small_problems_have_their_known_counts() {
    for (name, reachable, solutions) in [
        ("cross", 24, 2),
        ("plus", 153, 16),
        ("fireplace", 718, 4),
        ("pyramid", 84_191, 5_071_224),
        ("triangle15", 3016, 29_760),
    ] {
        let problem = Problem::named(name).unwrap();
        assert_eq!(
            [Kind::Reachable, Kind::Solutions].map(|kind| total(&problem, kind)),
            [reachable, solutions]
        );
    }
    assert_eq!(total(&problem("triangle15", "a1", Some("a1")), Kind::Solutions), 6816);
    assert_eq!(count(&problem("european", "d4", None), Kind::Solutions, &mut budget()), Ok(Count::default()));
}

#[test]
fn the_central_game_has_its_published_counts() {
    let [reachable, winning, solutions] = [Kind::Reachable, Kind::Winning, Kind::Solutions]
        .map(|kind| count(&problem("english", "d4", Some("d4")), kind, &mut budget()).unwrap());
    // OEIS A335656, A112737 and A112738, and G. I. Bell, arXiv 0903.3696.
    assert_eq!(reachable.all, Tally { total: 187_636_299, distinct: 23_475_688 });
    assert_eq!(reachable.by_depth[8], Tally { total: 77_559, distinct: 9751 });
    assert_eq!(winning.all, Tally { total: 13_428_122, distinct: 1_679_072 });
    assert_eq!((solutions.all.total, solutions.by_depth), (40_861_647_040_079_968, winning.by_depth));
}

#[test]
fn the_corner_game_has_its_known_counts() {
    let corner = problem("english", "c1", Some("c1"));
    assert_eq!(total(&corner, Kind::Winning), 27_837_850);
    assert_eq!(total(&corner, Kind::Solutions), 2_343_652_440_537_181_612);
}

#[test]
fn a_count_without_room_says_how_much_would_do() {
    let problem = problem("english", "d4", Some("d1"));
    for (kind, needed) in [(Kind::Reachable, 64 << 20), (Kind::Winning, 128 << 20)] {
        let mut budget = limited(u64::MAX, 1 << 20);
        assert_eq!(count(&problem, kind, &mut budget), Err(Stop::Memory));
        assert_eq!(budget.report().enough_memory, Some(needed));
        assert!(count(&problem, kind, &mut limited(u64::MAX, needed)).is_ok());
    }
}

#[test]
fn a_count_with_room_for_one_table_alone_is_the_same() {
    let problem = problem("english", "d4", Some("d1"));
    let [roomy, tight] =
        [u64::MAX, 100 << 20].map(|bytes| count(&problem, Kind::Winning, &mut limited(u64::MAX, bytes)));
    assert_eq!(roomy.unwrap(), tight.unwrap());
}

#[test]
fn a_sum_past_128_bits_is_reported() {
    let (counter, budget) =
        (Counter::<u64>::new(&Problem::named("plus").unwrap(), Kind::Solutions), &mut budget());
    let reachable = counter.all_reachable(budget).unwrap();
    let mut solutions = |each| counter.backwards(&reachable, each, budget).map(|counted| counted.1);
    assert_eq!(solutions(u128::MAX / 16), Ok(Some(u128::MAX - 15)));
    assert_eq!(solutions(u128::MAX / 16 + 1), Err(Stop::Overflow));
}
