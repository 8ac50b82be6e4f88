//! File locks that tell which tournaments are running. The system releases a lock when its
//! process dies, so unlike a flag in the database it is never stale.

use std::{
    fmt::Display,
    fs::{self, DirBuilder, File, TryLockError},
    io::{self, ErrorKind},
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
};

use super::paths::with_ending;

/// The folder `STORE-locks`.
#[derive(Debug)]
pub(super) struct Locks(PathBuf);

/// The right to play one tournament, or one league.
#[derive(Debug)]
pub(crate) struct RunLock {
    _file: File,
}

impl Locks {
    pub(super) fn beside(store: &Path) -> Self {
        Self(with_ending(store, "-locks"))
    }

    /// Waits until no other process is creating or migrating the store. The lock ends with the file.
    pub(super) fn opening(&self) -> io::Result<File> {
        // Whoever can open a lock can also hold it.
        DirBuilder::new().recursive(true).mode(0o700).create(&self.0)?;
        let file = File::create(self.0.join("open"))?;
        file.lock()?;
        Ok(file)
    }

    /// `None` if another run holds it.
    pub(super) fn claim(&self, id: impl Display + Copy) -> io::Result<Option<RunLock>> {
        let file = File::create(self.0.join(id.to_string()))?;
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Some(RunLock { _file: file })),
                Err(TryLockError::Error(error)) => return Err(error),
                Err(TryLockError::WouldBlock) if self.is_claimed(id)? => return Ok(None),
                // Someone was only looking.
                Err(TryLockError::WouldBlock) => std::thread::yield_now(),
            }
        }
    }

    /// Removes the file of a tournament that has ended for good. Any sooner, one process could lock the old file and
    /// another a new one.
    pub(super) fn retire(&self, id: u64) {
        // A file left behind is harmless.
        let _ = fs::remove_file(self.0.join(id.to_string()));
    }

    pub(super) fn is_claimed(&self, id: impl Display) -> io::Result<bool> {
        match File::open(self.0.join(id.to_string())).map(|file| file.try_lock_shared()) {
            Ok(Ok(())) => Ok(false),
            Ok(Err(TryLockError::WouldBlock)) => Ok(true),
            // One who may only read the store cannot always see its locks.
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::PermissionDenied) => {
                Ok(false)
            }
            Ok(Err(TryLockError::Error(error))) | Err(error) => Err(error),
        }
    }
}
