//! What can go wrong with a store.

use std::{io, path::PathBuf};

use boneyard_proto::status::shortened;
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
    /// SQLite or the file system failed, or a stored value makes no sense.
    #[error("the store failed: {0}")]
    Failed(Box<dyn std::error::Error + Send + Sync>),
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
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
            StoreError::NoTournament(_) => Self::not_found(error.to_string()),
            _ => Self::internal(shortened(error)),
        }
    }
}
