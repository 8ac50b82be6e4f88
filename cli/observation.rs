//! An observation as JSON.

use boneyard_proto::dominoes::v1::Observation;
use serde_json::{Value, json};

/// Protobuf's own JSON form, with the contract's field names, so that any protobuf library reads it back.
pub fn to_json(seen: &Observation) -> Value {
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
        is_opening_free,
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
        "is_opening_free": is_opening_free,
    })
}
