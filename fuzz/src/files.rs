//! Input as files.

use std::{
    fs,
    io::{Cursor, Write},
    path::Path,
};

use boneyard_proto::league::v1::Folder;
use tempfile::NamedTempFile;
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

pub fn in_a_file<T>(bytes: &[u8], read: impl FnOnce(&Path) -> T) -> T {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    read(file.path())
}

/// `None` if no archive can hold these paths.
pub fn zipped(folder: &Folder, method: CompressionMethod) -> Option<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for file in &folder.files {
        let mode = if file.is_executable { 0o755 } else { 0o644 };
        let options = SimpleFileOptions::default().compression_method(method).unix_permissions(mode);
        archive.start_file(file.path.as_str(), options).ok()?;
        archive.write_all(&file.content).ok()?;
    }
    Some(archive.finish().ok()?.into_inner())
}
