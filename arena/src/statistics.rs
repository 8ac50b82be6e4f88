//! What results show, as pure functions.

pub(crate) mod interval;
pub mod paper;
pub(crate) mod pooled;
mod profile_matrix;
pub(crate) mod ratings;
pub(crate) mod sprt;
