//! People's games in the store.

use std::time::{Duration, SystemTime};

use rusqlite::{Connection, OptionalExtension, Row, params};

use super::{
    error::StoreError,
    file::Store,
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
};

impl Store {
    pub(crate) async fn game(&self, id: String) -> Result<Option<Game>, StoreError> {
        let select = "SELECT games.*, fault_kind, fault_detail, NULL AS recipe, NULL AS withdrawn
                      FROM games LEFT JOIN matches USING (tournament) WHERE id = ?";
        self.read(move |connection, _| {
            Ok(connection.prepare_cached(select)?.query_row([id], game).optional()?)
        })
        .await
    }

    /// Stores a new game, or one that had so many choices `before`. If another call has moved it on since, nothing
    /// changes. With a `winner` it also becomes a tournament.
    pub(crate) async fn save_game(
        &self,
        game: Game,
        before: Option<usize>,
        winner: Option<usize>,
    ) -> Result<(), StoreError> {
        self.write(move |connection, _| {
            let Game { id, settings, person, opponent, choices, .. } = &game;
            let (identity, ThinkTime { decisions, time, worst }) = (opponent.identity.as_ref(), opponent.think_time);
            let transaction = connection.transaction()?;
            let changed = transaction.execute(
                "INSERT INTO games (id, created_ms, rules, seed, move_time_ms, person, name, agent, own_name, version,
                                    changed_to, decisions, think_ns, worst_ns, choices)
                 VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15)
                 ON CONFLICT DO UPDATE SET changed_to = ?11, decisions = ?12, think_ns = ?13, worst_ns = ?14, choices = ?15
                 WHERE length(choices) = ?16",
                params![
                    id,
                    millis(SystemTime::now()),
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
                ],
            )?;
            if let Some(winner) = winner.filter(|_| changed > 0) {
                finish(&transaction, &game, winner)?;
            }
            Ok(transaction.commit()?)
        })
        .await
    }
}

fn finish(connection: &Connection, game: &Game, winner: usize) -> rusqlite::Result<()> {
    let person = Entrant { name: game.person.clone(), ..Entrant::default() };
    let new = NewTournament {
        settings: game.settings,
        options: RunOptions::default(),
        entrants: vec![person, game.opponent.clone()],
        gauntlet: None,
        request_id: None,
        is_served: false,
    };
    let id = insert(connection, &new)?;
    begin_run(connection, id, &new.options, &new.entrants, false)?;

    let (choices, fault) = (game.choices.clone(), game.fault.clone());
    let record = Record { index: 0, key: game.key(), choices, winner, fault, worker: None };
    let pair = Pairing::among(&new.entrants, None)[0].entrants;
    let played =
        Played { records: vec![record], think_times: pair.map(|entrant| new.entrants[entrant].think_time) };
    matches::add(connection, id, &game.settings, (0, pair), played, Streaks::default())?;
    connection.execute("UPDATE games SET tournament = ? WHERE id = ?", (id, &game.id)).map(drop)
}

fn game(row: &Row) -> rusqlite::Result<Game> {
    let fault = row.get::<_, Option<FaultKind>>("fault_kind")?.zip(row.get("fault_detail")?);
    Ok(Game {
        id: row.get("id")?,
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
    })
}
