//! Any offer, ticket and directions, with their settings and job.
#![no_main]

use boneyard_fuzz::{block_on, queue::worker};
use prost::Message;

boneyard_fuzz::mutate_by_field!();

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(input) = Message::decode(bytes) {
        block_on(worker::follow(input));
    }
});
