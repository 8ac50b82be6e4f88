//! Matches in the store.

use std::collections::HashMap;

use rusqlite::{Connection, OptionalExtension, TransactionBehavior};

use super::{error::StoreError, file::Store};
use crate::tournament::{
    record::{Fault, FaultKind, Played, Record, Streaks, ThinkTime},
    settings::Settings,
    state::Tournament,
    tally::Tally,
};

/// A match as the store has it.
#[derive(Debug, PartialEq)]
pub(crate) struct Stored {
    pub number: u64,
    pub record: Record,
    pub worker_name: Option<String>,
}

impl Store {
    /// Stores matches of the pairing at `position` and adds them to the totals, all or nothing.
    /// A match that is stored already is left as it is, and not counted again.
    pub(crate) async fn add_matches(
        &self,
        tournament: &Tournament,
        position: usize,
        played: Played,
        streaks: Streaks,
    ) -> Result<(), StoreError> {
        let (id, settings, entrants) =
            (tournament.id, tournament.settings, tournament.pairings[position].entrants);
        let tally = self.tally.clone();
        self.write(move |connection, _| {
            let transaction = connection.transaction()?;
            let added = add(&transaction, id, &settings, (position, entrants), played, streaks)?;
            transaction.commit()?;
            *tally.lock() += added;
            Ok(())
        })
        .await
    }

    /// The first `count` played matches of the pairings at `positions`, from the number `first` on. Each is its
    /// number, and the match or else its damage. A match that its pairing's totals count is damaged if it is missing.
    pub(crate) async fn matches(
        &self,
        tournament: &Tournament,
        positions: &[usize],
        first: u64,
        count: usize,
    ) -> Result<Vec<(u64, Result<Stored, StoreError>)>, StoreError> {
        let (id, settings) = (tournament.id, tournament.settings);
        let pairings: Vec<_> =
            positions.iter().map(|&position| (position, tournament.pairings[position].played())).collect();
        self.read(move |connection, _| {
            let snapshot = connection.transaction_with_behavior(TransactionBehavior::Deferred)?;
            let mut found = Vec::new();
            for (position, played) in pairings {
                let [start, counted, end] = [0, played, settings.matches_per_pairing]
                    .map(|index| settings.match_number(position, index));
                // One by one, since a scan ends at a corrupt page.
                for number in (first.max(start)..end).take(count - found.len()) {
                    match find(&snapshot, id, &settings, number).map_err(StoreError::from) {
                        Ok(Some(stored)) => found.push((number, Ok(stored))),
                        Ok(None) | Err(StoreError::Damaged(_)) if number >= counted => break,
                        Ok(None) | Err(StoreError::Damaged(_)) => {
                            found.push((number, Err(StoreError::damaged_match(id, number))));
                        }
                        Err(error) => return Err(error),
                    }
                }
            }
            Ok(found)
        })
        .await
    }
}

fn find(
    connection: &Connection,
    id: u64,
    settings: &Settings,
    number: u64,
) -> rusqlite::Result<Option<Stored>> {
    let mut select = connection.prepare_cached(
        "SELECT key, choices, winner, fault_kind, fault_detail, worker, (SELECT name FROM workers WHERE id = worker)
         FROM matches WHERE tournament = ? AND number = ?",
    )?;
    let stored = select.query_row((id, number), |row| {
        let (key, choices, winner, kind, detail, worker, worker_name) =
            <([u8; 32], _, _, Option<FaultKind>, Option<String>, _, _)>::try_from(row)?;
        let fault = kind.map(|kind| Fault { kind, detail: detail.unwrap_or_default() });
        let record =
            Record { index: settings.locate(number).1, key: key.into(), choices, winner, fault, worker };
        Ok(Stored { number, record, worker_name })
    });
    stored.optional()
}

/// `entrants` are those of the pairing at `position`. Call it within a transaction. It counts the matches that were new.
pub(super) fn add(
    connection: &Connection,
    id: u64,
    settings: &Settings,
    (position, entrants): (usize, [usize; 2]),
    played: Played,
    Streaks([streak_a, streak_b]): Streaks,
) -> rusqlite::Result<Tally> {
    let mut insert = connection.prepare_cached(
        "INSERT INTO matches (tournament, number, key, choices, winner, fault_kind, fault_detail, worker)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
    )?;
    let mut count_fault = connection.prepare_cached(
        "INSERT INTO fault_counts (tournament, entrant, kind, count, first_match) VALUES (?1, ?2, ?3, 1, ?4)
         ON CONFLICT DO UPDATE SET count = count + 1, first_match = min(first_match, ?4)",
    )?;
    let (mut wins, mut forfeits, mut by_worker) = ([0, 0], [0, 0], HashMap::<u64, u32>::new());
    let mut added = Tally::default();
    for record in played.records {
        let tally = Tally::of(&record);
        let (number, victor) = (settings.match_number(position, record.index), record.victor());
        let (kind, detail) = record.fault.map(|fault| (fault.kind.name(), fault.detail)).unzip();
        let key = <[u8; 32]>::from(record.key);
        if insert.execute((id, number, key, record.choices, record.winner, kind, detail, record.worker))? == 0
        {
            continue;
        }
        added += tally;
        wins[victor] += 1;
        if let Some(worker) = record.worker {
            *by_worker.entry(worker).or_default() += 1;
        }
        if kind.is_some() {
            forfeits[1 - victor] += 1;
            count_fault.execute((id, entrants[1 - victor], kind, number))?;
        }
    }
    drop((insert, count_fault));
    for worker_and_count in by_worker {
        let update = "UPDATE workers SET matches = matches + ?2 WHERE id = ?1";
        connection.prepare_cached(update)?.execute(worker_and_count)?;
    }
    connection
        .prepare_cached(
            "UPDATE pairings SET wins_a = wins_a + ?, wins_b = wins_b + ?,
                                 forfeits_a = forfeits_a + ?, forfeits_b = forfeits_b + ?,
                                 streak_a = ?, streak_b = ?
             WHERE tournament = ? AND position = ?",
        )?
        .execute((wins[0], wins[1], forfeits[0], forfeits[1], streak_a, streak_b, id, position))?;
    for (entrant, ThinkTime { decisions, time, worst }) in entrants.into_iter().zip(played.think_times) {
        connection
            .prepare_cached(
                "UPDATE entrants SET decisions = decisions + ?, think_ns = think_ns + ?, worst_ns = max(worst_ns, ?)
                 WHERE tournament = ? AND position = ?",
            )?
            .execute((decisions, time.as_nanos() as u64, worst.as_nanos() as u64, id, entrant))?;
    }
    Ok(added)
}
