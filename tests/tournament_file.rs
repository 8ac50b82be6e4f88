//! `arena run --file`.

use std::fs;

use serde_json::json;

use crate::sandbox::{BINARY, Sandbox};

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

fn with_class(file: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("class")).unwrap();
    fs::write(sandbox.path("class/ann.sh"), format!("exec '{BINARY}' agent serve heavy")).unwrap();
    fs::write(sandbox.path("class/t.toml"), file).unwrap();
    sandbox.text("agent train --matches 2 --out class/games.csv");
    sandbox
}

#[test]
fn a_file_plays_as_its_command_line_would_with_paths_from_its_folder() {
    let sandbox = with_class(&format!("\u{feff}{}", FILE.replace('\n', "\r\n")));
    sandbox.text("arena run --file class/t.toml h1 --matches 8");
    let typed = "arena run ann=heavy knn:data=games.csv h1 --rules burrinho:target=3 --matches 8 --seed 4";
    assert!(sandbox.command(typed).current_dir(sandbox.path("class")).output().unwrap().status.success());
    assert!(sandbox.export(1).len() == 24 && sandbox.export(1) == sandbox.export(2));
}

#[test]
fn the_settings_of_a_file_that_no_export_shows_hold_too() {
    let settings = "gauntlet = \"ann\"\nkeep_going = true\ndeadline = \"1ms\"\n";
    let sandbox = with_class(&format!("{settings}{FILE}"));
    assert_eq!(sandbox.run("arena run --file class/t.toml dead=cmd:false --matches 5000").code, Some(3));
    let run = &sandbox.json("arena list")[0];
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
        let sandbox = with_class(&FILE.replace(right, wrong));
        sandbox.refuses("arena run --file class/t.toml", 2, cause);
        sandbox.refuses("arena run --file class/t.toml", 2, &format!("line {line}"));
    }
}
