//! The arrays that many matches are observed as.

use boneyard_dominoes::Rules;
use numpy::{IntoPyArray, PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;

use crate::{
    actions,
    matches::Matches,
    tensor::{self, Tensors},
};

/// So many matches move, and are then observed while they are still in the cache.
pub const AT_A_TIME: usize = 16;

/// The tensors, the action masks and the seats.
pub type Arrays<'py> = (Bound<'py, PyArray2<f32>>, Bound<'py, PyArray2<bool>>, Bound<'py, PyArray1<i64>>);

pub struct Batch {
    tensors: Vec<f32>,
    masks: Vec<bool>,
    seats: Vec<i64>,
    size: usize,
    actions: usize,
    room: Tensors,
}

impl Batch {
    /// With room for exactly `count` matches.
    pub fn new(rules: &Rules, count: usize) -> Self {
        let (size, actions) = (tensor::size(rules), actions::count(rules));
        Self {
            tensors: Vec::with_capacity(count * size),
            masks: vec![false; count * actions],
            seats: Vec::with_capacity(count),
            size,
            actions,
            room: Tensors::new(rules, AT_A_TIME.min(count)),
        }
    }

    /// Adds up to [`AT_A_TIME`] matches. One that is over allows every action, so that a masked softmax stays finite.
    pub fn extend(&mut self, some: &[Matches]) {
        for matches in some {
            let mask = &mut self.masks[self.seats.len() * self.actions..][..self.actions];
            matches.legal.ids().iter().for_each(|&id| mask[usize::from(id)] = true);
            if matches.is_over() {
                mask.fill(true);
            }
            matches.write(matches.seat, &mut self.room);
            self.seats.push(matches.seat as i64);
        }
        self.tensors.extend_from_slice(self.room.take());
    }

    pub fn into_arrays(self, py: Python<'_>) -> PyResult<Arrays<'_>> {
        let count = self.seats.len();
        Ok((
            self.tensors.into_pyarray(py).reshape([count, self.size])?,
            self.masks.into_pyarray(py).reshape([count, self.actions])?,
            self.seats.into_pyarray(py),
        ))
    }
}
