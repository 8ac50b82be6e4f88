//! The ways that a submission's files travel.

use boneyard_proto::league::v1::{Folder, submit_request::Code as Sent};
use zip::CompressionMethod;

use crate::{
    submission::{Code, code::hash_of, read_folder},
    zipped,
};

/// The bytes are what a worker has fetched. It must freeze them to the same files, and those must give one submission,
/// whether they are read from a disk or from an archive.
pub fn travel(bytes: &[u8]) {
    let Ok(code) = Code::verified(&hash_of(bytes), bytes) else { return };
    let (hash, frozen) = code.frozen();
    assert_eq!(Code::verified(&hash, &frozen).unwrap().folder, code.folder);
    assert!(frozen == bytes || Code::verified(&hash, bytes).is_err());

    // In an archive, a backslash parts folders.
    if code.folder.files.iter().any(|file| file.path.contains('\\')) {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    code.unpack(folder.path()).unwrap();
    let from_disk =
        read_folder(folder.path()).and_then(|files| Code::submitted(Sent::Folder(Folder { files })));
    let from_archive = Code::submitted(Sent::Zip(zipped(&code.folder, CompressionMethod::Stored).unwrap()));
    let [from_disk, from_archive] = [from_disk, from_archive].map(|code| code.map(|code| code.folder));
    assert_eq!(from_disk.as_ref().ok(), from_archive.as_ref().ok(), "{from_disk:?} and {from_archive:?}");
}
