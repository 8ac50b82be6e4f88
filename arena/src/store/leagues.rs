//! Leagues in the store: making, reading and closing them.

use std::time::{Duration, SystemTime};

use boneyard_proto::status::shortened;
use rusqlite::{Connection, OptionalExtension, Row, TransactionBehavior, params};
use tonic::Status;

use super::{
    columns::time_at,
    error::StoreError::{self, Refused},
    file::Store,
    lock::RunLock,
    runs::millis,
    tournaments::parsed,
};
use crate::tournament::{
    league::{Content, League, LeagueEntry, LeagueSettings, LeagueState, Version},
    limits,
};

impl Store {
    /// `anchors` are names and agents.
    pub(crate) async fn create_league(
        &self,
        name: String,
        settings: LeagueSettings,
        anchors: Vec<(String, String)>,
    ) -> Result<(), StoreError> {
        self.change(move |transaction| {
            if transaction.query_row("SELECT count(*) FROM leagues", [], |row| row.get::<_, usize>(0))? >= limits::LEAGUES {
                return Err(Refused(Status::resource_exhausted(format!("a store has at most {} leagues", limits::LEAGUES))));
            }
            let (LeagueSettings { rules, matches_per_pairing, move_time, agent_memory, closes }, now) = (settings, millis(SystemTime::now()));
            let added = transaction.execute(
                "INSERT INTO leagues (name, created_ms, rules, matches_per_pairing, move_time_ms, agent_memory, closes_ms)
                 VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
                params![name, now, rules.to_string(), matches_per_pairing, move_time.as_millis() as u64, agent_memory, closes.map(millis)],
            )?;
            if added == 0 {
                return Err(Refused(Status::already_exists(format!("there is a league named {name:?} already"))));
            }
            let league = transaction.last_insert_rowid();
            for (name, agent) in anchors {
                transaction.execute("INSERT INTO entries (league, name, is_anchor) VALUES (?, ?, 1)", (league, name))?;
                transaction.execute(
                    "INSERT INTO versions (entry, number, submitted_ms, agent, state) VALUES (?, 1, ?, ?, 'played')",
                    (transaction.last_insert_rowid(), now, agent),
                )?;
            }
            Ok(())
        })
        .await
    }

    pub(crate) async fn league(&self, name: &str) -> Result<League, StoreError> {
        let name = name.to_owned();
        self.read(move |connection, _| {
            load(&*connection.transaction_with_behavior(TransactionBehavior::Deferred)?, &name)
        })
        .await
    }

    /// Newest first, without their entries.
    pub(crate) async fn leagues(&self) -> Result<Vec<League>, StoreError> {
        let select = "SELECT * FROM leagues ORDER BY id DESC";
        self.read(|connection, _| {
            Ok(connection.prepare(select)?.query_map([], league)?.collect::<Result<_, _>>()?)
        })
        .await
    }

    /// The names of those that have versions or a final to play, among the served or among the others.
    pub(crate) async fn leagues_with_work(&self, is_served: bool) -> Result<Vec<String>, StoreError> {
        self.read(move |connection, _| {
            let mut select = connection.prepare_cached(
                "SELECT name FROM leagues WHERE is_served = ? AND (state = 'closing' OR id IN (
                     SELECT league FROM versions JOIN entries ON entries.id = entry
                     WHERE versions.state IN ('waiting', 'checking', 'playing')))",
            )?;
            Ok(select.query_map([is_served], |row| row.get(0))?.collect::<Result<_, _>>()?)
        })
        .await
    }

    /// The right to play a league's versions, unless another process holds it.
    pub(crate) async fn claim_league(&self, id: u64) -> Result<Option<RunLock>, StoreError> {
        self.write(move |_, locks| Ok(locks.claim(&format!("league-{id}"))?)).await
    }

    /// Has its final played next, unless it is closed already. `check` is shown the league first.
    pub(crate) async fn begin_closing(
        &self,
        name: String,
        is_served: bool,
        check: impl FnOnce(&League) -> Result<(), Status> + Send + 'static,
    ) -> Result<(), StoreError> {
        self.change(move |transaction| {
            let league = load(transaction, &name)?;
            if league.state != LeagueState::Closed {
                check(&league).map_err(Refused)?;
                give_work(transaction, &league, is_served)?;
                transaction.execute("UPDATE leagues SET state = 'closing' WHERE id = ?", [league.id])?;
            }
            Ok(())
        })
        .await
    }

    pub(crate) async fn end_closing(&self, id: u64) -> Result<(), StoreError> {
        let update = "UPDATE leagues SET state = 'closed' WHERE id = ?";
        self.write(move |connection, _| Ok(connection.execute(update, [id]).map(drop)?)).await
    }

    pub(crate) async fn set_league_problem(
        &self,
        id: u64,
        problem: Option<String>,
    ) -> Result<(), StoreError> {
        let update = "UPDATE leagues SET problem = ?1 WHERE id = ?2 AND problem IS NOT ?1";
        self.write(move |connection, _| Ok(connection.execute(update, (problem, id)).map(drop)?)).await
    }
}

