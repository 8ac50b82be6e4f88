//! The rules of a league, as pure functions: what it takes, what it plays next, and its table.

pub(crate) mod admission;
pub(crate) mod plan;
pub(crate) mod table;
#[cfg(test)]
mod tests;
