//! A match's choices as lines of the export, for training.

use boneyard_dominoes::Ending;
use boneyard_proto::dominoes::v1::Observation;
use serde::Serialize;
use serde_json::{Value, json};

use super::client::PlayedMatch;

#[derive(Serialize)]
pub struct DecisionLine<'a> {
    #[serde(rename = "match")]
    number: u64,
    round: u32,
    pub agent: &'a str,
    observation: Value,
    choice: u32,
    round_ending: &'static str,
    round_winner: Option<usize>,
    match_winner: usize,
    forfeit: bool,
}

pub fn lines(game: &PlayedMatch) -> impl Iterator<Item = DecisionLine<'_>> {
    game.choices.iter().filter_map(|choice| {
        let (seen, ending) = (choice.observation.as_ref()?, game.rounds.get(choice.round as usize)?.ending());
        Some(DecisionLine {
            number: game.number,
            round: choice.round,
            agent: &game.seats[seen.seat as usize % 2],
            observation: observation_json(seen),
            choice: choice.move_index,
            round_ending: match ending {
                Some(Ending::WentOut { .. }) => "went_out",
                Some(Ending::Blocked { .. }) => "blocked",
                None => "unfinished",
            },
            round_winner: ending.and_then(|ending| ending.winner()),
            match_winner: game.winner,
            forfeit: game.fault.is_some(),
        })
    })
}

/// Protobuf's own JSON form, with the contract's field names, so that any protobuf library reads it back.
fn observation_json(seen: &Observation) -> Value {
    // Taken apart, so that a new field cannot be forgotten.
    let Observation {
        rules,
        seat,
        hand,
        ends,
        move_tiles,
        move_ends,
        table_tiles,
        table_ends,
        history_actions: _,
        history_seats,
        drawn,
        hand_sizes,
        stock_size,
        scores,
        time_limit_ms,
        random,
    } = seen;
    let rules = rules.as_ref().map(|rules| {
        json!({
            "name": rules.name,
            "highest_number": rules.highest_number,
            "seats": rules.seats,
            "hand_size": rules.hand_size,
            "target": rules.target,
            "drawing": rules.drawing().as_str_name(),
        })
    });
    json!({
        "rules": rules,
        "seat": seat,
        "hand": hand,
        "ends": ends,
        "move_tiles": move_tiles,
        "move_ends": move_ends,
        "table_tiles": table_tiles,
        "table_ends": table_ends,
        "history_actions": seen.history_actions().map(|action| action.as_str_name()).collect::<Vec<_>>(),
        "history_seats": history_seats,
        "drawn": drawn,
        "hand_sizes": hand_sizes,
        "stock_size": stock_size,
        "scores": scores,
        "time_limit_ms": time_limit_ms,
        "random": random,
    })
}
