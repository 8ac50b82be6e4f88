//! Reading a server's roster again on SIGHUP.

use std::path::PathBuf;

use boneyard_arena::Roster;
use tokio::signal::unix::{SignalKind, signal};

use crate::{
    output,
    roster::{self, AgentOptions},
};

/// The roster for a server's callers. A file that is broken on a later reading changes nothing.
pub fn roster(file: Option<PathBuf>, options: AgentOptions) -> anyhow::Result<Roster> {
    let roster = roster::for_callers(file.as_deref(), &options)?;
    let Some(file) = file else { return Ok(roster) };
    let (replace, mut hangups) = (roster.replacer(), signal(SignalKind::hangup())?);
    tokio::spawn(async move {
        while hangups.recv().await.is_some() {
            let (path, options) = (file.clone(), options.clone());
            let read = tokio::task::spawn_blocking(move || roster::for_callers(Some(&path), &options)).await;
            match read.map_err(anyhow::Error::from).flatten().map(&replace) {
                Ok(()) => output::note(&format!("Read the roster {file:?} again.")),
                Err(error) => output::note(&format!(
                    "The roster stays as it was: {}",
                    output::indented(&format!("{error:#}"))
                )),
            }
        }
    });
    Ok(roster)
}
