//! Matches in the store.

use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};

use super::{Store, StoreError, bound};
use crate::tournament::{Fault, FaultKind, Record, Settings, Tournament, occupant};

impl Store {
    /// Stores matches of the pairing at `position` and adds them to its totals, all or nothing.
    /// A match that is stored already is left as it is, and not counted again.
    pub(crate) async fn add_matches(
        &self,
        id: u64,
        settings: Settings,
        position: usize,
        records: Vec<Record>,
    ) -> Result<(), StoreError> {
        self.with(move |connection, _| {
            let transaction = connection.transaction()?;
            let mut insert = transaction.prepare_cached(
                "INSERT INTO matches (tournament, number, key, choices, winner, fault_kind, fault_detail)
                 VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
            )?;
            let (mut wins, mut forfeits) = ([0, 0], [0, 0]);
            for Record { index, key, choices, winner, fault } in records {
                let number = settings.match_number(position, index);
                let (kind, detail) = fault.map(|fault| (fault.kind.name(), fault.detail)).unzip();
                if insert.execute((id, number, <[u8; 32]>::from(key), choices, winner, kind, detail))? == 1 {
                    wins[occupant(index, winner)] += 1;
                    forfeits[occupant(index, 1 - winner)] += u32::from(kind.is_some());
                }
            }
            drop(insert);
            transaction
                .prepare_cached(
                    "UPDATE pairings SET wins_a = wins_a + ?, wins_b = wins_b + ?,
                                         forfeits_a = forfeits_a + ?, forfeits_b = forfeits_b + ?
                     WHERE tournament = ? AND position = ?",
                )?
                .execute((wins[0], wins[1], forfeits[0], forfeits[1], id, position))?;
            Ok(transaction.commit()?)
        })
        .await
    }

    /// Up to `count` matches with their numbers, from number `first` upwards.
    pub(crate) async fn matches(
        &self,
        tournament: &Tournament,
        first: u64,
        count: usize,
    ) -> Result<Vec<(u64, Record)>, StoreError> {
        let (id, settings) = (tournament.id, tournament.settings);
        self.with(move |connection, _| {
            let mut select = connection.prepare_cached(
                "SELECT number, key, choices, winner, fault_kind, fault_detail
                 FROM matches WHERE tournament = ? AND number >= ? ORDER BY number LIMIT ?",
            )?;
            let rows = select.query_map((id, bound(first), count), |row| {
                let (number, key, choices, winner, kind, detail) =
                    <(u64, [u8; 32], _, _, Option<FaultKind>, Option<String>)>::try_from(row)?;
                let fault = kind.map(|kind| Fault { kind, detail: detail.unwrap_or_default() });
                Ok((
                    number,
                    Record { index: settings.locate(number).1, key: key.into(), choices, winner, fault },
                ))
            })?;
            Ok(rows.collect::<Result<_, _>>()?)
        })
        .await
    }
}

impl FromSql for FaultKind {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        let name = value.as_str()?;
        Self::ALL.into_iter().find(|kind| kind.name() == name).ok_or(FromSqlError::InvalidType)
    }
}
