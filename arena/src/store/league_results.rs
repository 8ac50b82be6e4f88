//! What a league's tournaments have yielded.

use rusqlite::OptionalExtension;

use super::{error::StoreError, file::Store};
use crate::tournament::league::{LeaguePart, Meeting, VersionFault};

/// It changes whenever a league's meetings do: its tournaments, how many are closed, and the matches of the others.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct ResultsStamp(u64, u64, u64);

impl Store {
    pub(crate) async fn results_stamp(
        &self,
        LeaguePart { league, is_final }: LeaguePart,
    ) -> Result<ResultsStamp, StoreError> {
        let select = "SELECT count(*), coalesce(sum(is_closed), 0),
                             coalesce(sum(iif(is_closed, 0, (SELECT sum(wins_a + wins_b) FROM pairings WHERE tournament = id))), 0)
                      FROM tournaments WHERE league = ? AND is_final = ?";
        self.read(move |connection, _| {
            let (all, closed, matches) =
                connection.prepare_cached(select)?.query_row((league, is_final), |row| row.try_into())?;
            Ok(ResultsStamp(all, closed, matches))
        })
        .await
    }

    /// Every pairing that a tournament has been made for, played or not, oldest first.
    pub(crate) async fn meetings(
        &self,
        LeaguePart { league, is_final }: LeaguePart,
    ) -> Result<Vec<Meeting>, StoreError> {
        self.read(move |connection, _| {
            let mut select = connection.prepare_cached(
                "SELECT id, one.league_version, other.league_version, wins_a, wins_b, forfeits_a, forfeits_b,
                        CASE gauntlet WHEN a THEN one.league_version WHEN b THEN other.league_version END
                 FROM tournaments CROSS JOIN pairings ON pairings.tournament = id
                 CROSS JOIN entrants AS one ON (one.tournament, one.position) = (id, a)
                 CROSS JOIN entrants AS other ON (other.tournament, other.position) = (id, b)
                 WHERE league = ? AND is_final = ? ORDER BY id, pairings.position",
            )?;
            let meetings = select.query_map((league, is_final), |row| {
                let (tournament, a, b, wins_a, wins_b, forfeits_a, forfeits_b, runner) = row.try_into()?;
                Ok(Meeting {
                    tournament,
                    versions: [a, b],
                    wins: [wins_a, wins_b],
                    forfeits: [forfeits_a, forfeits_b],
                    runner,
                })
            })?;
            Ok(meetings.collect::<Result<_, _>>()?)
        })
        .await
    }

    /// A tournament of the league that has not been closed: a gauntlet that `runner` runs or, without one, a part of the final.
    pub(crate) async fn unclosed_tournament(
        &self,
        league: u64,
        runner: Option<u64>,
    ) -> Result<Option<u64>, StoreError> {
        let select = "SELECT id FROM tournaments LEFT JOIN entrants ON (tournament, position) = (id, gauntlet)
                      WHERE league = ?1 AND NOT is_closed AND iif(?2 IS NULL, is_final, NOT is_final AND league_version = ?2)";
        self.read(move |connection, _| {
            Ok(connection.query_row(select, (league, runner), |row| row.get(0)).optional()?)
        })
        .await
    }

    pub(crate) async fn faults_of(
        &self,
        version: u64,
        is_final: bool,
    ) -> Result<Vec<VersionFault>, StoreError> {
        self.read(move |connection, _| {
            // Beside min(), SQLite takes the other columns from the row that has the least.
            let mut select = connection.prepare_cached(
                "SELECT kind, sum(count), min(id), first_match, coalesce(fault_detail, '')
                 FROM entrants JOIN tournaments ON id = entrants.tournament
                 JOIN fault_counts ON (fault_counts.tournament, entrant) = (id, position)
                 LEFT JOIN matches ON (matches.tournament, number) = (id, first_match)
                 WHERE league_version = ? AND is_final = ? GROUP BY kind",
            )?;
            let faults = select.query_map((version, is_final), |row| {
                let (kind, count, tournament, number, detail) = row.try_into()?;
                Ok(VersionFault { kind, count, tournament, number, detail })
            })?;
            Ok(faults.collect::<Result<_, _>>()?)
        })
        .await
    }
}
