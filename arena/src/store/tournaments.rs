//! Reading tournaments from the store, with their entrants and totals.

use std::{
    collections::HashMap,
    error::Error,
    str::FromStr,
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use rusqlite::{Connection, OptionalExtension, Row, TransactionBehavior, types::Type};

use super::{
    error::StoreError,
    file::{Store, bound},
    lock::Locks,
    workers,
};
use crate::{
    statistics::sprt::is_settled,
    tournament::{
        entrant::{Entrant, FaultCount, Identity, Member},
        limits,
        pairing::Pairing,
        record::{Streaks, ThinkTime},
        settings::{RunOptions, SequentialTest, Settings},
        state::{State, Tournament},
    },
};

impl Store {
    /// The [recipes](crate::Roster::set_recipe) of a tournament's agents, by how they were entered.
    /// No call returns them, since they name commands and files.
    #[doc(hidden)]
    pub async fn recipes(&self, id: u64) -> Result<HashMap<String, Option<String>>, StoreError> {
        Ok(self
            .tournament(id)
            .await?
            .entrants
            .into_iter()
            .map(|entrant| (entrant.agent, entrant.recipe))
            .collect())
    }

    pub(crate) async fn tournament(&self, id: u64) -> Result<Tournament, StoreError> {
        self.read(move |connection, locks| load(connection, locks, id)).await
    }

    /// Up to `count` ids, from `newest` downwards.
    pub(crate) async fn tournament_ids(
        &self,
        newest: u64,
        count: usize,
        with_games: bool,
    ) -> Result<Vec<u64>, StoreError> {
        self.read(move |connection, _| ids(connection, newest, count, with_games)).await
    }
}

/// Each of two tables names every tournament, so one that is lost from either is still found.
pub(super) fn ids(
    connection: &Connection,
    newest: u64,
    count: usize,
    with_games: bool,
) -> Result<Vec<u64>, StoreError> {
    let (mut ids, mut newest) = (Vec::new(), bound(newest));
    while ids.len() < count {
        let found = [
            "SELECT max(id) FROM tournaments WHERE id <= ?",
            "SELECT max(tournament) FROM entrants WHERE tournament <= ?",
        ]
        .map(|query| -> Result<Option<i64>, StoreError> {
            Ok(connection.prepare_cached(query)?.query_row([newest], |row| row.get(0))?)
        });
        let next = match found {
            [Err(StoreError::Damaged(_)), other] | [other, Err(StoreError::Damaged(_))] => other?,
            [one, other] => one?.max(other?),
        };
        let Some(id) = next.map(|id| id.min(newest)).filter(|&id| id > 0) else { break };
        // Loading the tournament reports any damage.
        let is_game = || connection.prepare_cached("SELECT 1 FROM games WHERE tournament = ?")?.exists([id]);
        if with_games || !is_game().unwrap_or(false) {
            ids.push(id as u64);
        }
        newest = id - 1;
    }
    Ok(ids)
}

pub(super) fn load(connection: &mut Connection, locks: &Locks, id: u64) -> Result<Tournament, StoreError> {
    match load_if_whole(connection, locks, id) {
        Ok(None) | Err(StoreError::Damaged(_)) => {
            Err(StoreError::Damaged(format!("tournament {id} is damaged in the store")))
        }
        Ok(Some(tournament)) => Ok(tournament),
        Err(error) => Err(error),
    }
}

fn load_if_whole(
    connection: &mut Connection,
    locks: &Locks,
    id: u64,
) -> Result<Option<Tournament>, StoreError> {
    // A run writes its last state before it lets go of its lock, so the lock is read first.
    let running = locks.is_claimed(id)?;
    let snapshot = connection.transaction_with_behavior(TransactionBehavior::Deferred)?;
    let own_row = snapshot
        .prepare_cached(
            "SELECT *, EXISTS (SELECT 1 FROM games WHERE games.tournament = tournaments.id) AS is_game,
                 (SELECT name FROM leagues WHERE leagues.id = tournaments.league) AS league_name
             FROM tournaments LEFT JOIN comparisons ON comparisons.tournament = id WHERE id = ?",
        )?
        .query_row([bound(id)], |row| Ok((as_stopped(row)?, row.get::<_, Option<usize>>("gauntlet")?)))
        .optional()?;
    let Some((mut tournament, gauntlet)) = own_row else {
        let is_lost = snapshot.prepare("SELECT 1 FROM entrants WHERE tournament = ?")?.exists([bound(id)])?;
        return if is_lost { Ok(None) } else { Err(StoreError::NoTournament(id)) };
    };
    let Tournament { settings, entrants, pairings, state, is_closed, .. } = &mut tournament;
    *entrants =
        rows(&snapshot, "SELECT * FROM entrants WHERE tournament = ? ORDER BY position", id, entrant)?;
    *pairings =
        rows(&snapshot, "SELECT * FROM pairings WHERE tournament = ? ORDER BY position", id, pairing)?;
    let faults = rows(
        &snapshot,
        "SELECT * FROM fault_counts WHERE tournament = ? ORDER BY entrant, kind",
        id,
        fault_count,
    )?;

    if let Some(position) = gauntlet {
        let Some(runner) = entrants.get_mut(position) else { return Ok(None) };
        runner.runs_gauntlet = true;
    }
    let expected = Pairing::among(entrants).into_iter().map(|pairing| pairing.entrants);
    if pairings.is_empty()
        || !limits::MATCHES_PER_PAIRING.contains(&settings.matches_per_pairing)
        || !pairings.iter().map(|pairing| pairing.entrants).eq(expected)
        || !pairings.iter().all(|pairing| adds_up(settings, pairing))
    {
        return Ok(None);
    }
    for (position, count) in faults {
        let Some(entrant) = entrants.get_mut(position) else { return Ok(None) };
        entrant.faults.push(count);
    }
    if pairings.iter().all(|pairing| is_settled(settings, pairing)) {
        *state = State::Complete;
    } else if running && !*is_closed {
        *state = State::Running;
    }
    tournament.workers = workers::load(&snapshot, id, *state == State::Running)?;
    Ok(Some(tournament))
}

fn adds_up(settings: &Settings, Pairing { wins, forfeits, .. }: &Pairing) -> bool {
    wins[0].checked_add(wins[1]).is_some_and(|played| played <= settings.matches_per_pairing)
        && forfeits[0] <= wins[1]
        && forfeits[1] <= wins[0]
}

fn rows<T>(
    connection: &Connection,
    query: &str,
    id: u64,
    read: fn(&Row) -> rusqlite::Result<T>,
) -> rusqlite::Result<Vec<T>> {
    connection.prepare_cached(query)?.query_map([id], read)?.collect()
}

/// A tournament's own row, without its entrants and pairings.
fn as_stopped(row: &Row) -> rusqlite::Result<Tournament> {
    let duration = |column| row.get::<_, Option<u64>>(column).map(|millis| millis.map(Duration::from_millis));
    let time = |column| -> rusqlite::Result<Option<SystemTime>> {
        Ok(duration(column)?.map(|since| UNIX_EPOCH + since))
    };
    let test = |elo0| {
        Ok(SequentialTest { elo0, elo1: row.get("elo1")?, alpha: row.get("alpha")?, beta: row.get("beta")? })
    };
    let reason: Option<String> = row.get("stop_reason")?;
    Ok(Tournament {
        id: row.get("id")?,
        created: time("created_ms")?.unwrap_or(UNIX_EPOCH),
        settings: Settings {
            rules: parsed(row, "rules")?,
            matches_per_pairing: row.get("matches_per_pairing")?,
            seed: parsed(row, "seed")?,
            move_time: Duration::from_millis(row.get("move_time_ms")?),
            test: row.get::<_, Option<f64>>("elo0")?.map::<rusqlite::Result<_>, _>(test).transpose()?,
        },
        options: RunOptions {
            max_batch: row.get("max_batch")?,
            concurrency: row.get("concurrency")?,
            withdraw_after: duration("withdraw_after_ms")?,
            stop_time: time("stop_time_ms")?,
            is_distributed: row.get("is_distributed")?,
        },
        entrants: Vec::new(),
        pairings: Vec::new(),
        workers: Vec::new(),
        is_game: row.get("is_game")?,
        league: row.get("league_name")?,
        label: row.get("label")?,
        is_closed: row.get("is_closed")?,
        state: State::Stopped {
            reason: reason.unwrap_or_else(|| "its process ended without warning".to_owned()),
        },
    })
}

pub(super) fn entrant(row: &Row) -> rusqlite::Result<Entrant> {
    let identity = row.get::<_, Option<String>>("own_name")?.zip(row.get("version")?);
    let member = row.get::<_, Option<u64>>("league_version")?.zip(Some(row.get("owner")?));
    Ok(Entrant {
        name: row.get("name")?,
        agent: row.get("agent")?,
        recipe: row.get("recipe")?,
        move_time: row.get::<_, Option<u64>>("move_time_ms")?.map(Duration::from_millis),
        runs_gauntlet: row.get("runs_gauntlet")?,
        member: member.map(|(version, owner)| Member { version, owner }),
        identity: identity.map(|(name, version)| Identity { name, version }),
        changed_to: row.get("changed_to")?,
        withdrawn: row.get("withdrawn")?,
        think_time: ThinkTime {
            decisions: row.get("decisions")?,
            time: Duration::from_nanos(row.get("think_ns")?),
            worst: Duration::from_nanos(row.get("worst_ns")?),
        },
        faults: Vec::new(),
    })
}

fn pairing(row: &Row) -> rusqlite::Result<Pairing> {
    Ok(Pairing {
        entrants: [row.get("a")?, row.get("b")?],
        wins: [row.get("wins_a")?, row.get("wins_b")?],
        forfeits: [row.get("forfeits_a")?, row.get("forfeits_b")?],
        streaks: Streaks([row.get("streak_a")?, row.get("streak_b")?]),
    })
}

fn fault_count(row: &Row) -> rusqlite::Result<(usize, FaultCount)> {
    Ok((
        row.get("entrant")?,
        FaultCount { kind: row.get("kind")?, count: row.get("count")?, first_match: row.get("first_match")? },
    ))
}

pub(super) fn parsed<T: FromStr<Err: Error + Send + Sync + 'static>>(
    row: &Row,
    column: &str,
) -> rusqlite::Result<T> {
    let column = row.as_ref().column_index(column)?;
    let text: String = row.get(column)?;
    text.parse()
        .map_err(|error| rusqlite::Error::FromSqlConversionFailure(column, Type::Text, Box::new(error)))
}
