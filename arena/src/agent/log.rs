//! The file that keeps what a started agent prints.

use std::{
    fs::{self, DirBuilder, File},
    io::{self, Write},
    mem,
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
    sync::Arc,
};

use parking_lot::Mutex;

/// A log this large gives way to a new one, so that no agent can fill the store's disk.
const MAX_FILE_BYTES: u64 = 8 << 20;
const MAX_EARLY_BYTES: usize = 64 << 10;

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

    pub fn is_passed_on(&self) -> bool {
        matches!(*self.0.lock(), State::PassedOn(_))
    }

    /// Sends all output, past and future, to a file in `folder` that is named after the agent.
    pub fn save_in(&self, folder: &Path, position: usize, name: &str) {
        let keep = |symbol: char| if symbol.is_alphanumeric() || symbol == '-' { symbol } else { '_' };
        let path = folder.join(format!("{position}-{}.log", name.chars().map(keep).collect::<String>()));
        let saved = State::Saved { path, file: None };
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
            // Nobody may be reading it.
            State::PassedOn(to) => drop(to.write_all(text)),
            _ => {}
        }
    }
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
        fs::rename(path, path.with_extension("old.log"))?;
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
