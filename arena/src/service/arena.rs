//! The tournaments that this process is running: starting, resuming, cancelling and outlasting them.

use std::{
    collections::HashMap,
    sync::{Arc, atomic::AtomicU64},
};

use boneyard_proto::arena::v1::{WatchTournamentRequest, arena_service_server::ArenaServiceServer};
use futures_util::StreamExt;
use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tonic::{Request, Status, codegen::BoxStream};
use tracing::Instrument;

use super::{
    access::caller_of,
    entrants::ConnectedEntrants,
    finder::Finder,
    request::TournamentRequest,
    watches::{Source, View, Watches},
    wire::redaction::redact_failure,
};
use crate::{
    agent::roster::Roster,
    games::Games,
    queue::broker::Broker,
    statistics::sprt::has_run_out,
    store::{error::StoreError, file::Store, lock::RunLock, runs::NewTournament},
    submission::builds::Builds,
    tournament::{
        limits,
        settings::RunOptions,
        state::{State, Tournament},
    },
};

/// An arena, with its store and its roster. Clones share the one arena.
#[derive(Clone)]
pub struct Arena {
    pub(crate) store: Store,
    pub(super) finder: Finder,
    pub(crate) games: Arc<Games>,
    pub(super) broker: Option<Broker>,
    /// Whether the next arena of its kind on this store takes over what this one leaves unfinished.
    pub(super) is_lasting: bool,
    running: Arc<Mutex<HashMap<u64, RunHandles>>>,
    /// Why runs failed, since a store that has failed cannot say.
    pub(super) failures: Arc<Mutex<HashMap<u64, String>>>,
    pub(super) failed_runs: Arc<AtomicU64>,
    watches: Watches,
    permits: Arc<Semaphore>,
    pub(super) closing: CancellationToken,
    tasks: TaskTracker,
}

/// The handles of a tournament that this process is running.
#[derive(Clone)]
pub(crate) struct RunHandles {
    pub cancel: CancellationToken,
    /// Fires once its agents have stopped and the store shows its final state.
    pub ended: CancellationToken,
}

impl Arena {
    /// An arena that runs nothing yet.
    pub fn new(store: Store, roster: Roster) -> Self {
        let roster = Arc::new(roster);
        Self {
            games: Arc::new(Games::new(store.clone(), roster.clone())),
            finder: Finder { roster, store: store.clone(), builds: None },
            store,
            broker: None,
            is_lasting: false,
            running: Arc::default(),
            failures: Arc::default(),
            failed_runs: Arc::default(),
            watches: Watches::default(),
            permits: Arc::new(Semaphore::new(limits::RUNNING_TOURNAMENTS)),
            closing: CancellationToken::new(),
            tasks: TaskTracker::new(),
        }
    }

    /// Hands its tournaments' matches to the [workers](crate::Worker) on this broker, and plays none itself.
    #[doc(hidden)]
    pub fn with_broker(self, broker: Broker) -> Self {
        Self { broker: Some(broker), ..self }
    }

    /// Takes people's code into its leagues, and runs it.
    #[doc(hidden)]
    pub fn with_builds(self, builds: Builds) -> Self {
        Self { finder: Finder { builds: Some(Arc::new(builds)), ..self.finder }, ..self }
    }

    /// The same arena, for a server. In the background it plays the leagues, and resumes the tournaments that such an arena was
    /// running when it was shut down or killed.
    #[doc(hidden)]
    pub async fn lasting(self) -> Result<Self, StoreError> {
        let arena = Self { is_lasting: true, ..self };
        for id in arena.store.left_by_a_server().await? {
            let resumer = arena.clone();
            arena.tasks.spawn(async move {
                if let Err(status) = resumer.resume(id, None).await {
                    tracing::warn!(tournament = id, reason = ?status.message(), "a tournament was not resumed");
                }
            });
        }
        arena.play_leagues(None);
        Ok(arena)
    }

    /// The gRPC service, for [`Listener::serve`](boneyard_proto::Listener::serve) or
    /// [`in_process`](boneyard_proto::in_process).
    pub fn service(&self) -> ArenaServiceServer<Self> {
        ArenaServiceServer::new(self.clone()).max_decoding_message_size(limits::REQUEST_BYTES)
    }

    /// Stops every running tournament, and waits until the agents started for them and for games have ended.
    pub async fn shut_down(&self) {
        self.closing.cancel();
        self.tasks.close();
        self.tasks.wait().await;
        self.games.dismiss_agents().await;
    }

    /// Gathers the agents and stores the tournament, then plays it in the background.
    pub(crate) async fn start(&self, mut request: TournamentRequest) -> Result<Tournament, Status> {
        request.options.is_distributed = self.broker.is_some();
        if let Some(earlier) = self.store.requested_as(request.request_id.clone()).await? {
            return request.repeats(earlier);
        }
        let permit = self.permit()?;
        let connected = self.unless_closing(ConnectedEntrants::gather(&request, &self.finder)).await?;
        let new = NewTournament {
            settings: request.settings,
            options: request.options,
            entrants: connected.entrants.clone(),
            label: request.label.clone(),
            league: request.league,
            request_id: request.request_id.clone(),
            is_served: self.is_lasting,
        };
        let arena = self.clone();
        self.uninterrupted(async move {
            match arena.store.create(new).await? {
                (tournament, Some(lock)) => Ok(arena.launch(tournament, connected, lock, permit)),
                (earlier, None) => request.repeats(earlier),
            }
        })
        .await
    }

