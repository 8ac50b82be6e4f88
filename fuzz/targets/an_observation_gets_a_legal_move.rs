//! Whatever passes for an observation reads alike both ways, survives the wire, and every built-in that plays its rules answers it.
#![no_main]

use std::sync::LazyLock;

use boneyard_agents::Builtin;
use boneyard_dominoes::{Deals, Observation, ObservationReader};
use boneyard_proto::{agent::v1::DecideRequest, dominoes::v1 as pb};
use prost::Message;

const AGENTS: &str = "h1 h2:count=max knn first random heavy blocker knn-plus:matches=5,k=3 expert:samples=3";
static BUILTINS: LazyLock<Vec<Builtin>> =
    LazyLock::new(|| AGENTS.split(' ').map(|what| Builtin::new(what).unwrap()).collect());

boneyard_fuzz::mutate_by_field!();

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(batch) = DecideRequest::decode(bytes) else { return };
    let mut reader = ObservationReader::default();
    for bytes in batch.encoded() {
        let through_prost = pb::Observation::decode(bytes).map(|wire| Observation::try_from(&wire).ok());
        assert_eq!(reader.read(bytes).map(|read| read.ok().cloned()), through_prost);
    }
    let _ = batch.map(|wire| {
        let Ok(seen) = Observation::try_from(wire) else { return };
        let written = pb::Observation::from(&seen);
        assert_eq!(written, pb::Observation { move_points: written.move_points.clone(), ..wire.clone() });
        for builtin in BUILTINS.iter().filter(|builtin| builtin.strategy().plays(seen.rules())) {
            assert!(builtin.strategy().choose(&seen) < seen.moves().len(), "{builtin:?}");
            let chances = builtin.strategy().adviser().and_then(|adviser| adviser.advise(&seen).ok());
            assert!(chances.into_iter().flatten().all(|chance| (0.0..=1.0).contains(&chance)));
        }
        let _ = Deals::of(&seen);
    });
});
