//! Opening the store's file, and working on it.

use std::{
    fs::{self, File},
    io,
    os::unix::fs::OpenOptionsExt,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use parking_lot::Mutex;
use rusqlite::{Connection, Transaction, TransactionBehavior};

use super::{error::StoreError, format, lock::Locks, paths::with_ending, read_only};
use crate::blocking::spawn_blocking;
use crate::tournament::tally::Tally;

/// How long a write waits for another process's.
const BUSY_TIMEOUT: Duration = Duration::from_secs(30);

type SharedConnection = Arc<Mutex<Connection>>;

/// An open store. Clones share its connections.
#[derive(Clone, Debug)]
pub struct Store {
    path: PathBuf,
    /// Apart from the writer, so that neither waits for the other.
    reader: SharedConnection,
    /// `None` if the store is read-only.
    writer: Option<SharedConnection>,
    locks: Arc<Locks>,
    /// It grows within the write that stores the matches, since whoever awaits that may be dropped.
    pub(super) tally: Arc<Mutex<Tally>>,
}

impl Store {
    /// Opens the store at `path`, and creates it and its folder if need be. If the file or its folder is read-only,
    /// the store can be read as it is now, and refuses every change.
    pub fn open(path: &Path) -> Result<Self, StoreError> {
        // An absolute path is also never one of SQLite's special names, such as `:memory:`.
        let path = std::path::absolute(path)?;
        create_if_missing(&path)?;
        // Processes that reach the store through different links must agree on what lies beside it.
        let file = path.canonicalize()?;
        let (mut connection, locks) = (connect(&file)?, Locks::beside(&file));
        let (reader, writer) = if read_only::is_read_only(&connection, &file)? {
            (read_only::open_copy(&file)?, None)
        } else {
            format::check(&connection, &path)?;
            let _alone = locks.opening()?;
            prepare_to_write(&mut connection)?;
            (connect(&file)?, Some(connection))
        };
        let share = |connection| Arc::new(Mutex::new(connection));
        Ok(Self {
            path,
            reader: share(reader),
            writer: writer.map(share),
            locks: Arc::new(locks),
            tally: Arc::default(),
        })
    }

    /// The matches that it has stored since it was opened.
    pub(crate) fn tally(&self) -> Tally {
        *self.tally.lock()
    }

    /// The folder for what a tournament's started agents print. It exists once one of them has.
    #[doc(hidden)]
    pub fn logs_of(&self, tournament: u64) -> PathBuf {
        with_ending(&self.path, "-logs").join(tournament.to_string())
    }

    /// A version has one log for all its tournaments, so that weeks of them take no more room than one.
    pub(crate) fn logs_of_version(&self, version: u64) -> PathBuf {
        with_ending(&self.path, "-logs").join("versions").join(version.to_string())
    }

    /// The folder in which submissions are built.
    #[doc(hidden)]
    pub fn builds_folder(&self) -> PathBuf {
        with_ending(&self.path, "-builds")
    }

    pub(crate) fn logs_of_games(&self) -> PathBuf {
        with_ending(&self.path, "-logs").join("games")
    }

    /// Runs `work`, which changes nothing, off the async runtime.
    pub(super) async fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Connection, &Locks) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        self.run_on(self.reader.clone(), work).await
    }

    /// Runs `work` off the async runtime.
    pub(super) async fn write<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Connection, &Locks) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        let writer = self.writer.clone().ok_or_else(|| StoreError::ReadOnly(self.path.clone()))?;
        self.run_on(writer, work).await
    }

    /// Runs `work` in a transaction that outlasts a power cut. Unlike a match, what people ask for cannot be had again.
    pub(super) async fn change<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Transaction) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        self.write(|connection, _| {
            connection.pragma_update(None, "synchronous", "FULL")?;
            let changed = connection.transaction().map_err(StoreError::from).and_then(|transaction| {
                let answer = work(&transaction)?;
                Ok(transaction.commit().map(|()| answer)?)
            });
            connection.pragma_update(None, "synchronous", "NORMAL")?;
            changed
        })
        .await
    }

    async fn run_on<T: Send + 'static>(
        &self,
        connection: SharedConnection,
        work: impl FnOnce(&mut Connection, &Locks) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        let locks = self.locks.clone();
        // A panic rolls its transaction back, so the connection stays usable.
        let work = move || work(&mut connection.lock(), &locks);
        spawn_blocking(work).await.map_err(|error| StoreError::Failed(error.into()))?
    }
}

/// A store holds the seeds, so a new one is for its owner alone. SQLite gives its own files the same mode.
fn create_if_missing(path: &Path) -> io::Result<()> {
    // Closing a file that exists would release the locks that this process's other connections have on it.
    if !path.try_exists()? {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        // `create_new` would refuse a link to a file that is yet to be.
        File::options().append(true).create(true).mode(0o600).open(path)?;
    }
    Ok(())
}

pub(super) fn connect(file: &Path) -> rusqlite::Result<Connection> {
    let connection = Connection::open(file)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    Ok(connection)
}

fn prepare_to_write(connection: &mut Connection) -> Result<(), StoreError> {
    // So that deleting gives room back. Only a file that is still empty takes it.
    if connection.pragma_query_value(None, "page_count", |row| row.get::<_, u64>(0))? == 0 {
        connection.pragma_update(None, "auto_vacuum", "INCREMENTAL")?;
    }
    connection.pragma_update(None, "journal_mode", "WAL")?;
    // With WAL, a power cut can then lose the last results, but cannot damage the file.
    connection.pragma_update(None, "synchronous", "NORMAL")?;
    connection.pragma_update(None, "foreign_keys", true)?;
    // A transaction that turns from reading to writing would fail at once instead of waiting.
    connection.set_transaction_behavior(TransactionBehavior::Immediate);
    format::migrate(connection)
}

/// SQLite's integers are signed. Nothing stored is that large, so a larger bound can be cut down.
pub(super) fn bound(number: u64) -> i64 {
    number.try_into().unwrap_or(i64::MAX)
}
