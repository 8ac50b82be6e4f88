//! Playing a tournament's jobs on this machine, and storing what they return.

use std::sync::Arc;

use boneyard_dominoes::MatchKey;
use tokio::task::{JoinError, JoinSet};

use crate::{
    Store, StoreError,
    player::{Gone, Player},
    referee::{self, Job},
    schedule::Schedule,
    tournament::Tournament,
};

/// Why a run could not finish.
#[derive(Debug, thiserror::Error)]
pub(crate) enum RunError {
    #[error(transparent)]
    Gone(#[from] Gone),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("the referee failed: {0}")]
    Referee(#[from] JoinError),
}

/// Plays every match, `concurrency` jobs at a time. `players` are in the order of the entrants.
/// Dropping the future stops the play, and loses only the jobs that have not been stored.
pub(crate) async fn run(
    tournament: &Tournament,
    players: &[Arc<Player>],
    concurrency: usize,
    store: &Store,
) -> Result<(), RunError> {
    let Tournament { id, settings, pairings, .. } = tournament;
    let players_of = |position: usize| pairings[position].entrants.map(|entrant| players[entrant].clone());
    // No more matches than the slower agent takes at once, so that each step is one call to each.
    let job_size =
        |position| players_of(position).iter().map(|player| player.batch() as u32).min().unwrap_or(1);

    let mut schedule = Schedule::new(pairings.len(), settings.matches_per_pairing);
    let mut playing = JoinSet::new();
    loop {
        while playing.len() < concurrency
            && let Some((position, indexes)) = schedule.next(job_size)
        {
            let names = tournament.names(&pairings[position]);
            let job = Job {
                rules: settings.rules,
                first_index: indexes.start,
                keys: indexes
                    .map(|index| MatchKey::derive(settings.seed, &settings.rules, names, index))
                    .collect(),
            };
            let [a, b] = players_of(position);
            playing
                .spawn(async move { referee::play(job, [&a, &b]).await.map(|records| (position, records)) });
        }
        let Some(finished) = playing.join_next().await else {
            return Ok(());
        };
        let (position, records) = finished??;
        store.add_matches(*id, *settings, position, records).await?;
    }
}
