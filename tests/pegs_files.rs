//! The `pegs` commands on boards as people save them, and holes as people type them.

use serde_json::json;

use crate::{pegs::words, scratch::Scratch};

#[test]
fn a_triangle_is_asked_about_and_then_has_its_solutions_however_it_is_aligned() {
    let scratch = Scratch::new();
    for text in [
        ".xxxx\nxxxx\nxxx\nxx\nx\n",
        "xxxx.\n xxxx\n  xxx\n   xx\n    x\n",
        "        .\n      x x\n    x x x\n  x x x x\nx x x x x\n",
        "1,1,1,1,1\n1,1,1,1\n1,1,1\n1,1\n0\n",
    ] {
        scratch.write("board.txt", text);
        scratch.refuses("pegs solve --file board.txt", 2, "say --lattice triangular or --lattice square");
        assert_eq!(
            scratch.json("pegs count solutions --file board.txt --lattice triangular")["total"],
            "29760"
        );
    }
}

#[test]
fn moved_rows_are_drawn_with_their_names_and_read_back() {
    let scratch = Scratch::new();
    scratch.write("board.txt", ".xxx\nxxx\nxx\nx\n");
    let text = scratch.text("pegs hint --file board.txt --lattice triangular");
    let paragraphs: Vec<_> = text.split("\n\n").collect();
    let key: Vec<_> = paragraphs[1].split_whitespace().collect();
    assert_eq!(key.join(" "), "Holes: 1 a1 b1 c1 d1 2 b2 c2 d2 3 c3 d3 4 d4");

    scratch.write("drawn.txt", paragraphs[0]);
    assert_eq!(scratch.text("pegs hint --file drawn.txt"), text);
    let jumps = scratch.json("pegs hint --file drawn.txt");
    assert_eq!(words(&jumps["losing"]), "c1-a1 c3-a1");
}

#[test]
fn an_outline_that_suggests_the_other_diagonal_gets_a_note() {
    let scratch = Scratch::new();
    let note = |text: &str| {
        scratch.write("board.txt", text);
        scratch.run("pegs solve --file board.txt --lattice triangular").err
    };
    assert!(note("  .xx\n xxx\nxxx\n").contains("draw its rows staggered"));
    assert_eq!(note(".xx\n xxx\n  xxx\n"), "");
}

#[test]
fn a_file_may_hold_only_the_board() {
    let scratch = Scratch::new();
    let english = |hole: &str, off: &str| {
        let [arm, bar] = [[off, off, hole, hole, hole, off, off], [hole; 7]].map(|row| row.join(" ") + "\n");
        format!("Box\n{}", [&arm, &arm, &bar, &bar, &bar, &arm, &arm].map(String::as_str).concat())
    };
    let expected = scratch.json("pegs solve --empty c1")["jumps"].clone();
    for (hole, off, symbols) in
        [("x", " ", ""), (".", " ", ""), ("0", "-1", ""), ("1", "0", "--symbols 1,2,0")]
    {
        scratch.write("board.txt", english(hole, off));
        assert_eq!(
            scratch.json(&format!("pegs solve --file board.txt {symbols} --empty c1"))["jumps"],
            expected
        );
        let pair = scratch.json(&format!("pegs solve --file board.txt {symbols} --pegs c1,d1"));
        assert_eq!(pair["jumps"], json!(["c1-e1"]));
    }
    scratch.refuses("pegs solve --file board.txt --empty d4", 2, "--symbols 1,2,0");
    scratch.write("board.txt", english(".", " "));
    scratch.refuses("pegs solve --file board.txt", 2, "has no pegs; say --empty or --pegs");
    scratch.write("board.txt", "xx.x");
    assert!(scratch.run("pegs solve --file board.txt --empty 1").err.contains("not its pegs"));
}

#[test]
fn a_matrix_in_other_numbers_and_a_game_id_are_read() {
    let scratch = Scratch::new();
    for (text, symbols) in
        [("[[2, 2, 1, 2]]", "--symbols 2,1,0"), ("-1 -1 7 -1", "--symbols -1,7"), ("4x1:PPHP\n", "")]
    {
        scratch.write("board.txt", text);
        assert_eq!(
            scratch.json(&format!("pegs solve --file board.txt {symbols}"))["jumps"],
            json!(["a1-c1", "d1-b1"])
        );
    }
    scratch.write("seed.txt", "7x7cross#918273\n");
    scratch.refuses("pegs solve --file seed.txt", 2, "random seed");
}

#[test]
fn holes_are_typed_and_printed_by_number() {
    let scratch = Scratch::new();
    let problem = "--board triangle15 --empty 1 --finish 13";
    let named = scratch.json("pegs solve --board triangle15 --empty a1 --finish c5");
    assert_eq!(scratch.json(&format!("pegs solve {problem}"))["jumps"], named["jumps"]);

    let jumps = words(&scratch.json(&format!("pegs solve {problem} --numbered"))["jumps"]);
    assert!(jumps.ends_with("-13") && !jumps.contains(char::is_alphabetic), "{jumps}");
    let list: Vec<_> =
        (1..).zip(jumps.split(' ')).map(|(number, jump)| format!("{number}. {jump}")).collect();
    assert_eq!(scratch.json(&format!("pegs verify {problem} --moves '{}'", list.join("\n")))["solved"], true);

    let text = scratch.text(&format!("pegs solve {problem} --numbered"));
    assert!(text.contains("11  12  13  14  15") && text.contains("ending on 13."), "{text}");
    assert_eq!(words(&scratch.json(&format!("pegs hint {problem} --numbered"))["winning"]), "4-1 6-1");
    assert_eq!(scratch.json("pegs boards --numbered")[7]["finish"], "17");
    assert_eq!(
        scratch.json("pegs solve --pegs d2,d3 --finish d7 --numbered")["proof"]["pagodas"][0]["finishes"],
        json!(["32"])
    );

    let verdict = scratch.run(&format!("pegs verify {problem} --moves '4-1 7-2' --numbered --json")).out;
    assert!(verdict.contains("jump 2, 7-2, is not legal: there is no peg on 4 to jump over"), "{verdict}");
    assert!(verdict.contains(r#""jump":"7-2""#), "{verdict}");
}

#[test]
fn a_switch_that_the_search_ignores_gets_a_note() {
    let scratch = Scratch::new();
    for (options, notes) in [
        ("--symmetry --heuristic jumps", &["auto ignores --symmetry", "auto ignores --heuristic"][..]),
        ("--algorithm dfs --symmetry --heuristic compact", &["dfs ignores --heuristic"]),
        ("--algorithm hill-climbing --symmetry --heuristic compact", &["hill-climbing ignores --symmetry"]),
        ("--algorithm astar --symmetry --heuristic compact", &[]),
        ("", &[]),
    ] {
        let finished = scratch.run(&format!("pegs solve --board cross {options}"));
        assert_eq!((finished.code, finished.err.lines().count()), (Some(0), notes.len()), "{finished:?}");
        assert!(notes.iter().all(|note| finished.err.contains(note)), "{finished:?}");
    }
}
