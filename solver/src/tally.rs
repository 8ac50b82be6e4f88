//! A number of positions or solutions.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tally {
    pub total: u128,
    /// Up to the symmetries that keep the start and the finishes.
    pub distinct: u128,
}
