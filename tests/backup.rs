//! `arena backup`, and restoring as the manual says.

use std::{collections::BTreeSet, fs, os::unix::fs::PermissionsExt};

use crate::sandbox::{Sandbox, played};

/// The manual's lines, which put `backup.db` in the place of `store.db`.
fn restoring() -> String {
    let manual = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/arena.md")).unwrap();
    let section = manual.split_once("### Backing up and restoring").unwrap().1;
    section.split("```sh").nth(2).unwrap().split_once("```").unwrap().0.to_owned()
}

fn names(sandbox: &Sandbox) -> BTreeSet<String> {
    let entries = fs::read_dir(sandbox.path(".")).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn a_backup_of_a_running_tournament_is_restored_and_resumed() {
    let sandbox = Sandbox::new();
    let command = "arena run h1 h2 first --matches 1000 --seed 5";
    let server = sandbox.serve("arena serve");
    let client = sandbox.start(&format!("{command} --max-batch 1 --arena {}", server.url));
    let (before, mut expected) = (sandbox.wait_for_matches(20), names(&sandbox));
    let written = sandbox.json("arena backup backup.db");
    expected.insert("backup.db".into());
    assert_eq!(names(&sandbox), expected);
    let file = fs::metadata(sandbox.path("backup.db")).unwrap();
    assert_eq!((file.permissions().mode() & 0o777, Some(file.len())), (0o600, written["bytes"].as_u64()));

    // The kill leaves a log with later matches, which must not reach the restored store.
    let after = sandbox.wait_for_matches(0);
    sandbox.wait_for_matches(after);
    drop((server, client));
    assert!(fs::metadata(sandbox.path("store.db-wal")).unwrap().len() > 0);
    sandbox.shell(&restoring());
    let restored = sandbox.json("arena list")[0].take();
    assert!((before..=after).contains(&played(&restored)) && restored["state"] == "stopped", "{restored}");

    sandbox.text("arena resume 1 --max-batch 4096");
    sandbox.text(command);
    assert!(sandbox.text("arena export 1") == sandbox.text("arena export 2"));
}

#[test]
fn a_backup_overwrites_nothing_and_takes_no_name_that_sqlite_would_mistake() {
    let sandbox = Sandbox::new();
    sandbox.refuses("arena backup backup.db", 2, "there is no store at");
    sandbox.text("arena run h1 h2 --matches 2");
    sandbox.shell("echo mine > notes; ln -s store.db link; ln -s nowhere dangling; touch old.db-wal");
    let before = (names(&sandbox), fs::read(sandbox.path("store.db")).unwrap());
    for (arguments, code, cause) in [
        ("store.db", 2, "exists already"),
        ("notes", 2, "exists already"),
        ("link", 2, "exists already"),
        ("dangling", 2, "exists already"),
        (".", 2, "exists already"),
        ("store.db-wal", 2, "choose another name"),
        ("store.db-journal", 2, "names that end in -journal"),
        ("old.db", 2, "old.db-wal\" for a part of the backup"),
        ("absent/backup.db", 1, "No such file or directory"),
    ] {
        sandbox.refuses(&format!("arena backup {arguments}"), code, cause);
    }
    assert!((names(&sandbox), fs::read(sandbox.path("store.db")).unwrap()) == before);
    assert_eq!(fs::read_to_string(sandbox.path("notes")).unwrap(), "mine\n");

    let server = sandbox.serve("arena serve");
    sandbox.refuses(&format!("arena backup backup.db --arena {}", server.url), 2, "on the server's machine");
}

#[test]
fn a_backup_that_runs_out_of_room_leaves_no_file() {
    let sandbox = Sandbox::new();
    sandbox.text("arena run h1 h2 --matches 1000");
    let before = names(&sandbox);
    let said =
        sandbox.shell("trap '' XFSZ; ulimit -f 100; boneyard arena backup backup.db 2>&1 || echo status $?");
    assert!(said.contains("cannot write the backup") && said.ends_with("status 1\n"), "{said}");
    assert_eq!(names(&sandbox), before);
}

#[test]
fn a_backup_leaves_an_older_store_in_its_format() {
    let sandbox = Sandbox::new();
    fs::copy(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/1/store.db"), sandbox.path("store.db"))
        .unwrap();
    sandbox.text("arena backup backup.db");
    for name in ["store.db", "backup.db"] {
        let store = rusqlite::Connection::open(sandbox.path(name)).unwrap();
        assert_eq!(store.pragma_query_value(None, "user_version", |row| row.get(0)), Ok(1), "{name}");
    }
    assert_eq!(sandbox.text("arena export 1 --db backup.db"), sandbox.text("arena export 1"));
}
