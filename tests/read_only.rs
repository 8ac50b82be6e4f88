//! A store that its reader may not write to, and one that others may not read.

use std::{
    fs,
    os::unix::{
        fs::{MetadataExt, PermissionsExt},
        process::CommandExt,
    },
};

use crate::scratch::{BINARY, Finished, Running, Scratch};

const NOBODY: u32 = 65534;

/// Runs a command on `archive/store.db`. Nothing is read-only to root, so root has another user do it.
pub fn as_reader(scratch: &Scratch, line: &str) -> Finished {
    let binary = scratch.path("boneyard");
    if !binary.exists() {
        // That user may be unable to reach the build's folder.
        scratch.shell(&format!("ln '{BINARY}' . || cp '{BINARY}' .; chmod 755 .; mkdir -m 777 tmp"));
    }
    let mut command = scratch.program(binary.to_str().unwrap(), line.split(' '));
    command.env("BONEYARD_DB", "archive/store.db").env("TMPDIR", scratch.path("tmp"));
    if fs::metadata(scratch.path(".")).unwrap().uid() == 0 {
        command.uid(NOBODY).gid(NOBODY);
    }
    Running::of(&mut command).finish()
}

#[test]
fn a_read_only_store_is_read_whole_and_left_untouched() {
    let scratch = Scratch::new();
    // While a server has the store open, all that is played stays in its log.
    let server = scratch.serve("arena serve");
    scratch.text("arena run h1 h2 --matches 20");
    assert_eq!(scratch.run("arena run h1 h2 --matches 100000000 --deadline 1ms").code, Some(3));
    drop(server);
    scratch.shell("mkdir killed; cp store.db store.db-wal store.db-shm killed");
    let lines =
        ["arena list", "arena show 1", "arena replay 1 19", "arena export 1", "agent train --tournament 1"];
    let expected = lines.map(|line| scratch.text(line));
    assert!(fs::metadata(scratch.path("killed/store.db-wal")).unwrap().len() > 0);

    for files in ["store.db", "killed/store.db killed/store.db-wal", "killed/*"] {
        for (file_mode, folder_mode) in [(444, 555), (666, 555), (444, 777)] {
            let case = format!(
                "mkdir archive; cp {files} archive; chmod {file_mode} archive/*; chmod {folder_mode} archive"
            );
            let contents = || scratch.shell("cksum archive/*; ls -A archive");
            scratch.shell(&case);
            let before = contents();
            for (line, expected) in lines.iter().zip(&expected) {
                let read = as_reader(&scratch, line);
                assert!(read.code == Some(0) && read.out == *expected, "{case}: {line}: {}", read.err);
            }
            for line in ["arena run h1 h2", "arena resume 2"] {
                let refused = as_reader(&scratch, line);
                assert!(
                    refused.code == Some(1) && refused.err.contains("is read-only"),
                    "{case}: {refused:?}"
                );
            }
            assert_eq!(as_reader(&scratch, "arena backup tmp/copy.db").code, Some(0));
            assert!(scratch.text("arena export 1 --db tmp/copy.db") == expected[3]);
            assert_eq!(contents(), before, "{case}");
            assert_eq!(scratch.shell("chmod 755 archive; rm -r archive tmp/copy.db*; ls -A tmp"), "");
        }
    }
}

#[test]
fn a_read_only_store_of_any_older_format_opens() {
    let scratch = Scratch::new();
    // An empty file is the format before the first.
    scratch.shell("touch empty.db");
    let releases = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released")).unwrap();
    for store in
        releases.map(|folder| folder.unwrap().path().join("store.db")).chain([scratch.path("empty.db")])
    {
        scratch.shell(&format!(
            "mkdir archive; cp {store:?} store.db; cp store.db archive; chmod -R a=rX archive"
        ));
        let read = as_reader(&scratch, "arena list --json");
        assert_eq!((read.code, read.out), (Some(0), scratch.text("arena list --json")), "{}", read.err);
        scratch
            .shell(&format!("cmp {store:?} archive/store.db; chmod 755 archive; rm -rf archive store.db*"));
    }
}

#[test]
fn a_store_created_through_a_dangling_link_is_for_its_owner_alone() {
    let scratch = Scratch::new();
    scratch.shell("mkdir disk; ln -s disk/real.db next; ln -s next store.db");
    let _server = scratch.serve_program("sh -c 'umask 0; exec boneyard arena serve --listen 127.0.0.1:0'");
    for name in ["real.db", "real.db-wal", "real.db-shm", "real.db-locks"] {
        let mode = fs::metadata(scratch.path("disk").join(name)).unwrap().permissions().mode();
        assert_eq!(mode & 0o077, 0, "{name}");
    }
}
