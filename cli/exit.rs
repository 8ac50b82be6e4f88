//! How a command's result becomes a message and an exit status.

use std::{fmt::Display, io, process::ExitCode};

use boneyard_proto::status::explain;
use tonic::{Code, Status};

use crate::output::{self, plain};

pub const HELP: &str = "Exit status: 0 answered, 1 failed, 2 wrong usage or input, 3 incomplete.";

/// How a command that has printed its result has ended.
#[derive(Clone, Copy)]
pub enum Outcome {
    Answered,
    /// What it checked did not pass.
    Failed,
    Incomplete,
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct WrongUsage(String);

/// An error that lies in what the user typed or supplied.
pub fn wrong_usage(problem: impl Display) -> anyhow::Error {
    WrongUsage(problem.to_string()).into()
}

pub fn report(result: anyhow::Result<Outcome>) -> ExitCode {
    let error = match result {
        Ok(Outcome::Answered) => return ExitCode::SUCCESS,
        Ok(Outcome::Failed) => return ExitCode::FAILURE,
        Ok(Outcome::Incomplete) => return ExitCode::from(3),
        Err(error) => error,
    };
    // Whoever reads our output, such as `head`, has seen enough.
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    let (message, is_usage) = match error.downcast_ref::<Status>() {
        Some(status) if status.code() == Code::Unimplemented => (
            "the server does not offer this call; is it the right service, and up to date?".to_owned(),
            false,
        ),
        Some(status) if status.code() == Code::Unauthenticated => {
            (format!("{}; give it with --token-file or $BONEYARD_TOKEN", explain(status)), false)
        }
        Some(status) if std::error::Error::source(status).is_some() => (
            format!(
                "the connection to the server failed: {}. Is it still up and answering, and does it expect https://?",
                explain(status)
            ),
            false,
        ),
        Some(status) => (
            explain(status),
            matches!(status.code(), Code::InvalidArgument | Code::NotFound | Code::AlreadyExists),
        ),
        None => (format!("{error:#}"), error.is::<WrongUsage>()),
    };
    let lines: Vec<String> = message.lines().map(plain).collect();
    output::note(&format!("error: {}", lines.join("\n")));
    ExitCode::from(if is_usage { 2 } else { 1 })
}
