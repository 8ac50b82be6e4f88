//! Tournaments in the store, with their entrants and totals.

use std::{
    error::Error,
    str::FromStr,
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use rusqlite::{Connection, OptionalExtension, Row, TransactionBehavior, types::Type};

use super::{
    Store, StoreError, bound,
    lock::{Locks, RunLock},
};
use crate::tournament::{Entrant, Pairing, Settings, State, Tournament};

impl Store {
    /// Stores a new round robin. It counts as running while the lock is held.
    pub(crate) async fn create(
        &self,
        settings: Settings,
        entrants: Vec<Entrant>,
    ) -> Result<(Tournament, RunLock), StoreError> {
        self.with(move |connection, locks| {
            let transaction = connection.transaction()?;
            let id = insert(&transaction, &settings, &entrants)?;
            let lock = locks.claim(id)?;
            transaction.commit()?;
            Ok((load(connection, locks, id)?, lock))
        })
        .await
    }

    /// Ends a run, and records why if it ended early.
    pub(crate) async fn release(&self, lock: RunLock, stop_reason: Option<String>) -> Result<(), StoreError> {
        self.with(move |connection, _| {
            connection
                .execute("UPDATE tournaments SET stop_reason = ? WHERE id = ?", (stop_reason, lock.id))?;
            drop(lock);
            Ok(())
        })
        .await
    }

    pub(crate) async fn tournament(&self, id: u64) -> Result<Tournament, StoreError> {
        self.with(move |connection, locks| load(connection, locks, id)).await
    }

    /// Up to `count` ids, from `newest` downwards.
    pub(crate) async fn tournament_ids(&self, newest: u64, count: usize) -> Result<Vec<u64>, StoreError> {
        self.with(move |connection, _| {
            let mut select = connection
                .prepare_cached("SELECT id FROM tournaments WHERE id <= ? ORDER BY id DESC LIMIT ?")?;
            Ok(select.query_map((bound(newest), count), |row| row.get(0))?.collect::<Result<_, _>>()?)
        })
        .await
    }
}

fn insert(connection: &Connection, settings: &Settings, entrants: &[Entrant]) -> rusqlite::Result<u64> {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    let id: u64 = connection.query_row(
        "INSERT INTO tournaments (created_ms, rules, matches_per_pairing, seed, move_time_ms)
         VALUES (?, ?, ?, ?, ?) RETURNING id",
        (
            now.as_millis() as u64,
            settings.rules.to_string(),
            settings.matches_per_pairing,
            settings.seed.to_string(),
            settings.move_time.as_millis() as u64,
        ),
        |row| row.get(0),
    )?;
    let mut add = connection.prepare(
        "INSERT INTO entrants (tournament, position, name, agent, version) VALUES (?, ?, ?, ?, ?)",
    )?;
    for (position, Entrant { name, agent, version }) in entrants.iter().enumerate() {
        add.execute((id, position, name, agent, version))?;
    }
    let mut add =
        connection.prepare("INSERT INTO pairings (tournament, position, a, b) VALUES (?, ?, ?, ?)")?;
    for (position, Pairing { entrants: [a, b], .. }) in Pairing::round_robin(entrants).into_iter().enumerate()
    {
        add.execute((id, position, a, b))?;
    }
    Ok(id)
}

fn load(connection: &mut Connection, locks: &Locks, id: u64) -> Result<Tournament, StoreError> {
    // A run writes its last state before it lets go of its lock, so the lock is read first.
    let running = locks.is_claimed(id)?;
    let snapshot = connection.transaction_with_behavior(TransactionBehavior::Deferred)?;
    let (created, settings, stop_reason) = snapshot
        .prepare_cached(
            "SELECT created_ms, rules, matches_per_pairing, seed, move_time_ms, stop_reason
             FROM tournaments WHERE id = ?",
        )?
        .query_row([bound(id)], |row| {
            let settings = Settings {
                rules: parsed(row, 1)?,
                matches_per_pairing: row.get(2)?,
                seed: parsed(row, 3)?,
                move_time: Duration::from_millis(row.get(4)?),
            };
            Ok((UNIX_EPOCH + Duration::from_millis(row.get(0)?), settings, row.get::<_, Option<String>>(5)?))
        })
        .optional()?
        .ok_or(StoreError::NoTournament(id))?;

    let entrants: Vec<Entrant> = snapshot
        .prepare_cached("SELECT name, agent, version FROM entrants WHERE tournament = ? ORDER BY position")?
        .query_map([id], |row| Ok(Entrant { name: row.get(0)?, agent: row.get(1)?, version: row.get(2)? }))?
        .collect::<Result<_, _>>()?;
    let pairings: Vec<Pairing> = snapshot
        .prepare_cached(
            "SELECT a, b, wins_a, wins_b, forfeits_a, forfeits_b
             FROM pairings WHERE tournament = ? ORDER BY position",
        )?
        .query_map([id], |row| {
            Ok(Pairing {
                entrants: [row.get(0)?, row.get(1)?],
                wins: [row.get(2)?, row.get(3)?],
                forfeits: [row.get(4)?, row.get(5)?],
            })
        })?
        .collect::<Result<_, _>>()?;
    let named = |pairing: &Pairing| pairing.entrants.iter().all(|&entrant| entrant < entrants.len());
    if entrants.len() < 2 || pairings.is_empty() || !pairings.iter().all(named) {
        return Err(StoreError::Failed(format!("tournament {id} has lost entrants or pairings").into()));
    }

    let state = if pairings.iter().all(|pairing| pairing.played() == settings.matches_per_pairing) {
        State::Complete
    } else if running {
        State::Running
    } else {
        State::Stopped {
            reason: stop_reason.unwrap_or_else(|| "its process ended without warning".to_owned()),
        }
    };
    Ok(Tournament { id, created, settings, entrants, pairings, state })
}

fn parsed<T: FromStr<Err: Error + Send + Sync + 'static>>(row: &Row, column: usize) -> rusqlite::Result<T> {
    let text: String = row.get(column)?;
    text.parse()
        .map_err(|error| rusqlite::Error::FromSqlConversionFailure(column, Type::Text, Box::new(error)))
}
