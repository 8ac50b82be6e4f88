//! People's games in the store.

use std::time::Duration;

use rusqlite::{Connection, OptionalExtension, Row, params};

use super::{
    columns::time_at,
    error::StoreError,
    file::{Store, bound},
    matches,
    runs::{NewTournament, begin_run, insert, millis},
    tournaments::{entrant, parsed},
};
use crate::tournament::{
    entrant::Entrant,
    game::Game,
    pairing::Pairing,
    record::{Fault, FaultKind, Played, Record, Streaks, ThinkTime},
    settings::{RunOptions, Settings},
    tally::Tally,
};

/// With all the columns of an entrant.
const SELECT: &str =
    "SELECT games.*, fault_kind, fault_detail, NULL AS recipe, NULL AS withdrawn, 0 AS runs_gauntlet,
                             NULL AS league_version, NULL AS owner
                      FROM games LEFT JOIN matches USING (tournament)";

impl Store {
    pub(crate) async fn game(&self, id: String) -> Result<Option<Game>, StoreError> {
        let select = format!("{SELECT} WHERE id = ?");
        self.read(move |connection, _| {
            Ok(connection.prepare_cached(&select)?.query_row([id], game).optional()?)
        })
        .await
    }

    /// Up to `count` of a user's games, or of all, newest first. `from` is the time in milliseconds and the id of the first.
    pub(crate) async fn games(
        &self,
        user: Option<String>,
        from: (u64, String),
        count: usize,
    ) -> Result<Vec<Game>, StoreError> {
        let select = format!(
            "{SELECT} WHERE (?1 IS NULL OR user = ?1) AND (created_ms, id) <= (?2, ?3) ORDER BY created_ms DESC, id DESC LIMIT ?4"
        );
        self.read(move |connection, _| {
            Ok(connection
                .prepare_cached(&select)?
                .query_map((user, bound(from.0), from.1, count), game)?
                .collect::<Result<_, _>>()?)
        })
        .await
    }

    /// It changes nothing if the game has been played to its end.
    pub(crate) async fn resign_game(&self, id: String) -> Result<(), StoreError> {
        let update = "UPDATE games SET is_resigned = 1 WHERE id = ? AND tournament IS NULL";
        self.change(move |transaction| Ok(transaction.execute(update, [id]).map(drop)?)).await
    }

    /// Stores a new game, or one that had so many choices `before`. If another call has moved it on since, nothing
    /// changes. With a `winner` it also becomes a tournament.
    pub(crate) async fn save_game(
        &self,
        game: Game,
        before: Option<usize>,
        winner: Option<usize>,
    ) -> Result<(), StoreError> {
        let tally = self.tally.clone();
        self.write(move |connection, _| {
            let Game { id, settings, person, opponent, choices, .. } = &game;
            let (identity, ThinkTime { decisions, time, worst }) = (opponent.identity.as_ref(), opponent.think_time);
            let transaction = connection.transaction()?;
            let changed = transaction.execute(
                "INSERT INTO games (id, created_ms, rules, seed, move_time_ms, person, name, agent, own_name, version,
                                    changed_to, decisions, think_ns, worst_ns, choices, user)
                 VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?17)
                 ON CONFLICT DO UPDATE SET changed_to = ?11, decisions = ?12, think_ns = ?13, worst_ns = ?14, choices = ?15
                 WHERE length(choices) = ?16 AND NOT is_resigned",
                params![
                    id,
                    millis(game.created),
                    settings.rules.to_string(),
                    settings.seed.to_string(),
                    settings.move_time.as_millis() as u64,
                    person,
                    opponent.name,
                    opponent.agent,
                    identity.map(|identity| &identity.name),
                    identity.map(|identity| &identity.version),
                    opponent.changed_to,
                    decisions,
                    time.as_nanos() as u64,
                    worst.as_nanos() as u64,
                    choices,
                    before,
                    game.user,
                ],
            )?;
            let added = match winner.filter(|_| changed > 0) {
                Some(winner) => finish(&transaction, &game, winner)?,
                None => Tally::default(),
            };
            transaction.commit()?;
            *tally.lock() += added;
            Ok(())
        })
        .await
    }
}

fn finish(connection: &Connection, game: &Game, winner: usize) -> rusqlite::Result<Tally> {
    let person = Entrant { name: game.person.clone(), ..Entrant::default() };
    let new = NewTournament {
        settings: game.settings,
        options: RunOptions::default(),
        entrants: vec![person, game.opponent.clone()],
        request_id: None,
        is_served: false,
        label: String::new(),
        league: None,
    };
    let id = insert(connection, &new)?;
    begin_run(connection, id, &new.options, &new.entrants, false)?;

    let (choices, fault) = (game.choices.clone(), game.fault.clone());
    let record = Record { index: 0, key: game.key(), choices, winner, fault, worker: None };
    let pair = Pairing::among(&new.entrants)[0].entrants;
    let played =
        Played { records: vec![record], think_times: pair.map(|entrant| new.entrants[entrant].think_time) };
    let added = matches::add(connection, id, &game.settings, (0, pair), played, Streaks::default())?;
    connection.execute("UPDATE games SET tournament = ? WHERE id = ?", (id, &game.id))?;
    Ok(added)
}

fn game(row: &Row) -> rusqlite::Result<Game> {
    let fault = row.get::<_, Option<FaultKind>>("fault_kind")?.zip(row.get("fault_detail")?);
    Ok(Game {
        id: row.get("id")?,
        created: time_at(row.get("created_ms")?),
        user: row.get("user")?,
        settings: Settings {
            rules: parsed(row, "rules")?,
            matches_per_pairing: 1,
            seed: parsed(row, "seed")?,
            move_time: Duration::from_millis(row.get("move_time_ms")?),
            test: None,
        },
        person: row.get("person")?,
        // The row's time limit is the game's.
        opponent: Entrant { move_time: None, ..entrant(row)? },
        choices: row.get("choices")?,
        fault: fault.map(|(kind, detail)| Fault { kind, detail }),
        tournament: row.get("tournament")?,
        is_resigned: row.get("is_resigned")?,
    })
}
