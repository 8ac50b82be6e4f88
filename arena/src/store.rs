//! The SQLite file that holds tournaments, matches, leagues and users. Several processes may use it at once.

mod backup;
mod columns;
pub(crate) mod error;
pub(crate) mod file;
mod format;
mod games;
mod housekeeping;
pub(crate) mod league_results;
mod leagues;
pub(crate) mod lock;
pub(crate) mod matches;
mod paths;
mod read_only;
pub(crate) mod runs;
mod tournaments;
mod users;
pub(crate) mod versions;
mod workers;

#[cfg(test)]
mod tests;