/// Whoever gives a league work is to play it, and a league that has been a server's stays one.
pub(super) fn give_work(connection: &Connection, league: &League, is_served: bool) -> Result<(), StoreError> {
    if league.is_served && !is_served {
        let problem = format!("a server plays the league {:?}; give its address with --arena", league.name);
        return Err(Refused(Status::failed_precondition(problem)));
    }
    // A command's own arena gives up at a problem, so it must not find an earlier command's.
    let update = "UPDATE leagues SET is_served = ?1, problem = iif(?1, problem, NULL) WHERE id = ?2";
    Ok(connection.execute(update, (is_served, league.id)).map(drop)?)
}

/// Call it within a transaction.
pub(super) fn load(connection: &Connection, name: &str) -> Result<League, StoreError> {
    let found = connection
        .prepare_cached("SELECT * FROM leagues WHERE name = ?")?
        .query_row([name.trim()], league)
        .optional()?;
    let Some(mut league) = found else {
        return Err(Refused(Status::not_found(shortened(format_args!(
            "there is no league named {name:?}; see `boneyard league list`, with --arena for a server's leagues"
        )))));
    };
    let mut entries = connection.prepare_cached("SELECT * FROM entries WHERE league = ? ORDER BY id")?;
    let mut versions = connection.prepare_cached(
        "SELECT id, number, submitted_ms, hash, agent, state, turn, problem,
                state = 'failed' AND EXISTS (SELECT 1 FROM entrants WHERE league_version = id) AS is_withdrawn
         FROM versions WHERE entry = ? ORDER BY number",
    )?;
    for found in entries.query_map([league.id], entry)? {
        let mut entry = found?;
        entry.versions = versions.query_map([entry.id], version)?.collect::<Result<_, _>>()?;
        league.entries.push(entry);
    }
    Ok(league)
}

fn league(row: &Row) -> rusqlite::Result<League> {
    Ok(League {
        id: row.get("id")?,
        name: row.get("name")?,
        created: time_at(row.get("created_ms")?),
        settings: LeagueSettings {
            rules: parsed(row, "rules")?,
            matches_per_pairing: row.get("matches_per_pairing")?,
            move_time: Duration::from_millis(row.get("move_time_ms")?),
            agent_memory: row.get("agent_memory")?,
            closes: row.get::<_, Option<u64>>("closes_ms")?.map(time_at),
        },
        state: row.get("state")?,
        is_served: row.get("is_served")?,
        problem: row.get("problem")?,
        entries: Vec::new(),
    })
}

fn entry(row: &Row) -> rusqlite::Result<LeagueEntry> {
    Ok(LeagueEntry {
        id: row.get("id")?,
        name: row.get("name")?,
        owner: row.get("owner")?,
        is_anchor: row.get("is_anchor")?,
        is_retired: row.get("is_retired")?,
        versions: Vec::new(),
    })
}

fn version(row: &Row) -> rusqlite::Result<Version> {
    Ok(Version {
        id: row.get("id")?,
        number: row.get("number")?,
        submitted: time_at(row.get("submitted_ms")?),
        content: match row.get("hash")? {
            Some(hash) => Content::Code(hash),
            None => Content::Agent(row.get("agent")?),
        },
        state: row.get("state")?,
        turn: row.get("turn")?,
        problem: row.get("problem")?,
        is_withdrawn: row.get("is_withdrawn")?,
    })
}
