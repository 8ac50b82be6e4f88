#![no_main]

use boneyard_agents::knn;
use boneyard_dominoes::{Round, Rules};
use boneyard_proto::{arena::v1::Match, dominoes::v1 as pb};
use prost::Message;

boneyard_fuzz::mutate_by_field!();

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(game) = Match::decode(bytes) else { return };
    let Ok(rules) = Rules::try_from(&game.rules.unwrap_or_default()) else { return };
    for wire in &game.rounds {
        let Ok(round) = Round::try_from((rules, wire)) else { continue };
        // A record without a score was dealt at 0 to 0.
        let scores_at_deal =
            if wire.scores_at_deal.is_empty() { vec![0, 0] } else { wire.scores_at_deal.clone() };
        assert_eq!(pb::Round::from(&round), pb::Round { scores_at_deal, ..wire.clone() });
        assert!(knn::rows(&round).len() <= round.events().len());
    }
});
