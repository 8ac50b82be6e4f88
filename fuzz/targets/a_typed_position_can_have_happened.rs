//! A line each: the rules, the hand and the moves. Whatever is accepted has a deal that leads to it.
#![no_main]

use boneyard_dominoes::{Deals, typed};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let [rules, hand, moves] = *text.splitn(3, '\n').collect::<Vec<_>>() else { return };
    let Ok(rules) = rules.parse() else { return };
    if let Ok(seen) = typed::observation(rules, hand, moves, None) {
        Deals::of(&seen).unwrap();
    }
});
