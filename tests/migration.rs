//! Bringing a store of the first format up to date.

use std::fs;

use rusqlite::Connection;
use serde_json::Value;

use crate::{
    read_only::as_reader,
    scratch::{Finished, Running, Scratch},
};

const RELEASED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/1");

fn with_old_store() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("store.db", fs::read(format!("{RELEASED}/store.db")).unwrap());
    scratch
}

/// No key may have come or gone in an export.
#[track_caller]
fn assert_same_exports(run: impl Fn(&str) -> Finished) {
    let records = fs::read_to_string(format!("{RELEASED}/stored.jsonl")).unwrap();
    let values =
        |text: &str| text.lines().map(|line| serde_json::from_str(line).unwrap()).collect::<Vec<Value>>();
    let mut exports = values(&records);
    exports.retain(|record| record["command"].as_str().unwrap().starts_with("arena export"));
    assert_eq!(exports.len(), 9);
    for record in exports {
        let Finished { code, out, err } = run(record["command"].as_str().unwrap());
        assert!(
            matches!(code, Some(0 | 3)) && record["prints"] == Value::from(values(&out)),
            "{}: {err}",
            record["command"]
        );
    }
}

/// The format of a whole store, and its tables. It opens a copy, since opening mends what a kill has left.
fn layout(scratch: &Scratch) -> (u32, String) {
    scratch.shell("rm -rf copy; mkdir copy; cp store.db copy; [ ! -e store.db-wal ] || cp store.db-wal copy");
    let copy = Connection::open(scratch.path("copy/store.db")).unwrap();
    assert_eq!(
        copy.pragma_query_value(None, "integrity_check", |row| row.get::<_, String>(0)).unwrap(),
        "ok"
    );
    let select =
        "SELECT user_version, (SELECT group_concat(sql) FROM sqlite_schema) FROM pragma_user_version";
    copy.query_row(select, [], |row| row.try_into()).unwrap()
}

#[test]
fn the_first_format_migrates_with_every_export_unchanged() {
    let scratch = with_old_store();
    assert_eq!(layout(&scratch).0, 1);
    // Whichever comes first migrates it, and the others wait.
    let racers: Vec<Running> = (0..4).map(|_| scratch.start("arena list --json")).collect();
    for finished in racers.into_iter().map(Running::finish) {
        assert_eq!(finished.code, Some(0), "{}", finished.err);
    }
    assert_same_exports(|line| scratch.run(line));

    let fresh = Scratch::new();
    fresh.add_user("ann", "player");
    assert_eq!(layout(&scratch), layout(&fresh));
    assert_eq!(scratch.json("arena games").as_array().unwrap().len(), 2);
    scratch.text("league create class --matches 1");
    scratch.text("league add class h1");
    assert_same_exports(|line| scratch.run(line));
}

#[test]
fn a_kill_anywhere_in_the_migration_leaves_the_store_whole() {
    let finished = with_old_store();
    let old = layout(&finished);
    finished.text("arena list");
    let new = layout(&finished);

    // The system kills a process at the write that takes a file past the limit.
    let (mut within_the_transaction, mut after_it) = (0, 0);
    for kibibytes in (2..).step_by(9) {
        let scratch = with_old_store();
        let script = format!("ulimit -c 0 -f {kibibytes}; exec boneyard arena list");
        let killed = Running::of(&mut scratch.program("bash", ["-c", &script])).finish();
        let (log, left) =
            (fs::metadata(scratch.path("store.db-wal")).map_or(0, |log| log.len()), layout(&scratch));
        assert!(left == old || left == new, "{kibibytes}: {left:?}");
        assert_same_exports(|line| scratch.run(line));
        assert_eq!(layout(&scratch), new);
        match killed.code {
            Some(0) => break,
            None if left == new => after_it += 1,
            None => within_the_transaction += u32::from(log > 0),
            Some(_) => panic!("{kibibytes}: {killed:?}"),
        }
    }
    assert!(within_the_transaction >= 3 && after_it >= 1, "{within_the_transaction} and {after_it}");
}

#[test]
fn a_migration_that_fails_says_why_in_a_line_and_changes_nothing() {
    let scratch = with_old_store();
    let old = layout(&scratch);
    let said = scratch.shell("trap '' XFSZ; ulimit -f 40; boneyard arena list 2>&1 || echo status $?");
    assert!(said.contains("cannot open") && said.ends_with("disk I/O error\nstatus 1\n"), "{said}");
    assert_eq!(layout(&scratch), old);

    Connection::open(scratch.path("store.db")).unwrap().execute("CREATE TABLE versions (mine)", []).unwrap();
    let (own, refused) = (layout(&scratch), scratch.run("arena list"));
    assert!(
        refused.err.contains("versions already exists") && refused.err.lines().count() == 1,
        "{refused:?}"
    );
    assert_eq!(layout(&scratch), own);
}

#[test]
fn the_first_format_is_listed_and_exported_from_a_read_only_folder() {
    let scratch = with_old_store();
    scratch.shell("mkdir archive; cp store.db archive; chmod -R a=rX archive");
    assert_same_exports(|line| as_reader(&scratch, line));
    for line in ["arena list", "arena games", "arena export 3 --csv"] {
        assert_eq!(as_reader(&scratch, line).out, scratch.text(line));
    }
    for line in ["arena label 2 text", "arena close 1", "arena delete 2", "user add ann --role admin"] {
        let refused = as_reader(&scratch, line);
        assert!(refused.code == Some(1) && refused.err.contains("is read-only"), "{line}: {refused:?}");
    }
    let left = scratch
        .shell(&format!("chmod 755 archive; cmp '{RELEASED}/store.db' archive/store.db; ls -A archive"));
    assert_eq!(left, "store.db\n");
}
