//! File locks that tell which tournaments are running. The system releases a lock when its
//! process dies, so unlike a flag in the database it is never stale.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
};

/// The folder `STORE-locks`.
#[derive(Debug)]
pub(super) struct Locks(PathBuf);

/// The right to play one tournament.
#[derive(Debug)]
pub(crate) struct RunLock {
    _file: File,
}

impl Locks {
    pub(super) fn beside(store: &Path) -> io::Result<Self> {
        // Processes that reach the store through different links must agree on the folder.
        let mut folder = store.canonicalize()?.into_os_string();
        folder.push("-locks");
        fs::create_dir_all(&folder)?;
        Ok(Self(folder.into()))
    }

    /// Waits until no other process is creating or migrating the store. The lock ends with the file.
    pub(super) fn opening(&self) -> io::Result<File> {
        let file = File::create(self.0.join("open"))?;
        file.lock()?;
        Ok(file)
    }

    /// `None` if another run holds it.
    pub(super) fn claim(&self, id: u64) -> io::Result<Option<RunLock>> {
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

    /// Removes the file of a complete tournament. Any sooner, one process could lock the old file and
    /// another a new one.
    pub(super) fn retire(&self, id: u64) {
        // A file left behind is harmless.
        let _ = fs::remove_file(self.0.join(id.to_string()));
    }

    pub(super) fn is_claimed(&self, id: u64) -> io::Result<bool> {
        match File::open(self.0.join(id.to_string())).map(|file| file.try_lock_shared()) {
            Ok(Ok(())) => Ok(false),
            Ok(Err(TryLockError::WouldBlock)) => Ok(true),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
            Ok(Err(TryLockError::Error(error))) | Err(error) => Err(error),
        }
    }
}
