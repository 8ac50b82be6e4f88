//! Starting and ending a tournament's runs in the store.

use std::time::{SystemTime, UNIX_EPOCH};

use rusqlite::{Connection, OptionalExtension, params};

use super::{
    error::StoreError,
    file::Store,
    lock::RunLock,
    tournaments::{ids, load},
};
use crate::tournament::{
    entrant::{Entrant, Identity},
    league::LeaguePart,
    pairing::Pairing,
    settings::{RunOptions, Settings},
    state::{State, Tournament},
};

pub(crate) struct NewTournament {
    pub settings: Settings,
    pub options: RunOptions,
    pub entrants: Vec<Entrant>,
    pub request_id: Option<String>,
    pub is_served: bool,
    pub label: String,
    pub league: Option<LeaguePart>,
}

impl Store {
    /// Stores a new tournament, which counts as running while the lock is held. If the request id
    /// is taken, it returns the tournament that has it, and no lock.
    pub(crate) async fn create(
        &self,
        new: NewTournament,
    ) -> Result<(Tournament, Option<RunLock>), StoreError> {
        self.write(move |connection, locks| {
            let transaction = connection.transaction()?;
            let (id, lock) = match requested_as(&transaction, &new.request_id)? {
                Some(id) => (id, None),
                None => {
                    let id = insert(&transaction, &new)?;
                    begin_run(&transaction, id, &new.options, &new.entrants, new.is_served)?;
                    let held = || {
                        StoreError::Failed(
                            format!("another process holds the lock of the new tournament {id}").into(),
                        )
                    };
                    (id, Some(locks.claim(id)?.ok_or_else(held)?))
                }
            };
            transaction.commit()?;
            Ok((load(connection, locks, id)?, lock))
        })
        .await
    }

    pub(crate) async fn requested_as(
        &self,
        request_id: Option<String>,
    ) -> Result<Option<Tournament>, StoreError> {
        self.read(move |connection, locks| {
            requested_as(connection, &request_id)?.map(|id| load(connection, locks, id)).transpose()
        })
        .await
    }

    /// The right to play a tournament, unless another holds it.
    pub(crate) async fn claim(&self, id: u64) -> Result<Option<RunLock>, StoreError> {
        self.write(move |_, locks| Ok(locks.claim(id)?)).await
    }

    /// Begins another run of a tournament whose lock is held.
    pub(crate) async fn reopen(
        &self,
        id: u64,
        options: RunOptions,
        entrants: Vec<Entrant>,
        is_served: bool,
        forgets_streaks: bool,
    ) -> Result<Tournament, StoreError> {
        self.write(move |connection, locks| {
            let transaction = connection.transaction()?;
            begin_run(&transaction, id, &options, &entrants, is_served)?;
            if forgets_streaks {
                transaction
                    .execute("UPDATE pairings SET streak_a = 0, streak_b = 0 WHERE tournament = ?", [id])?;
            }
            transaction.commit()?;
            load(connection, locks, id)
        })
        .await
    }

    pub(crate) async fn withdraw(&self, id: u64, entrant: usize, reason: String) -> Result<(), StoreError> {
        let update = "UPDATE entrants SET withdrawn = ? WHERE tournament = ? AND position = ?";
        self.write(move |connection, _| Ok(connection.execute(update, (reason, id, entrant)).map(drop)?))
            .await
    }

    /// Records who an agent that only workers have has turned out to be.
    pub(crate) async fn identify(&self, id: u64, entrant: usize, now: Identity) -> Result<(), StoreError> {
        let update = "UPDATE entrants SET own_name = coalesce(own_name, ?1), version = coalesce(version, ?2),
                                          changed_to = iif(own_name != ?1 OR version != ?2, ?3, changed_to)
                      WHERE tournament = ?4 AND position = ?5";
        self.write(move |connection, _| {
            Ok(connection
                .execute(update, (&now.name, &now.version, now.to_string(), id, entrant))
                .map(drop)?)
        })
        .await
    }

    /// Records why any matches are left, and whether a server should resume them.
    pub(crate) async fn end_run(
        &self,
        id: u64,
        stop_reason: String,
        resumes: bool,
    ) -> Result<(), StoreError> {
        self.write(move |connection, locks| {
            let is_complete = load(connection, locks, id)?.state == State::Complete;
            let update = "UPDATE tournaments SET stop_reason = ?, server_resumes = ? WHERE id = ?";
            connection
                .execute(update, ((!is_complete).then_some(stop_reason), resumes && !is_complete, id))?;
            if is_complete {
                locks.retire(id);
            }
            Ok(())
        })
        .await
    }

