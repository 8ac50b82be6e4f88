//! A line each: the rules, the score or nothing, the hand and the moves. Whatever is accepted has a deal that leads to
//! it, and an adviser would take it.
#![no_main]

use boneyard_dominoes::{Deals, Observation, typed};
use boneyard_proto::dominoes::v1 as pb;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let [rules, score, hand, moves] = *text.splitn(4, '\n').collect::<Vec<_>>() else { return };
    let Ok(rules) = rules.parse() else { return };
    let scores =
        score.split_once('-').and_then(|(ours, theirs)| Some([ours.parse().ok()?, theirs.parse().ok()?]));
    if let Ok(seen) = typed::observation(rules, hand, moves, scores) {
        Deals::of(&seen).unwrap();
        assert_eq!(Observation::try_from(&pb::Observation::from(&seen)).unwrap(), seen);
    }
});
