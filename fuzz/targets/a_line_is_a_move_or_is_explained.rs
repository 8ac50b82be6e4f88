//! What a `stdio:` program prints: its first line, and then its answers. No program is run.
#![no_main]

#[path = "../../arena/src/relay/answers.rs"]
mod answers;
#[path = "../../arena/src/relay/description.rs"]
mod description;

use std::iter;

use boneyard_fuzz::answer;
use boneyard_proto::agent::v1::{DescribeResponse, decision::Answer};
use tonic::Status;

const MOVE_TILES: [u32; 12] = [0, 10, 11, 20, 31, 44, 52, 61, 61, 66, 90, 99];

/// It is shown on one line, and may travel as a status.
fn check_explanation(text: String) {
    assert!(text.starts_with("it") && !text.contains(char::is_control), "{text:?}");
    answer::<()>(Err(Status::unavailable(text)));
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let (first, rest) = text.split_once('\n').unwrap_or((&text, ""));
    match description::read(first, iter::empty()) {
        Ok(said) => {
            let DescribeResponse { name, version, rule_sets, max_batch } = &said;
            let json = serde_json::json!({"name": name, "version": version, "ruleSets": rule_sets, "maxBatch": max_batch});
            assert_eq!(description::read(&json.to_string(), iter::empty()), Ok(said));
        }
        Err(problem) => assert!(problem.starts_with("it"), "{problem}"),
    }
    check_explanation(answers::surplus(rest));
    for (line, moves) in rest.lines().zip((1..=MOVE_TILES.len()).cycle()) {
        let number = line.trim().parse::<u32>().ok();
        match answers::decision(line, &MOVE_TILES[..moves]).answer.unwrap() {
            Answer::MoveIndex(index) => assert_eq!(Some(index), number),
            Answer::Error(problem) => {
                assert!(number.is_none_or(|number| number as usize >= moves));
                check_explanation(problem);
            }
        }
    }
});
