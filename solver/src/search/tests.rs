use proptest::prelude::*;

use super::*;
use crate::{
    Jump, Lattice,
    hint::Hint,
    proof::{Proof, class::possible_goals, colouring::colourings},
    table::Table,
    testing::{brute_force, budget, holes, limited, problem, seeded, small_problems},
};

const COMPLETE: [Algorithm; 6] = [
    Algorithm::Auto,
    Algorithm::DepthFirst,
    Algorithm::BreadthFirst,
    Algorithm::IterativeDeepening,
    Algorithm::Bidirectional,
    Algorithm::AStar,
];

fn run(
    problem: &Problem,
    algorithm: Algorithm,
    switches: bool,
    budget: &mut Budget,
) -> Result<Verdict, Stop> {
    solve(problem, Method { algorithm, symmetry: switches, compact: switches }, &Cache::new(0), budget)
}

fn auto(problem: &Problem) -> Verdict {
    run(problem, Algorithm::Auto, false, &mut budget()).unwrap()
}

fn replay(problem: &Problem, jumps: &[Jump]) -> Problem {
    jumps.iter().fold(problem.clone(), |now, &jump| now.after(jump).unwrap())
}

/// Checks the verdict's solution or its proof, and returns whether it is a solution.
fn is_solved(problem: &Problem, verdict: &Verdict) -> bool {
    match verdict {
        Verdict::Solved(jumps) => assert!(replay(problem, jumps).is_solved()),
        Verdict::Unsolvable(Proof::Pagoda(pagodas)) => {
            for pagoda @ crate::proof::pagoda::Pagoda { weights, .. } in pagodas {
                assert!(
                    problem
                        .board
                        .jumps()
                        .all(|[from, over, to]| weights[from] + weights[over] >= weights[to])
                );
                assert!(
                    pagoda.rules_out.positions().all(|goal| pagoda.weigh(goal) > pagoda.weigh(problem.pegs))
                );
            }
            assert_eq!(
                pagodas.iter().fold(0, |all, pagoda| all | pagoda.rules_out.holes),
                possible_goals(problem).holes
            );
        }
        Verdict::Unsolvable(Proof::PositionClass) => {
            let mut ruled_out = 0;
            for colouring in colourings(problem) {
                for line in &problem.board.lines {
                    assert!(matches!(colouring.counts(Bits::of(line.holes))[..], [1, 1, 1] | [0 | 2]));
                }
                ruled_out |= colouring.rules_out(problem.pegs, problem.finishes()).holes;
            }
            assert_eq!(ruled_out, problem.finishes().holes);
        }
        Verdict::Unsolvable(_) => {}
    }
    matches!(verdict, Verdict::Solved(_))
}

fn brute_force(problem: &Problem) -> bool {
    brute_force::explore(problem).solutions > 0
}

