//! The ways in which a search is cut short.

/// Why a search ended without deciding.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stop {
    /// Its deadline came, or its caller left.
    Told,
    Memory,
    MaxNodes,
    GaveUp,
    /// A count passed 128 bits.
    Overflow,
}
