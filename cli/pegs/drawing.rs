//! Boards and moves as text.

use boneyard_solver::{Hole, Jump, Lattice, Problem};

/// The position as a picture that `--file` reads back.
pub fn position(problem: &Problem) -> String {
    let pegs = problem.pegs();
    board(problem, |hole| if pegs.contains(&hole) { "x" } else { "." }.to_owned())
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
    if problem.lattice() == Lattice::Square {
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

/// Moves such as `d2-d4 g5-g3-e3`, as `verify --moves` takes them.
pub fn moves(jumps: &[Jump]) -> String {
    let run =
        |run: &[Jump]| run.iter().fold(run[0].from.to_string(), |text, jump| format!("{text}-{}", jump.to));
    Jump::moves(jumps).map(run).collect::<Vec<_>>().join(" ")
}

pub fn texts(items: &[impl ToString]) -> Vec<String> {
    items.iter().map(ToString::to_string).collect()
}

/// `1 jump`, `2 jumps`.
pub fn counted(count: u32, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
