//! Whatever passes for an observation survives the wire, and every built-in answers it.
#![no_main]

use std::sync::LazyLock;

use boneyard_agents::Builtin;
use boneyard_dominoes::Observation;
use boneyard_proto::agent::v1::DecideRequest;
use prost::Message;

const AGENTS: &str = "h1 h2:count=max knn first random heavy blocker knn-plus:matches=5,k=3 expert:samples=3";
static BUILTINS: LazyLock<Vec<Builtin>> =
    LazyLock::new(|| AGENTS.split(' ').map(|what| Builtin::new(what).unwrap()).collect());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(batch) = DecideRequest::decode(bytes) else { return };
    let _ = batch.map(|wire| {
        let Ok(seen) = Observation::try_from(wire) else { return };
        assert_eq!(&boneyard_proto::dominoes::v1::Observation::from(&seen), wire);
        for builtin in BUILTINS.iter() {
            assert!(builtin.strategy().choose(&seen) < seen.moves().len(), "{builtin:?}");
        }
    });
});
