//! Reading the small files that options name.

use std::{fs::File, io::Read, path::Path};

use crate::exit::wrong_usage;

/// A bundle of every public certificate authority is a fifth of this, and a board or a tournament far less.
const MAX_FILE_BYTES: u64 = 1 << 20;

pub fn read_text(path: &Path) -> anyhow::Result<String> {
    Ok(encoding_rs::UTF_8.decode(&read(path)?).0.into_owned())
}

pub fn read(path: &Path) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)) {
        Ok(length) if length as u64 <= MAX_FILE_BYTES => Ok(bytes),
        Ok(_) => Err(wrong_usage(format_args!("{path:?} is larger than the limit of 1 MiB"))),
        Err(error) => Err(wrong_usage(format_args!("cannot read {path:?}: {error}"))),
    }
}
