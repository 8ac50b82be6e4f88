//! The JSON in which the paper's authors keep the positions from people's games.

use serde::Deserialize;

use super::row::{Features, Row, whole};

#[derive(Deserialize)]
struct Entry {
    /// The table, the opponent's hand, the own hand, the playable ends, then the seven ranks.
    #[serde(rename = "Dado")]
    values: [f64; Features::COUNT],
    #[serde(rename = "Resultado")]
    result: f64,
}

pub(super) fn parse(text: &str) -> Result<Vec<Row>, String> {
    let entries: Vec<Entry> = serde_json::from_str(text).map_err(|error| {
        format!("{error}; JSON data must be a list of {{\"Dado\": [11 numbers], \"Resultado\": 1 or 2}}")
    })?;
    let numbered = entries.iter().zip(1..);
    numbered
        .map(|(entry, number)| row(entry).map_err(|problem| format!("entry {number}: {problem}")))
        .collect()
}

fn row(entry: &Entry) -> Result<Row, String> {
    let mut values = [0; Features::COUNT];
    for (value, number) in values.iter_mut().zip(entry.values) {
        *value = whole(number).ok_or_else(|| format!("Dado holds {number}, which is not a whole number"))?;
    }
    let [table, opponent, hand, ends, r1, r2, r3, r4, r5, r6, r7] = values;
    let features = Features::checked([hand, table, opponent, r1, r2, r3, r4, r5, r6, r7, ends])?;
    match whole(entry.result) {
        Some(result @ (1 | 2)) => Ok(Row { features, won: result == 2 }),
        _ => Err(format!("Resultado is {}, but must be 2 for a win or 1 for a loss", entry.result)),
    }
}
