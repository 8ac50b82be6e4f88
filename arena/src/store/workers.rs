//! A distributed tournament's workers in the store.

use std::collections::HashSet;

use rusqlite::Connection;

use super::{error::StoreError, file::Store};
use crate::tournament::{limits, state::WorkerState};

impl Store {
    /// The row that a worker's matches refer to. Workers of one name share it.
    pub(crate) async fn worker_id(&self, tournament: u64, name: String) -> Result<u64, StoreError> {
        self.write(move |connection, _| Ok(row_of(connection, tournament, &name)?)).await
    }

    /// Of these running tournaments together.
    pub(crate) async fn count_live_workers(&self, tournaments: Vec<u64>) -> Result<u64, StoreError> {
        self.read(move |connection, _| {
            let mut select =
                connection.prepare_cached("SELECT name FROM workers WHERE tournament = ? AND is_live")?;
            let mut names = HashSet::<String>::new();
            for tournament in tournaments {
                for name in select.query_map([tournament], |row| row.get(0))? {
                    names.insert(name?);
                }
            }
            Ok(names.len() as u64)
        })
        .await
    }

    /// Marks these workers as live, each with any problem, and all others as gone.
    pub(crate) async fn set_live_workers(
        &self,
        tournament: u64,
        live: Vec<(String, Option<String>)>,
    ) -> Result<(), StoreError> {
        self.write(move |connection, _| {
            let transaction = connection.transaction()?;
            transaction.execute("UPDATE workers SET is_live = 0 WHERE tournament = ?", [tournament])?;
            for (name, problem) in live {
                let id = row_of(&transaction, tournament, &name)?;
                transaction
                    .execute("UPDATE workers SET is_live = 1, problem = ? WHERE id = ?", (problem, id))?;
            }
            Ok(transaction.commit()?)
        })
        .await
    }
}

fn row_of(connection: &Connection, tournament: u64, name: &str) -> rusqlite::Result<u64> {
    let add = "INSERT INTO workers (tournament, name) VALUES (?, ?) ON CONFLICT DO NOTHING";
    connection.prepare_cached(add)?.execute((tournament, name))?;
    let find = "SELECT id FROM workers WHERE tournament = ? AND name = ?";
    connection.prepare_cached(find)?.query_row((tournament, name), |row| row.get(0))
}

/// The live ones first, and then those that played most. None is live unless the tournament is running.
pub(super) fn load(
    connection: &Connection,
    tournament: u64,
    is_running: bool,
) -> rusqlite::Result<Vec<WorkerState>> {
    let select = "SELECT name, matches, is_live AND ?2, problem FROM workers WHERE tournament = ?1
                  ORDER BY 3 DESC, matches DESC, name LIMIT ?3";
    let read = |row: &rusqlite::Row| {
        let (name, matches, is_live, problem) = row.try_into()?;
        Ok(WorkerState { name, matches, is_live, problem })
    };
    connection
        .prepare_cached(select)?
        .query_map((tournament, is_running, limits::LISTED_WORKERS), read)?
        .collect()
}
