//! Copying a store that may be in use into one file.

use std::{fs::File, os::unix::ffi::OsStrExt, path::Path};

use super::{
    error::StoreError,
    file::{Store, connect},
    format,
    paths::{SQLITE_ENDINGS, with_ending},
    read_only,
};

impl Store {
    /// Writes all that `store` holds at this moment to a new file, which appears only once it is whole. It does not
    /// bring an older store up to date, so the release that wrote it can still open both.
    #[doc(hidden)]
    pub fn back_up(store: &Path, path: &Path) -> Result<(), StoreError> {
        let (file, path) = (store.canonicalize()?, std::path::absolute(path)?);
        check_free(&path)?;
        let mut connection = connect(&file)?;
        if read_only::is_read_only(&connection, &file)? {
            connection = read_only::open_copy(&file)?;
        }
        format::check(&connection, store)?;
        let folder = path.parent().unwrap_or(&path);
        // It is for its owner alone, and SQLite keeps the mode of a file that is there and empty.
        let draft = tempfile::Builder::new().prefix("backup-").suffix(".partial").tempfile_in(folder)?;
        // The cast lets a name through that is not UTF-8.
        connection.execute("VACUUM INTO CAST(? AS TEXT)", [draft.path().as_os_str().as_bytes()])?;
        draft.as_file().sync_all()?;
        draft.persist_noclobber(&path).map_err(|refusal| refusal.error)?;
        Ok(File::open(folder)?.sync_all()?)
    }
}

/// SQLite would mix a backup up with a `-wal` beside it, or with the database whose `-wal` it seems to be.
fn check_free(path: &Path) -> Result<(), StoreError> {
    let refuse = |problem| Err(StoreError::BadBackupName(problem));
    let exists = |path: &Path| path.symlink_metadata().is_ok();
    if exists(path) {
        return refuse(format!("{path:?} exists already, and was left untouched"));
    }
    for ending in SQLITE_ENDINGS {
        let side_file = with_ending(path, ending);
        if exists(&side_file) {
            return refuse(format!("SQLite would take {side_file:?} for a part of the backup"));
        }
        if path.as_os_str().as_bytes().ends_with(ending.as_bytes()) {
            return refuse(format!("SQLite keeps names that end in {ending} for itself"));
        }
    }
    Ok(())
}
