//! One person's league, which needs no server.

use std::{collections::BTreeSet, fs};

use serde_json::{Value, json};

use crate::{
    rule_sets::OF_OLD,
    scratch::{Running, Scratch, wait_for},
    stdio::FIRST,
};

/// Short matches, and time enough to wait at a gate.
pub const QUICK: &str = "--rules block:target=20 --move-time 100s";

/// A folder to submit, whose agent is `script`.
pub fn bot(scratch: &Scratch, folder: &str, script: &str, build: &str) {
    scratch.write(&format!("{folder}/bot.sh"), script);
    scratch
        .write(&format!("{folder}/boneyard.toml"), format!("agent = 'stdio:sh bot.sh'\nbuild = {build:?}\n"));
}

/// A line of `sh` that waits for as long as there is a file `gates/NAME`.
pub fn gate(scratch: &Scratch, name: &str) -> String {
    format!("while [ -e '{}' ]; do sleep 0.05; done", scratch.path("gates").join(name).display())
}

/// A script that passes the gate before each answer but its first hundred.
pub fn gated(scratch: &Scratch, name: &str) -> String {
    let gate = gate(scratch, name);
    format!("echo ready; while read -r line; do n=$((n + 1)); [ $n -le 100 ] || {gate}; echo 0; done")
}

