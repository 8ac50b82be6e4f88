//! What can go wrong with a store.

use std::{io, path::PathBuf};

use boneyard_proto::status::shortened;
use rusqlite::ErrorCode;
use tonic::Status;

/// A store that cannot be opened, read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StoreError {
    /// The file is something else.
    #[error("{0:?} is not a Boneyard store, and was left untouched")]
    Foreign(PathBuf),
    /// The file's format is a later one.
    #[error("{0:?} was written by a newer Boneyard, and was left untouched; upgrade to open it")]
    Newer(PathBuf),
    /// No tournament has this id.
    #[error("there is no tournament {0} in this store")]
    NoTournament(u64),
    /// The file or its folder may not be written to.
    #[error(
        "the store {0:?} or its folder is read-only; to add to it, make a copy with `boneyard arena backup`"
    )]
    ReadOnly(PathBuf),
    /// Something stored is missing, unreadable or at odds with the rest. The text says what.
    #[error("{0}")]
    Damaged(String),
    /// A backup cannot have this name, for the reason given.
    #[doc(hidden)]
    #[error("{0}; choose another name")]
    BadBackupName(String),
    /// A change that a caller asked for is not allowed.
    #[doc(hidden)]
    #[error("{}", .0.message())]
    Refused(Status),
    /// SQLite or the file system failed.
    #[error("the store failed: {0}")]
    Failed(Box<dyn std::error::Error + Send + Sync>),
}

impl StoreError {
    pub(crate) fn damaged_match(tournament: u64, number: u64) -> Self {
        Self::Damaged(format!("match {number} of tournament {tournament} is damaged in the store"))
    }
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        use rusqlite::Error::{
            FromSqlConversionFailure, IntegralValueOutOfRange, InvalidColumnType, Utf8Error,
        };

        let is_nonsense = matches!(
            error,
            FromSqlConversionFailure(..)
                | IntegralValueOutOfRange(..)
                | InvalidColumnType(..)
                | Utf8Error(..)
        );
        if is_nonsense || error.sqlite_error_code() == Some(ErrorCode::DatabaseCorrupt) {
            return Self::Damaged(format!("the store is damaged: {error}"));
        }
        Self::Failed(error.into())
    }
}

impl From<io::Error> for StoreError {
    fn from(error: io::Error) -> Self {
        Self::Failed(error.into())
    }
}

impl From<StoreError> for Status {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::Refused(status) => status,
            StoreError::NoTournament(_) => Self::not_found(error.to_string()),
            StoreError::ReadOnly(_) => Self::failed_precondition(shortened(error)),
            StoreError::Damaged(_) => Self::data_loss(shortened(error)),
            _ => Self::internal(shortened(error)),
        }
    }
}
