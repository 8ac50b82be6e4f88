//! The outline of a board's holes, and what it is on a triangular lattice.

use super::marks::Mark;

/// Holes as rows and columns, in reading order.
#[derive(Clone)]
pub(super) struct Shape(Vec<(isize, isize)>);

/// The first and last hole of a row.
struct Span {
    row: isize,
    left: isize,
    right: isize,
}

impl Span {
    fn width(&self) -> isize {
        self.right - self.left
    }
}

impl Shape {
    pub fn of(holes: &[Mark]) -> Self {
        Self(holes.iter().map(|hole| (hole.row as isize, hole.place as isize)).collect())
    }

    /// The holes from which this shape was made, each in its new column. No row may have changed.
    pub fn place(&self, holes: &mut [Mark]) {
        let left = self.0.iter().map(|&(_, column)| column).min().unwrap_or(0);
        holes.iter_mut().zip(&self.0).for_each(|(hole, (_, column))| hole.place = column.abs_diff(left));
    }

    pub fn height(&self) -> usize {
        self.spans().len()
    }

    /// Whether one can be slid onto the other.
    pub fn is_like(&self, other: &Self) -> bool {
        self.offsets().eq(other.offsets())
    }

    /// Whether a third of a turn keeps it, as it does a triangle, a regular hexagon and a star.
    pub fn is_regular(&self) -> bool {
        self.is_like(&self.moved(|row, column| (column - row, -row)))
    }

    /// Whether the rows grow by one hole each and then shrink by one, or do only one of these. So do
    /// those of a long hexagon, and of a triangle without its corners.
    pub fn tapers(&self) -> bool {
        let steps: Vec<_> = self.spans().array_windows().map(|[a, b]| b.width() - a.width()).collect();
        steps.iter().all(|step| step.abs() == 1) && steps.iter().rev().is_sorted()
    }

    /// Whether each row lies within the next or around it, as rows do that are aligned left, right or centre.
    pub fn is_stacked(&self) -> bool {
        let is_within = |a: &Span, b: &Span| b.left <= a.left && a.right <= b.right;
        self.spans().array_windows().all(|[a, b]| is_within(a, b) || is_within(b, a))
    }

    /// With the diagonals that ran down to the left running down instead.
    pub fn sheared(&self) -> Self {
        self.moved(|row, column| (row, column + row))
    }

    /// With rows for columns.
    pub fn transposed(&self) -> Self {
        self.moved(|row, column| (column, row))
    }

    /// The same for a staggered drawing, whose columns are half a cell apart.
    pub fn transposed_as_staggered(&self) -> Self {
        self.moved(|row, column| (2 * column - row, column))
    }

    /// With the middles of all rows above each other when they are drawn staggered, if that can be.
    pub fn centred(&self) -> Option<Self> {
        let spans = self.spans();
        // In half cells.
        let middle = |span: &Span| span.left + span.right - span.row;
        let first = spans.first()?;
        let fits = |(span, row): (&Span, isize)| span.row == row && (middle(span) - middle(first)) % 2 == 0;
        let shift = |row: isize| (middle(first) - middle(&spans[row.abs_diff(first.row)])) / 2;
        spans.iter().zip(first.row..).all(fits).then(|| self.moved(|row, column| (row, column + shift(row))))
    }

    fn moved(&self, to: impl Fn(isize, isize) -> (isize, isize)) -> Self {
        let mut holes: Vec<_> = self.0.iter().map(|&(row, column)| to(row, column)).collect();
        holes.sort_unstable();
        Self(holes)
    }

    fn offsets(&self) -> impl Iterator<Item = (isize, isize)> {
        self.0.iter().map(|(row, column)| (row - self.0[0].0, column - self.0[0].1))
    }

    fn spans(&self) -> Vec<Span> {
        let rows = self.0.chunk_by(|hole, next| hole.0 == next.0);
        rows.map(|row| Span { row: row[0].0, left: row[0].1, right: row[row.len() - 1].1 }).collect()
    }
}
