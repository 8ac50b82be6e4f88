#![no_main]

use std::sync::LazyLock;

use boneyard_solver::{Hole, Jump, Problem};

static ENGLISH: LazyLock<Problem> = LazyLock::new(|| Problem::named("english").unwrap());

/// A cell off the board has only its name.
fn numbered(hole: Hole) -> String {
    ENGLISH.holes().binary_search(&hole).map_or(hole.to_string(), |index| (index + 1).to_string())
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let read = |text: &str| Jump::parse_moves_among(text, ENGLISH.holes());
    if let Ok(jumps) = Jump::parse_moves(text) {
        assert_eq!(read(text), Ok(jumps));
    }
    let Ok(jumps) = read(text) else { return };
    let written: Vec<_> = jumps.iter().map(Jump::to_string).collect();
    assert_eq!(Jump::parse_moves(&written.join(" ")).as_ref(), Ok(&jumps));
    let item =
        |(number, jump): (u32, &Jump)| format!("{number}. {}-{}\n", numbered(jump.from), numbered(jump.to));
    assert_eq!(read(&(1..).zip(&jumps).map(item).collect::<String>()).as_ref(), Ok(&jumps));
    if let Ok(end) = jumps.iter().try_fold(ENGLISH.clone(), |now, &jump| now.after(jump)) {
        assert_eq!(end.pegs().len() + jumps.len(), 32);
    }
});
