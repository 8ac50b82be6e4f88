//! The store's format: telling it from others, and bringing an older one up to date.

use std::path::Path;

use rusqlite::{Connection, Error::SqlInputError, ErrorCode};
use rusqlite_migration::{Error::RusqliteError, M, Migrations};

use super::error::StoreError;

/// One step for each format version. A released step is never edited.
const MIGRATIONS: &[M] = &[M::up(include_str!("1.sql")), M::up(include_str!("2.sql"))];
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"Bone");

/// Refuses a file that is not ours to change, before anything is written to it.
pub(super) fn check(connection: &Connection, path: &Path) -> Result<(), StoreError> {
    let query = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
                 FROM pragma_application_id, pragma_user_version";
    match connection.query_row(query, [], |row| <(i32, i64, u32)>::try_from(row)) {
        Ok((0, 0, 0)) => Ok(()),
        Ok((APPLICATION_ID, version, _)) if version > MIGRATIONS.len() as i64 => {
            Err(StoreError::Newer(path.to_owned()))
        }
        Ok((APPLICATION_ID, _, _)) => Ok(()),
        Err(error) if error.sqlite_error_code() != Some(ErrorCode::NotADatabase) => Err(error.into()),
        _ => Err(StoreError::Foreign(path.to_owned())),
    }
}

pub(super) fn migrate(connection: &mut Connection) -> Result<(), StoreError> {
    Migrations::from_slice(MIGRATIONS).to_latest(connection).map_err(|error| match error {
        // The whole error would quote every line of the step.
        RusqliteError { err: SqlInputError { msg, .. }, .. } => StoreError::Failed(msg.into()),
        RusqliteError { err, .. } => err.into(),
        other => StoreError::Failed(other.into()),
    })
}
