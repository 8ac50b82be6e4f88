#![no_main]

use std::time::Duration;

use boneyard_agents::Builtin;
use boneyard_dominoes::{Match, Rules};
use boneyard_fuzz::in_a_file;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Ok(knn) = in_a_file(data, |path| Builtin::new(&format!("knn:k=1,data={}", path.display()))) {
        let seen = Match::new(Rules::BURRINHO, [0; 32].into()).observe(Duration::MAX).unwrap();
        assert!(knn.strategy().choose(&seen) < seen.moves().len());
    }
});
