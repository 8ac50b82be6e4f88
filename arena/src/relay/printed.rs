//! The standard output of a `stdio:` program.

use rustix::io::Errno;
use tokio::{io::AsyncReadExt, process::ChildStdout};

/// No call's answers come near this.
const OUTPUT_BYTES: usize = 1 << 20;
const CHUNK_BYTES: usize = 8 << 10;

/// Why a program can take no further call.
pub(super) enum Broken {
    Ended,
    OutOfStep,
}

/// What a program has printed, and has not been taken yet.
pub(super) struct Printed {
    pub pipe: ChildStdout,
    pub bytes: Vec<u8>,
}

impl Printed {
    pub fn line_count(&self) -> usize {
        line_ends(&self.bytes)
    }

    pub fn take(&mut self) -> String {
        String::from_utf8_lossy(&self.bytes.split_off(0)).into_owned()
    }

    /// Until it holds so many lines.
    pub async fn read_lines(&mut self, wanted: usize) -> Result<(), Broken> {
        let mut count = self.line_count();
        while count < wanted {
            let start = self.bytes.len();
            self.bytes.reserve(CHUNK_BYTES);
            match self.pipe.read_buf(&mut self.bytes).await {
                Ok(1..) if self.bytes.len() > OUTPUT_BYTES => return Err(Broken::OutOfStep),
                Ok(1..) => count += line_ends(&self.bytes[start..]),
                _ => return Err(Broken::Ended),
            }
        }
        Ok(())
    }

    /// All that is in the pipe now. It asks the system, since the runtime may not have heard of it yet.
    pub fn read_waiting(&mut self) -> Result<(), Broken> {
        let mut chunk = [0; CHUNK_BYTES];
        while self.bytes.len() <= OUTPUT_BYTES {
            match rustix::io::read(&self.pipe, &mut chunk) {
                Ok(length @ 1..) => self.bytes.extend(&chunk[..length]),
                Err(Errno::AGAIN) => return Ok(()),
                _ => return Err(Broken::Ended),
            }
        }
        Err(Broken::OutOfStep)
    }
}

fn line_ends(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte == b'\n').count()
}
