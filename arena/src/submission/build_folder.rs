//! The folder in which one submission is built.

use std::{
    fs::{self, DirBuilder, File, TryLockError},
    io,
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
    process::Command,
    time::{Duration, SystemTime},
};

use tokio::{task::spawn_blocking, time::sleep};

use super::{
    code::{Code, is_hash},
    manifest::Manifest,
};
use crate::agent::sandbox::BUILD_BYTES;

/// Each file counts as at least this.
const BLOCK_BYTES: u64 = 4096;
/// A build that has not been used for so long is removed, and made again if it is wanted.
const KEPT_FOR: Duration = Duration::from_hours(14 * 24);
const UNSANDBOXED: &str = "-unsandboxed";

/// `bot` in it is what the submission sees, and the rest is ours.
#[derive(Clone)]
pub(super) struct BuildFolder(PathBuf);

impl BuildFolder {
    /// Nothing that was built without the sandbox is used in it.
    pub fn within(all: &Path, hash: &str, is_sandboxed: bool) -> Self {
        Self(all.join(format!("{hash}{}", if is_sandboxed { "" } else { UNSANDBOXED })))
    }

    /// With their hashes. Whoever named the folder may keep other things in it.
    pub fn each_in(all: &Path) -> impl Iterator<Item = (String, Self)> + use<> {
        fs::read_dir(all).into_iter().flatten().flatten().filter_map(|entry| {
            let hash = entry.file_name().to_str()?.trim_end_matches(UNSANDBOXED).to_owned();
            is_hash(&hash).then(|| (hash, Self(entry.path())))
        })
    }

    pub fn bot(&self) -> PathBuf {
        self.0.join("bot")
    }

    /// Other processes may share the folder. The lock's file also tells when the build was last used.
    pub async fn lock(&self) -> io::Result<File> {
        DirBuilder::new().recursive(true).mode(0o700).create(&self.0)?;
        let file = File::create(self.0.join("lock"))?;
        file.set_modified(SystemTime::now())?;
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(file),
                Err(TryLockError::WouldBlock) => sleep(Duration::from_millis(50)).await,
                Err(TryLockError::Error(error)) => return Err(error),
            }
        }
    }

    pub fn read(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.0.join(name)).ok()
    }

    /// Whether it has been built, or has failed to be within this time.
    pub fn is_settled(&self, failure_holds_for: Duration) -> bool {
        let is_recent = |made: SystemTime| made.elapsed().is_ok_and(|age| age < failure_holds_for);
        self.0
            .join("outcome")
            .metadata()
            .is_ok_and(|outcome| outcome.len() == 0 || outcome.modified().is_ok_and(is_recent))
    }

    pub fn unpack(&self, code: &Code, all: &Path) -> io::Result<()> {
        let is_stale = |other: &Self| {
            let used = other.0.join("lock").metadata().and_then(|lock| lock.modified());
            used.is_ok_and(|used| used.elapsed().is_ok_and(|age| age > KEPT_FOR))
        };
        Self::each_in(all).map(|(_, other)| other).filter(is_stale).for_each(|stale| remove(&stale.0));
        self.clear();
        code.unpack(&self.bot())
    }

    /// The outcome goes first, so that a build that is cut short is never taken for whole.
    pub fn clear(&self) {
        let _ = fs::remove_file(self.0.join("outcome"));
        remove(&self.bot());
    }

    pub fn finish(&self, manifest: &Manifest, failure: &str, log: &str) -> io::Result<()> {
        if !failure.is_empty() {
            remove(&self.bot());
            fs::create_dir_all(self.bot())?;
        }
        for (name, text) in [("agent", manifest.agent.as_str()), ("log", log), ("draft", failure)] {
            fs::write(self.0.join(name), text)?;
        }
        fs::rename(self.0.join("draft"), self.0.join("outcome"))
    }
}

/// A build may have taken away its owner's rights to a folder, as Go does with its cache. It may also have nested folders so
/// deeply that `fs::remove_dir_all`, which recurses, would overflow the stack.
fn remove(folder: &Path) {
    let run = |program: &str, options: &[&str]| {
        Command::new(program).args(options).arg(folder).output().is_ok_and(|output| output.status.success())
    };
    if folder.exists() && !run("rm", &["-rf"]) {
        run("chmod", &["-R", "u+rwX"]);
        // What stays is in the way of nothing but this build, which then says so.
        run("rm", &["-rf"]);
    }
}

/// A folder that cannot be read could hide anything.
pub(super) async fn is_within_size(bot: &Path) -> bool {
    let walk = ignore::WalkBuilder::new(bot).standard_filters(false).build();
    let add = |total: u64, entry: Result<ignore::DirEntry, ignore::Error>| {
        let size = match entry.and_then(|entry| entry.metadata()) {
            Ok(metadata) => metadata.len().max(BLOCK_BYTES),
            Err(error) if error.io_error().is_some_and(|error| error.kind() == io::ErrorKind::NotFound) => 0,
            Err(_) => return None,
        };
        total.checked_add(size).filter(|&total| total <= BUILD_BYTES)
    };
    spawn_blocking(move || { walk }.try_fold(0, add).is_some()).await.unwrap_or(true)
}
