//! The bytes are read as a `boneyard.toml`, a zip archive and a list of files. Nothing is built or run.
#![no_main]

use std::fs;

use boneyard_arena::submission::Code;
use boneyard_fuzz::zipped;
use boneyard_proto::league::v1::{File, Folder, submit_request::Code as Sent};
use prost::Message;
use zip::CompressionMethod;

fn submit(sent: Sent) {
    let Ok(code) = Code::submitted(sent) else { return };
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("bot");
    code.unpack(&folder).unwrap();
    assert!(folder.join("boneyard.toml").symlink_metadata().unwrap().is_file());
    assert_eq!(fs::read_dir(&parent).unwrap().count(), 1);
}

boneyard_fuzz::mutate_by_field!();

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let manifest = File { path: "boneyard.toml".into(), content: bytes.into(), is_executable: false };
    submit(Sent::Folder(Folder { files: vec![manifest] }));
    submit(Sent::Zip(bytes.into()));
    if let Ok(folder) = Folder::decode(bytes) {
        // A changed archive seldom passes its checksums, and this one does.
        let archive = zipped(&folder, CompressionMethod::Stored);
        archive.map(Sent::Zip).into_iter().chain([Sent::Folder(folder)]).for_each(submit);
    }
});
