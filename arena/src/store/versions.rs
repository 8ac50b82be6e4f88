//! Versions and their code in the store.

use std::{collections::HashSet, time::SystemTime};

use rusqlite::{Connection, OptionalExtension};
use tonic::Status;

use super::{
    error::StoreError::{self, Refused},
    file::Store,
    leagues,
    runs::millis,
};
use crate::tournament::league::{Content, League, VersionState};

/// A version to store.
pub(crate) struct NewVersion {
    pub league: String,
    pub entry: String,
    pub content: Content,
    /// The code's bytes, and whether they may run only in a sandbox.
    pub code: Option<(Vec<u8>, bool)>,
    /// Whether a server has taken it.
    pub is_served: bool,
}

/// What a league makes of a version that it takes.
pub(crate) enum Admission {
    /// With the entry's owner, should the entry be new.
    New { owner: Option<String> },
    /// The version of this number has the same code.
    Known(u32),
}

impl Store {
    /// `admit` is shown the league, and any user whom the entry is named after. Returns the version's number, and whether it is new.
    pub(crate) async fn add_version(
        &self,
        new: NewVersion,
        admit: impl FnOnce(&League, Option<String>) -> Result<Admission, Status> + Send + 'static,
    ) -> Result<(u32, bool), StoreError> {
        self.change(move |transaction| {
            let namesake = transaction
                .query_row("SELECT name FROM users WHERE name = ?", [&new.entry], |row| row.get(0))
                .optional()?;
            let league = leagues::load(transaction, &new.league)?;
            let admission = admit(&league, namesake).map_err(Refused)?;
            leagues::give_work(transaction, &league, new.is_served)?;
            Ok(store(transaction, league.id, &new, admission)?)
        })
        .await
    }

    /// `check` is shown the league, and gives the entry's id.
    pub(crate) async fn retire_entry(
        &self,
        league: String,
        check: impl FnOnce(&League) -> Result<u64, Status> + Send + 'static,
    ) -> Result<(), StoreError> {
        self.change(move |transaction| {
            let entry = check(&leagues::load(transaction, &league)?).map_err(Refused)?;
            transaction.execute("UPDATE entries SET is_retired = 1 WHERE id = ?", [entry])?;
            let update = "UPDATE versions SET state = 'replaced' WHERE entry = ? AND state IN ('waiting', 'checking', 'playing')";
            Ok(transaction.execute(update, [entry]).map(drop)?)
        })
        .await
    }

    pub(crate) async fn count_waiting_versions(&self) -> Result<u64, StoreError> {
        let select = "SELECT count(*) FROM versions WHERE state = 'waiting'";
        self.read(move |connection, _| Ok(connection.query_row(select, [], |row| row.get(0))?)).await
    }

    /// Gives a waiting version its turn.
    pub(crate) async fn take_up(&self, version: u64) -> Result<(), StoreError> {
        let update =
            "UPDATE versions SET state = 'checking', turn = (SELECT coalesce(max(turn), 0) + 1 FROM versions)
                      WHERE id = ? AND state = 'waiting'";
        self.write(move |connection, _| Ok(connection.execute(update, [version]).map(drop)?)).await
    }

    /// It changes nothing unless the version's state is `from`. `log` is added to what it has.
    pub(crate) async fn move_version(
        &self,
        version: u64,
        [from, to]: [VersionState; 2],
        problem: Option<String>,
        log: String,
    ) -> Result<(), StoreError> {
        let update = "UPDATE versions SET state = ?, problem = ?, log = log || ? WHERE id = ? AND state = ?";
        self.write(move |connection, _| {
            Ok(connection.execute(update, (to.name(), problem, log, version, from.name())).map(drop)?)
        })
        .await
    }

    pub(crate) async fn check_log(&self, version: u64) -> Result<String, StoreError> {
        self.read(move |connection, _| {
            Ok(connection.query_row("SELECT log FROM versions WHERE id = ?", [version], |row| row.get(0))?)
        })
        .await
    }

