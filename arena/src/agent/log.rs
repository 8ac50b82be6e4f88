//! The file that keeps what a started agent prints.

use std::{
    fs::{self, DirBuilder, File},
    io::{self, Read, Seek, SeekFrom, Write},
    mem,
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
    sync::Arc,
};

use parking_lot::Mutex;

/// A log this large gives way to a new one, so that no agent can fill the store's disk.
const MAX_FILE_BYTES: u64 = 8 << 20;
const MAX_EARLY_BYTES: usize = 64 << 10;
/// How much of a log its owner is sent.
const TAIL_BYTES: usize = 16 << 10;

/// Clones write to the same file, which exists only once something is printed.
#[derive(Clone, Default)]
pub(crate) struct Log(Arc<Mutex<State>>);

enum State {
    /// Agents start before their tournament has an id, and they a name.
    Early(Vec<u8>),
    Saved {
        path: PathBuf,
        file: Option<File>,
    },
    PassedOn(Box<dyn Write + Send>),
    Tail(Vec<u8>),
    Failed,
}

impl Default for State {
    fn default() -> Self {
        Self::Early(Vec::new())
    }
}

impl Log {
    /// A log that is no file of ours.
    pub fn passed_on(to: Box<dyn Write + Send>) -> Self {
        Self(Arc::new(Mutex::new(State::PassedOn(to))))
    }

    /// A log that keeps only its end, for [`text`](Self::text).
    pub fn tail() -> Self {
        Self(Arc::new(Mutex::new(State::Tail(Vec::new()))))
    }

    pub fn text(&self) -> String {
        match &*self.0.lock() {
            State::Tail(bytes) => String::from_utf8_lossy(bytes).into_owned(),
            _ => String::new(),
        }
    }

    pub fn is_passed_on(&self) -> bool {
        matches!(*self.0.lock(), State::PassedOn(_))
    }

    /// Sends all output, past and future, to a file in `folder` that is named after the agent.
    pub fn save_in(&self, folder: &Path, position: usize, name: &str) {
        let saved = State::Saved { path: path_in(folder, position, name), file: None };
        let earlier = mem::replace(&mut *self.0.lock(), saved);
        if let State::Early(text) = earlier {
            self.write(&text);
        }
    }

    pub fn write(&self, text: &[u8]) {
        let mut state = self.0.lock();
        match &mut *state {
            State::Early(early) if early.len() < MAX_EARLY_BYTES => early.extend(text),
            State::Saved { path, file } if !text.is_empty() => {
                // The matches matter more than the log.
                if let Err(error) = append(path, file, text) {
                    tracing::warn!(?path, "cannot write an agent's log: {error}");
                    *state = State::Failed;
                }
            }
            State::Tail(tail) => {
                tail.extend(text);
                tail.drain(..tail.len().saturating_sub(TAIL_BYTES));
            }
            // Nobody may be reading it.
            State::PassedOn(to) => drop(to.write_all(text)),
            _ => {}
        }
    }
}

/// The end of what was saved with the same arguments.
pub(crate) fn saved_tail(folder: &Path, position: usize, name: &str) -> String {
    let (path, tail) = (path_in(folder, position, name), Log::tail());
    let end_of = |path: PathBuf| {
        let (mut file, mut bytes) = (File::open(path)?, Vec::new());
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL_BYTES as u64)))?;
        file.take(TAIL_BYTES as u64).read_to_end(&mut bytes).map(|_| bytes)
    };
    [path.with_extension("old.log"), path].into_iter().flat_map(end_of).for_each(|bytes| tail.write(&bytes));
    tail.text()
}

fn path_in(folder: &Path, position: usize, name: &str) -> PathBuf {
    let keep = |symbol: char| if symbol.is_alphanumeric() || symbol == '-' { symbol } else { '_' };
    folder.join(format!("{position}-{}.log", name.chars().map(keep).collect::<String>()))
}

fn append(path: &Path, slot: &mut Option<File>, text: &[u8]) -> io::Result<()> {
    let file = match slot {
        Some(file) => file,
        None => {
            // What an agent prints may show its hands.
            path.parent()
                .map_or(Ok(()), |folder| DirBuilder::new().recursive(true).mode(0o700).create(folder))?;
            slot.insert(File::options().append(true).create(true).open(path)?)
        }
    };
    file.write_all(text)?;
    if file.metadata()?.len() >= MAX_FILE_BYTES {
        *slot = None;
        // A version in two tournaments has two writers, and the other may have come first.
        let renamed = fs::rename(path, path.with_extension("old.log"));
        renamed.or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_stays_in_its_folder_and_keeps_its_latest_lines_in_bounded_space() {
        let (folder, log) = (tempfile::tempdir().unwrap(), Log::default());
        log.write(b"loading\n");
        log.save_in(folder.path(), 3, "../é v2");
        let path = folder.path().join("3-___é_v2.log");
        assert_eq!(fs::read_to_string(&path).unwrap(), "loading\n");

        (0..30).for_each(|_| log.write(&b"x".repeat(1 << 20)));
        log.write(b"the end\n");
        assert!(fs::read_to_string(&path).unwrap().ends_with("the end\n"));
        let sizes = fs::read_dir(folder.path()).unwrap().map(|file| file.unwrap().metadata().unwrap().len());
        assert!(sizes.sum::<u64>() <= 2 * MAX_FILE_BYTES);
    }
}
