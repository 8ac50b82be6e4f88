//! Opening the store's file, and working on it.

use std::{
    fs::{self, File},
    os::unix::fs::OpenOptionsExt,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use parking_lot::Mutex;
use rusqlite::{Connection, ErrorCode, TransactionBehavior};
use rusqlite_migration::{M, Migrations};

use super::{error::StoreError, lock::Locks};

/// One step for each format version. A released step is never edited.
const MIGRATIONS: &[M] = &[M::up(include_str!("1.sql"))];
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"Bone");

/// How long a write waits for another process's.
const BUSY_TIMEOUT: Duration = Duration::from_secs(30);

/// An open store. Clones share one connection.
#[derive(Clone, Debug)]
pub struct Store {
    connection: Arc<Mutex<Connection>>,
    locks: Arc<Locks>,
    logs: PathBuf,
}

impl Store {
    /// Opens the store at `path`, and creates it and its folder if need be.
    pub fn open(path: &Path) -> Result<Self, StoreError> {
        // An absolute path is also never one of SQLite's special names, such as `:memory:`.
        let path = std::path::absolute(path)?;
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        // It holds the seeds, so a new one is for its owner alone. SQLite reports any failure again.
        let _ = File::options().write(true).create_new(true).mode(0o600).open(&path);
        let mut connection = Connection::open(&path)?;
        connection.busy_timeout(BUSY_TIMEOUT)?;
        check_format(&connection, &path)?;

        let locks = Locks::beside(&path)?;
        let _alone = locks.opening()?;
        connection.pragma_update(None, "journal_mode", "WAL")?;
        // With WAL, a power cut can then lose the last results, but cannot damage the file.
        connection.pragma_update(None, "synchronous", "NORMAL")?;
        connection.pragma_update(None, "foreign_keys", true)?;
        // A transaction that turns from reading to writing would fail at once instead of waiting.
        connection.set_transaction_behavior(TransactionBehavior::Immediate);
        Migrations::from_slice(MIGRATIONS)
            .to_latest(&mut connection)
            .map_err(|error| StoreError::Failed(error.into()))?;
        let mut logs = path.into_os_string();
        logs.push("-logs");
        Ok(Self { connection: Arc::new(Mutex::new(connection)), locks: Arc::new(locks), logs: logs.into() })
    }

    /// The folder for what a tournament's started agents print. It exists once one of them has.
    #[doc(hidden)]
    pub fn logs_of(&self, tournament: u64) -> PathBuf {
        self.logs.join(tournament.to_string())
    }

    pub(crate) fn logs_of_games(&self) -> PathBuf {
        self.logs.join("games")
    }

    /// Runs `work` off the async runtime.
    pub(super) async fn with<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Connection, &Locks) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        let (connection, locks) = (self.connection.clone(), self.locks.clone());
        // A panic rolls its transaction back, so the connection stays usable.
        let work = move || work(&mut connection.lock(), &locks);
        tokio::task::spawn_blocking(work).await.map_err(|error| StoreError::Failed(error.into()))?
    }
}

/// Refuses a file that is not ours to change, before anything is written to it.
fn check_format(connection: &Connection, path: &Path) -> Result<(), StoreError> {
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

/// SQLite's integers are signed. Nothing stored is that large, so a larger bound can be cut down.
pub(super) fn bound(number: u64) -> i64 {
    number.try_into().unwrap_or(i64::MAX)
}
