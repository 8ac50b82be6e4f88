//! One run of a tournament, here or on workers, until something stops it.

use std::{
    future,
    sync::{Arc, atomic::Ordering::Relaxed},
};

use tokio_util::sync::CancellationToken;

use super::{arena::Arena, entrants::ConnectedEntrants};
use crate::{
    queue::coordinator::Coordinator,
    run::dispatch::{RunError, run},
    tournament::state::Tournament,
};

impl Arena {
    /// Returns what to say if matches are left unplayed, and whether nobody meant them to be.
    pub(super) async fn play(
        &self,
        tournament: &Tournament,
        connected: ConnectedEntrants,
        cancel: &CancellationToken,
    ) -> (String, bool) {
        let Some(broker) = self.broker.clone() else {
            let agents = connected.into_agents(tournament, &self.store);
            let ending = self.until_stopped(tournament, cancel, run(tournament, &agents, &self.store)).await;
            for agent in agents {
                agent.close().await;
            }
            return ending;
        };
        let coordinator =
            Arc::new(Coordinator::new(broker, self.store.clone(), tournament, connected.dismiss().await));
        let work = async {
            tokio::select! {
                ran = run(tournament, &coordinator, &self.store) => ran,
                Err(failure) = coordinator.attend() => Err(failure),
            }
        };
        let ending = self.until_stopped(tournament, cancel, work).await;
        coordinator.close().await;
        ending
    }

    async fn until_stopped(
        &self,
        tournament: &Tournament,
        cancel: &CancellationToken,
        work: impl Future<Output = Result<String, RunError>>,
    ) -> (String, bool) {
        let deadline = async {
            match tournament.options.stop_time {
                Some(time) => {
                    tokio::time::sleep(time.duration_since(std::time::SystemTime::now()).unwrap_or_default())
                        .await
                }
                None => future::pending().await,
            }
        };
        tokio::select! {
            biased;
            () = self.closing.cancelled() => ("the arena was shut down".to_owned(), true),
            () = cancel.cancelled() => ("it was cancelled".to_owned(), false),
            () = deadline => ("its deadline passed".to_owned(), false),
            ran = work => match ran {
                Ok(reason) => (reason, false),
                Err(error) => {
                    tracing::error!("the run failed: {error}");
                    self.failed_runs.fetch_add(1, Relaxed);
                    self.failures.lock().insert(tournament.id, error.to_string());
                    (error.to_string(), true)
                }
            },
        }
    }
}
