//! An agent's process, which cannot outlive the arena's.

use std::{collections::VecDeque, io, mem, process::Stdio, sync::Arc, time::Duration};

use boneyard_proto::Address;
use parking_lot::Mutex;
use tokio::{
    io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWriteExt, BufReader},
    process::{Child, Command},
    sync::oneshot,
    task::JoinSet,
    time::timeout,
};

use super::{launch::Launch, log::Log};

const START_TIME: Duration = Duration::from_secs(30);
const END_TIME: Duration = Duration::from_secs(1);
const KEPT_LINES: usize = 10;
const MAX_LINE_BYTES: u64 = 1000;

/// Leads the agent's process group, and kills the group when its standard input closes. The arena
/// holds the other end of that pipe, which the system closes however the arena ends, `kill -9`
/// included. So agents need do nothing themselves, and their children go with them. It is first told
/// the agent's id, since a wrapper such as `timeout` leaves to lead a group of its own.
const GUARD_SCRIPT: &str =
    r#"read -r agent && { read -r end; kill -s KILL -- "-$agent" "$agent"; }; kill -s KILL 0"#;

pub(crate) struct Process {
    agent: Child,
    guard: Child,
    readers: JoinSet<()>,
    last_lines: Arc<Mutex<VecDeque<String>>>,
}

impl Process {
    /// Starts a program, and waits for it to say where it listens.
    pub async fn start(launch: &Launch, log: &Log) -> Result<(Self, Address), String> {
        let mut process = Self::spawn(launch).await.map_err(|error| launch.explain(&error))?;
        let (announce, announced) = oneshot::channel();
        process.read_output(log, announce);

        let limit = launch.start_time.unwrap_or(START_TIME);
        let problem = match timeout(limit, announced).await {
            Ok(Ok(announcement)) => match format!("http://{announcement}").parse() {
                Ok(address) => return Ok((process, address)),
                Err(_) => format!("it says that it is listening on {announcement:?}, which is not HOST:PORT"),
            },
            Ok(Err(_)) => "it ended without printing `listening on HOST:PORT`; it must serve, print that line, and keep running".to_owned(),
            Err(_) => format!(
                "it did not print `listening on HOST:PORT` within {limit:?}; it must print that line to standard output and flush it. If it is still loading, give it more with --start-time"
            ),
        };
        Err(problem + &process.stop().await)
    }

    /// Ends the process and its children. Returns its exit status and last lines of output, ready to append to a message.
    pub async fn stop(mut self) -> String {
        drop(self.agent.stdin.take());
        // `wait` closes the guard's input first. An error means that there is nothing left to end.
        let _ = self.guard.wait().await;
        let _ = self.agent.start_kill();
        // That fails for another user's process, which should end by its own guard.
        let code = timeout(END_TIME, self.agent.wait()).await.ok().and_then(|status| status.ok()?.code());
        let ending = code.map(|code| format!(". It exited with status {code}")).unwrap_or_default();
        // A child that left the group could keep the pipes open for ever.
        let _ = timeout(END_TIME, self.readers.join_all()).await;

        let lines = self.last_lines.lock();
        if lines.is_empty() {
            return ending;
        }
        lines.iter().fold(ending + ". Its last output:", |text, line| text + "\n    " + line)
    }

    async fn spawn(launch: &Launch) -> io::Result<Self> {
        let mut guard = Command::new("/bin/sh")
            .args(["-c", GUARD_SCRIPT])
            .env_clear()
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let group = guard.id().ok_or_else(|| io::Error::other("its guard process ended at once"))?;
        let agent = launch
            .command()
            .process_group(group.cast_signed())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true)
            .spawn()?;
        if let Some((pipe, id)) = guard.stdin.as_mut().zip(agent.id()) {
            pipe.write_all(format!("{id}\n").as_bytes()).await?;
        }
        Ok(Self { agent, guard, readers: JoinSet::new(), last_lines: Arc::default() })
    }

    /// Reads both pipes for as long as the process lives, since a full pipe would block it.
    fn read_output(&mut self, log: &Log, announce: oneshot::Sender<String>) {
        if let Some(stdout) = self.agent.stdout.take() {
            self.readers.spawn(read_lines(stdout, log.clone(), self.last_lines.clone(), Some(announce)));
        }
        if let Some(stderr) = self.agent.stderr.take() {
            self.readers.spawn(read_lines(stderr, log.clone(), self.last_lines.clone(), None));
        }
    }
}

async fn read_lines(
    pipe: impl AsyncRead + Unpin,
    log: Log,
    last_lines: Arc<Mutex<VecDeque<String>>>,
    mut announce: Option<oneshot::Sender<String>>,
) {
    let (mut pipe, mut bytes) = (BufReader::new(pipe), Vec::new());
    while let Ok(1..) = (&mut pipe).take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).await {
        let printed = mem::take(&mut bytes);
        let line = String::from_utf8_lossy(&printed).trim_end().to_owned();
        if let Some(announcement) = line.strip_prefix("listening on ")
            && let Some(announce) = announce.take()
        {
            // Nobody waits for it if the start has timed out.
            let _ = announce.send(announcement.to_owned());
            continue;
        }
        log.write(&printed);
        tracing::debug!(?line, "agent output");
        let mut lines = last_lines.lock();
        if lines.len() == KEPT_LINES {
            lines.pop_front();
        }
        lines.push_back(line);
    }
}