fn pegs_left(problem: &Problem, algorithm: Algorithm) -> usize {
    let Ok(Verdict::Solved(jumps)) = run(problem, algorithm, false, &mut budget()) else {
        panic!("every position has such a line")
    };
    let end = replay(problem, &jumps);
    assert!(end.children().is_empty());
    end.pegs.count()
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn the_fewest_moves_agree_with_brute_force(problem in small_problems()) {
        let verdict = run(&problem, Algorithm::FewestMoves, false, &mut budget()).unwrap();
        let moves = match &verdict {
            Verdict::Solved(jumps) if is_solved(&problem, &verdict) => Some(Jump::moves(jumps).count()),
            _ => None,
        };
        prop_assert_eq!(moves, brute_force::explore(&problem).fewest_moves);
    }

    #[test]
    fn the_fewest_and_the_most_pegs_agree_with_brute_force(problem in small_problems()) {
        let problem = problem.with_finish(None).unwrap();
        let stuck = brute_force::explore(&problem).stuck;
        prop_assert_eq!(stuck.first(), Some(&pegs_left(&problem, Algorithm::FewestPegs)));
        prop_assert_eq!(stuck.last(), Some(&pegs_left(&problem, Algorithm::MostPegs)));
        if Table::blocks(&problem.board).is_some() {
            let table = Table::reached_from(&problem.board, &[problem.pegs], &mut budget()).unwrap();
            let emptiest = table.emptiest(usize::MAX, &budget()).unwrap().unwrap();
            prop_assert!(table.contains(emptiest) && stuck.first() == Some(&emptiest.count()));
        }
    }

    #[test]
    fn every_complete_search_agrees_with_brute_force(problem in small_problems()) {
        let expected = brute_force(&problem);
        for (algorithm, switches) in COMPLETE.into_iter().flat_map(|algorithm| [(algorithm, false), (algorithm, true)]) {
            // Backwards from 81 finishes on an open board is too much for a quick test.
            if algorithm == Algorithm::Bidirectional && problem.holes().len() > 64 && problem.finishes().positions().count() > 1 && !switches {
                continue;
            }
            let mut budget = budget();
            let verdict = run(&problem, algorithm, switches, &mut budget).unwrap();
            prop_assert_eq!(is_solved(&problem, &verdict), expected, "{:?} {}", algorithm, switches);
            replay(&problem, &budget.report().line);
        }
        let goals = possible_goals(&problem);
        if !goals.is_empty() && Table::blocks(&problem.board).is_some() {
            let table = Table::build(&problem.board, goals, &mut budget()).unwrap();
            prop_assert_eq!(table.wins(problem.pegs), expected);
        }
    }

    #[test]
    fn hints_agree_with_brute_force(problem in small_problems(), first: bool) {
        let cache = Cache::new(u64::MAX);
        // The second is answered from the cache.
        for _ in 0..2 {
            let hint = Hint::new(problem.clone(), first, &cache);
            hint.work(&cache, &mut budget()).unwrap();
            let advice = hint.advice();
            let winners = advice.with(Some(true)).count();
            for &(jump, wins) in &advice.jumps {
                prop_assert!(wins == Some(brute_force(&problem.after(jump).unwrap())) || (wins.is_none() && first && winners == 1));
            }
            prop_assert!(!first || winners <= 1);
            prop_assert_eq!(advice.proof.is_none(), brute_force(&problem));
        }
    }
}

#[test]
fn depth_first_search_visits_the_papers_1066_positions() {
    let (central, mut budget) = (problem("english", "d4", None), budget());
    assert!(is_solved(&central, &run(&central, Algorithm::DepthFirst, false, &mut budget).unwrap()));
    assert_eq!((budget.report().nodes, budget.report().levels.len() - 1), (1066, 31));
}

#[test]
fn iterative_deepening_visits_the_papers_145504_positions_through_limit_8() {
    let passes_begun = |nodes| {
        let mut budget = limited(nodes, u64::MAX);
        let ended = run(&problem("english", "d4", None), Algorithm::IterativeDeepening, false, &mut budget);
        assert_eq!((ended, budget.report().nodes), (Err(Stop::MaxNodes), nodes));
        budget.report().levels[0].nodes
    };
    assert_eq!([145_504, 145_505].map(passes_begun), [9, 10]);
}

#[test]
fn breadth_first_search_finds_the_known_layers() {
    let layers = |symmetry| {
        let mut budget = limited(131_505, u64::MAX);
        run(&problem("english", "d4", None), Algorithm::BreadthFirst, symmetry, &mut budget).unwrap_err();
        budget.report().levels.iter().map(|level| level.nodes).collect::<Vec<_>>()
    };
    // The paper's count ends in depth 9. The complete layers are OEIS A335656 and A112737.
    assert_eq!(layers(false), [1, 4, 12, 60, 296, 1338, 5648, 21_842, 77_559, 24_745]);
    assert_eq!(layers(true)[..10], [1, 1, 2, 8, 39, 171, 719, 2757, 9751, 31_312]);
}

#[test]
fn the_compact_score_solves_what_the_papers_does_not() {
    let central = problem("english", "d4", None);
    for algorithm in [Algorithm::HillClimbing, Algorithm::AStar] {
        assert_eq!(run(&central, algorithm, false, &mut limited(127_878, u64::MAX)), Err(Stop::MaxNodes));
        assert!(is_solved(&central, &run(&central, algorithm, true, &mut budget()).unwrap()));
    }
}

