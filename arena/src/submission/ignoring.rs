//! What is no part of a submission. A folder and an archive of it are judged alike.

use std::{
    collections::{HashMap, HashSet},
    io::Read,
};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::manifest;
use crate::tournament::limits;

pub(super) const LIST: &str = ".gitignore";
/// It marks a virtual environment of Python's, which works only where it was made.
pub(super) const ENVIRONMENT: &str = "pyvenv.cfg";
/// Of all lists together, since a pattern takes far more memory than its text.
const LIST_BYTES: usize = 256 << 10;
/// Version control's, and what systems scatter over any folder.
const LEFT_OUT: [&str; 8] = [".git", ".hg", ".svn", ".jj", ".bzr", "__MACOSX", ".DS_Store", "__pycache__"];

/// In any letter case: where that is not told apart, git would obey a `.GIT/config` that was fetched.
pub(super) fn is_left_out(path: &str) -> bool {
    path.split('/').any(|part| LEFT_OUT.iter().any(|name| name.eq_ignore_ascii_case(part)))
}

/// What a submission's own files leave out of it.
#[derive(Default)]
pub(super) struct Ignored {
    /// By folder, which is empty or ends in a slash.
    patterns: HashMap<String, Gitignore>,
    bytes: usize,
    /// The folders within it that hold an [`ENVIRONMENT`].
    pub environments: HashSet<String>,
}

impl Ignored {
    pub fn add(&mut self, folder: &str, list: impl Read) -> Result<(), String> {
        let (path, mut bytes) = (format!("{folder}{LIST}"), Vec::new());
        let unreadable = |error: &dyn std::error::Error| format!("cannot read {path:?}: {error}");
        self.bytes +=
            list.take(LIST_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(|error| unreadable(&error))?;
        if self.bytes > LIST_BYTES {
            return Err(format!(
                "a submission's {LIST} files have at most {} KiB, which they pass at {path:?}",
                LIST_BYTES >> 10
            ));
        }
        let mut builder = GitignoreBuilder::new(".");
        for line in encoding_rs::UTF_8.decode(&bytes).0.split(['\r', '\n']) {
            if line.contains(char::REPLACEMENT_CHARACTER) && !line.starts_with('#') {
                return Err(format!("{line:?} in {path:?} is not UTF-8; save the file as UTF-8"));
            }
            // As in git, a line that is no pattern names nothing.
            let _ = builder.add_line(None, line);
        }
        self.patterns.insert(folder.to_owned(), builder.build().map_err(|error| unreadable(&error))?);
        Ok(())
    }

    /// Whether the path is named, or a folder that holds it. It is an error if the manifest is.
    pub fn covers(&self, path: &str, is_folder: bool) -> Result<bool, String> {
        let is_covered = self.names(path, is_folder) || slashes(path).any(|at| self.names(&path[..at], true));
        if is_covered && path == manifest::NAME {
            return Err(format!("{LIST} leaves out {0}; end it with the line !{0}", manifest::NAME));
        }
        Ok(is_covered)
    }

    /// An inner list overrules an outer.
    fn names(&self, path: &str, is_folder: bool) -> bool {
        let folders = [0].into_iter().chain(slashes(path).map(|at| at + 1));
        let matches =
            folders.filter_map(|end| Some(self.patterns.get(&path[..end])?.matched(&path[end..], is_folder)));
        self.environments.contains(path)
            || matches.filter(|found| !found.is_none()).last().is_some_and(|found| found.is_ignore())
    }
}

/// Only as far as a path may reach, since an archive's can be far longer.
fn slashes(path: &str) -> impl Iterator<Item = usize> {
    path.bytes().take(limits::PATH_BYTES).enumerate().filter(|&(_, byte)| byte == b'/').map(|(at, _)| at)
}
