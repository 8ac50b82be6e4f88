#![no_main]

use std::sync::LazyLock;

use boneyard_solver::{Jump, Problem};

static ENGLISH: LazyLock<Problem> = LazyLock::new(|| Problem::named("english").unwrap());

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(jumps) = Jump::parse_moves(text) else { return };
    let written: Vec<_> = jumps.iter().map(Jump::to_string).collect();
    assert_eq!(Jump::parse_moves(&written.join(" ")).as_ref(), Ok(&jumps));
    if let Ok(end) = jumps.iter().try_fold(ENGLISH.clone(), |now, &jump| now.after(jump)) {
        assert_eq!(end.pegs().len() + jumps.len(), 32);
    }
});
