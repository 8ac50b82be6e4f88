//! Advice as `--json` prints it. Scripts rely on these keys: add to them, and change none.

use boneyard_arena::advice::Adviser;
use boneyard_dominoes::Observation;
use serde::Serialize;

use crate::arena::rounded;

#[derive(Serialize)]
pub struct AdviserJson {
    pub name: String,
    version: String,
}

#[derive(Serialize)]
pub struct MoveJson {
    tile: String,
    end: usize,
    on: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    points: Option<u32>,
    win_chance: Option<f64>,
}

impl From<&Adviser> for AdviserJson {
    fn from(adviser: &Adviser) -> Self {
        let said = adviser.description();
        Self { name: said.name.clone(), version: said.version.clone() }
    }
}

/// In the observation's order. `chances` is empty if the adviser declined.
pub fn moves(seen: &Observation, chances: &[f64]) -> Vec<MoveJson> {
    let each = seen.moves().iter().enumerate().map(|(index, &play)| MoveJson {
        tile: play.tile().to_string(),
        end: play.end(),
        on: play.on(),
        points: seen.rules().has_spinner().then(|| seen.points(play)),
        win_chance: chances.get(index).copied().map(chance),
    });
    each.collect()
}

/// A chance, or a difference or a sum of them.
pub fn chance(value: f64) -> f64 {
    rounded(value, 6)
}
