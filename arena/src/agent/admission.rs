//! Connecting to all of an agent's replicas, and finding whether it can play.

use boneyard_dominoes::Rules;
use futures_util::future::join_all;
use tokio::sync::Semaphore;

use super::{
    connection::Connection,
    roster::{Endpoint, FoundAgent},
    unavailable::Unavailable,
};

/// Agents that load all at once on a few cores would run out of time to start.
pub(crate) const STARTING_AT_ONCE: usize = 8;

pub(crate) enum Unfit {
    NotReady(String),
    /// This machine lacks what it takes to start or reach it.
    Shortage(String),
    /// It does not play these rules.
    Unwilling(String),
}

pub(crate) async fn open_all(found: &[FoundAgent], rules: Rules) -> Vec<Result<Vec<Connection>, Unfit>> {
    let room = Semaphore::new(STARTING_AT_ONCE);
    join_all(found.iter().map(|found| open_replicas(found, rules, &room))).await
}

pub(crate) async fn open_replicas(
    found: &FoundAgent,
    rules: Rules,
    room: &Semaphore,
) -> Result<Vec<Connection>, Unfit> {
    let opened = join_all(found.endpoints.iter().map(|endpoint| open(endpoint, rules, room))).await;
    let replicas = opened.into_iter().collect::<Result<Vec<_>, _>>()?;
    difference(&replicas).map_or(Ok(replicas), |problem| Err(Unfit::NotReady(problem)))
}

pub(crate) fn difference(replicas: &[Connection]) -> Option<String> {
    let mut neighbours = replicas.windows(2).map(|pair| (pair[0].identity(), pair[1].identity()));
    let (first, other) = neighbours.find(|(a, b)| a != b)?;
    Some(format!("its replicas differ: one is {:?}, and another {:?}", first.to_string(), other.to_string()))
}

async fn open(endpoint: &Endpoint, rules: Rules, room: &Semaphore) -> Result<Connection, Unfit> {
    let _room = room.acquire().await;
    let connection = Connection::open(endpoint).await.map_err(|problem| match problem {
        Unavailable::Agent(problem) => Unfit::NotReady(problem),
        Unavailable::Machine(lack) => Unfit::Shortage(lack),
    })?;
    connection.require(rules).map_err(Unfit::Unwilling)?;
    Ok(connection)
}
