//! The SQLite file that holds tournaments and matches. Several processes may use it at once.

pub(crate) mod error;
pub(crate) mod file;
mod games;
pub(crate) mod lock;
pub(crate) mod matches;
pub(crate) mod runs;
mod tournaments;
mod workers;

#[cfg(test)]
mod tests;
