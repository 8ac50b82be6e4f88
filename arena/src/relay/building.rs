//! A submission's build, as a process that an arena has started.

use std::{
    io,
    os::unix::process::CommandExt,
    process::{Command, Stdio},
};

/// Becomes the shell that runs `line`, under a sandbox's limits if it is in one. It returns only an error.
pub fn build(line: &str, is_sandboxed: bool) -> io::Error {
    #[cfg(target_os = "linux")]
    if is_sandboxed && let Err(error) = super::confinement::apply_to_a_build() {
        return error;
    }
    // One stream keeps the lines of its log in order.
    Command::new("/bin/sh").args(["-c", line]).stdin(Stdio::null()).stdout(io::stderr()).exec()
}
