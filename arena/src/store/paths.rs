//! The names of what lies beside a store.

use std::path::{Path, PathBuf};

/// SQLite's write-ahead log, which holds the latest changes.
pub(super) const WAL: &str = "-wal";
/// The endings of all the files that SQLite takes for parts of the database that they are named after.
pub(super) const SQLITE_ENDINGS: [&str; 3] = [WAL, "-shm", "-journal"];

pub(super) fn with_ending(store: &Path, ending: &str) -> PathBuf {
    let mut name = store.as_os_str().to_owned();
    name.push(ending);
    name.into()
}
