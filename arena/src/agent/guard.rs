//! A program that cannot outlive this process, stop it, or reach its terminal.
//!
//! It is the crate's only module with `unsafe`, since `pre_exec` is the one way to act between fork and exec.
#![allow(unsafe_code)]

use std::{
    io::{self, Cursor, PipeWriter, Write},
    os::unix::process::ExitStatusExt,
    process::{ExitStatus, Stdio},
    time::Duration,
};

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, setsid, waitid};
use tokio::{
    process::{Child, Command},
    time::sleep,
};

use super::clock::timeout;

/// For each wait, once all has been killed.
pub(crate) const END_TIME: Duration = Duration::from_secs(1);

/// Reads the id of the program's session, and kills that session when its standard input closes. We hold the
/// other end of that pipe, which the system closes however we end, `kill -9` included. So programs need do
/// nothing themselves. `pkill` finds those children that lead groups of their own, as `timeout` does.
const SCRIPT: &str = r#"trap '' HUP INT TERM; read -r id || exit; read -r end
kill -s KILL -- "-$id"; pkill -KILL -s "$id"; exit 0"#;

/// Dropping it ends the program and its children.
pub(crate) struct Guarded {
    pub program: Child,
    guard: Child,
    pipe: PipeWriter,
}

impl Guarded {
    /// The program leads a new session. So it has no terminal, and a signal to its group misses both us and the guard.
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        let (guards_end, pipe) = io::pipe()?;
        let mut guard = Command::new("/bin/sh");
        guard.args(["-c", SCRIPT]).env_clear().current_dir("/");
        guard.stdin(guards_end).stdout(Stdio::null()).stderr(Stdio::null());
        // In a session of its own, it outlasts the killing of ours, as when we are a relay.
        // SAFETY: the closure makes one system call.
        unsafe { guard.pre_exec(|| Ok(setsid().map(drop)?)) };
        let guard = guard.spawn()?;
        // The child tells the guard itself, so there is no moment at which our death would leave it unguarded.
        let to_guard = pipe.try_clone()?;
        let lead_a_session = move || {
            let mut line = Cursor::new([0; 16]);
            writeln!(line, "{}", setsid()?.as_raw_nonzero())?;
            (&to_guard).write_all(&line.get_ref()[..line.position() as usize])
        };
        // SAFETY: the closure makes two system calls. It takes no lock, and allocates nothing.
        unsafe { command.pre_exec(lead_a_session) };
        Ok(Self { program: command.kill_on_drop(true).spawn()?, guard, pipe })
    }

    /// Waits for the program to end by itself. It is not reaped, since its id is still to be acted on.
    pub async fn end(&self) -> Option<ExitStatus> {
        let id = Pid::from_raw(self.program.id()?.cast_signed())?;
        loop {
            let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
            if let Some(ended) = waitid(WaitId::Pid(id), options).ok()? {
                return Some(ExitStatus::from_raw(
                    ended.terminating_signal().or(ended.exit_status().map(|code| code << 8))?,
                ));
            }
            sleep(Duration::from_millis(20)).await;
        }
    }

    /// Returns how the program ended, unless it has not.
    pub async fn stop(self) -> Option<ExitStatus> {
        let Self { mut program, mut guard, pipe } = self;
        // Another user's program ends when this closes.
        drop(program.stdin.take());
        if let Some(group) = program.id().and_then(|id| Pid::from_raw(id.cast_signed())) {
            // An error means that there is nothing that we may kill.
            let _ = kill_process_group(group, Signal::KILL);
        }
        drop(pipe);
        // The program is reaped last, so that no other process can have its id while the guard acts on it.
        if timeout(END_TIME, guard.wait()).await.is_none() {
            let _ = guard.start_kill();
        }
        timeout(END_TIME, program.wait()).await?.ok()
    }
}
