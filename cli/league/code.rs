//! A submission's files, from this machine and back to it.

use std::{fs, io::Read, path::Path};

use anyhow::{Context, anyhow};
use boneyard_arena::submission;
use boneyard_proto::league::v1::{Folder, submit_request::Code};

use crate::exit::wrong_usage;

const ZIP_BYTES: u64 = 16 << 20;

pub fn read(path: &Path) -> anyhow::Result<Code> {
    if path.is_dir() {
        let files = submission::read_folder(path)
            .map_err(|problem| wrong_usage(format_args!("cannot submit {path:?}: {problem}")))?;
        return Ok(Code::Folder(Folder { files }));
    }
    let mut bytes = Vec::new();
    match fs::File::open(path).and_then(|file| file.take(ZIP_BYTES + 1).read_to_end(&mut bytes)) {
        Err(error) => Err(wrong_usage(format_args!("cannot read {path:?}: {error}"))),
        Ok(_) if !bytes.starts_with(b"PK") => Err(wrong_usage(format_args!(
            "{path:?} is no folder or zip archive; submit the folder that holds your boneyard.toml"
        ))),
        Ok(length) if length as u64 > ZIP_BYTES => {
            Err(wrong_usage(format_args!("{path:?} is larger than the limit of 16 MiB")))
        }
        Ok(_) => Ok(Code::Zip(bytes)),
    }
}

/// Its paths are checked again, since they are a server's word.
pub fn write(folder: Folder, out: &Path) -> anyhow::Result<()> {
    if out.exists() && !fs::read_dir(out).is_ok_and(|mut entries| entries.next().is_none()) {
        return Err(wrong_usage(format_args!("{out:?} exists and is not an empty folder; name a new one")));
    }
    let code = submission::Code::submitted(Code::Folder(folder))
        .map_err(|problem| anyhow!("the arena sent no sound code: {problem}"))?;
    code.unpack(out).with_context(|| format!("cannot write {out:?}"))
}
