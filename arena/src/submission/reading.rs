//! The files of a folder or a zip archive, less those that are no part of a submission.

use std::{
    fs,
    io::{self, Cursor, Read},
    os::unix::fs::PermissionsExt,
    path::Path,
};

use boneyard_proto::league::v1::File;
use ignore::{WalkBuilder, gitignore::GitignoreBuilder};
use zip::ZipArchive;

use crate::tournament::limits;

/// Version control's, and what systems scatter over any folder.
const LEFT_OUT: [&str; 8] = [".git", ".hg", ".svn", ".jj", ".bzr", "__MACOSX", ".DS_Store", "__pycache__"];
/// Of an archive, with its folders and what is left out.
const ZIP_ENTRIES: usize = 20 * limits::CODE_FILES;

pub(super) fn is_left_out(path: &str) -> bool {
    path.split('/').any(|part| LEFT_OUT.contains(&part))
}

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
    let mut walk = WalkBuilder::new(folder);
    walk.standard_filters(false).git_ignore(true).require_git(false).sort_by_file_name(Ord::cmp);
    walk.filter_entry(|entry| !is_left_out(&entry.file_name().to_string_lossy()));
    let mut gathered = Gathered::default();
    for entry in walk.build().skip(1) {
        let entry = entry.map_err(|error| error.to_string())?;
        let path = entry.path().strip_prefix(folder).unwrap_or(entry.path());
        let path = path.to_str().ok_or_else(|| format!("the name {path:?} is not UTF-8"))?;
        let metadata = entry.path().symlink_metadata().map_err(|error| unreadable(path, error))?;
        if metadata.is_file() {
            let content = fs::File::open(entry.path()).map_err(|error| unreadable(path, error))?;
            gathered.add(path.to_owned(), content, metadata.permissions().mode() & 0o100 != 0)?;
        } else if !metadata.is_dir() {
            return Err(not_a_file(path));
        }
    }
    Ok(gathered.files)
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

    // An inner .gitignore overrules an outer, and comes first.
    let (mut lists, mut rules) = (Gathered::default(), Vec::new());
    for (index, path) in paths.iter().filter(|(_, path)| path.rsplit('/').next() == Some(".gitignore")) {
        lists.add(path[top..].to_owned(), archive.by_index(*index).map_err(broken)?.take(64 << 10), false)?;
    }
    lists.files.sort_by_key(|list| std::cmp::Reverse(list.path.len()));
    for File { path, content, .. } in &lists.files {
        let mut builder = GitignoreBuilder::new(".");
        // As in git, a line that is no pattern names nothing.
        String::from_utf8_lossy(content).lines().for_each(|line| drop(builder.add_line(None, line)));
        rules.extend(builder.build().map(|patterns| (path.trim_end_matches(".gitignore"), patterns)));
    }
    let is_ignored = |path: &str| {
        let within =
            rules.iter().filter_map(|(folder, patterns)| Some((path.strip_prefix(folder)?, patterns)));
        let matches = within
            .filter(|(rest, _)| !rest.starts_with('/'))
            .map(|(rest, patterns)| patterns.matched_path_or_any_parents(rest, false));
        matches.into_iter().find(|found| !found.is_none()).is_some_and(|found| found.is_ignore())
    };

    let mut gathered = Gathered::default();
    for (index, path) in
        paths.iter().map(|(index, path)| (*index, &path[top..])).filter(|(_, path)| !is_ignored(path))
    {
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
