//! Why an agent cannot be called, and whether that is its own trouble or this machine's.

use std::{io, thread};

use rustix::io::Errno;

/// About what it takes to start one agent.
const SPARE_PIPES: usize = 4;

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Unavailable {
    #[error("{0}")]
    Agent(String),
    /// This machine lacks files, processes or memory. No agent is charged for that.
    #[error("{0}")]
    Machine(String),
}

impl Unavailable {
    /// A failure that is the agent's, unless it is a lack of something, or there is one now.
    pub fn judge(error: Option<&io::Error>, problem: String) -> Self {
        error.and_then(shortage).or_else(Self::present_shortage).unwrap_or(Self::Agent(problem))
    }

    /// Adds how its process ended, if the problem is the agent's.
    pub fn with_ending(self, ending: &str) -> Self {
        match self {
            Self::Agent(problem) => Self::Agent(problem + ending),
            ours => ours,
        }
    }

    /// Tries whether more files and threads can be had. If not, any agent may have failed for that.
    pub fn present_shortage() -> Option<Self> {
        let pipes: io::Result<Vec<_>> = (0..SPARE_PIPES).map(|_| io::pipe()).collect();
        shortage(&pipes.and_then(|_| thread::Builder::new().spawn(|| ())).err()?)
    }
}

fn shortage(error: &io::Error) -> Option<Unavailable> {
    let (what, advice) = match Errno::from_io_error(error)? {
        Errno::MFILE => ("open files", "raise its hard limit (`ulimit -Hn`)"),
        Errno::NFILE => ("open files", "raise the system's limit"),
        Errno::AGAIN => ("processes", "raise its limit (`ulimit -u`, or TasksMax in a service)"),
        Errno::NOMEM => ("memory", "free some"),
        _ => return None,
    };
    Some(Unavailable::Machine(format!(
        "the arena has run out of {what}, which is no agent's fault; {advice}, or start fewer agents or replicas"
    )))
}
