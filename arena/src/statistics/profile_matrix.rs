//! A symmetric matrix that keeps each row only from its first entry that is not zero, up to the diagonal.
//!
//! Its Cholesky factor has the same shape, so rows of about `w` entries cost `w * w` each, however many there are.

#[derive(Clone)]
pub(super) struct ProfileMatrix(Vec<Vec<f64>>);

/// The lower triangle `L`, where the matrix is `L` times its transpose.
pub(super) struct Factor(Vec<Vec<f64>>);

impl ProfileMatrix {
    /// Zeros, with room for the diagonal and for the entries at these places.
    pub fn new(size: usize, places: impl Iterator<Item = [usize; 2]>) -> Self {
        let mut lengths = vec![1; size];
        for [a, b] in places {
            lengths[a.max(b)] = lengths[a.max(b)].max(a.abs_diff(b) + 1);
        }
        Self(lengths.into_iter().map(|length| vec![0.0; length]).collect())
    }

    pub fn add(&mut self, [a, b]: [usize; 2], value: f64) {
        let row = &mut self.0[a.max(b)];
        let at = row.len() - 1 - a.abs_diff(b);
        row[at] += value;
    }

    /// The matrix must be positive definite.
    pub fn factor(mut self) -> Factor {
        for index in 0..self.0.len() {
            let (done, rest) = self.0.split_at_mut(index);
            let (row, diagonal) = (&mut rest[0], index);
            let first = diagonal + 1 - row.len();
            for (at, above) in done[first..].iter().enumerate() {
                row[at] = solved(above, &row[..at], row[at]);
            }
            let last = row.len() - 1;
            // Rounding may leave nothing of a tiny one.
            row[last] = (row[last] - dot(&row[..last], &row[..last])).max(1e-12).sqrt();
        }
        Factor(self.0)
    }
}

impl Factor {
    /// The `x` for which the matrix times `x` is `vector`.
    pub fn solve(&self, vector: Vec<f64>) -> Vec<f64> {
        let mut x = self.forward(0, vector);
        for (index, row) in self.0.iter().enumerate().rev() {
            let (before, diagonal) = row.split_at(row.len() - 1);
            let value = x[index] / diagonal[0];
            x[index] = value;
            x[index - before.len()..index].iter_mut().zip(before).for_each(|(x, entry)| *x -= entry * value);
        }
        x
    }

    /// `v` times the matrix's inverse times `v`, where `v` is zero but for these entries. Late ones cost least.
    pub fn inverse_form(&self, entries: &[(usize, f64)]) -> f64 {
        let start = entries.iter().map(|&(index, _)| index).min().unwrap_or(self.0.len());
        let mut vector = vec![0.0; self.0.len() - start];
        entries.iter().for_each(|&(index, value)| vector[index - start] += value);
        let y = self.forward(start, vector);
        dot(&y, &y)
    }

    /// The `y` for which `L` times `y` is `vector`. Both are zero before `start`, and are given from there.
    fn forward(&self, start: usize, mut vector: Vec<f64>) -> Vec<f64> {
        for (at, row) in self.0[start..].iter().enumerate() {
            vector[at] = solved(row, &vector[..at], vector[at]);
        }
        vector
    }
}

/// The unknown at a row's diagonal, from those just before it and the row's sum.
fn solved(row: &[f64], known: &[f64], sum: f64) -> f64 {
    let (before, diagonal) = row.split_at(row.len() - 1);
    (sum - dot(before, known)) / diagonal[0]
}

/// Of the two ends, as far back as both go.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().rev().zip(b.iter().rev()).map(|(a, b)| a * b).sum()
}
