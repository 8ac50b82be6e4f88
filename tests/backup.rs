//! `arena backup`, and restoring as the manual says.

use std::{collections::BTreeSet, fs, os::unix::fs::PermissionsExt};

use crate::scratch::{Scratch, played};

/// The manual's lines, which put `backup.db` in the place of `store.db`.
fn restoring() -> String {
    let manual = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/store.md")).unwrap();
    let section = manual.split_once("## Backing up and restoring").unwrap().1;
    section.split("```sh").nth(2).unwrap().split_once("```").unwrap().0.to_owned()
}

fn names(scratch: &Scratch) -> BTreeSet<String> {
    let entries = fs::read_dir(scratch.path(".")).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn a_backup_of_a_running_tournament_is_restored_and_resumed() {
    let scratch = Scratch::new();
    let command = "arena run h1 h2 first --matches 1000 --seed 5";
    let server = scratch.serve("arena serve");
    let client = scratch.start(&format!("{command} --max-batch 1 --arena {}", server.url));
    let (before, mut expected) = (scratch.wait_for_matches(20), names(&scratch));
    let written = scratch.json("arena backup backup.db");
    expected.insert("backup.db".into());
    assert_eq!(names(&scratch), expected);
    let file = fs::metadata(scratch.path("backup.db")).unwrap();
    assert_eq!((file.permissions().mode() & 0o777, Some(file.len())), (0o600, written["bytes"].as_u64()));

    // The kill leaves a log with later matches, which must not reach the restored store.
    let after = scratch.wait_for_matches(0);
    scratch.wait_for_matches(after);
    drop((server, client));
    assert!(fs::metadata(scratch.path("store.db-wal")).unwrap().len() > 0);
    scratch.shell(&restoring());
    let restored = scratch.json("arena list")[0].take();
    assert!((before..=after).contains(&played(&restored)) && restored["state"] == "stopped", "{restored}");

    scratch.text("arena resume 1 --max-batch 4096");
    scratch.text(command);
    assert!(scratch.text("arena export 1") == scratch.text("arena export 2"));
}

#[test]
fn a_backup_overwrites_nothing_and_takes_no_name_that_sqlite_would_mistake() {
    let scratch = Scratch::new();
    scratch.refuses("arena backup backup.db", 2, "there is no store at");
    scratch.text("arena run h1 h2 --matches 2");
    scratch.shell("echo mine > notes; ln -s store.db link; ln -s nowhere dangling; touch old.db-wal");
    let before = (names(&scratch), fs::read(scratch.path("store.db")).unwrap());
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
        scratch.refuses(&format!("arena backup {arguments}"), code, cause);
    }
    assert!((names(&scratch), fs::read(scratch.path("store.db")).unwrap()) == before);
    assert_eq!(fs::read_to_string(scratch.path("notes")).unwrap(), "mine\n");

    let server = scratch.serve("arena serve");
    scratch.refuses(&format!("arena backup backup.db --arena {}", server.url), 2, "on the server's machine");
}

#[test]
fn a_backup_that_runs_out_of_room_leaves_no_file() {
    let scratch = Scratch::new();
    scratch.text("arena run h1 h2 --matches 1000");
    let before = names(&scratch);
    let said =
        scratch.shell("trap '' XFSZ; ulimit -f 100; boneyard arena backup backup.db 2>&1 || echo status $?");
    assert!(said.contains("cannot write the backup") && said.ends_with("status 1\n"), "{said}");
    assert_eq!(names(&scratch), before);
}

#[test]
fn a_backup_leaves_an_older_store_in_its_format() {
    let scratch = Scratch::new();
    fs::copy(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/1/store.db"), scratch.path("store.db"))
        .unwrap();
    scratch.text("arena backup backup.db");
    for name in ["store.db", "backup.db"] {
        let store = rusqlite::Connection::open(scratch.path(name)).unwrap();
        assert_eq!(store.pragma_query_value(None, "user_version", |row| row.get(0)), Ok(1), "{name}");
    }
    assert_eq!(scratch.json("arena list --db backup.db"), scratch.json("arena list"));
}
