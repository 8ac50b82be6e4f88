//! An adviser's answers, as the arena checks them.

#[path = "../../arena/src/advice/adviser.rs"]
#[allow(dead_code, reason = "only its check of an answer is needed")]
mod adviser;

use boneyard_proto::advice::v1::Advice;

/// The chances of so many moves, the adviser's reason for giving none, or else what is wrong with its answer.
pub fn checked(advice: Advice, moves: usize) -> Result<adviser::Chances, String> {
    adviser::checked(advice, moves)
}
