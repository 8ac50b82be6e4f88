//! Reading a position from the text of a file: a matrix of numbers, a picture, or a game id.

mod drawing;
mod game_id;
mod lattice;
mod lines;
mod marks;
mod matrix;
mod picture;
mod remarks;
mod shape;
mod symbols;
#[cfg(test)]
mod tests;

pub use self::symbols::Symbols;
use self::{
    lines::Line,
    marks::{Grid, Layout},
};
use crate::{Lattice, Problem};

/// Why text holds no position.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadPosition(String);

impl Problem {
    /// Reads a matrix of -1, 0 and 1, a picture, or a game id of Simon Tatham's Pegs, to finish anywhere.
    ///
    /// Without `lattice`, a picture with staggered rows is triangular, any other shape that could be a
    /// triangle or a hexagon is refused, and the rest are square. On a triangular lattice the rows of such
    /// a shape are moved sideways as [`Lattice::Triangular`] needs, however they were aligned.
    pub fn parse(
        text: &str,
        lattice: Option<Lattice>,
        symbols: Option<Symbols>,
    ) -> Result<Self, BadPosition> {
        parse(text, lattice, symbols).map_err(BadPosition)
    }

    /// Reads only the board, as [`parse`](Self::parse) would, and puts a peg in every hole. The text needs
    /// no pegs of its own.
    #[doc(hidden)]
    pub fn parse_board(
        text: &str,
        lattice: Option<Lattice>,
        symbols: Option<Symbols>,
    ) -> Result<Self, BadPosition> {
        parse_board(text, lattice, symbols).map_err(BadPosition)
    }
}

fn parse(text: &str, lattice: Option<Lattice>, symbols: Option<Symbols>) -> Result<Problem, String> {
    lattice::lay_out(grid(text, symbols.as_ref())?, lattice)
}

fn parse_board(text: &str, lattice: Option<Lattice>, symbols: Option<Symbols>) -> Result<Problem, String> {
    let mut grid = grid(text, symbols.as_ref())?;
    if symbols.is_none() && grid.could_be_a_mask() {
        return Err("its empty cells could be holes, or could be off the board. If they are off it, say \
                    --symbols 1,2,0 for a matrix or --symbols xo. for a picture. If they are holes, say \
                    --symbols 1,0 or --symbols x."
            .to_owned());
    }
    grid.rows.iter_mut().flatten().filter(|cell| **cell == 0).for_each(|cell| *cell = 1);
    lattice::lay_out(grid, lattice)
}

fn grid(text: &str, symbols: Option<&Symbols>) -> Result<Grid, String> {
    let text = text.replace("\r\n", "\n");
    let is_blank = |line: &str| line.chars().all(|symbol| symbol.is_whitespace() || ",;\"".contains(symbol));
    let lines: Vec<Line> = (1..).zip(text.split(['\n', '\r'])).filter(|(_, line)| !is_blank(line)).collect();
    if lines.is_empty() {
        return Err("it is empty".to_owned());
    }
    // Beside a board, what looks like a game id is only its title.
    match drawn(&lines, symbols) {
        Ok(grid) if grid.rows.iter().map(Vec::len).sum::<usize>() > 2 => Ok(grid),
        no_board => game_id::parse(&lines).unwrap_or(no_board),
    }
}

fn drawn(lines: &[Line], symbols: Option<&Symbols>) -> Result<Grid, String> {
    if symbols.is_none()
        && let Some(grid) = drawing::parse(lines)
    {
        return Ok(grid);
    }
    let default = Symbols::default();
    let named = symbols.unwrap_or(&default);
    if !named.has_numbers() || !matrix::is_in(lines) {
        return picture::parse(lines, named);
    }
    let matrix = matrix::parse(lines, named);
    if symbols.is_none()
        && let (Ok(matrix), Ok(digits)) = (&matrix, "10".parse())
        && let Ok(picture) = picture::parse(lines, &digits)
        && picture.layout == Layout::Staggered
        && picture.rows.len() == matrix.rows.len().max(3)
    {
        // Blanks mean nothing in a matrix, unless they stagger its rows.
        return Ok(picture);
    }
    if symbols.is_none() || !named.has_characters() || matrix::has_long_numbers(lines, named) {
        return matrix;
    }
    // Digits may make either. A picture's blanks have a meaning, and only a matrix ends rows inside a line.
    match (picture::parse(lines, named), matrix) {
        (Ok(picture), Ok(matrix)) if picture.rows.len() != matrix.rows.len() => Ok(matrix),
        (Ok(picture), _) => Ok(picture),
        (Err(error), Err(_)) if !matrix::has_cells_apart(lines) => Err(error),
        (Err(_), matrix) => matrix,
    }
}
