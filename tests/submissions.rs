//! What becomes of a folder that is submitted to a league.

use std::{fs, os::unix::net::UnixListener, time::UNIX_EPOCH};

use boneyard_proto::league::v1::{
    File, Folder, SubmitRequest, league_service_client::LeagueServiceClient, submit_request::Code,
};
use serde_json::json;

use crate::{
    leagues::{QUICK, bot, gate, states, table},
    scratch::Scratch,
    stdio::FIRST,
};

fn with_league() -> Scratch {
    let scratch = Scratch::new();
    scratch.text(&format!("league create class {QUICK} --matches 2"));
    scratch
}

#[test]
fn the_owner_of_a_broken_version_is_told_why_and_the_last_good_one_stays() {
    let scratch = with_league();
    bot(&scratch, "ann", "echo warming up >&2; . ./made.sh", &format!("echo '{FIRST}' >made.sh"));
    scratch.text("league submit class ann");
    assert!(scratch.text("league log class ann").contains("in play:\n    warming up"));
    assert!(!scratch.path("ann/made.sh").exists());

    for (script, build, why, log) in [
        (
            FIRST,
            "printf 'bot.c:%s: no such type' 7; exit 2",
            "its build failed. It exited with status 2",
            "bot.c:7",
        ),
        ("echo no $PWD/model >&2; exit 3", "", "did not pass the check: it ended before", "no model"),
        (
            "echo oops >&2; echo ready; while read -r l; do echo 99; done",
            "",
            "did not pass the check",
            "oops",
        ),
    ] {
        bot(&scratch, "ann", script, build);
        let finished = scratch.run("league submit class ann");
        assert!(finished.code == Some(1) && finished.out.contains(why), "{finished:?}");
        assert_eq!(scratch.text("league log class ann"), finished.out);
        assert_eq!(finished.out.matches(log).count(), 1, "{}", finished.out);
    }
    for (manifest, why) in [
        ("agent = stdio:sh bot.sh", "line 1"),
        ("build = 'make'", "missing field `agent`"),
        ("agent = 'h2'", "must be a stdio: or cmd: command"),
    ] {
        scratch.write("ann/boneyard.toml", manifest);
        scratch.refuses("league submit class ann", 2, why);
    }
    scratch.write("ann/boneyard.toml", b"agent = 'stdio:sh caf\xe9.sh'");
    scratch.refuses("league submit class ann", 2, "in boneyard.toml is not UTF-8");
    fs::remove_file(scratch.path("ann/boneyard.toml")).unwrap();
    scratch.refuses("league submit class ann", 2, "there is no boneyard.toml in the folder; write one");
    scratch.refuses("league submit class ann/bot.sh", 2, "is no folder or zip archive");
    scratch.refuses("league submit class nowhere", 2, "cannot read \"nowhere\"");
    assert_eq!(states(&scratch, "ann"), json!(["played", "failed", "failed", "failed"]));
    assert_eq!(table(&scratch), ["ann v1: 2", "h2 v1: 2"]);
}

#[test]
fn code_that_failed_for_what_the_machine_lacked_can_be_submitted_again_unchanged() {
    let scratch = with_league();
    let [compiler, library] =
        ["compiler", "library"].map(|name| format!("test -e '{}'", scratch.path(name).display()));
    // Its first start is the check, and only later ones need the library.
    bot(&scratch, "ann", &format!("[ ! -e ran ] || {library} || exit; touch ran; {FIRST}"), &compiler);
    assert!(scratch.run("league submit class ann").out.contains("ann v1 failed: its build failed"));
    scratch.write("compiler", "");
    assert!(scratch.run("league submit class ann").out.contains("ann v1 failed: it was withdrawn"));
    scratch.write("library", "");
    scratch.text("league submit class ann");
    assert_eq!(table(&scratch), ["ann v2: 2", "h2 v1: 2"]);
}

