//! Cells where the text has them, and the matrix that they make.

use crate::problem::check_size;

/// A board as it was written, before its lattice is settled.
pub(super) struct Grid {
    /// Of -1, 0 and 1. They may differ in length.
    pub rows: Vec<Vec<i32>>,
    pub layout: Layout,
}

/// What the writing says about the lattice.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    /// Nothing: the cells stand in rows and columns.
    Aligned,
    /// The rows were half a cell apart, and have been moved into the columns of a triangular lattice.
    Staggered,
    /// It comes from a game whose boards are all square.
    Square,
}

/// A symbol's place in the text, and its value in a matrix.
pub(super) struct Mark {
    pub row: usize,
    pub place: usize,
    pub value: i32,
}

impl Grid {
    /// `marks` are in reading order, and the leftmost comes into the first column.
    pub fn new(marks: &[Mark], height: usize, layout: Layout) -> Result<Self, String> {
        let places = marks.iter().map(|mark| mark.place);
        let (left, right) = places.clone().min().zip(places.max()).ok_or("it has no pegs or holes")?;
        // Checked here, since a few far-flung symbols would otherwise make a huge matrix.
        check_size(height, right - left + 1).map_err(|error| error.to_string())?;
        let mut rows = vec![vec![-1; right - left + 1]; height];
        marks.iter().for_each(|mark| rows[mark.row][mark.place - left] = mark.value);
        Ok(Self { rows, layout })
    }

    /// Whether it could be a shape alone, with 1 for a hole and 0 for the cells around the board.
    pub fn could_be_a_mask(&self) -> bool {
        let count = |value: i32| self.rows.iter().flatten().filter(|&&cell| cell == value).count();
        let outer_rows = [self.rows.first(), self.rows.last()].into_iter().flatten();
        let mut corners = outer_rows.flat_map(|row| [row.first(), row.last()]);
        self.layout != Layout::Square
            && (count(-1) == 0 && count(0) > 1 && count(1) > 0)
            && corners.any(|corner| corner == Some(&0))
    }
}

/// Turns places in the text into columns, whatever the space between cells. Returns how the rows lay, or
/// the first that is neither aligned nor staggered.
pub(super) fn close_up(marks: &mut [Mark]) -> Result<Layout, usize> {
    let neighbours = marks.array_windows().filter(|[left, right]| left.row == right.row);
    let pitch = neighbours.map(|[left, right]| right.place - left.place).min().unwrap_or(1);
    let misfit = |shift: usize| {
        let offset = |mark: &Mark| (mark.place + shift * mark.row) % pitch;
        marks.iter().find(|mark| offset(mark) != offset(&marks[0])).map(|mark| mark.row)
    };
    let shift = match misfit(0) {
        None => 0,
        Some(_) if pitch.is_multiple_of(2) && misfit(pitch / 2).is_none() => pitch / 2,
        Some(row) => return Err(row),
    };
    marks.iter_mut().for_each(|mark| mark.place = (mark.place + shift * mark.row) / pitch);
    Ok(if shift > 0 { Layout::Staggered } else { Layout::Aligned })
}
