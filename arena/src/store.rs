//! The SQLite file that holds tournaments and matches. Several processes may use it at once.

mod backup;
pub(crate) mod error;
pub(crate) mod file;
mod format;
mod games;
pub(crate) mod lock;
pub(crate) mod matches;
mod paths;
mod read_only;
pub(crate) mod runs;
mod tournaments;
mod workers;

#[cfg(test)]
mod tests;
