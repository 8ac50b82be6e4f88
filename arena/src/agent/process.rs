//! An agent's process: starting it, learning where it listens, and stopping it.

use std::{process::Stdio, time::Duration};

use boneyard_proto::Address;
use tokio::{sync::oneshot, task::JoinSet};

use super::{
    clock::timeout,
    guard::{END_TIME, Guarded},
    launch::Launch,
    log::Log,
    output::Output,
    unavailable::Unavailable,
};

const START_TIME: Duration = Duration::from_secs(30);

pub(crate) struct Process {
    guarded: Guarded,
    readers: JoinSet<()>,
    output: Output,
}

impl Process {
    /// Starts a program, and waits for it to say where it listens.
    pub async fn start(launch: &Launch, log: &Log) -> Result<(Self, Address), Unavailable> {
        let mut command = launch.command();
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut guarded = Guarded::spawn(command)
            .map_err(|error| Unavailable::judge(Some(&error), launch.explain(&error)))?;
        let (output, mut readers, (announce, announced)) =
            (Output::new(log.clone()), JoinSet::new(), oneshot::channel());
        if let Some((stdout, stderr)) = guarded.program.stdout.take().zip(guarded.program.stderr.take()) {
            readers.spawn(output.clone().read(stdout, Some(announce)));
            readers.spawn(output.clone().read(stderr, None));
        }
        let process = Self { guarded, readers, output };

        let limit = launch.start_time.unwrap_or(START_TIME);
        let problem = match timeout(limit, announced).await {
            Some(Ok(announcement)) => match format!("http://{announcement}").parse() {
                Ok(address) => return Ok((process, address)),
                Err(_) => format!("it says that it is listening on {announcement:?}, which is not HOST:PORT"),
            },
            Some(Err(_)) => "it ended without printing `listening on HOST:PORT`; it must serve, print that line, and keep running".to_owned(),
            None => format!(
                "it did not print `listening on HOST:PORT` within {limit:?}; it must print that line to standard output and flush it. If it is still loading, give it more with --start-time"
            ),
        };
        Err(process.give_up(Unavailable::judge(None, problem)).await)
    }

    /// Stops it. If the problem is its own, that then tells how it ended.
    pub async fn give_up(self, problem: Unavailable) -> Unavailable {
        match (problem, self.stop().await) {
            (Unavailable::Agent(problem), ending) => Unavailable::Agent(problem + &ending),
            (ours, _) => ours,
        }
    }

    /// Ends the process and its children. Returns its exit status and last lines of output, ready to append to a message.
    pub async fn stop(self) -> String {
        let code = self.guarded.stop().await.and_then(|status| status.code());
        // A child that left the session could keep the pipes open for ever.
        timeout(END_TIME, self.readers.join_all()).await;
        code.map(|code| format!(". It exited with status {code}")).unwrap_or_default()
            + &self.output.last_lines()
    }
}
