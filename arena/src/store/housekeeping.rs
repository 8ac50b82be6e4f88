//! Labelling, closing and deleting tournaments.

use std::{fs, io, path::Path};

use boneyard_proto::status::shortened;
use rusqlite::{Connection, OptionalExtension};
use tonic::Status;

use super::{
    error::StoreError::{self, Refused},
    file::{Store, bound},
};

/// Those that refer to a tournament, each before any that it refers to.
const TABLES: [&str; 7] =
    ["games", "matches", "workers", "fault_counts", "pairings", "entrants", "comparisons"];

impl Store {
    pub(crate) async fn label(&self, id: u64, label: String) -> Result<(), StoreError> {
        let update = "UPDATE tournaments SET label = ? WHERE id = ?";
        self.change(move |transaction| Ok(transaction.execute(update, (label, bound(id))).map(drop)?)).await
    }

    /// Ends a tournament for good, unless it is running.
    pub(crate) async fn close_tournament(&self, id: u64) -> Result<(), StoreError> {
        self.tournament(id).await?;
        // Its seed is about to be shown, so not even a power cut may open it again.
        let _lock = self.claim(id).await?.ok_or_else(|| running(id))?;
        let update = "UPDATE tournaments SET is_closed = 1, server_resumes = 0 WHERE id = ?";
        self.change(move |transaction| Ok(transaction.execute(update, [id])?)).await?;
        self.write(move |_, locks| {
            locks.retire(id);
            Ok(())
        })
        .await
    }

    /// All of them or none, with their logs. No id may come twice. A damaged one can be deleted too.
    pub(crate) async fn delete_tournaments(&self, ids: Vec<u64>) -> Result<(), StoreError> {
        let logs: Vec<_> = ids.iter().map(|&id| self.logs_of(id)).collect();
        self.write(move |connection, locks| {
            let mut held = Vec::new();
            for &id in &ids {
                if let Some(league) = league_of(connection, id)? {
                    return Err(Refused(Status::failed_precondition(format!(
                        "tournament {id} is a part of the league {league:?}, whose ratings rest on it"
                    ))));
                }
                held.push(locks.claim(id)?.ok_or_else(|| running(id))?);
            }
            // Otherwise each worker's row would cost a search of all matches.
            connection.pragma_update(None, "foreign_keys", false)?;
            let deleted = delete(connection, &ids);
            connection.pragma_update(None, "foreign_keys", true)?;
            deleted?;
            ids.iter().for_each(|&id| locks.retire(id));
            // Each is tried, since a repeat of the call would find no such tournaments.
            let mut problems: Vec<_> = logs.iter().filter_map(|folder| remove_logs(folder).err()).collect();
            problems.extend(
                give_space_back(connection).err().map(|error| format!("the store did not shrink: {error}")),
            );
            match problems.first() {
                Some(problem) => {
                    Err(Refused(Status::internal(shortened(format_args!("they are deleted, but {problem}")))))
                }
                None => Ok(()),
            }
        })
        .await
    }
}

fn running(id: u64) -> StoreError {
    Refused(Status::failed_precondition(format!("tournament {id} is running; stop it first")))
}

/// Fails if there is no trace of the tournament.
fn league_of(connection: &Connection, id: u64) -> Result<Option<String>, StoreError> {
    let select = "SELECT (SELECT name FROM leagues WHERE id = league) FROM tournaments WHERE id = ?1
                  UNION ALL SELECT NULL FROM entrants WHERE tournament = ?1";
    connection
        .query_row(select, [bound(id)], |row| row.get(0))
        .optional()?
        .ok_or(StoreError::NoTournament(id))
}

/// `AUTOINCREMENT` keeps the ids from being used again.
fn delete(connection: &mut Connection, ids: &[u64]) -> rusqlite::Result<()> {
    let transaction = connection.transaction()?;
    for id in ids {
        for table in TABLES {
            transaction.execute(&format!("DELETE FROM {table} WHERE tournament = ?"), [id])?;
        }
        transaction.execute("DELETE FROM tournaments WHERE id = ?", [id])?;
    }
    transaction.commit()
}

fn remove_logs(folder: &Path) -> Result<(), String> {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(format!("{folder:?} is left: {error}")),
        _ => Ok(()),
    }
}

/// A store of the first format has to be rewritten once, before it can free pages cheaply.
fn give_space_back(connection: &Connection) -> rusqlite::Result<()> {
    const INCREMENTAL: u8 = 2;
    if connection.pragma_query_value(None, "auto_vacuum", |row| row.get::<_, u8>(0))? != INCREMENTAL {
        connection.execute_batch("PRAGMA auto_vacuum = INCREMENTAL; VACUUM")?;
    }
    // It frees one page a step.
    connection.pragma_query(None, "incremental_vacuum", |_| Ok(()))?;
    connection.pragma_update(None, "wal_checkpoint", "TRUNCATE")
}
