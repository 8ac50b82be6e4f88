//! An agent's process: starting it, learning where it listens, and stopping it.

use std::{
    io,
    os::{
        fd::OwnedFd,
        unix::{net::UnixStream as StdUnixStream, process::ExitStatusExt},
    },
    process::{ExitStatus, Stdio},
    sync::Arc,
    time::Duration,
};

use boneyard_proto::Address;
use rustix::process::Signal;
use tokio::{net::UnixStream, sync::oneshot, task::JoinSet};

use super::{
    clock::timeout,
    guard::{END_TIME, Guarded},
    launch::{Launch, Protocol},
    log::Log,
    output::Output,
    process_table::ProcessTable,
    unavailable::Unavailable,
    usage::Usage,
};

/// What a program prints before its address. A relay's first line is either that, or why its agent did not start.
pub(crate) const LISTENING: &str = "listening on ";
/// A relay times its agent's start itself, and gets this much more to say how that went.
const RELAY_TIME: Duration = Duration::from_secs(10);

/// How a started agent is reached.
pub(crate) enum Contact {
    Address(Address),
    Socket(UnixStream),
}

pub(crate) struct Process {
    /// First, so that nothing is watched once its id could be another's.
    usage: Option<Arc<Usage>>,
    guarded: Guarded,
    readers: JoinSet<()>,
    output: Output,
}

impl Process {
    /// Starts a program, and waits for it to say that it listens.
    pub async fn start(launch: &Launch, log: &Log) -> Result<(Self, Contact), Unavailable> {
        let (announce, announced) = oneshot::channel();
        let (process, socket) = Self::spawn(launch, log, Some(announce))
            .map_err(|error| Unavailable::judge(Some(&error), launch.explain(&error, Protocol::Grpc)))?;
        let (limit, is_relay) = (launch.start_time(), launch.relayed.is_some());
        let line = timeout(if is_relay { limit + RELAY_TIME } else { limit }, announced).await;
        let announcement = match line {
            Some(Ok(line)) if is_relay => line.strip_prefix(LISTENING).map(str::to_owned).ok_or(line),
            Some(Ok(line)) => Ok(line),
            _ if is_relay => Err("it did not start".to_owned()),
            Some(Err(_)) => Err("it ended without printing `listening on HOST:PORT`; it must serve, print that line, and keep running. A script that reads lines and prints moves is entered as \"stdio:COMMAND\"".to_owned()),
            None => Err(format!(
                "it did not print `listening on HOST:PORT` within {limit:?}; it must print that line to standard output and flush it. If it is still loading, give it more with --start-time"
            )),
        };
        // With a socket, nothing that it prints is ever dialled.
        let contact = announcement.and_then(|text| match socket {
            Some(socket) => Ok(Contact::Socket(socket)),
            None => format!("http://{text}")
                .parse()
                .map(Contact::Address)
                .map_err(|_| format!("it says that it is listening on {text:?}, which is not HOST:PORT")),
        });
        process.look_at_usage();
        match process.excess().map_or(contact, Err) {
            Ok(contact) => Ok((process, contact)),
            Err(problem) if is_relay && process.excess().is_none() => {
                // The relay has told how its agent ended.
                let output = process.output.clone();
                let problem = Unavailable::judge(None, problem);
                process.stop().await;
                Err(problem.with_ending(&output.last_lines()))
            }
            Err(problem) => Err(Unavailable::judge(None, problem).with_ending(&process.stop().await)),
        }
    }

    /// Runs a program to its end. The problem of one that fails is ready to append to a message.
    pub async fn run(launch: &Launch, log: &Log) -> Result<(), Unavailable> {
        let (process, _socket) = Self::spawn(launch, log, None).map_err(|error| {
            Unavailable::Machine(format!(
                "a build cannot be started: {}",
                launch.explain(&error, Protocol::Grpc)
            ))
        })?;
        let status = process.guarded.end().await;
        let excess = process.excess();
        process.stop().await;
        match excess {
            Some(excess) => Err(Unavailable::Agent(format!(": {excess}"))),
            None if status.is_some_and(|status| status.success()) => Ok(()),
            None => Err(Unavailable::judge(None, ending(status))),
        }
    }

    /// The limit that it was ended for passing.
    pub fn excess(&self) -> Option<String> {
        self.usage.as_ref()?.excess()
    }

    /// Without waiting for the next regular look.
    pub fn look_at_usage(&self) {
        self.usage.iter().for_each(|usage| usage.look(&ProcessTable::read()));
    }

    /// Ends the process and its children. Returns how it ended and its last lines of output, ready to append to a message.
    pub async fn stop(self) -> String {
        let Self { usage, guarded, readers, output } = self;
        drop(usage);
        let status = guarded.stop().await;
        // A child that left the session could keep the pipes open for ever.
        timeout(END_TIME, readers.join_all()).await;
        ending(status) + &output.last_lines()
    }

    fn spawn(
        launch: &Launch,
        log: &Log,
        announce: Option<oneshot::Sender<String>>,
    ) -> io::Result<(Self, Option<UnixStream>)> {
        let (mut command, mut socket) = (launch.command(), None);
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        if launch.takes_a_socket() {
            let (ours, theirs) = StdUnixStream::pair()?;
            ours.set_nonblocking(true)?;
            socket = Some(UnixStream::from_std(ours)?);
            command.stdin(OwnedFd::from(theirs));
        }
        let mut guarded = Guarded::spawn(command)?;
        let (root, program) = (guarded.program.id(), &mut guarded.program);
        let watch =
            |(root, memory)| Usage::watch(root, memory, launch.sandbox.is_some(), program.stdin.take());
        let usage = root.zip(launch.memory()).map(watch).transpose()?;
        let (output, mut readers) = (Output::new(log.clone()), JoinSet::new());
        if let Some((stdout, stderr)) = program.stdout.take().zip(program.stderr.take()) {
            let start = if launch.relayed.is_some() { "" } else { LISTENING };
            readers.spawn(output.clone().read(stdout, start, announce));
            readers.spawn(output.clone().read(stderr, start, None));
        }
        Ok((Self { usage, guarded, readers, output }, socket))
    }
}

/// How a program ended, ready to append to a message. Our own kill says nothing of it.
pub(crate) fn ending(status: Option<ExitStatus>) -> String {
    match status.map(|status| (status.code(), status.signal())) {
        Some((Some(code), _)) => format!(". It exited with status {code}"),
        Some((_, Some(signal))) if signal != Signal::KILL.as_raw() => {
            format!(". It was ended by signal {signal}")
        }
        _ => String::new(),
    }
}
