//! Following tournaments: each is read, rated and encoded once, for all who watch it.

use std::{
    collections::HashMap,
    sync::{Arc, OnceLock},
    time::Duration,
};

use boneyard_proto::arena::v1 as pb;
use futures_util::{Stream, stream};
use parking_lot::Mutex;
use prost::Message;
use tokio::{sync::watch, time::timeout};
use tokio_util::sync::CancellationToken;
use tonic::Status;

use super::wire::{answers::off_runtime, redaction::redact_tournament};
use crate::tournament::{
    state::{State, Tournament},
    user::Caller,
};

/// The store is read this often, which also follows tournaments that other processes run.
const INTERVAL: Duration = Duration::from_millis(200);
/// A crowd that watches a large tournament is told less often, or sending would slow the matches.
const BYTES_A_SECOND: f64 = 5e6;
const LONGEST_INTERVAL: Duration = Duration::from_secs(1);

/// Where tournaments are read from.
pub(super) trait Source: Send + Sync + 'static {
    fn read(&self, id: u64) -> impl Future<Output = Result<Tournament, Status>> + Send;

    /// Fires when the run ends, if that can be known without reading.
    fn end_of(&self, id: u64) -> CancellationToken;
}

/// One state of a tournament.
pub(super) struct Update {
    tournament: Tournament,
    whole: Arc<View>,
    /// For all who are not admins.
    public: OnceLock<Arc<View>>,
}

pub(super) struct View {
    pub message: pb::WatchTournamentResponse,
    pub encoded: Vec<u8>,
}

impl Update {
    pub fn seen_by(&self, caller: &Caller) -> Arc<View> {
        let public = || {
            let mut message = self.whole.message.tournament.clone().unwrap_or_default();
            redact_tournament(&Caller::PUBLIC, &self.tournament, &mut message);
            View::of(message)
        };
        if caller.is_admin() { self.whole.clone() } else { self.public.get_or_init(public).clone() }
    }
}

impl View {
    fn of(tournament: pb::Tournament) -> Arc<Self> {
        let message = pb::WatchTournamentResponse { tournament: Some(tournament) };
        Arc::new(Self { encoded: message.encode_to_vec(), message })
    }
}

type Reading = Result<Arc<Update>, Status>;
/// It holds only the latest, so one who falls behind skips some and holds up nobody.
type Watcher = watch::Sender<Option<Reading>>;

/// For each tournament that a task is following, the watchers that the task has yet to take up.
#[derive(Clone, Default)]
pub(super) struct Watches(Arc<Mutex<HashMap<u64, Vec<Watcher>>>>);

impl Watches {
    /// The tournament, and again as it changes, up to an error or the first state that is not running.
    pub fn join<S: Source>(&self, id: u64, source: S) -> impl Stream<Item = Reading> + use<S> {
        let (watcher, readings) = watch::channel(None);
        let start = || {
            tokio::spawn(self.clone().follow(id, source));
            Vec::new()
        };
        self.0.lock().entry(id).or_insert_with(start).push(watcher);
        stream::unfold(readings, |mut readings| async {
            readings.changed().await.ok()?;
            let reading = readings.borrow_and_update().clone()?;
            Some((reading, readings))
        })
    }

    async fn follow(self, id: u64, source: impl Source) {
        let (mut watchers, mut last) = (Vec::new(), None);
        // Newcomers are taken up before a reading, so nobody is sent a state from before their call.
        while self.take_up(id, &mut watchers) {
            // Taken before the store is read, so that an end in between is not slept through.
            let ended = source.end_of(id);
            let reading = read(&source, id, last).await;
            watchers.iter().for_each(|watcher| send_if_new(watcher, &reading));
            last = reading.ok().filter(|update| update.tournament.state == State::Running);
            if let Some(update) = &last {
                let sending = Duration::from_secs_f64(
                    (update.whole.encoded.len() * watchers.len()) as f64 / BYTES_A_SECOND,
                );
                let _ = timeout(sending.clamp(INTERVAL, LONGEST_INTERVAL), ended.cancelled()).await;
            } else {
                watchers.clear();
            }
        }
    }

