//! The colourings of a proof by position class, drawn with their counts.

use boneyard_proto::solver::v1 as pb;
use boneyard_solver::{Hole, Problem};

use super::{drawing, notation::Notation};
use crate::output;

const COLOURS: [&str; 3] = ["A", "B", "C"];

const THREE_COLOURS: &str = "Every three holes in a line have the colours A, B and C, so a jump changes each \
    colour's count of pegs by one.\nTwo counts that are alike, both odd or both even, stay alike, and two that \
    are unlike stay unlike.\nCapitals are the pegs at the start.";
const ONE_COLOUR: &str = "Of every three holes in a line, two have the colour A or none has, so its count of \
    pegs stays odd or stays even.\nCapitals and x are the pegs at the start.";

pub fn paragraphs(problem: &Problem, colourings: &[pb::Colouring], notation: &Notation) -> Vec<String> {
    let (mut paragraphs, mut explained) = (Vec::new(), "");
    for colouring in colourings {
        let argument = if colouring.start_counts.len() == 1 { ONE_COLOUR } else { THREE_COLOURS };
        if std::mem::replace(&mut explained, argument) != argument {
            paragraphs.push(argument.to_owned());
        }
        paragraphs.push(drawn(problem, colouring));
        paragraphs.push(format!("{}\n{}", counts(colouring), verdict(problem, colouring, notation)));
    }
    paragraphs
}

fn drawn(problem: &Problem, colouring: &pb::Colouring) -> String {
    let pegs = problem.pegs();
    let colour = |hole: Hole| {
        let number = colouring.rows.get(hole.row as usize)?.colours.get(hole.column as usize)?;
        COLOURS.get(number.checked_sub(1)? as usize)
    };
    drawing::board(problem, |hole| match (colour(hole), pegs.contains(&hole)) {
        (Some(colour), true) => colour.to_string(),
        (Some(colour), false) => colour.to_lowercase(),
        (None, true) => "x".to_owned(),
        (None, false) => ".".to_owned(),
    })
}

/// A row for the start, and one for the finish or for each colour that a last peg could have.
fn counts(colouring: &pb::Colouring) -> String {
    let colours = &COLOURS[..colouring.start_counts.len().min(COLOURS.len())];
    let row = |label: String, counts: &[u32]| {
        let cells = (0..colours.len()).map(|index| counts.get(index).map_or(String::new(), u32::to_string));
        [label].into_iter().chain(cells).chain([parity(counts)]).collect()
    };
    let mut rows = vec![row("start".to_owned(), &colouring.start_counts)];
    if colouring.finish_counts.is_empty() {
        for (index, colour) in colours.iter().enumerate() {
            let counts: Vec<u32> = (0..colours.len()).map(|other| (other == index).into()).collect();
            rows.push(row(format!("last peg on {colour}"), &counts));
        }
        rows.extend((colours.len() == 1).then(|| row("last peg elsewhere".to_owned(), &[0])));
    } else {
        rows.push(row("finish".to_owned(), &colouring.finish_counts));
    }
    output::table([&["pegs"], colours, &["parity"]].concat(), 1..=colours.len(), rows)
}

/// What no jump changes.
fn parity(counts: &[u32]) -> String {
    let unlike = |colour: &str| format!("{colour} is unlike the others");
    match counts.iter().map(|count| count % 2).collect::<Vec<_>>()[..] {
        [0] => "even".to_owned(),
        [1] => "odd".to_owned(),
        [a, b, c] if a == b && b == c => "all are alike".to_owned(),
        [_, b, c] if b == c => unlike("A"),
        [a, _, c] if a == c => unlike("B"),
        [_, _, _] => unlike("C"),
        _ => String::new(),
    }
}

fn verdict(problem: &Problem, colouring: &pb::Colouring, notation: &Notation) -> String {
    let ruled_out = match colouring.finishes.len() {
        0 => "nothing".to_owned(),
        _ if problem.pattern().is_some() => "the finish".to_owned(),
        count if count == problem.holes().len() => "every hole".to_owned(),
        _ => notation.holes(&colouring.finishes).join(" "),
    };
    format!("This rules out {ruled_out}.")
}
