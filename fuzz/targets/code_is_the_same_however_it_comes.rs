//! Any files, `.gitignore` among them: from the broker, from a folder and from an archive. Nothing is built or run.
#![no_main]

boneyard_fuzz::mutate_by_field!();

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| boneyard_fuzz::code::travel(bytes));
