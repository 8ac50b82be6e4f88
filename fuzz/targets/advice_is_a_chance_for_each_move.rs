//! The bytes are read as a request to `expert`, whose answers must pass the arena's check, and as another adviser's answer.
#![no_main]

use std::sync::LazyLock;

use boneyard_agents::{Agent, Builtin};
use boneyard_arena::advice::best_first;
use boneyard_fuzz::{advice::checked, answer, block_on};
use boneyard_proto::advice::v1::{AdviseRequest, AdviseResponse, advice_service_server::AdviceService};
use prost::Message;
use tonic::Request;

static EXPERT: LazyLock<Agent> = LazyLock::new(|| Builtin::new("expert:samples=2").unwrap().into());

boneyard_fuzz::mutate_by_field!();

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(request) = AdviseRequest::decode(bytes) {
        let advice = answer(block_on(EXPERT.advise(Request::new(request.clone())))).unwrap().advice;
        assert_eq!(advice.len(), request.observations.len());
        for (advice, seen) in advice.into_iter().zip(request.observations) {
            let _chances_or_a_reason = checked(advice, seen.move_tiles.len()).unwrap();
        }
    }
    for (advice, moves) in AdviseResponse::decode(bytes).unwrap_or_default().advice.into_iter().zip(1..) {
        let Ok(Ok(chances)) = checked(advice, moves) else { continue };
        let sorted: Vec<f64> = best_first(&chances).into_iter().map(|index| chances[index]).collect();
        assert!(sorted.len() == moves && sorted.is_sorted_by(|better, worse| better >= worse));
        assert!(sorted[0] <= 1.0 && sorted[moves - 1].is_sign_positive());
    }
});
