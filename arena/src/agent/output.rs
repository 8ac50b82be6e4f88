//! Reading what a started agent prints.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use tokio::{
    io::{AsyncRead, AsyncReadExt},
    sync::oneshot,
    time::sleep,
};

use super::log::Log;

/// A pipe is read by chunks with a rest between, so one that never runs dry costs little, and holds up only its writer.
const CHUNK_BYTES: usize = 64 << 10;
const REST: Duration = Duration::from_millis(10);
const KEPT_LINES: usize = 10;
const KEPT_BYTES: usize = 8 << 10;

/// The output of one process. Clones share it.
#[derive(Clone)]
pub(super) struct Output {
    log: Log,
    tail: Arc<Mutex<Vec<u8>>>,
}

impl Output {
    pub fn new(log: Log) -> Self {
        Self { log, tail: Arc::default() }
    }

    /// Reads a pipe to its end. The rest of the first line that begins with `start` goes to `announce`.
    pub async fn read(
        self,
        mut pipe: impl AsyncRead + Unpin,
        start: &str,
        mut announce: Option<oneshot::Sender<String>>,
    ) {
        let mut unread = Vec::new();
        loop {
            unread.reserve(CHUNK_BYTES);
            let has_ended =
                !matches!((&mut pipe).take(CHUNK_BYTES as u64).read_buf(&mut unread).await, Ok(1..));
            // Whole lines where possible, since other pipes share the log.
            let end = match unread.iter().rposition(|&byte| byte == b'\n') {
                _ if has_ended => unread.len(),
                Some(last) => last + 1,
                None if unread.len() < CHUNK_BYTES => 0,
                None => unread.len(),
            };
            let mut lines: Vec<u8> = unread.drain(..end).collect();
            if announce.is_some()
                && let Some(rest) = take_line(&mut lines, start)
                && let Some(announce) = announce.take()
            {
                // Nobody waits for it if the start has timed out.
                let _ = announce.send(rest);
            }
            self.keep(&lines);
            if has_ended {
                return;
            }
            sleep(REST).await;
        }
    }

    /// Its last lines, ready to append to a message.
    pub fn last_lines(&self) -> String {
        let tail = self.tail.lock();
        let text = String::from_utf8_lossy(&tail);
        let lines = text.lines().skip(text.lines().count().saturating_sub(KEPT_LINES));
        let start = if text.is_empty() { "" } else { ". Its last output:" };
        lines.fold(start.to_owned(), |text, line| text + "\n    " + line.trim_end())
    }

    fn keep(&self, printed: &[u8]) {
        if printed.is_empty() {
            return;
        }
        self.log.write(printed);
        // Whoever gets all of it would see the last lines twice.
        if self.log.is_passed_on() {
            return;
        }
        tracing::debug!(line = ?String::from_utf8_lossy(printed).trim_end(), "agent output");
        let mut tail = self.tail.lock();
        tail.extend(&printed[printed.len().saturating_sub(KEPT_BYTES)..]);
        let excess = tail.len().saturating_sub(KEPT_BYTES);
        tail.drain(..excess);
    }
}

fn take_line(lines: &mut Vec<u8>, start: &str) -> Option<String> {
    let mut end = 0;
    let line = lines.split_inclusive(|&byte| byte == b'\n').find(|line| {
        end += line.len();
        line.starts_with(start.as_bytes())
    })?;
    let rest = String::from_utf8_lossy(&line[start.len()..]).trim_end().to_owned();
    lines.drain(end - line.len()..end);
    Some(rest)
}
