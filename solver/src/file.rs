//! Reading a position from the text of a file: a matrix of numbers, or a picture.

mod lines;
mod matrix;
mod picture;
#[cfg(test)]
mod tests;

use self::lines::Line;
pub use self::picture::Symbols;
use crate::{Lattice, Problem};

/// Why text holds no position.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadPosition(String);

impl Problem {
    /// Reads a matrix of -1, 0 and 1, or a picture, to finish anywhere. Without `lattice`, a picture
    /// with staggered rows is triangular, and any other board is square.
    pub fn parse(
        text: &str,
        lattice: Option<Lattice>,
        symbols: Option<Symbols>,
    ) -> Result<Self, BadPosition> {
        parse(text, lattice, symbols).map_err(BadPosition)
    }
}

fn parse(text: &str, lattice: Option<Lattice>, symbols: Option<Symbols>) -> Result<Problem, String> {
    let text = text.replace("\r\n", "\n");
    let is_blank = |line: &str| line.chars().all(|symbol| symbol.is_whitespace() || ",;\"".contains(symbol));
    let lines: Vec<Line> = (1..).zip(text.split(['\n', '\r'])).filter(|(_, line)| !is_blank(line)).collect();
    if lines.is_empty() {
        return Err("it is empty".to_owned());
    }
    let (mut rows, is_staggered) = if symbols.is_none() && matrix::is_in(&lines) {
        (matrix::parse(&lines)?, false)
    } else {
        picture::parse(&lines, symbols.unwrap_or_default())?
    };

    let is_triangle =
        rows.len() > 2 && rows.iter().enumerate().all(|(above, row)| fills_the_left(row, above + 1));
    let lattice = match lattice {
        Some(Lattice::Square) if is_staggered => {
            return Err("its rows are staggered, so its lattice is not square".to_owned());
        }
        Some(lattice) => lattice,
        None if is_staggered => Lattice::Triangular,
        None if is_triangle => {
            return Err(
                "it could be a triangle or a staircase; say --lattice triangular or --lattice square"
                    .to_owned(),
            );
        }
        None => Lattice::Square,
    };
    if is_triangle {
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        rows.iter_mut().for_each(|row| row.resize(width, -1));
    }
    Problem::from_matrix(&rows, lattice).map_err(|error| error.to_string())
}

/// Whether the row's first cells are holes, and no others are.
fn fills_the_left(row: &[i32], holes: usize) -> bool {
    row.len() >= holes && row.iter().enumerate().all(|(column, &cell)| (cell != -1) == (column < holes))
}