#[test]
fn hill_climbing_gives_up_when_it_has_no_choice() {
    let stuck = problem("english", "d4", None).with_pegs(&holes("a3 b3 g5")).unwrap();
    assert_eq!(run(&stuck, Algorithm::HillClimbing, true, &mut budget()), Err(Stop::GaveUp));
}

#[test]
fn each_search_stops_at_the_memory_cap_with_a_legal_line() {
    let hard = problem("wiegleb", "e1", Some("e1"));
    for algorithm in COMPLETE {
        let mut budget = limited(u64::MAX, 1 << 20);
        assert_eq!(run(&hard, algorithm, false, &mut budget), Err(Stop::Memory), "{algorithm:?}");
        assert!(budget.memory().search.peak() <= 1 << 20);
        assert!(replay(&hard, &budget.report().line).pegs().len() < 40);
    }
}

#[test]
fn auto_names_its_proof() {
    assert_eq!(auto(&problem("european", "d4", None)), Verdict::Unsolvable(Proof::PositionClass));
    assert_eq!(auto(&problem("english", "d3 c4 d4 e4 d5", None)), Verdict::Unsolvable(Proof::Exhaustion));
    let far = problem("english", "d4", Some("d7")).with_pegs(&holes("d2 d3")).unwrap();
    let verdict = auto(&far);
    assert!(matches!(verdict, Verdict::Unsolvable(Proof::Pagoda(_))) && !is_solved(&far, &verdict));
}

#[test]
fn auto_decides_the_hard_english_positions() {
    let impossible = problem("english", "d3 b5 f5", Some("d1"));
    assert!(!is_solved(&impossible, &auto(&impossible)));
    let pegs = holes("c1 e1 c2 a3 c3 d3 e3 f3 g3 c4 f4 g4 a5 b5 c5 d5 e5 f5 g5 d6 c7 e7");
    let narrow = problem("english", "d4", None).with_pegs(&pegs).unwrap();
    let Verdict::Solved(jumps) = auto(&narrow) else { panic!("it has one solution") };
    assert_eq!(replay(&narrow, &jumps).pegs(), holes("c7"));
}

#[test]
fn every_named_start_can_be_solved() {
    for named in &crate::catalogue::CATALOGUE {
        assert!(is_solved(&named.problem(), &auto(&named.problem())), "{}", named.name);
    }
}

#[test]
fn the_known_shares_of_single_vacancy_problems_are_solved() {
    for (name, expected) in [("english", (21, 21)), ("triangle15", (12, 17)), ("triangle21", (29, 29))] {
        let board = Problem::named(name).unwrap();
        let (symmetries, mut solved, mut allowed) = (board.board.symmetries(&[]), 0, 0);
        for (empty, &hole) in board.holes().iter().enumerate() {
            let start = board.clone().with_empty(&[hole]).unwrap();
            for finish in possible_goals(&start).holes.holes() {
                if symmetries.iter().all(|image| (image[empty], image[finish]) >= (empty, finish)) {
                    let problem = start.clone().with_finish(Some(board.holes()[finish])).unwrap();
                    solved += usize::from(is_solved(&problem, &auto(&problem)));
                    allowed += 1;
                }
            }
        }
        assert_eq!((solved, allowed), expected, "{name}");
    }
}

#[test]
fn a_hint_decides_what_is_easy_before_it_sweeps_a_class() {
    let pegs = holes("c1 e1 c2 a3 c3 d3 e3 f3 g3 c4 f4 g4 a5 b5 c5 d5 e5 f5 g5 d6 c7 e7");
    let (central, cache) = (problem("english", "d4", None), Cache::new(u64::MAX));
    for (problem, winners) in
        [(Problem::named("cross").unwrap(), 2), (central.clone(), 4), (central.with_pegs(&pegs).unwrap(), 1)]
    {
        let hint = Hint::new(problem, false, &cache);
        // Far too few nodes for a sweep, whether or not they are enough for every jump.
        let _ = hint.work(&cache, &mut limited(1_000_000, u64::MAX));
        assert_eq!(hint.advice().with(Some(true)).count(), winners);
    }
}

