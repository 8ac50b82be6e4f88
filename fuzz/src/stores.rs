//! A store to start from: the released one, with a league.

use std::{fs, path::PathBuf, time::Duration};

use tempfile::TempDir;
use tokio::sync::OnceCell;

use crate::{store::file::Store, tournament::league::LeagueSettings};

/// The path of a new copy, and its folder. The league is `class`, with the anchor `h2`.
pub async fn new_store() -> (PathBuf, TempDir) {
    static BYTES: OnceCell<Vec<u8>> = OnceCell::const_new();
    written(BYTES.get_or_init(with_a_league).await)
}

/// It goes straight into the store, since the service would start the anchor.
async fn with_a_league() -> Vec<u8> {
    let (path, _folder) = written(include_bytes!("../../tests/released/1/store.db"));
    let settings = LeagueSettings {
        rules: Default::default(),
        matches_per_pairing: 2,
        move_time: Duration::from_secs(1),
        agent_memory: 512 << 20,
        closes: None,
    };
    let store = Store::open(&path).unwrap();
    store.create_league("class".into(), settings, vec![("h2".into(), "h2".into())]).await.unwrap();
    // The last connection to close moves the write-ahead log into the file.
    drop(store);
    assert!(!path.with_extension("db-wal").exists());
    fs::read(path).unwrap()
}

fn written(bytes: &[u8]) -> (PathBuf, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("store.db");
    fs::write(&path, bytes).unwrap();
    (path, folder)
}
