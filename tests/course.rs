//! The guide "Run a course", as its reader types it.

use std::fs;

use serde_json::Value;

use crate::{kits::script_of, scratch::Scratch};

/// Where the guide's server listens. The test's takes a free port.
const PLACE: &str = "127.0.0.1:7700";

#[test]
#[ignore = "needs Python and bubblewrap"]
fn the_guide_goes_from_an_empty_server_to_the_grades() {
    let (scratch, script) = (Scratch::new(), script_of("course.md"));
    let (before, rest) = script.split_once("\nboneyard arena serve ").unwrap();
    let (options, after) = rest.split_once(&format!(" --listen {PLACE} &\n")).unwrap();
    scratch.shell(before);
    let server = scratch.serve(&format!("arena serve {options}"));
    let printed = scratch.shell(&after.replace(&format!("http://{PLACE}"), &server.url));
    for said in ["ann v2 is rated highest", "bob v2 failed", "KeyError: 'moves'", "It ended with status 1."] {
        assert!(printed.contains(said), "{said}: {printed}");
    }

    let league = scratch.json(&format!("league show class --arena {} --token-file bob.token", server.url));
    let mut versions: Vec<_> = league["standings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| (row["entry"].as_str().unwrap(), row["version"].as_u64().unwrap()))
        .collect();
    let read = |name: &str| fs::read_to_string(scratch.path(name)).unwrap();
    let grades = read("grades/standings.csv");
    let graded: Vec<_> = grades.lines().skip(1).map(|row| row.split(',').nth(1).unwrap()).collect();
    assert_eq!(graded, versions.iter().map(|&(entry, _)| entry).collect::<Vec<_>>());
    versions.sort();
    assert_eq!(versions, [("ann", 2), ("blocker", 1), ("bob", 1), ("h2", 1)]);
    assert_eq!(league["state"], "closed");
    assert!(read("grades/bob.html").contains("bob v2 failed"));
    assert_eq!(read("handed-in/ann/bot.py"), read("ann/bot.py"));

    let history: Value =
        serde_json::from_str(&scratch.shell("boneyard league history class bob --json --db backup-*.db"))
            .unwrap();
    assert_eq!(history["versions"][1]["state"], "failed");
}
