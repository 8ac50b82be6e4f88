//! Finding an entrant: in the roster, at the workers, or among the submissions.

use std::sync::Arc;

use tonic::Status;

use crate::{
    agent::{
        log::{self, Log},
        roster::{FoundAgent, Roster},
    },
    store::file::Store,
    submission::{
        builds::{Builds, Built},
        code::CodeAgent,
    },
    tournament::entrant::Member,
};

const PLAY_LOG: &str = "play";

#[derive(Clone)]
pub(super) struct Finder {
    pub roster: Arc<Roster>,
    pub store: Store,
    pub builds: Option<Arc<Builds>>,
}

impl Finder {
    /// The outer error is the arena's trouble, and the inner says why there is no such agent.
    pub async fn find(
        &self,
        agent: &str,
        member: Option<&Member>,
        is_distributed: bool,
    ) -> Result<Result<FoundAgent, String>, Status> {
        // Only a league enters code.
        Ok(match member.and(CodeAgent::parse(agent)).filter(|_| !is_distributed) {
            Some(code) => Ok(FoundAgent::started(self.build(&code, false).await?.launch, Log::default())),
            None => self
                .roster
                .find(agent)
                .or_else(|problem| FoundAgent::at_workers(agent).filter(|_| is_distributed).ok_or(problem)),
        })
    }

    pub async fn build(&self, code: &CodeAgent<'_>, retries: bool) -> Result<Built, Status> {
        let fetch = async { self.store.code(code.hash).await.map_err(|error| error.to_string()) };
        let needs_sandbox = self.store.needs_sandbox(code.hash).await?;
        self.builds()?.prepare(code, needs_sandbox, retries, fetch).await.map_err(Status::unavailable)
    }

    pub fn builds(&self) -> Result<&Builds, Status> {
        let refusal = || {
            Status::failed_precondition(
                "this server runs no submitted code; its operator can allow that with --submissions",
            )
        };
        self.builds.as_deref().ok_or_else(refusal)
    }
}

pub(super) fn save_play_log(log: &Log, store: &Store, version: u64) {
    log.save_in(&store.logs_of_version(version), 0, PLAY_LOG);
}

/// Its end.
pub(super) fn play_log(store: &Store, version: u64) -> String {
    log::saved_tail(&store.logs_of_version(version), 0, PLAY_LOG)
}
