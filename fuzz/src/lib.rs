//! What the fuzz targets share.

use std::{
    fs,
    io::{Cursor, Write},
    path::Path,
    sync::LazyLock,
};

use boneyard_proto::league::v1::Folder;
use tempfile::NamedTempFile;
use tokio::runtime::{Builder, Runtime};
use tonic::{Code, Response, Status};
use zip::{ZipWriter, write::SimpleFileOptions};

pub fn in_a_file<T>(bytes: &[u8], read: impl FnOnce(&Path) -> T) -> T {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    read(file.path())
}

/// `None` if no archive can hold these paths.
pub fn zipped(folder: &Folder) -> Option<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for file in &folder.files {
        archive.start_file(file.path.as_str(), SimpleFileOptions::default()).ok()?;
        archive.write_all(&file.content).ok()?;
    }
    Some(archive.finish().ok()?.into_inner())
}

pub fn block_on<T>(work: impl Future<Output = T>) -> T {
    static RUNTIME: LazyLock<Runtime> =
        LazyLock::new(|| Builder::new_current_thread().enable_all().build().unwrap());
    RUNTIME.block_on(work)
}

/// `None` for a refusal. It must blame the request, and fit in the 8 KiB of headers that clients take.
pub fn answer<T>(reply: Result<Response<T>, Status>) -> Option<T> {
    if let Err(status) = &reply {
        assert!(![Code::Internal, Code::Unknown, Code::DataLoss].contains(&status.code()), "{status}");
        assert!(3 * status.message().len() + 4 * status.details().len() / 3 < 8000, "{status}");
    }
    reply.ok().map(Response::into_inner)
}