    /// Without `options`, the run goes on just as it was.
    pub(crate) async fn resume(&self, id: u64, options: Option<RunOptions>) -> Result<Tournament, Status> {
        let tournament = self.store.tournament(id).await?;
        if tournament.state == State::Complete || self.run_of(id).is_some() {
            return Ok(tournament);
        }
        let permit = self.permit()?;
        let taken = || Status::failed_precondition(format!("another process is running tournament {id}"));
        let lock = self.store.claim(id).await?.ok_or_else(taken)?;
        // It may have changed before the lock was ours.
        let tournament = self.store.tournament(id).await?;
        if tournament.is_closed {
            return Err(Status::failed_precondition(format!(
                "tournament {id} has been closed, and its seed is known"
            )));
        }
        // An interrupted run first goes on to the end that it would have had.
        let retries_stalled = options.is_some() && has_run_out(&tournament);
        let options = options.map_or(tournament.options, |options| options.following(tournament.options));
        let options = RunOptions { is_distributed: self.broker.is_some(), ..options };
        let connected =
            self.unless_closing(ConnectedEntrants::regather(&tournament, options, &self.finder)).await?;
        let arena = self.clone();
        self.uninterrupted(async move {
            let tournament = arena
                .store
                .reopen(id, options, connected.entrants.clone(), arena.is_lasting, retries_stalled)
                .await?;
            Ok(arena.launch(tournament, connected, lock, permit))
        })
        .await
    }

    /// Stops a tournament, if this process is running it, and waits for that.
    pub(super) async fn cancel(&self, id: u64) {
        if let Some(run) = self.run_of(id) {
            run.cancel.cancel();
            run.ended.cancelled().await;
        }
    }

    /// A tournament is complete a moment before its run has stopped its agents and let go of it. This waits for that.
    pub(super) async fn outlast_if_complete(&self, id: u64) {
        if let Some(run) = self.run_of(id)
            && self.store.tournament(id).await.is_ok_and(|tournament| tournament.state == State::Complete)
        {
            run.ended.cancelled().await;
        }
    }

    /// The handles of a tournament, if this process is running it.
    pub(crate) fn run_of(&self, id: u64) -> Option<RunHandles> {
        self.running.lock().get(&id).cloned()
    }

    pub(super) fn running_ids(&self) -> Vec<u64> {
        self.running.lock().keys().copied().collect()
    }

    pub(super) fn watch(&self, request: &Request<WatchTournamentRequest>) -> BoxStream<Arc<View>> {
        let (caller, updates) =
            (caller_of(request), self.watches.join(request.get_ref().tournament_id, self.clone()));
        Box::pin(updates.map(move |reading| match reading {
            Ok(update) => Ok(update.seen_by(&caller)),
            Err(failure) => Err(redact_failure(&caller, failure)),
        }))
    }

    fn permit(&self) -> Result<OwnedSemaphorePermit, Status> {
        self.permits.clone().try_acquire_owned().map_err(|_| {
            let most = limits::RUNNING_TOURNAMENTS;
            Status::resource_exhausted(format!(
                "this arena is running {most} tournaments already; wait for one, or cancel it"
            ))
        })
    }

    pub(crate) async fn unless_closing<T>(
        &self,
        work: impl Future<Output = Result<T, Status>>,
    ) -> Result<T, Status> {
        self.closing
            .run_until_cancelled(work)
            .await
            .ok_or_else(|| Status::unavailable("the arena is shutting down"))?
    }

    /// It is dropped when the arena shuts down.
    pub(super) fn in_background(&self, work: impl Future<Output = ()> + Send + 'static) {
        self.tasks.spawn(self.closing.clone().run_until_cancelled_owned(work));
    }

    /// A caller who leaves must not leave a tournament stored but not started.
    async fn uninterrupted(
        &self,
        work: impl Future<Output = Result<Tournament, Status>> + Send + 'static,
    ) -> Result<Tournament, Status> {
        self.tasks.spawn(work).await.map_err(|error| Status::internal(error.to_string()))?
    }

    fn launch(
        &self,
        tournament: Tournament,
        connected: ConnectedEntrants,
        lock: RunLock,
        permit: OwnedSemaphorePermit,
    ) -> Tournament {
        let (arena, played, id) = (self.clone(), tournament.clone(), tournament.id);
        let (cancel, ended) = (self.closing.child_token(), CancellationToken::new());
        self.failures.lock().remove(&id);
        self.running.lock().insert(id, RunHandles { cancel: cancel.clone(), ended: ended.clone() });
        let task = async move {
            let (_ended, _place) = (ended.drop_guard(), permit);
            tracing::info!("a run starts");
            let (stop_reason, is_left) = arena.play(&played, connected, &cancel).await;
            tracing::info!("a run ends");
            if let Err(error) = arena.store.end_run(id, stop_reason, is_left && arena.is_lasting).await {
                tracing::info!("cannot record how the run ended: {error}");
            }
            // Together, so that a resume finds both the lock and the handles gone, or neither.
            let mut running = arena.running.lock();
            drop(lock);
            running.remove(&id);
        };
        self.tasks.spawn(task.instrument(tracing::info_span!(parent: None, "tournament", id)));
        tournament
    }
}

impl Source for Arena {
    async fn read(&self, id: u64) -> Result<Tournament, Status> {
        let tournament = self.store.tournament(id).await?;
        match self.failures.lock().get(&id) {
            Some(failure) if matches!(tournament.state, State::Stopped { .. }) && !tournament.is_closed => {
                Err(Status::internal(format!("tournament {id} stopped, and can be resumed: {failure}")))
            }
            _ => Ok(tournament),
        }
    }

    fn end_of(&self, id: u64) -> CancellationToken {
        self.run_of(id).map(|run| run.ended).unwrap_or_default()
    }
}
