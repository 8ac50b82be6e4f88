#![no_main]

use boneyard_agents::knn;
use boneyard_dominoes::{Round, Rules};
use boneyard_proto::{arena::v1::Match, dominoes::v1 as pb};
use prost::Message;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(game) = Match::decode(bytes) else { return };
    let Ok(rules) = Rules::try_from(&game.rules.unwrap_or_default()) else { return };
    for wire in &game.rounds {
        let Ok(round) = Round::try_from((rules, wire)) else { continue };
        assert_eq!(&pb::Round::from(&round), wire);
        assert!(knn::rows(&round).len() <= round.events().len());
    }
});
