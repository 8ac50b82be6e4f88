//! Settling a board's lattice, and bringing a triangle or a hexagon into its columns, without a guess.

use super::{
    marks::{Grid, Layout, Mark, close_up},
    shape::Shape,
};
use crate::{Lattice, Problem};

const STAGGERED: &str = "its rows are staggered, so its lattice is not square";
const ALWAYS_SQUARE: &str = "the board of a game id is square, not triangular";
const DOUBTFUL: &str = "it could be a triangle or a hexagon, or a square board of that outline; \
                        say --lattice triangular or --lattice square";
const CROOKED: &str = "its rows have the lengths of a triangle or a hexagon, but are not lined up as one; \
                       centre them, with a space between the holes";
const SIDEWAYS: &str = "it seems to be a triangle or a hexagon whose lines of holes run down the page; \
                        turn it so that they run across";

pub(super) fn lay_out(grid: Grid, asked: Option<Lattice>) -> Result<Problem, String> {
    let (rows, lattice) = match (grid.layout, asked) {
        (Layout::Square, Some(Lattice::Triangular)) => return Err(ALWAYS_SQUARE.to_owned()),
        (Layout::Square, _) => (grid.rows, asked.unwrap_or(Lattice::Square)),
        (Layout::Staggered, None | Some(Lattice::Triangular)) => (staggered(grid.rows)?, Lattice::Triangular),
        (Layout::Staggered, _) => return Err(STAGGERED.to_owned()),
        (Layout::Aligned, Some(Lattice::Triangular)) => (triangular(grid.rows)?, Lattice::Triangular),
        (Layout::Aligned, None) if could_be_triangular(&grid.rows) => return Err(DOUBTFUL.to_owned()),
        (Layout::Aligned, _) => (square(grid.rows)?, asked.unwrap_or(Lattice::Square)),
    };
    Problem::from_matrix(&rows, lattice).map_err(|error| error.to_string())
}

type Rows = Vec<Vec<i32>>;

fn could_be_triangular(rows: &Rows) -> bool {
    interleaved(rows).is_some() || !matches!(figure(&Shape::of(&holes(rows))), Ok(None))
}

/// Only a staircase may leave out the cells to its right: elsewhere a short row is a slip.
fn square(rows: Rows) -> Result<Rows, String> {
    let is_step = |(above, row): (usize, &Vec<i32>)| {
        row.len() > above && row.iter().enumerate().all(|(column, &cell)| (cell != -1) == (column <= above))
    };
    if rows.len() > 2 && rows.iter().enumerate().all(is_step) { filled_up(rows) } else { Ok(rows) }
}

fn staggered(rows: Rows) -> Result<Rows, String> {
    let shape = Shape::of(&holes(&rows));
    let is_figure = |shape: &Shape| {
        shape.is_regular()
            || (shape.tapers() && shape.centred().is_some_and(|centred| centred.is_like(shape)))
    };
    if shape.height() < 3 || is_figure(&shape) {
        Ok(rows)
    } else if is_figure(&shape.transposed_as_staggered()) {
        Err(SIDEWAYS.to_owned())
    } else if shape.centred().is_some_and(|centred| centred.is_regular()) {
        Err(CROOKED.to_owned())
    } else {
        Ok(rows)
    }
}

/// A shape that is no known figure keeps its columns.
fn triangular(rows: Rows) -> Result<Rows, String> {
    if let Some(holes) = interleaved(&rows) {
        let height = holes.last().map_or(0, |hole| hole.row + 1);
        return staggered(Grid::new(&holes, height, Layout::Staggered)?.rows);
    }
    let mut holes = holes(&rows);
    let shape = Shape::of(&holes);
    match figure(&shape)? {
        None => Ok(rows),
        Some(figure) if figure.is_like(&shape) => filled_up(rows),
        Some(figure) => {
            figure.place(&mut holes);
            Ok(Grid::new(&holes, rows.len(), Layout::Staggered)?.rows)
        }
    }
}

/// The triangle, hexagon or the like that aligned rows stand for, if any.
fn figure(shape: &Shape) -> Result<Option<Shape>, &'static str> {
    if shape.height() < 3 {
        return Ok(None);
    }
    if let Some(regular) = [shape.clone(), shape.sheared()].into_iter().find(Shape::is_regular) {
        return Ok(Some(regular));
    }
    let turned = shape.transposed();
    match (shape.centred(), turned.centred()) {
        (Some(centred), _) if shape.is_stacked() && (centred.is_regular() || centred.tapers()) => {
            Ok(Some(centred))
        }
        (Some(centred), _) if centred.is_regular() => Err(CROOKED),
        (_, Some(centred)) if turned.is_stacked() && centred.is_regular() => Err(SIDEWAYS),
        _ => Ok(None),
    }
}

/// The holes of rows that are staggered by cells off the board, which stand between every two.
fn interleaved(rows: &Rows) -> Option<Vec<Mark>> {
    let filled: Rows = rows.iter().filter(|row| row.iter().any(|&cell| cell != -1)).cloned().collect();
    let mut holes = holes(&filled);
    (filled.len() > 2 && close_up(&mut holes) == Ok(Layout::Staggered)).then_some(holes)
}

fn holes(rows: &Rows) -> Vec<Mark> {
    let cells = rows.iter().enumerate().flat_map(|(row, cells)| {
        cells.iter().enumerate().map(move |(place, &value)| Mark { row, place, value })
    });
    cells.filter(|cell| cell.value != -1).collect()
}

fn filled_up(mut rows: Rows) -> Result<Rows, String> {
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    crate::problem::check_size(rows.len(), width).map_err(|error| error.to_string())?;
    rows.iter_mut().for_each(|row| row.resize(width, -1));
    Ok(rows)
}
