//! The tournaments that this process is running: starting, cancelling and outlasting them.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use boneyard_proto::arena::v1::arena_service_server::ArenaServiceServer;
use tokio::sync::Semaphore;
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tonic::Status;

use crate::{Roster, Store, field::Field, limits, run::run, tournament::Tournament, wire::Order};

/// An arena, with its store and its roster. Clones share the one arena.
#[derive(Clone)]
pub struct Arena {
    pub(crate) store: Store,
    roster: Arc<Roster>,
    running: Arc<Mutex<HashMap<u64, Run>>>,
    places: Arc<Semaphore>,
    closing: CancellationToken,
    tasks: TaskTracker,
}

/// The handles of a tournament that this process is running.
#[derive(Clone)]
pub(crate) struct Run {
    pub cancel: CancellationToken,
    /// Fires once its agents have stopped and the store shows its final state.
    pub ended: CancellationToken,
}

impl Arena {
    /// An arena that runs nothing yet.
    pub fn new(store: Store, roster: Roster) -> Self {
        Self {
            store,
            roster: Arc::new(roster),
            running: Arc::default(),
            places: Arc::new(Semaphore::new(limits::RUNNING_TOURNAMENTS)),
            closing: CancellationToken::new(),
            tasks: TaskTracker::new(),
        }
    }

    /// The gRPC service, for [`Listener::serve`](boneyard_proto::Listener::serve) or
    /// [`in_process`](boneyard_proto::in_process).
    pub fn service(&self) -> ArenaServiceServer<Self> {
        ArenaServiceServer::new(self.clone())
    }

    /// Stops every running tournament, and waits until the agents started for them have ended.
    pub async fn shut_down(&self) {
        self.closing.cancel();
        self.tasks.close();
        self.tasks.wait().await;
    }

    /// Gathers the agents and stores the tournament, then plays it in the background.
    pub(crate) async fn start(&self, order: Order) -> Result<Tournament, Status> {
        let place = self.places.clone().try_acquire_owned().map_err(|_| {
            let most = limits::RUNNING_TOURNAMENTS;
            Status::resource_exhausted(format!(
                "this arena is running {most} tournaments already; wait for one, or cancel it"
            ))
        })?;
        let gathered = self.closing.run_until_cancelled(Field::gather(&order, &self.roster)).await;
        let field = gathered.ok_or_else(|| Status::unavailable("the arena is shutting down"))??;
        let (tournament, lock) = self.store.create(order.settings, field.entrants.clone()).await?;

        let Run { cancel, ended } = self.register(tournament.id);
        let (arena, played) = (self.clone(), tournament.clone());
        self.tasks.spawn(async move {
            let _ended = ended.drop_guard();
            let stop_reason = arena.play(&played, &field, order.concurrency, &cancel).await;
            field.dismiss().await;
            if let Err(error) = arena.store.release(lock, stop_reason).await {
                tracing::error!(tournament = played.id, "cannot record how the tournament ended: {error}");
            }
            arena.running().remove(&played.id);
            drop(place);
        });
        Ok(tournament)
    }

    /// The handles of a tournament, if this process is running it.
    pub(crate) fn run_of(&self, id: u64) -> Option<Run> {
        self.running().get(&id).cloned()
    }

    /// Returns why the tournament stopped short, if it did.
    async fn play(
        &self,
        tournament: &Tournament,
        field: &Field,
        concurrency: usize,
        cancel: &CancellationToken,
    ) -> Option<String> {
        match cancel.run_until_cancelled(run(tournament, &field.players, concurrency, &self.store)).await {
            Some(Ok(())) => None,
            Some(Err(error)) => {
                tracing::warn!(tournament = tournament.id, reason = ?error.to_string(), "the tournament stopped");
                Some(error.to_string())
            }
            None if self.closing.is_cancelled() => Some("the arena was shut down".to_owned()),
            None => Some("it was cancelled".to_owned()),
        }
    }

    fn register(&self, id: u64) -> Run {
        let run = Run { cancel: self.closing.child_token(), ended: CancellationToken::new() };
        self.running().insert(id, run.clone());
        run
    }

    fn running(&self) -> MutexGuard<'_, HashMap<u64, Run>> {
        self.running.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
