//! Watching what an agent's processes use together, and ending them once that is too much.
//!
//! The kernel limits a group of processes only through cgroups, which need privileges. So one thread looks at all agents.

use std::{
    fs, io,
    sync::{Arc, OnceLock, Weak},
    thread,
    time::Duration,
};

use bytesize::ByteSize;
use parking_lot::Mutex;
use rustix::{
    fs::statvfs,
    process::{Pid, Signal, kill_process, kill_process_group},
};
use tokio::process::ChildStdin;

use super::{
    process_table::{ProcessTable, Row},
    sandbox::{FILES, RELAY, THREADS, WRITABLE},
};

/// The time between looks. With many processes on the machine it grows, up to the second of these.
const INTERVAL: [Duration; 2] = [Duration::from_millis(50), Duration::from_secs(1)];
/// About ten times what reading one takes.
const INTERVAL_A_PROCESS: Duration = Duration::from_micros(100);
/// No guard is this large.
const LARGE_PROCESS: u64 = 8 << 20;

/// `None` while no thread is looking.
static WATCHED: Mutex<Option<Vec<Weak<Usage>>>> = Mutex::new(None);

pub(super) struct Usage {
    root: u32,
    memory: u64,
    is_sandboxed: bool,
    /// Closing it ends another user's processes, which we may not signal.
    input: Mutex<Option<ChildStdin>>,
    excess: OnceLock<String>,
}

impl Usage {
    /// Watches the family of `root`, which leads a session, for as long as the result is kept.
    pub fn watch(
        root: u32,
        memory: u64,
        is_sandboxed: bool,
        input: Option<ChildStdin>,
    ) -> io::Result<Arc<Self>> {
        let usage =
            Arc::new(Self { root, memory, is_sandboxed, input: input.into(), excess: OnceLock::new() });
        let mut watched = WATCHED.lock();
        if watched.is_none() {
            thread::Builder::new().name("usage".to_owned()).spawn(keep_looking)?;
        }
        watched.get_or_insert_default().push(Arc::downgrade(&usage));
        Ok(usage)
    }

    /// The limit that it has passed, and was ended for.
    pub fn excess(&self) -> Option<String> {
        self.excess.get().cloned()
    }

    pub fn look(&self, table: &ProcessTable) {
        let family = table.family(self.root);
        let Some(excess) = self.excess_of(&family) else { return };
        self.excess.get_or_init(|| excess);
        self.input.lock().take();
        // Errors are of processes that have ended, or are another user's.
        let pid = |id: u32| Pid::from_raw(id.cast_signed());
        let _ = pid(self.root).map(|group| kill_process_group(group, Signal::KILL));
        // Those that have left the group must free their memory now. Guards end the rest.
        for row in family.iter().filter(|row| row.resident > LARGE_PROCESS) {
            let _ = pid(row.id).map(|process| kill_process(process, Signal::KILL));
        }
    }

    fn excess_of(&self, family: &[&Row]) -> Option<String> {
        if self.is_sandboxed && family.iter().map(|row| row.threads).sum::<u64>() > THREADS {
            return Some(format!("it passed the sandbox's limit of {THREADS} processes and threads"));
        }
        if self.is_sandboxed && family.last().is_some_and(|inmost| files_of(inmost) > FILES) {
            return Some(format!("it passed the sandbox's limit of {FILES} files in /tmp"));
        }
        // The first sum is quick, and never less than the second.
        let is_over = |bytes: fn(&Row) -> u64| family.iter().map(|row| bytes(row)).sum::<u64>() > self.memory;
        (is_over(|row| row.resident) && is_over(own_memory))
            .then(|| format!("it passed its memory limit of {}", ByteSize(self.memory).display().iec()))
    }
}

fn keep_looking() {
    let mut rest = INTERVAL[0];
    loop {
        thread::sleep(rest);
        let mut watched = WATCHED.lock();
        let all = watched.get_or_insert_default();
        all.retain(|usage| usage.strong_count() > 0);
        let all = all.clone();
        if all.is_empty() {
            return *watched = None;
        }
        drop(watched);
        let table = ProcessTable::read();
        all.iter().filter_map(Weak::upgrade).for_each(|usage| usage.look(&table));
        rest = (INTERVAL_A_PROCESS * table.size() as u32).clamp(INTERVAL[0], INTERVAL[1]);
    }
}

/// What no file backs, with each shared page divided among its sharers. So libraries, mapped data and
/// what forks have in common are not counted over again.
fn own_memory(row: &Row) -> u64 {
    let text = match fs::read_to_string(format!("/proc/{}/smaps_rollup", row.live_thread)) {
        Ok(text) => text,
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => return row.resident,
        Err(_) => return 0,
    };
    let kibibytes = |line: &str| {
        let number = line.strip_prefix("Pss_Anon:").or(line.strip_prefix("Pss_Shmem:"))?;
        number.trim_end_matches("kB").trim().parse::<u64>().ok()
    };
    text.lines().filter_map(kibibytes).sum::<u64>() << 10
}

/// Even an empty file takes the kernel's memory.
fn files_of(row: &Row) -> u64 {
    let root = format!("/proc/{}/root", row.live_thread);
    // Until bubblewrap has made the sandbox, its processes see our own folders.
    if fs::exists(format!("{root}{}", RELAY)).ok() != Some(true) {
        return 0;
    }
    let sizes = WRITABLE.iter().filter_map(|folder| statvfs(format!("{root}{folder}")).ok());
    sizes.map(|size| size.f_files.saturating_sub(size.f_ffree)).sum()
}
