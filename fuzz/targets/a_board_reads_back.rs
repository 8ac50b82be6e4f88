//! The first byte chooses the lattice and the symbols, and the rest is a file's text.
#![no_main]

use boneyard_proto::solver::v1 as pb;
use boneyard_solver::{Lattice, Problem};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&options, text)) = input.split_first() else { return };
    let lattice = [None, Some(Lattice::Square), Some(Lattice::Triangular)][usize::from(options % 3)];
    let symbols = ["", "o.#", "10", "●○;"][usize::from(options / 3 % 4)].parse().ok();
    let Ok(problem) = Problem::parse(&String::from_utf8_lossy(text), lattice, symbols) else { return };

    let sent = Problem::try_from(pb::Problem::from(&problem)).unwrap();
    assert_eq!((sent.matrix(), sent.lattice()), (problem.matrix(), problem.lattice()));
    let written = Problem::parse(&format!("{:?}", problem.matrix()), Some(problem.lattice()), None).unwrap();
    assert_eq!(written.matrix(), problem.matrix());
});
