//! Whether a program is waiting for its next line.
//!
//! Answers carry no number. If a program prints one line too many, a batch seems answered while its last answer is
//! still to come, and every answer after the extra line is one match off. Only its return to reading shows that it has
//! printed all that it will, and Linux tells which system call a thread waits in.

use std::fs;

use crate::agent::process_table::{ProcessTable, threads_of};

/// How many times a program that has never been seen waiting is searched for new threads.
const SEARCHES: u32 = 8;

pub(super) struct Idleness {
    root: u32,
    /// Each thread's folder in `/proc`, and whether it is its process's first.
    threads: Vec<(String, bool)>,
    searches: u32,
    /// Whether it has ever been seen waiting, so that it will be again.
    pub is_visible: bool,
}

impl Idleness {
    pub fn of(root: u32) -> Self {
        Self { root, threads: Vec::new(), searches: 0, is_visible: false }
    }

    /// Lists its threads anew, unless that has never helped.
    pub fn search(&mut self) {
        self.searches += 1;
        if self.searches > SEARCHES {
            return;
        }
        let table = ProcessTable::read();
        let threads = |process| {
            threads_of(process).map(move |id| (format!("/proc/{process}/task/{id}"), id == process))
        };
        self.threads = table.family(self.root).iter().flat_map(|row| threads(row.id)).collect();
    }

    /// Whether a thread waits for input, and no process's first thread is at work, as in a pipeline.
    pub fn is_idle(&mut self) -> bool {
        let mut is_reading = false;
        for (path, is_first) in &self.threads {
            if *is_first || !is_reading {
                let call = fs::read_to_string(format!("{path}/syscall")).unwrap_or_default();
                if *is_first && call.starts_with("running") {
                    return false;
                }
                is_reading |= waits_for_input(path, &call, *is_first);
            }
        }
        if is_reading {
            (self.is_visible, self.searches) = (true, 0);
        }
        is_reading
    }
}

/// `call` is a system call's number and its arguments. An event loop, such as Node's, waits in its first thread.
#[cfg(target_os = "linux")]
fn waits_for_input(thread: &str, call: &str, is_first: bool) -> bool {
    #[cfg(target_arch = "x86_64")]
    const EVENT_WAITS: [libc::c_long; 2] = [libc::SYS_epoll_pwait, libc::SYS_epoll_wait];
    #[cfg(not(target_arch = "x86_64"))]
    const EVENT_WAITS: [libc::c_long; 1] = [libc::SYS_epoll_pwait];

    let mut words = call.split(' ');
    match words.next().and_then(|number| number.parse().ok()) {
        Some(libc::SYS_read | libc::SYS_readv) => {
            // Opening `/dev/stdin` gives the same pipe another number.
            let target = |file: u32| fs::read_link(format!("{thread}/fd/{file}")).ok();
            let file = words.next().and_then(|word| u32::from_str_radix(word.strip_prefix("0x")?, 16).ok());
            file.is_some_and(|file| file == 0 || target(file) == target(0))
        }
        number => is_first && number.is_some_and(|number| EVENT_WAITS.contains(&number)),
    }
}

#[cfg(not(target_os = "linux"))]
fn waits_for_input(_: &str, _: &str, _: bool) -> bool {
    false
}
