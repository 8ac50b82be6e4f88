//! Playing leagues' versions and finals, as ordinary tournaments.
//!
//! Each step reads the store and changes it once, so a process may be killed between any two.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::Duration,
};

use boneyard_proto::status::{explain, shortened};
use tokio::{
    sync::Mutex,
    task::JoinSet,
    time::{sleep, timeout},
};
use tokio_util::sync::CancellationToken;
use tonic::Status;

use super::{
    tournaments::{play_out, start},
    trial::try_out,
};
use crate::{
    league::plan,
    service::arena::Arena,
    tournament::league::{
        League, LeaguePart, LeagueState,
        VersionState::{Checking, Failed, Played, Playing, Replaced},
    },
};

/// The store is asked for work this often, which also finds what other processes have added.
const INTERVAL: Duration = Duration::from_millis(200);
/// The wait after trouble that is no version's fault.
const RETRY: Duration = Duration::from_secs(5);

impl Arena {
    /// Plays what all leagues have to play, or `only` one, in the background until the arena is shut down.
    #[doc(hidden)]
    pub fn play_leagues(&self, only: Option<&str>) {
        let (arena, only) = (self.clone(), only.map(|name| name.trim().to_owned()));
        self.in_background(async move {
            let (mut drivers, mut driven) = (JoinSet::new(), HashMap::new());
            let (mut passed_over, mut begun) = (HashSet::new(), HashSet::new());
            loop {
                while let Some(ended) = drivers.try_join_next_with_id() {
                    driven.remove(&ended.map_or_else(|error| error.id(), |(task, ())| task));
                }
                // Calls report a store that has failed.
                for name in arena.store.leagues_with_work(arena.is_lasting).await.unwrap_or_default() {
                    let is_ours = only.as_ref().is_none_or(|only| only.eq_ignore_ascii_case(&name));
                    if !is_ours || passed_over.contains(&name) || driven.values().any(|other| *other == name)
                    {
                        continue;
                    }
                    let Ok(league) = arena.store.league(&name).await else { continue };
                    if let Err(refusal) = arena.can_play(&league) {
                        tracing::warn!(league = ?name, "a league is left as it is: {}", refusal.message());
                        let _ = arena
                            .store
                            .set_league_problem(league.id, Some(refusal.message().to_owned()))
                            .await;
                        passed_over.insert(name);
                    } else if let Ok(Some(lock)) = arena.store.claim_league(league.id).await {
                        // What held up another process may not hold up this one.
                        if begun.insert(league.id) {
                            let _ = arena.store.set_league_problem(league.id, None).await;
                        }
                        let driver = Arc::new(Driver {
                            arena: arena.clone(),
                            id: league.id,
                            name: league.name,
                            promoting: Mutex::new(()),
                        });
                        let task = drivers.spawn(async move {
                            driver.persist(driver.drive()).await;
                            drop(lock);
                        });
                        driven.insert(task.id(), name);
                    }
                }
                sleep(INTERVAL).await;
            }
        });
    }

    pub(super) fn can_play(&self, league: &League) -> Result<(), Status> {
        if league.has_code() { self.finder.builds().map(drop) } else { Ok(()) }
    }
}

/// Only the holder of a league's lock has one.
struct Driver {
    arena: Arena,
    id: u64,
    name: String,
    /// Of two versions that finish together, the second must see the first as current, and play it.
    promoting: Mutex<()>,
}

