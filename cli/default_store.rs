//! Where the store is, unless a command names one.

use std::{env, path::PathBuf};

/// `None` if there is no home folder.
pub fn path() -> Option<PathBuf> {
    let named = env::var_os("BONEYARD_DB").filter(|path| !path.is_empty()).map(PathBuf::from);
    named.or_else(|| Some(directories::BaseDirs::new()?.data_dir().join("boneyard/boneyard.db")))
}