    /// Returns whether anybody is watching. If not, the next to join starts another task.
    fn take_up(&self, id: u64, watchers: &mut Vec<Watcher>) -> bool {
        let mut newcomers = self.0.lock();
        watchers.append(newcomers.entry(id).or_default());
        watchers.retain(|watcher| !watcher.is_closed());
        if watchers.is_empty() {
            newcomers.remove(&id);
        }
        !watchers.is_empty()
    }
}

async fn read(source: &impl Source, id: u64, last: Option<Arc<Update>>) -> Reading {
    let tournament = source.read(id).await?;
    if let Some(same) = last.filter(|last| last.tournament == tournament) {
        return Ok(same);
    }
    off_runtime(|| {
        Arc::new(Update { whole: View::of((&tournament).into()), public: OnceLock::new(), tournament })
    })
    .await
}

fn send_if_new(watcher: &Watcher, reading: &Reading) {
    let is_sent =
        matches!((&*watcher.borrow(), reading), (Some(Ok(sent)), Ok(now)) if Arc::ptr_eq(sent, now));
    if !is_sent {
        watcher.send_replace(Some(reading.clone()));
    }
}

#[cfg(test)]
mod tests {
    use std::{pin::pin, time::UNIX_EPOCH};

    use boneyard_dominoes::Rules;
    use futures_util::{StreamExt, future::join_all};
    use tokio::sync::mpsc;

    use super::*;
    use crate::tournament::settings::Settings;

    /// It says when a reading begins, and answers with the next state that the test sends.
    struct Scripted {
        begun: mpsc::UnboundedSender<()>,
        states: tokio::sync::Mutex<mpsc::UnboundedReceiver<State>>,
    }

    fn scripted() -> (Arc<Scripted>, mpsc::UnboundedReceiver<()>, mpsc::UnboundedSender<State>) {
        let ((begun, readings), (script, states)) = (mpsc::unbounded_channel(), mpsc::unbounded_channel());
        (Arc::new(Scripted { begun, states: states.into() }), readings, script)
    }

    impl Source for Arc<Scripted> {
        async fn read(&self, id: u64) -> Result<Tournament, Status> {
            self.begun.send(()).unwrap();
            let state =
                self.states.lock().await.recv().await.ok_or_else(|| Status::internal("read too often"))?;
            Ok(Tournament {
                id,
                created: UNIX_EPOCH,
                settings: Settings {
                    rules: Rules::BURRINHO,
                    matches_per_pairing: 1,
                    seed: 1.into(),
                    move_time: INTERVAL,
                    test: None,
                },
                options: Default::default(),
                entrants: Vec::new(),
                label: String::new(),
                is_closed: false,
                pairings: Vec::new(),
                workers: Vec::new(),
                is_game: false,
                league: None,
                state,
            })
        }

        fn end_of(&self, _: u64) -> CancellationToken {
            CancellationToken::new()
        }
    }

    #[tokio::test]
    async fn a_hundred_watchers_share_each_reading_and_one_that_never_reads_holds_up_none() {
        let (watches, (source, readings, script)) = (Watches::default(), scripted());
        [State::Running, State::Running, State::Complete]
            .into_iter()
            .for_each(|state| script.send(state).unwrap());
        drop(script);
        let _idle = watches.join(1, source.clone());
        let watchers =
            (0..100).map(|_| watches.join(1, source.clone()).map(Result::unwrap).collect::<Vec<_>>());
        let seen = join_all(watchers).await;
        let states: Vec<_> = seen[0].iter().map(|update| update.tournament.state.clone()).collect();
        assert_eq!((states, readings.len()), (vec![State::Running, State::Complete], 3));
        assert!(
            seen.iter().all(|updates| updates.iter().map(Arc::as_ptr).eq(seen[0].iter().map(Arc::as_ptr)))
        );
    }

    #[tokio::test]
    async fn whoever_joins_after_a_resume_is_not_told_of_the_stop_before_it() {
        let (watches, (source, mut readings, script)) = (Watches::default(), scripted());
        let mut early = pin!(watches.join(1, source.clone()));
        readings.recv().await;
        let mut late = pin!(watches.join(1, source));
        let stopped = State::Stopped { reason: String::new() };
        [stopped.clone(), State::Running].into_iter().for_each(|state| script.send(state).unwrap());
        assert_eq!(early.next().await.unwrap().unwrap().tournament.state, stopped);
        assert!(early.next().await.is_none());
        assert_eq!(late.next().await.unwrap().unwrap().tournament.state, State::Running);
    }
}
