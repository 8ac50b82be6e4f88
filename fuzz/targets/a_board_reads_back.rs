//! The first byte chooses the lattice and the symbols, and the rest is a file's text.
#![no_main]

use boneyard_proto::solver::v1 as pb;
use boneyard_solver::{Lattice, Problem, Symbols};

const LATTICES: [Option<Lattice>; 4] =
    [None, Some(Lattice::Square), Some(Lattice::Triangular), Some(Lattice::Diagonal)];
const SYMBOLS: [&str; 7] = ["", "o.#", "10", "●○;", "2,1,0", "10,-1,2", "1,-1"];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&options, text)) = input.split_first() else { return };
    let (options, text) = (usize::from(options), String::from_utf8_lossy(text));
    let lattice = LATTICES[options % LATTICES.len()];
    // One choice past the list takes the symbols from the first line.
    let (symbols, text) = match SYMBOLS.get(options / LATTICES.len() % (SYMBOLS.len() + 1)) {
        Some(&symbols) => (symbols, &*text),
        None => text.split_once('\n').unwrap_or_default(),
    };
    let symbols: Option<Symbols> = symbols.parse().ok();
    let board = Problem::parse_board(text, lattice, symbols.clone());
    let Ok(problem) = Problem::parse(text, lattice, symbols) else { return };
    if let Ok(board) = board {
        assert_eq!((&board.pegs()[..], board.lattice()), (problem.holes(), problem.lattice()));
    }

    let sent = Problem::try_from(pb::Problem::from(&problem)).unwrap();
    assert_eq!((sent.matrix(), sent.lattice()), (problem.matrix(), problem.lattice()));

    // A triangular board may have an outline that, written in columns, stands for another.
    if problem.lattice() != Lattice::Triangular {
        let written = Problem::parse(&format!("{:?}", problem.matrix()), Some(problem.lattice()), None);
        assert_eq!(written.unwrap().matrix(), problem.matrix());
    }

    let rows = problem.matrix();
    let cells: String = rows.iter().flatten().map(|&cell| ['O', 'H', 'P'][(cell + 1) as usize]).collect();
    let id = Problem::parse(&format!("{}x{}:{cells}", rows[0].len(), rows.len()), None, None);
    assert_eq!(id.unwrap().matrix(), rows);
});