    pub(crate) async fn needs_sandbox(&self, hash: &str) -> Result<bool, StoreError> {
        let (select, hash) =
            ("SELECT NOT EXISTS (SELECT 1 FROM code WHERE hash = ? AND NOT needs_sandbox)", hash.to_owned());
        self.read(move |connection, _| Ok(connection.query_row(select, [hash], |row| row.get(0))?)).await
    }

    /// The hashes of the code that may still be started. An entry's last played version but one is among them, since a tournament
    /// that is just being made may have chosen it.
    pub(crate) async fn code_in_use(&self) -> Result<HashSet<String>, StoreError> {
        let select = "SELECT hash FROM versions WHERE hash IS NOT NULL AND id IN (
                          SELECT id FROM versions WHERE state IN ('waiting', 'checking', 'playing')
                          UNION SELECT id FROM (SELECT id, row_number() OVER (PARTITION BY entry ORDER BY number DESC) AS age
                                                FROM versions WHERE state = 'played') WHERE age <= 2
                          UNION SELECT league_version FROM tournaments CROSS JOIN entrants ON tournament = tournaments.id
                                WHERE league IS NOT NULL AND NOT is_closed)";
        self.read(move |connection, _| {
            Ok(connection
                .prepare_cached(select)?
                .query_map([], |row| row.get(0))?
                .collect::<Result<_, _>>()?)
        })
        .await
    }

    pub(crate) async fn code(&self, hash: &str) -> Result<Vec<u8>, StoreError> {
        let hash = hash.to_owned();
        self.read(move |connection, _| {
            let found = connection
                .query_row("SELECT folder FROM code WHERE hash = ?", [&hash], |row| row.get(0))
                .optional()?;
            found.ok_or_else(|| StoreError::Damaged(format!("the code {hash} is missing from the store")))
        })
        .await
    }
}

fn store(
    connection: &Connection,
    league: u64,
    new: &NewVersion,
    admission: Admission,
) -> rusqlite::Result<(u32, bool)> {
    let (owner, known) = match admission {
        Admission::New { owner } => (owner, None),
        Admission::Known(number) => (None, Some(number)),
    };
    let entry: u64 = connection.query_row(
        "INSERT INTO entries (league, name, owner) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET is_retired = 0 RETURNING id",
        (league, &new.entry, owner),
        |row| row.get(0),
    )?;
    let replace = "UPDATE versions SET state = 'replaced' WHERE entry = ? AND number IS NOT ? AND state IN ('waiting', 'checking')";
    connection.execute(replace, (entry, known))?;
    let (hash, agent) = match &new.content {
        Content::Code(hash) => (Some(hash), None),
        Content::Agent(agent) => (None, Some(agent)),
    };
    if let Some((folder, needs_sandbox)) = &new.code {
        let insert = "INSERT INTO code (hash, needs_sandbox, folder) VALUES (?1, ?2, ?3)
                      ON CONFLICT DO UPDATE SET needs_sandbox = needs_sandbox OR ?2";
        connection.execute(insert, (hash, needs_sandbox, folder))?;
    }
    if let Some(number) = known {
        // What it lacked, such as a compiler, may have been installed since.
        let retry = "UPDATE versions SET state = 'waiting', problem = NULL, log = ''
                     WHERE entry = ? AND number = ? AND state = 'failed'";
        return connection.execute(retry, (entry, number)).map(|_| (number, false));
    }
    connection.query_row(
        "INSERT INTO versions (entry, number, submitted_ms, hash, agent, state)
         VALUES (?1, (SELECT coalesce(max(number), 0) + 1 FROM versions WHERE entry = ?1), ?2, ?3, ?4, 'waiting') RETURNING number",
        (entry, millis(SystemTime::now()), hash, agent),
        |row| Ok((row.get(0)?, true)),
    )
}
