//! Reading a store that we may not write to, through a private copy.
//!
//! In place, SQLite would have to create files beside the store or else ignore its `-wal`, and an older format could
//! not be migrated.

use std::{
    env,
    fs::{self, File, Permissions},
    io::{self, ErrorKind, Read},
    os::unix::fs::PermissionsExt,
    path::Path,
    time::SystemTime,
};

use rusqlite::Connection;

use super::{
    error::StoreError,
    format,
    paths::{WAL, with_ending},
};

const WAL_HEADER_BYTES: u64 = 32;
const ATTEMPTS: usize = 10;

/// Whether we may not write to the store or to its folder. `store` is canonical, and `connection` has not read it yet.
pub(super) fn is_read_only(connection: &Connection, store: &Path) -> Result<bool, StoreError> {
    let is_refusal = |error: io::Error| {
        matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem)
    };
    Ok(connection.is_readonly(rusqlite::MAIN_DB)?
        || store.parent().is_some_and(|folder| tempfile::tempfile_in(folder).is_err_and(is_refusal)))
}

/// A connection to an up-to-date copy of `store`. The copy has no name, so it ends with the process.
pub(super) fn open_copy(store: &Path) -> Result<Connection, StoreError> {
    let failed = |error| {
        let problem = format!("it is read-only, and cannot be copied into {:?}: {error}", env::temp_dir());
        StoreError::Failed(problem.into())
    };
    let folder =
        tempfile::Builder::new().permissions(Permissions::from_mode(0o700)).tempdir().map_err(failed)?;
    let copy = folder.path().join("store.db");
    copy_whole(store, &copy).map_err(failed)?;
    let mut connection = Connection::open(&copy)?;
    format::check(&connection, store)?;
    connection.pragma_update(None, "synchronous", "OFF")?;
    // This takes the log into the file, so that the connection needs no other.
    connection.pragma_update(None, "journal_mode", "MEMORY")?;
    format::migrate(&mut connection)?;
    Ok(connection)
}

/// The store's owner may be writing meanwhile. The file only ever gets pages that are in the log, so a copy of the
/// file and a later one of the log are whole together, unless the log was begun again in between.
fn copy_whole(store: &Path, copy: &Path) -> io::Result<()> {
    for _ in 0..ATTEMPTS {
        let before = Generation::of(store)?;
        copy_file(store, copy)?;
        copy_file(&with_ending(store, WAL), &with_ending(copy, WAL))?;
        if Generation::of(store)? == before {
            return Ok(());
        }
    }
    Err(io::Error::other("it keeps changing; ask its owner for a `boneyard arena backup`"))
}

#[derive(PartialEq)]
enum Generation {
    /// SQLite writes a new one whenever it begins the log again.
    LogHeader(Vec<u8>),
    WithoutLog {
        modified: SystemTime,
    },
}

impl Generation {
    fn of(store: &Path) -> io::Result<Self> {
        let mut header = Vec::new();
        if let Some(log) = open_if_there(&with_ending(store, WAL))? {
            log.take(WAL_HEADER_BYTES).read_to_end(&mut header)?;
        }
        Ok(match header.is_empty() {
            true => Self::WithoutLog { modified: fs::metadata(store)?.modified()? },
            false => Self::LogHeader(header),
        })
    }
}

/// A missing file is copied as an empty one. Unlike `fs::copy`, this leaves the copy writable.
fn copy_file(from: &Path, to: &Path) -> io::Result<()> {
    let mut copy = File::create(to)?;
    if let Some(file) = open_if_there(from)? {
        let length = file.metadata()?.len();
        io::copy(&mut file.take(length), &mut copy)?;
    }
    Ok(())
}

fn open_if_there(path: &Path) -> io::Result<Option<File>> {
    match File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        opened => opened.map(Some),
    }
}
