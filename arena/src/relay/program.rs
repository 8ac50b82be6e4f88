//! A running `stdio:` program, and one exchange of lines with it.

use std::{
    io,
    process::Stdio,
    thread,
    time::{Duration, Instant},
};

use rustix::io::Errno;
use tokio::{
    io::AsyncWriteExt,
    process::{Child, ChildStdin},
    time::sleep,
};

use super::{
    idleness::Idleness,
    printed::{Broken, Printed},
};
use crate::agent::{clock::timeout, guard::END_TIME, launch::Launch, process::ending};

/// A program is back at its reading microseconds after its last answer. For so long, it is looked at without a sleep.
const SOON: Duration = Duration::from_micros(200);
/// How long further lines are awaited from a program that cannot be seen waiting.
const BLIND_WAIT: Duration = Duration::from_millis(2);

pub(super) struct Program {
    /// It stays in our process group, so the arena kills both at once, and it never sees its pipes close.
    child: Child,
    input: ChildStdin,
    pub output: Printed,
    pub idleness: Idleness,
}

impl Program {
    pub fn spawn(launch: &Launch) -> io::Result<Self> {
        let mut command = launch.command();
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.kill_on_drop(true).spawn()?;
        let ((input, pipe), id) =
            child.stdin.take().zip(child.stdout.take()).zip(child.id()).ok_or(Errno::CHILD)?;
        Ok(Self { child, input, output: Printed { pipe, bytes: Vec::new() }, idleness: Idleness::of(id) })
    }

    /// Sends `count` lines, and reads as many or more. Returns whether the program is known to have printed all that it will.
    pub async fn exchange(&mut self, lines: &[u8], count: usize, limit: Duration) -> Result<bool, Broken> {
        let started = Instant::now();
        if !self.idleness.is_visible && !self.idleness.is_idle() {
            self.idleness.search();
        }
        // What it has printed unasked is counted with the answers.
        self.output.read_waiting()?;
        let wanted = count + self.output.line_count();
        // Both at once, so that neither full pipe can stop the other. If writing fails, reading tells why.
        let writing = async { Ok(self.input.write_all(lines).await.is_ok()) };
        tokio::try_join!(writing, self.output.read_lines(wanted))?;

        let answered = Instant::now();
        let patience = if self.idleness.is_visible {
            limit.saturating_sub(started.elapsed()) / 8 * 7
        } else {
            BLIND_WAIT
        };
        loop {
            let is_idle = self.idleness.is_idle();
            self.output.read_waiting()?;
            if is_idle || answered.elapsed() > patience {
                self.idleness.is_visible &= is_idle;
                return Ok(is_idle);
            }
            if answered.elapsed() < SOON {
                thread::yield_now()
            } else {
                sleep(Duration::from_millis(1)).await
            }
        }
    }

    /// How it ended, ready to append to a message.
    pub async fn end(mut self) -> String {
        ending(timeout(END_TIME, self.child.wait()).await.and_then(Result::ok))
    }
}