#[test]
fn what_is_left_out_of_a_folder_makes_no_new_version() {
    let scratch = with_league();
    bot(&scratch, "ann", FIRST, "");
    // As Notepad and an old editor save them.
    scratch.write("ann/.gitignore", b"\xef\xbb\xbf*.log\r\n# caf\xe9\r\n/venv/\r\n!/venv/kept\r\n");
    scratch.write("ann/data/.gitignore", "!kept.log");
    scratch.write("ann/data/kept.log", "");
    // A list above the folder is not the submission's.
    scratch.write(".gitignore", "*.sh");
    let first = scratch.json("league submit class ann");

    for name in [".git/HEAD", "data/.hg/store", ".SVN/entries", "run.log", "data/run.log", "venv/kept"] {
        scratch.write(&format!("ann/{name}"), "secret");
    }
    scratch.write("ann/my env/pyvenv.cfg", "");
    scratch.shell("ln -s /bin/sh ann/venv/sh; ln -s /bin/sh 'ann/my env/python'; touch ann/bot.sh");
    let again = scratch.json("league submit class ann/. --as ANN");
    assert_eq!([&first["is_new"], &again["is_new"]], [true, false]);
    assert_eq!([&again["hash"], &again["tournaments"]], [&first["hash"], &json!([1])]);
    scratch.text("league fetch class ann --out copy");
    assert_eq!(
        scratch.shell("cd copy; find . -type f | LC_ALL=C sort | xargs"),
        "./.gitignore ./boneyard.toml ./bot.sh ./data/.gitignore ./data/kept.log\n"
    );

    scratch.write("ann/.gitignore", "*.toml");
    scratch.refuses("league submit class ann", 2, ".gitignore leaves out boneyard.toml");
    scratch.write("ann/.gitignore", b"caf\xe9.txt");
    scratch.refuses("league submit class ann", 2, "in \".gitignore\" is not UTF-8");
}

#[test]
fn a_folder_with_a_link_a_pipe_or_too_much_is_refused() {
    let scratch = with_league();
    for (making, why) in [
        ("ln -s ../store.db odd", "\"odd\" is a link or a device"),
        ("ln -s .. odd", "\"odd\" is a link or a device"),
        ("mkfifo .gitignore", "\".gitignore\" is a link or a device"),
        ("dd if=/dev/null of=odd bs=1048576 seek=16 2>&1", "16 MiB, which it passes at \"odd\""),
        ("mkdir odd; cd odd; seq 999 | xargs touch", "at most 1000 files"),
        ("seq 100000 >.gitignore", "at most 256 KiB"),
    ] {
        bot(&scratch, "ann", FIRST, "");
        scratch.shell(&format!("cd ann; {making}"));
        scratch.refuses("league submit class ann", 2, why);
        fs::remove_dir_all(scratch.path("ann")).unwrap();
    }
    bot(&scratch, "ann", FIRST, "");
    let _socket = UnixListener::bind(scratch.path("ann/odd")).unwrap();
    scratch.refuses("league submit class ann", 2, "\"odd\" is a link or a device");
    scratch.refuses("league history class ann", 2, "no entry");
}

#[test]
fn a_build_of_several_lines_runs_as_windows_saves_it() {
    let scratch = with_league();
    scratch.write("ann/source", FIRST);
    scratch.write(
        "ann/boneyard.toml",
        "agent = 'stdio:sh bot.sh'\r\nbuild = '''\r\ncp source bot.sh\r\ntrue\r\n'''\r\n",
    );
    assert_eq!(scratch.json("league submit class ann")["state"], "played");
}

#[test]
#[cfg(target_os = "linux")]
fn a_build_that_nests_folders_without_end_fails_alone() {
    let scratch = with_league();
    // Made beforehand, since a build is stopped at the first look that finds it too deep.
    scratch.shell("mkdir -p $(yes d/ | head -n 15000 | tr -d '\\n')");
    bot(&scratch, "ann", FIRST, &format!("mv '{}' .", scratch.path("d").display()));
    let finished = scratch.run("league submit class ann");
    assert!(
        finished.code == Some(1) && finished.out.contains("a folder that cannot be read"),
        "{finished:?}"
    );
    assert_eq!(scratch.shell("find store.db-builds -name d -prune"), "");
}

#[test]
fn the_builds_of_versions_that_will_not_play_again_are_cleared() {
    let scratch = with_league();
    for (mark, script) in [FIRST, FIRST, FIRST, "exit 1", FIRST].iter().enumerate() {
        bot(&scratch, "ann", script, &format!("echo {} >mark", mark + 1));
        scratch.run("league submit class ann");
    }
    assert_eq!(scratch.shell("sort store.db-builds/*/bot/mark | xargs"), "2 3 5\n");
    bot(&scratch, "ann", FIRST, "echo 1 >mark");
    scratch.text("league submit class ann");
    assert_eq!(scratch.shell("sort store.db-builds/*/bot/mark | xargs"), "1 3 5\n");
}

