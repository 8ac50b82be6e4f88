//! The options of a `pegs` command, then any text for `--file`, and any for `--finish-file`. A `§` parts the three.
#![no_main]

#[path = "../../cli"]
#[allow(dead_code, reason = "the command's own modules, of which this needs the readers")]
mod cli {
    pub mod input;
    pub mod pegs {
        pub mod drawing;
        pub mod notation;
        pub mod problem;
    }
}

mod exit {
    pub fn wrong_usage(problem: impl ToString) -> anyhow::Error {
        anyhow::anyhow!(problem.to_string())
    }
}

mod output {
    pub fn note(_: &str) {}
}

use boneyard_fuzz::in_a_file;
use boneyard_proto::solver::v1 as pb;
use boneyard_solver::{Hole, Lattice, Problem};
use clap::Parser;
use cli::{
    input,
    pegs::{
        drawing,
        problem::{Posed, ProblemArgs},
    },
};

#[derive(Parser)]
struct Command {
    #[command(flatten)]
    problem: ProblemArgs,
}

/// Each text becomes the file of its option.
fn pose(mut words: Vec<String>, files: &[(&str, &str)]) -> Option<Posed> {
    match files {
        [] => Command::try_parse_from(words).ok()?.problem.pose().ok(),
        [(_, ""), rest @ ..] => pose(words, rest),
        [(option, text), rest @ ..] => in_a_file(text.as_bytes(), |path| {
            words.push(format!("{option}={}", path.display()));
            pose(words, rest)
        }),
    }
}

/// Where each hole lies from the first, and whether it has a peg. Without letters, a drawing loses its margin.
fn shape(problem: &Problem) -> Vec<(u32, u32, bool)> {
    let (first, pegs) = (problem.holes()[0], problem.pegs());
    let place =
        |hole: &Hole| (hole.row - first.row, hole.column.wrapping_sub(first.column), pegs.contains(hole));
    problem.holes().iter().map(place).collect()
}

/// A triangular board's drawing has no letters, so only holes that touch show its columns.
fn shows_its_stagger(holes: &[Hole]) -> bool {
    let is_above =
        |hole: &Hole, step| holes.contains(&Hole { row: hole.row + 1, column: hole.column + step });
    holes.iter().any(|hole| is_above(hole, 0) && is_above(hole, 1))
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut parts = text.split('§');
    let options = parts.next().unwrap_or_default();
    // It reads no files but ours.
    if options.contains("file") || options.contains('/') {
        return;
    }
    let words = ["pegs"].into_iter().chain(options.split_terminator(' ')).map(String::from).collect();
    let files: Vec<_> = ["--file", "--finish-file"].into_iter().zip(parts).collect();
    let Some(posed) = pose(words, &files) else { return };
    let problem = &posed.problem;

    let sent = pb::Problem::from(problem);
    assert_eq!(pb::Problem::from(&Problem::try_from(sent.clone()).unwrap()), sent);
    for &hole in problem.holes() {
        assert_eq!(Hole::parse_among(&posed.notation.hole(hole), problem.holes()).unwrap(), hole);
    }
    let drawn = drawing::position(problem);
    assert_eq!(posed.paragraphs()[0], drawn);
    let read = Problem::parse(&drawn, Some(problem.lattice()), None);
    if problem.lattice() != Lattice::Triangular {
        let read = read.unwrap();
        assert_eq!((read.holes(), read.pegs()), (problem.holes(), problem.pegs()), "{drawn}");
    } else if let Ok(read) = read
        && shows_its_stagger(problem.holes())
    {
        assert_eq!(shape(&read), shape(problem), "{drawn}");
    }
});