impl Driver {
    /// Returns once the league has nothing to play.
    async fn drive(self: &Arc<Self>) -> Result<(), Status> {
        let (mut tasks, mut in_hand) = (JoinSet::new(), HashMap::<_, (u64, CancellationToken)>::new());
        loop {
            let league = self.arena.store.league(&self.name).await?;
            for (id, replaced) in in_hand.values() {
                if league.versions().any(|(_, version)| version.id == *id && version.state == Replaced) {
                    replaced.cancel();
                }
            }
            if let Some(version) = plan::next_version(&league, &in_hand.values().map(|&(id, _)| id).collect())
            {
                self.arena.store.take_up(version).await?;
                let (driver, replaced) = (self.clone(), CancellationToken::new());
                let held = (version, replaced.clone());
                let task =
                    tasks.spawn(async move { driver.persist(driver.advance(version, &replaced)).await });
                in_hand.insert(task.id(), held);
                continue;
            }
            match timeout(INTERVAL, tasks.join_next_with_id()).await {
                Ok(Some(ended)) => {
                    drop(in_hand.remove(&ended.map_or_else(|error| error.id(), |(task, ())| task)))
                }
                Ok(None) if league.state == LeagueState::Closing => return self.play_final(&league).await,
                Ok(None) => return Ok(()),
                Err(_) => {}
            }
        }
    }

    /// After trouble, it says so in the store and waits, before its caller takes the work up again.
    async fn persist(&self, work: impl Future<Output = Result<(), Status>>) {
        let problem = work.await.err().map(|status| shortened(explain(&status)));
        if let Some(problem) = &problem {
            tracing::warn!(league = ?self.name, ?problem, "a league cannot go on; it will try again");
        }
        let _ = self.arena.store.set_league_problem(self.id, problem.clone()).await;
        if problem.is_some() {
            sleep(RETRY).await;
        }
    }

    /// Takes a version from its check to the table.
    async fn advance(&self, id: u64, replaced: &CancellationToken) -> Result<(), Status> {
        let (store, part) = (&self.arena.store, LeaguePart { league: self.id, is_final: false });
        loop {
            let promoting = self.promoting.lock().await;
            let league = store.league(&self.name).await?;
            let Some((entry, version)) = league.versions().find(|(_, version)| version.id == id) else {
                return Ok(());
            };
            let tournament = match version.state {
                Checking => {
                    drop(promoting);
                    let trial = try_out(&self.arena.finder, &league.settings, &version.content);
                    let Some((failure, log)) = replaced.run_until_cancelled(trial).await.transpose()? else {
                        return Ok(());
                    };
                    store
                        .move_version(
                            id,
                            [Checking, if failure.is_some() { Failed } else { Playing }],
                            failure,
                            log,
                        )
                        .await?;
                    continue;
                }
                Playing => match store.unclosed_tournament(self.id, Some(id)).await? {
                    Some(tournament) => {
                        drop(promoting);
                        tournament
                    }
                    None => match plan::gauntlet(&league, (entry, version), &store.meetings(part).await?) {
                        Some(plan) => {
                            drop(promoting);
                            start(&self.arena, &league, part, &plan).await?
                        }
                        None => {
                            return Ok(store
                                .move_version(id, [Playing, Played], None, String::new())
                                .await?);
                        }
                    },
                },
                _ => return Ok(()),
            };
            let Some(ended) =
                replaced.run_until_cancelled(play_out(&self.arena, self.id, tournament)).await.transpose()?
            else {
                self.arena.cancel(tournament).await;
                return Ok(store.close_tournament(tournament).await?);
            };
            if let Some(reason) = &ended.entrants[0].withdrawn {
                let problem =
                    shortened(format_args!("it was withdrawn from tournament {tournament}: {reason}"));
                store.move_version(id, [Playing, Failed], Some(problem), String::new()).await?;
            }
            store.close_tournament(tournament).await?;
        }
    }

    async fn play_final(&self, league: &League) -> Result<(), Status> {
        let (store, part) = (&self.arena.store, LeaguePart { league: self.id, is_final: true });
        loop {
            let tournament = match store.unclosed_tournament(self.id, None).await? {
                Some(tournament) => tournament,
                None => match plan::final_part(league, &store.meetings(part).await?) {
                    Some(plan) => start(&self.arena, league, part, &plan).await?,
                    None => return Ok(store.end_closing(self.id).await?),
                },
            };
            play_out(&self.arena, self.id, tournament).await?;
            store.close_tournament(tournament).await?;
        }
    }
}