    /// The tournaments that a server was running, and that nobody is running now. A league resumes its own.
    pub(crate) async fn left_by_a_server(&self) -> Result<Vec<u64>, StoreError> {
        self.read(|connection, locks| {
            let mut select = connection
                .prepare("SELECT server_resumes AND league IS NULL FROM tournaments WHERE id = ?")?;
            let mut left = Vec::new();
            for id in ids(connection, u64::MAX, usize::MAX, true)?.into_iter().rev() {
                match select.query_row([id], |row| row.get(0)).optional().map_err(StoreError::from) {
                    Ok(Some(true)) if !locks.is_claimed(id)? => left.push(id),
                    // It must not keep a server from serving the others, and every list reports it.
                    Ok(_) | Err(StoreError::Damaged(_)) => {}
                    Err(error) => return Err(error),
                }
            }
            Ok(left)
        })
        .await
    }
}

fn requested_as(connection: &Connection, request_id: &Option<String>) -> rusqlite::Result<Option<u64>> {
    connection
        .query_row("SELECT id FROM tournaments WHERE request_id = ?", [request_id], |row| row.get(0))
        .optional()
}

pub(super) fn insert(connection: &Connection, new: &NewTournament) -> rusqlite::Result<u64> {
    let Settings { rules, matches_per_pairing, seed, move_time, test } = new.settings;
    let id: u64 = connection.query_row(
        "INSERT INTO tournaments (created_ms, request_id, rules, matches_per_pairing, seed, move_time_ms, gauntlet,
                                  label, league, is_final)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
        params![
            millis(SystemTime::now()),
            new.request_id,
            rules.to_string(),
            matches_per_pairing,
            seed.to_string(),
            move_time.as_millis() as u64,
            new.entrants.iter().position(|entrant| entrant.runs_gauntlet),
            new.label,
            new.league.map(|part| part.league),
            new.league.is_some_and(|part| part.is_final),
        ],
        |row| row.get(0),
    )?;
    if let Some(test) = test {
        let add = "INSERT INTO comparisons (tournament, elo0, elo1, alpha, beta) VALUES (?, ?, ?, ?, ?)";
        connection.execute(add, (id, test.elo0, test.elo1, test.alpha, test.beta))?;
    }
    let mut add = connection.prepare(
        "INSERT INTO entrants (tournament, position, name, agent, recipe, move_time_ms, runs_gauntlet, league_version, owner)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
    )?;
    for (position, Entrant { name, agent, recipe, move_time, runs_gauntlet, member, .. }) in
        new.entrants.iter().enumerate()
    {
        let (version, owner) = member.as_ref().map(|member| (member.version, &member.owner)).unzip();
        add.execute((
            id,
            position,
            name,
            agent,
            recipe,
            move_time.map(|time| time.as_millis() as u64),
            runs_gauntlet,
            version,
            owner,
        ))?;
    }
    let mut add =
        connection.prepare("INSERT INTO pairings (tournament, position, a, b) VALUES (?, ?, ?, ?)")?;
    for (position, Pairing { entrants: [a, b], .. }) in Pairing::among(&new.entrants).into_iter().enumerate()
    {
        add.execute((id, position, a, b))?;
    }
    Ok(id)
}

pub(super) fn begin_run(
    connection: &Connection,
    id: u64,
    options: &RunOptions,
    entrants: &[Entrant],
    is_served: bool,
) -> rusqlite::Result<()> {
    let withdraw_after = options.withdraw_after.map(|time| time.as_millis() as u64);
    connection.execute(
        "UPDATE tournaments SET max_batch = ?, concurrency = ?, withdraw_after_ms = ?, stop_time_ms = ?,
                                is_distributed = ?, server_resumes = ?, stop_reason = NULL WHERE id = ?",
        (
            options.max_batch,
            options.concurrency,
            withdraw_after,
            options.stop_time.map(millis),
            options.is_distributed,
            is_served,
            id,
        ),
    )?;
    connection.execute("UPDATE workers SET is_live = 0, problem = NULL WHERE tournament = ?", [id])?;
    let mut update = connection.prepare(
        "UPDATE entrants SET own_name = ?, version = ?, changed_to = ?, withdrawn = ? WHERE tournament = ? AND position = ?",
    )?;
    for (position, Entrant { identity, changed_to, withdrawn, .. }) in entrants.iter().enumerate() {
        let (own_name, version) =
            identity.as_ref().map(|identity| (&identity.name, &identity.version)).unzip();
        update.execute((own_name, version, changed_to, withdrawn, id, position))?;
    }
    Ok(())
}

pub(super) fn millis(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64
}