/// One key of each item in a list.
pub fn each(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

/// Of an entry's versions in the league `class`.
pub fn states(scratch: &Scratch, entry: &str) -> Value {
    each(&scratch.json(&format!("league history class {entry}"))["versions"], "state")
}

#[track_caller]
pub fn wait_for_states(scratch: &Scratch, entry: &str, expected: &[&str]) {
    wait_for(&format!("{entry} to be {expected:?}"), || {
        (states(scratch, entry) == json!(expected)).then_some(())
    });
}

/// The rows of the table of `class`, by name: each as `ENTRY vNUMBER: MATCHES`.
pub fn table(scratch: &Scratch) -> Vec<String> {
    let row = |row: &Value| {
        let matches = row["wins"].as_u64().unwrap() + row["losses"].as_u64().unwrap();
        format!("{} v{}: {matches}", row["entry"].as_str().unwrap(), row["version"])
    };
    let league = scratch.json("league show class");
    Vec::from_iter(league["standings"].as_array().unwrap().iter().map(row).collect::<BTreeSet<_>>())
}

#[test]
fn the_history_of_an_entry_shows_which_version_is_best_and_by_how_much() {
    let scratch = Scratch::new();
    scratch.text("league create class --anchor random --anchor twin=random --matches 400");
    for agent in ["random", "h2", "random --listen 127.0.0.1:0"] {
        scratch.write("mine/boneyard.toml", format!("agent = 'cmd:boneyard agent serve {agent}'"));
        assert!(scratch.text("league submit class mine").contains("Its Elo is"));
    }
    let versions = scratch.json("league history class mine")["versions"].take();
    assert_eq!(each(&versions, "tournaments"), json!([[1], [2], [3]]));
    // h2 wins three matches in four against random, which is 190 Elo. Each bound is six standard errors away.
    for (version, expected) in versions.as_array().unwrap().iter().zip([0.0, 190.0, 0.0]) {
        let [low, elo, high] = ["elo_low", "elo", "elo_high"].map(|key| version[key].as_f64().unwrap());
        assert!((elo - expected).abs() < 110.0 && low < elo && elo < high, "{version}");
    }
    let history = scratch.text("league history class mine");
    assert!(history.contains("mine v2 is rated highest: +") && !history.contains("not yet"), "{history}");

    let league = scratch.json("league show class");
    assert_eq!([&league["name"], &league["rules"], &league["state"]], ["class", "burrinho", "open"]);
    assert_eq!(table(&scratch), ["mine v3: 800", "random v1: 1200", "twin v1: 1200"]);
    let anchor = league["standings"].as_array().unwrap().iter().find(|row| row["entry"] == "random").unwrap();
    assert_eq!([&anchor["elo"], &anchor["elo_low"], &anchor["elo_high"]], [0.0; 3]);

    scratch.text("league fetch class mine 2 --out best");
    assert_eq!(scratch.shell("cat best/*"), "agent = 'cmd:boneyard agent serve h2'");
    scratch.refuses("league fetch class mine --out best", 2, "not an empty folder");
    scratch.refuses("league fetch class mine 4 --out other", 2, "versions 1 to 3, and no 4");
    scratch.refuses("league fetch class twin --out other", 2, "has no code here");
    scratch.refuses("league history class yours", 2, "no entry named \"yours\"");
}

#[test]
fn the_final_table_is_from_a_round_robin_of_the_last_versions_alone() {
    let scratch = Scratch::new();
    assert_eq!(scratch.json("league list"), json!([]));
    scratch.text(&format!("league create class {QUICK} --matches 2"));
    scratch.refuses("league create CLASS", 2, "already");
    for agent in ["ann=h1", "bob=random", "ann=first", "cy=h1", "dee=h1"] {
        scratch.text(&format!("league add class {agent}"));
    }
    scratch.refuses("league add class h2=h1", 1, "an anchor, which never changes");
    scratch.text("league retire class dee");
    assert_eq!(table(&scratch), ["ann v2: 8", "bob v1: 10", "cy v1: 8", "h2 v1: 10"]);

    let closed = scratch.json("league close class");
    assert_eq!(table(&scratch), ["ann v2: 6", "bob v1: 6", "cy v1: 6", "h2 v1: 6"]);
    assert_eq!([&closed["final_tournaments"], &closed["unlisted_entries"]], [&json!([6]), &json!(["dee"])]);
    let matches = scratch.export(6);
    for row in closed["standings"].as_array().unwrap() {
        let name = format!("{} v{}", row["entry"].as_str().unwrap(), row["version"]);
        assert_eq!(
            row["wins"],
            matches
                .iter()
                .filter(|game| game["seats"][game["winner"].as_u64().unwrap() as usize] == name)
                .count()
        );
    }
    // So few matches cannot tell four apart.
    let shown = scratch.text("league show class");
    assert!(shown.contains("the final table") && shown.contains("≈ is not yet told apart"), "{shown}");
    assert!(!shown.contains("unplayed"), "{shown}");

    assert_eq!(scratch.json("league close class"), closed);
    assert_eq!(each(&scratch.json("league list"), "state"), json!(["closed"]));
    for line in ["add class eve=h1", "retire class ann"] {
        scratch.refuses(&format!("league {line}"), 1, "has been closed");
    }
}

#[test]
fn a_league_of_fives_takes_only_agents_that_play_it() {
    let scratch = Scratch::new();
    let create = "league create class --rules fives --matches 4";
    scratch.refuses(
        &format!("{create} --anchor h2 --anchor knn"),
        2,
        "\"knn\" is unfit: it does not play fives",
    );
    scratch.text(create);
    let sent = scratch.path("sent");
    bot(&scratch, "old", &format!("{OF_OLD}; read -r line && touch '{}'", sent.display()), "");
    for line in ["league submit class old", "league add class knn"] {
        let finished = scratch.run(line);
        assert!(finished.code == Some(1) && finished.out.contains("it does not play fives"), "{finished:?}");
    }
    bot(&scratch, "ann", FIRST, "");
    scratch.text("league submit class ann");
    assert_eq!(each(&scratch.json("league close class")["standings"], "forfeits"), json!([0, 0]));
    assert_eq!(table(&scratch), ["ann v1: 4", "h2 v1: 4"]);
    assert!(scratch.export(2).iter().all(|game| game["rules"] == "fives") && !sent.exists());
}

#[test]
fn a_stopped_command_leaves_its_version_to_be_played_by_the_next() {
    let scratch = Scratch::new();
    scratch.text(&format!("league create class {QUICK} --matches 100"));
    bot(&scratch, "ann", &gated(&scratch, "ann"), "");
    bot(&scratch, "bob", FIRST, "");
    scratch.text("league submit class ann");
    scratch.write("gates/ann", "");
    let first = scratch.start("league submit class bob");
    wait_for("bob's first matches", || (scratch.json("arena list")[1]["id"] == 1).then_some(()));
    scratch.wait_for_matches(0);
    assert_eq!(first.stop("INT").code, Some(3));

    let league = scratch.json("league show class");
    let played = scratch.run("arena export 2").out.lines().count();
    assert_eq!(
        [&each(&league["pending"], "state"), &league["unplayed"]],
        [&json!(["playing"]), &json!(200 - played)]
    );
    assert!(scratch.text("league show class").contains("still to be played.\nbob v1 is playing."));

    // Whichever of these plays the league may end while another's gauntlet is in its hands.
    fs::remove_file(scratch.path("gates/ann")).unwrap();
    let others = ["submit class bob", "add class cy=h1", "add class dee=first"];
    for finished in others.map(|line| scratch.start(&format!("league {line}"))).map(Running::finish) {
        assert_eq!(finished.code, Some(0), "{finished:?}");
    }
    assert_eq!(table(&scratch), ["ann", "bob", "cy", "dee", "h2"].map(|name| format!("{name} v1: 400")));
}

#[test]
fn late_work_is_refused_and_a_deadline_is_read_in_its_zone() {
    let scratch = Scratch::new();
    bot(&scratch, "ann", FIRST, "");
    for (name, time) in
        [("a", "2020-03-01T17:00-05:00"), ("b", "2020-03-01 23:00"), ("c", "2020-03-01T22:00:00Z")]
    {
        let mut create = scratch.command(&format!("league create {name} --closes '{time}'"));
        assert!(Running::of(create.env("TZ", "CET-1")).finish().err.contains("has passed"));
        scratch.refuses(
            &format!("league submit {name} ann"),
            1,
            "too late: submissions closed at 2020-03-01T22:00:00Z",
        );
    }
    scratch.refuses("league history a ann", 2, "no entry");
    scratch.refuses("league create d --closes 2030-03-01", 2, "with a time of day");
    scratch.refuses("league create d --closes '2030-02-30 17:00'", 2, "write a time such as");
    scratch.text(&format!("league create d {QUICK} --matches 2 --closes 14d"));
    scratch.text("league submit d ann");
}

#[test]
fn a_report_has_a_row_and_a_page_for_each_entry_whatever_its_name() {
    let scratch = Scratch::new();
    // A short match may end before a seat has had a choice.
    scratch.text("league create class --rules block --move-time 100s --matches 2");
    // It passes the check, which is its first start, and then forfeits.
    let rude = format!(
        "if [ -e ran ]; then echo ready; while read -r l; do echo '<i>no'; done; else touch ran; {FIRST}; fi"
    );
    bot(&scratch, "rude", &rude, "");
    bot(&scratch, "broken", FIRST, "exit 1");
    scratch.text("league submit class rude --as '<script>alert(1)</script>'");
    for name in ["../../up", "=1+1", "UP!", "nul", "…"] {
        assert_eq!(scratch.run(&format!("league submit class broken --as '{name}'")).code, Some(1));
    }
    let pages = ["h2", "script-alert-1-script", "up", "1-1", "UP-2", "nul-entry", "entry"]
        .map(|stem| format!("{stem}.html"));
    assert_eq!(scratch.json("league report class --out out")["pages"], json!(pages));
    assert_eq!(fs::read_dir(scratch.path("out")).unwrap().count(), 8);

    let mut csv = csv::Reader::from_path(scratch.path("out/standings.csv")).unwrap();
    let (header, rows): (_, Vec<_>) = (csv.headers().unwrap().clone(), csv.records().flatten().collect());
    let column = |name| {
        let at = header.iter().position(|other| other == name).unwrap();
        rows.iter().map(|row| &row[at]).collect::<Vec<_>>()
    };
    assert_eq!(column("entry"), ["h2", "<script>alert(1)</script>", "../../up", "'=1+1", "UP!", "nul", "…"]);
    assert_eq!(column("page"), pages);
    assert_eq!(
        ["rank", "wins", "forfeits"].map(|name| column(name).join(",")),
        ["1,2,,,,,", "2,0,,,,,", "0,2,,,,,"]
    );

    let [anchor, rude, broken] = [0, 1, 2].map(|at| scratch.shell(&format!("cat out/{}", pages[at])));
    assert!(
        anchor.contains("<td>&lt;script&gt;alert(1)&lt;/script&gt; v1</td><td>2</td><td>0</td>"),
        "{anchor}"
    );
    assert!(rude.contains("of the kind error: 2") && rude.contains("&lt;i&gt;no"), "{rude}");
    assert!(!rude.contains("<script") && !rude.contains("<i>") && broken.contains("its build failed"));
}

#[test]
fn a_final_table_says_so_if_matches_are_missing_from_it() {
    let scratch = Scratch::new();
    scratch.text(&format!("league create class {QUICK} --matches 2 --anchor h1 --anchor h2"));
    bot(&scratch, "ann", &format!("test -e '{}' || exit; {FIRST}", scratch.path("library").display()), "");
    scratch.write("library", "");
    scratch.text("league submit class ann");
    fs::remove_file(scratch.path("library")).unwrap();
    let gaps = "The final left matches unplayed: ann has 0 of its 4. `boneyard arena show 2` says why.";
    assert!(scratch.text("league close class").contains(gaps));
    assert!(scratch.run("league report class --out out").err.contains(gaps));
    assert!(scratch.shell("cat out/ann.html").contains(gaps));
}

#[test]
fn a_user_with_a_long_name_need_not_type_it_and_is_told_of_a_forgotten_address() {
    let (scratch, name) = (Scratch::new(), "María del Carmen Fernández de la Vega-Sanz");
    scratch.text(&format!("league create class {QUICK} --matches 100"));
    scratch.write("token", scratch.text(&format!("user add '{name}' --role player")));
    scratch.text(&format!("league add class '{name}=h1'"));
    let server = scratch.serve("arena serve --users");
    let own = |line: &str| scratch.text(&format!("league {line} --arena {} --token-file token", server.url));
    assert!(own("log class").starts_with(&format!("{name} v1 has played")));
    for shown in [own("show class"), own("history class")] {
        let rule = shown.lines().find(|line| line.starts_with('─')).unwrap();
        assert!(rule.chars().count() <= 80, "{shown}");
    }
    assert!(name.split(' ').all(|word| own("show class").contains(word)));
    own("report class --out out");
    assert!(scratch.shell("cat out/Mar*.html").contains(&format!("Its owner is {name}.")));

    scratch.refuses("league history class", 2, "so name the entry");
    scratch.refuses("league show other", 2, "with --arena for a server's leagues");
    for (line, is_warned) in
        [("league list", true), ("user list", true), ("league list --db store.db", false)]
    {
        let finished = Running::of(scratch.command(line).env("BONEYARD_TOKEN", "secret")).finish();
        assert_eq!(finished.err.contains("without --arena, this goes to no server"), is_warned, "{line}");
    }
}

#[test]
fn an_anchor_that_has_left_the_roster_is_named_and_can_be_retired() {
    let scratch = Scratch::new();
    scratch.write("r.toml", "[[agents]]\nname = 'house'\nagent = 'h1'");
    let server = scratch.serve("arena serve --roster r.toml");
    scratch.text(&format!(
        "league create class {QUICK} --matches 2 --anchor house --anchor h2 --arena {}",
        server.url
    ));
    drop(server);

    let server = scratch.serve("arena serve");
    scratch.text(&format!("league add class ann=first --arena {}", server.url));
    let shown = wait_for("the trouble", || {
        Some(scratch.text("league show class")).filter(|shown| shown.contains("held up"))
    });
    assert!(
        shown.contains("the entry \"house\" is missing; put it back in the roster, or retire"),
        "{shown}"
    );
    scratch.text(&format!("league retire class house --arena {}", server.url));
    drop(server);

    let server = scratch.serve("arena serve");
    wait_for_states(&scratch, "ann", &["played"]);
    assert_eq!(table(&scratch), ["ann v1: 2", "h2 v1: 2"]);
    assert_eq!(scratch.json("league show class")["problem"], Value::Null);
    drop(server);

    let server = scratch.serve("arena serve --roster r.toml");
    scratch.text(&format!("league add class house --arena {}", server.url));
    scratch.text(&format!("league close class --arena {}", server.url));
    assert_eq!(table(&scratch), ["ann v1: 4", "h2 v1: 4", "house v1: 4"]);
}
