//! The files of a folder or a zip archive, less those that are no part of a submission.

use std::{
    fs,
    io::{self, Cursor, Read},
    os::unix::fs::PermissionsExt,
    path::Path,
};

use boneyard_proto::league::v1::File;
use zip::ZipArchive;

use super::ignoring::{ENVIRONMENT, Ignored, LIST, is_left_out};
use crate::tournament::limits;

/// Of an archive, with its folders and what is left out.
const ZIP_ENTRIES: usize = 20 * limits::CODE_FILES;

/// Files that stop coming once they pass the limits.
#[derive(Default)]
pub(super) struct Gathered {
    pub files: Vec<File>,
    bytes: usize,
}

impl Gathered {
    pub fn add(&mut self, path: String, content: impl Read, is_executable: bool) -> Result<(), String> {
        let mut bytes = Vec::new();
        let room = limits::CODE_BYTES - self.bytes;
        content.take(room as u64 + 1).read_to_end(&mut bytes).map_err(|error| unreadable(&path, error))?;
        if bytes.len() > room || self.files.len() == limits::CODE_FILES {
            return Err(format!(
                "a submission has at most {} files and {} MiB, which it passes at {path:?}; list what it does not need in .gitignore",
                limits::CODE_FILES,
                limits::CODE_BYTES >> 20
            ));
        }
        self.bytes += bytes.len();
        self.files.push(File { path, content: bytes, is_executable });
        Ok(())
    }
}

/// What a folder would submit. Only its own `.gitignore` files count, so that it is the same on any machine.
pub fn read_folder(folder: &Path) -> Result<Vec<File>, String> {
    let mut gathered = Gathered::default();
    gather(folder, "", &mut Ignored::default(), &mut gathered)?;
    Ok(gathered.files)
}

/// `within` is the folder's path in the submission: empty, or ending in a slash.
fn gather(folder: &Path, within: &str, ignored: &mut Ignored, gathered: &mut Gathered) -> Result<(), String> {
    let open = |name: &str| {
        fs::File::open(folder.join(name)).map_err(|error| unreadable(&format!("{within}{name}"), error))
    };
    if folder.join(LIST).symlink_metadata().is_ok_and(|list| list.is_file()) {
        ignored.add(within, open(LIST)?)?;
    }
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let mut entries = entries.map_err(|error| unreadable(&folder.to_string_lossy(), error))?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let name = entry.file_name();
        let path = format!("{within}{}", name.display());
        // It follows no link.
        let metadata = entry.metadata().map_err(|error| unreadable(&path, error))?;
        let is_environment = metadata.is_dir() && entry.path().join(ENVIRONMENT).is_file();
        if is_left_out(&path) || is_environment || ignored.covers(&path, metadata.is_dir())? {
            continue;
        }
        let name = name.to_str().ok_or_else(|| format!("the name {path:?} is not UTF-8"))?;
        if metadata.is_dir() {
            gather(&entry.path(), &format!("{path}/"), ignored, gathered)?;
        } else if metadata.is_file() {
            gathered.add(path, open(name)?, metadata.permissions().mode() & 0o100 != 0)?;
        } else {
            return Err(not_a_file(&path));
        }
    }
    Ok(())
}

/// An archive of one folder gives that folder's files.
pub(super) fn read_zip(bytes: &[u8]) -> Result<Vec<File>, String> {
    let broken = |error: zip::result::ZipError| format!("it is not a zip archive that can be read: {error}");
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(broken)?;
    if archive.len() > ZIP_ENTRIES {
        return Err(format!("an archive has at most {ZIP_ENTRIES} entries; zip only what the bot needs"));
    }
    let mut paths = Vec::new();
    for index in 0..archive.len() {
        let file = archive.by_index_raw(index).map_err(broken)?;
        let path = file.name().map_err(broken)?.replace('\\', "/");
        paths.extend((!path.ends_with('/') && !is_left_out(&path)).then_some((index, path)));
    }
    let top = paths
        .first()
        .and_then(|(_, path)| path.split_inclusive('/').next().filter(|top| !["/", "../"].contains(top)));
    let top = top
        .filter(|top| top.ends_with('/') && paths.iter().all(|(_, path)| path.starts_with(top)))
        .map_or(0, str::len);

    let mut paths: Vec<_> = paths.iter().map(|(index, path)| (*index, &path[top..])).collect();
    // The outer lists come first, and may leave out the folders of inner ones.
    paths.sort_by_key(|(_, path)| path.len());
    let mut ignored = Ignored::default();
    let environments = paths.iter().filter_map(|(_, path)| path.strip_suffix(ENVIRONMENT)?.strip_suffix('/'));
    ignored.environments.extend(environments.map(str::to_owned));
    for &(index, path) in paths.iter().filter(|(_, path)| path.rsplit('/').next() == Some(LIST)) {
        let folder = &path[..path.len() - LIST.len()];
        if folder.is_empty() || !ignored.covers(folder.trim_end_matches('/'), true)? {
            ignored.add(folder, archive.by_index(index).map_err(broken)?)?;
        }
    }

    let mut gathered = Gathered::default();
    for (index, path) in paths {
        if ignored.covers(path, false)? {
            continue;
        }
        let file = archive.by_index(index).map_err(broken)?;
        let mode = file.unix_mode().unwrap_or_default();
        // The bits of a mode that give its type: none, or a plain file's.
        if ![0, 0o100_000].contains(&(mode & 0o170_000)) {
            return Err(not_a_file(path));
        }
        gathered.add(path.to_owned(), file, mode & 0o100 != 0)?;
    }
    Ok(gathered.files)
}

fn unreadable(path: &str, error: io::Error) -> String {
    format!("cannot read {path:?}: {error}")
}

fn not_a_file(path: &str) -> String {
    format!(
        "{path:?} is a link or a device, and a submission holds only files; copy it in, or list it in .gitignore"
    )
}
