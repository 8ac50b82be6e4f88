//! `arena run --file`.

use std::fs;

use serde_json::json;

use crate::scratch::{BINARY, Scratch};

const FILE: &str = r#"rules = "burrinho:target=3"
matches = 6
seed = 4
move_time = "2s"

[[agents]]
name = "ann"
agent = "cmd:sh ann.sh"

[[agents]]
agent = "knn:data=games.csv"
"#;

fn with_class(file: &str) -> Scratch {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("class")).unwrap();
    fs::write(scratch.path("class/ann.sh"), format!("exec '{BINARY}' agent serve heavy")).unwrap();
    fs::write(scratch.path("class/t.toml"), file).unwrap();
    scratch.text("agent train --matches 2 --out class/games.csv");
    scratch
}

#[test]
fn a_file_plays_as_its_command_line_would_with_paths_from_its_folder() {
    let scratch = with_class(&format!("\u{feff}{}", FILE.replace('\n', "\r\n")));
    scratch.text("arena run --file class/t.toml h1 --matches 8");
    let typed = "arena run ann=heavy knn:data=games.csv h1 --rules burrinho:target=3 --matches 8 --seed 4";
    assert!(scratch.command(typed).current_dir(scratch.path("class")).output().unwrap().status.success());
    assert!(scratch.export(1).len() == 24 && scratch.export(1) == scratch.export(2));
}

#[test]
fn the_settings_of_a_file_that_no_export_shows_hold_too() {
    let settings = "gauntlet = \"ann\"\nkeep_going = true\ndeadline = \"1ms\"\n";
    let scratch = with_class(&format!("{settings}{FILE}"));
    assert_eq!(scratch.run("arena run --file class/t.toml dead=cmd:false --matches 5000").code, Some(3));
    let run = &scratch.json("arena list")[0];
    assert_eq!(
        json!([run["move_time_ms"], run["gauntlet"], run["stop_reason"]]),
        json!([2000.0, "ann", "its deadline passed"])
    );
}

#[test]
fn a_slip_in_the_file_is_refused_with_its_line() {
    for (right, wrong, line, cause) in [
        ("matches", "macthes", 2, "unknown field `macthes`"),
        ("name", "nmae", 7, "unknown field `nmae`"),
        ("\"2s\"", "2", 4, "with its unit"),
        ("2s", "18446744073709551615s 1000ms", 4, "at most 12 digits"),
        ("seed = 4", "seed = 1.5", 3, "a seed is a whole number"),
    ] {
        let scratch = with_class(&FILE.replace(right, wrong));
        scratch.refuses("arena run --file class/t.toml", 2, cause);
        scratch.refuses("arena run --file class/t.toml", 2, &format!("line {line}"));
    }
}
