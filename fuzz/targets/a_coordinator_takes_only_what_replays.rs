//! Any series of reports, with their claims and outcomes.
#![no_main]

use boneyard_fuzz::{block_on, queue::coordinator};
use prost::Message;

boneyard_fuzz::mutate_by_field!();

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(input) = Message::decode(bytes) {
        block_on(coordinator::hear(input));
    }
});
