//! Boards as text.

use boneyard_solver::{Hole, Lattice, Problem};

use super::notation::Notation;

/// The position as a picture that `--file` reads back.
pub fn position(problem: &Problem) -> String {
    pegs(problem, &problem.pegs())
}

/// The same for other pegs on its board.
pub fn pegs(problem: &Problem, pegs: &[Hole]) -> String {
    board(problem, |hole| if pegs.contains(&hole) { "x" } else { "." }.to_owned())
}

/// What each hole is called.
pub fn key(problem: &Problem, notation: &Notation) -> String {
    format!("Holes:\n{}", board(problem, |hole| notation.hole(hole)))
}

/// The board with a text in each hole. Rows are numbered, and a square board's columns are lettered.
pub fn board(problem: &Problem, text: impl Fn(Hole) -> String) -> String {
    let cells: Vec<(Hole, String)> = problem.holes().iter().map(|&hole| (hole, text(hole))).collect();
    let width = cells.iter().map(|(_, text)| text.len()).max().unwrap_or(1) | 1;
    let rows = cells.last().map_or(0, |(hole, _)| hole.row + 1);
    // In half cells, so that a triangle's rows can be staggered.
    let place = |hole: Hole| match problem.lattice() {
        Lattice::Triangular => 2 * hole.column + (rows - 1 - hole.row),
        _ => 2 * hole.column,
    };
    let margin = rows.to_string().len();
    let line = |label: String, cells: &mut dyn Iterator<Item = (Hole, String)>| {
        let mut line = format!("{label:>margin$}");
        for (hole, text) in cells {
            let room = margin + 2 + place(hole) as usize * width.div_ceil(2) + width - line.len();
            line += &format!("{text:>room$}");
        }
        line
    };

    let mut lines = Vec::new();
    if problem.lattice() != Lattice::Triangular {
        let columns = cells.iter().map(|(hole, _)| hole.column + 1).max().unwrap_or(0);
        let letters =
            (0..columns).zip('a'..).map(|(column, letter)| (Hole { row: 0, column }, letter.to_string()));
        lines.push(line(String::new(), &mut { letters }));
    }
    for row in 0..rows {
        lines.push(line(
            (row + 1).to_string(),
            &mut cells.iter().filter(|(hole, _)| hole.row == row).cloned(),
        ));
    }
    lines.join("\n")
}

/// `1 jump`, `2 jumps`.
pub fn counted(count: u32, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