#[test]
fn only_old_builds_are_cleared_from_the_folder_of_builds() {
    let scratch = with_league();
    let locks = ["0".repeat(64), "notes".to_owned()].map(|name| format!("store.db-builds/{name}/lock"));
    for lock in &locks {
        scratch.write(lock, "");
        fs::File::open(scratch.path(lock)).unwrap().set_modified(UNIX_EPOCH).unwrap();
    }
    bot(&scratch, "ann", FIRST, "exit 1");
    assert_eq!(scratch.run("league submit class ann").code, Some(1));
    assert_eq!(locks.map(|lock| scratch.path(&lock).exists()), [false, true]);
}

#[test]
#[ignore = "needs Python"]
fn the_stdio_kit_is_submitted_as_it_is_written_and_so_is_an_archive_of_it() {
    let scratch = with_league();
    scratch.text("agent new stdio ann");
    scratch.text("league submit class ann");
    scratch.shell("python3 -m zipfile -c ann.zip ann");
    assert_eq!(scratch.json("league submit class ann.zip")["is_new"], false);
    assert_eq!(table(&scratch), ["ann v1: 2", "h2 v1: 2"]);
}

#[tokio::test]
#[ignore = "needs bubblewrap and Python"]
async fn a_server_trusts_no_client_to_have_checked_the_code() {
    let scratch = with_league();
    let server = scratch.serve("arena serve --submissions");
    let file = |path: &str, content: &[u8]| File {
        path: path.into(),
        content: content.into(),
        is_executable: false,
    };
    let folder = |mut files: Vec<File>| {
        files.push(file("boneyard.toml", b"agent = 'stdio:sh bot.sh'"));
        Code::Folder(Folder { files })
    };
    let zip = |name: &str, mode: u32, size: u32| {
        scratch.shell(&format!(
            "python3 -c 'import zipfile
with zipfile.ZipFile(\"bot.zip\", \"w\") as archive:
    archive.writestr(\"boneyard.toml\", \"\")
    entry = zipfile.ZipInfo({name:?})
    entry.external_attr = {mode} << 16
    archive.writestr(entry, bytes({size}), zipfile.ZIP_DEFLATED)'"
        ));
        Code::Zip(fs::read(scratch.path("bot.zip")).unwrap())
    };
    let outside = scratch.path("outside").display().to_string();
    let paths = ["../up", "a/../../up", &outside, "a//b", "", "a\0b", &"a".repeat(256)];
    let codes = paths.map(|path| (folder(vec![file(path, b"")]), "within the folder")).into_iter().chain([
        (folder(vec![file("a", b"1"), file("a", b"2")]), "is there twice"),
        (folder(vec![file("a", &vec![0; 16 << 20])]), "16 MiB"),
        (folder((0..1000).map(|number| file(&number.to_string(), b"")).collect()), "1000 files"),
        (zip("../up", 0o100_644, 0), "within the folder"),
        (zip(&outside, 0o100_644, 0), "within the folder"),
        (zip("link", 0o120_777, 1), "is a link or a device"),
        (zip("pipe", 0o010_644, 0), "is a link or a device"),
        (zip("device", 0o020_644, 0), "is a link or a device"),
        (zip("bomb", 0o100_644, 32 << 20), "16 MiB"),
        (Code::Zip(b"PK".to_vec()), "not a zip archive"),
    ]);
    let mut client = LeagueServiceClient::new(server.channel().await);
    for (code, why) in codes {
        let request = SubmitRequest { league: "class".into(), entry: "ann".into(), code: Some(code) };
        let refusal = client.submit(request).await.unwrap_err();
        assert!(
            refusal.code() == tonic::Code::InvalidArgument && refusal.message().contains(why),
            "{why}: {refusal}"
        );
    }
    scratch.refuses("league history class ann", 2, "no entry");
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_player_has_five_entries_and_fifty_submissions_a_day() {
    let scratch = with_league();
    for name in ["ann", "bob"] {
        scratch.write(name, scratch.text(&format!("user add {name} --role player")));
    }
    scratch.write("gates/build", "");
    let server = scratch.serve("arena serve --users --submissions --submission-share gates");
    let submit = |user: &str, entry: u32, version: u32| {
        bot(&scratch, "bot", &format!("# {version}"), &gate(&scratch, "build"));
        format!("league submit class bot --as {user}{entry} --token-file {user} --arena {}", server.url)
    };
    for number in 0..49 {
        scratch.text(&submit("ann", number % 5, number));
    }
    scratch.refuses(&submit("ann", 5, 49), 1, "at most 5 entries of a player");
    scratch.text(&submit("ann", 0, 49));
    scratch.refuses(&submit("ann", 0, 50), 1, "at most 50 submissions of a player in any 24 hours");
    scratch.text(&submit("bob", 0, 50));
}