#[test]
fn the_known_fewest_and_most_pegs_are_proved() {
    assert_eq!(pegs_left(&problem("european", "d4", None), Algorithm::FewestPegs), 2);
    assert_eq!(pegs_left(&problem("english", "d4", None), Algorithm::MostPegs), 26);
    let triangle = Problem::named("triangle15").unwrap();
    let starts = triangle.holes().iter().map(|&hole| triangle.clone().with_empty(&[hole]).unwrap());
    assert_eq!(starts.map(|start| pegs_left(&start, Algorithm::MostPegs)).max(), Some(10));
}

#[test]
fn the_fewest_and_the_most_pegs_agree_with_brute_force_on_full_boards() {
    let rectangle =
        |rows, columns, lattice| Problem::from_matrix(&vec![vec![1; columns]; rows], lattice).unwrap();
    let [square, thin, diagonal] =
        [(4, 4, Lattice::Square), (2, 8, Lattice::Square), (3, 4, Lattice::Diagonal)]
            .map(|(a, b, c)| rectangle(a, b, c));
    for board in [Problem::named("triangle15").unwrap(), square, thin, diagonal] {
        for &hole in board.holes() {
            let start = board.clone().with_empty(&[hole]).unwrap();
            let stuck = brute_force::explore(&start).stuck;
            let found = [Algorithm::FewestPegs, Algorithm::MostPegs].map(|aim| pegs_left(&start, aim));
            assert_eq!([stuck.first(), stuck.last()], found.each_ref().map(Some), "{hole}");
        }
    }
}

fn fewest_moves(problem: &Problem) -> usize {
    let Ok(Verdict::Solved(jumps)) = run(problem, Algorithm::FewestMoves, false, &mut budget()) else {
        panic!("it has a solution")
    };
    assert!(replay(problem, &jumps).is_solved());
    Jump::moves(&jumps).count()
}

#[test]
fn the_known_fewest_moves_are_proved() {
    for (name, moves) in [("cross", 5), ("plus", 6), ("fireplace", 8), ("pyramid", 8)] {
        assert_eq!(fewest_moves(&Problem::named(name).unwrap()), moves, "{name}");
    }
    for (board, hole, moves) in [
        ("triangle15", "a1", 10),
        ("english", "c1", 16),
        ("english", "c3", 15),
        ("english", "d2", 19),
        ("english", "d4", 18),
    ] {
        assert_eq!(fewest_moves(&problem(board, hole, Some(hole))), moves, "{board} {hole}");
    }
}

#[test]
fn the_fewest_moves_agree_with_brute_force_on_full_boards() {
    let rectangle = Problem::from_matrix(&vec![vec![1; 4]; 4], Lattice::Square).unwrap();
    for board in [Problem::named("triangle15").unwrap(), rectangle] {
        for &hole in board.holes() {
            let start = board.clone().with_empty(&[hole]).unwrap();
            if let Some(moves) = brute_force::explore(&start).fewest_moves {
                assert_eq!(fewest_moves(&start), moves, "{hole}");
            }
        }
    }
}

#[test]
fn the_fewest_moves_keep_to_the_memory_cap_among_countless_moves() {
    let open = Problem::from_matrix(&vec![vec![1; 11]; 11], Lattice::Diagonal).unwrap();
    let (start, mut budget) = (open.with_empty(&holes("f6")).unwrap(), limited(u64::MAX, 4 << 20));
    assert_eq!(run(&start, Algorithm::FewestMoves, false, &mut budget), Err(Stop::Memory));
    assert!(replay(&start, &budget.report().line).is_solved());
}

#[test]
fn the_fewest_moves_are_proved_on_an_open_board_where_a_peg_has_countless_moves_to_take_back() {
    let open = Problem::from_matrix(&vec![vec![1; 11]; 11], Lattice::Diagonal).unwrap();
    let start = open.with_pegs(&holes("a1 b1 d1 f1 h1 j1 k2 k4 k6 k8 k10 j11 h11 f11 d11 b11")).unwrap();
    assert_eq!(Some(fewest_moves(&start)), brute_force::explore(&start).fewest_moves);
}
