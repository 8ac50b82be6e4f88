//! An observation as JSON.

use boneyard_proto::dominoes::v1::{Action, Drawing, Observation, Rules};
use serde::{Serialize, Serializer, ser::SerializeMap};

/// Protobuf's own JSON form, with the contract's field names, so that any protobuf library reads it back. `random`
/// is below 2^53, so it can be a number. It is written field by field, since reflection would cost more than a bot's move.
pub struct ObservationJson<'a>(pub &'a Observation);

struct RulesJson<'a>(&'a Rules);

struct ActionsJson<'a>(&'a [i32]);

impl Serialize for ObservationJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (seen, mut map) = (self.0, serializer.serialize_map(None)?);
        if let Some(rules) = &seen.rules {
            map.serialize_entry("rules", &RulesJson(rules))?;
        }
        map.serialize_entry("seat", &seen.seat)?;
        map.serialize_entry("hand", &seen.hand)?;
        map.serialize_entry("ends", &seen.ends)?;
        map.serialize_entry("move_tiles", &seen.move_tiles)?;
        map.serialize_entry("move_ends", &seen.move_ends)?;
        map.serialize_entry("table_tiles", &seen.table_tiles)?;
        map.serialize_entry("table_ends", &seen.table_ends)?;
        map.serialize_entry("history_actions", &ActionsJson(&seen.history_actions))?;
        map.serialize_entry("history_seats", &seen.history_seats)?;
        map.serialize_entry("drawn", &seen.drawn)?;
        map.serialize_entry("hand_sizes", &seen.hand_sizes)?;
        map.serialize_entry("stock_size", &seen.stock_size)?;
        map.serialize_entry("scores", &seen.scores)?;
        map.serialize_entry("move_time_ms", &seen.move_time_ms)?;
        map.serialize_entry("random", &seen.random)?;
        map.serialize_entry("is_opening_free", &seen.is_opening_free)?;
        if !seen.move_points.is_empty() {
            map.serialize_entry("move_points", &seen.move_points)?;
        }
        map.end()
    }
}

impl Serialize for RulesJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (rules, mut map) = (self.0, serializer.serialize_map(None)?);
        map.serialize_entry("name", &rules.name)?;
        map.serialize_entry("highest_number", &rules.highest_number)?;
        map.serialize_entry("seats", &rules.seats)?;
        map.serialize_entry("hand_size", &rules.hand_size)?;
        map.serialize_entry("target", &rules.target)?;
        map.serialize_entry("drawing", Drawing::try_from(rules.drawing).unwrap_or_default().as_str_name())?;
        map.end()
    }
}

impl Serialize for ActionsJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(
            self.0.iter().map(|&action| Action::try_from(action).unwrap_or_default().as_str_name()),
        )
    }
}
