//! A review as `--json` prints it. Scripts rely on these keys: add to them, and change none.

use boneyard_arena::{
    advice::{Judged, Player, best_first},
    relay::ObservationJson,
};
use boneyard_dominoes::{Observation, Rules};
use serde::{Serialize, Serializer};

use crate::{
    advice::json::{AdviserJson, MoveJson, chance, moves},
    arena::played::PlayedMatch,
};

#[derive(Serialize)]
pub struct MatchJson<'a> {
    tournament: u64,
    #[serde(rename = "match")]
    number: u64,
    rules: String,
    adviser: AdviserJson,
    winner: usize,
    forfeit: bool,
    totals: Vec<TotalJson<'a>>,
    decisions: Vec<DecisionJson<'a>>,
}

#[derive(Serialize)]
pub struct WorstJson<'a> {
    tournament: u64,
    rules: String,
    adviser: AdviserJson,
    agent: &'a str,
    searched: u64,
    decisions: Vec<DecisionJson<'a>>,
}

#[derive(Serialize)]
struct TotalJson<'a> {
    agent: &'a str,
    seats: &'a [usize],
    decisions: usize,
    loss: f64,
}

#[derive(Serialize)]
struct DecisionJson<'a> {
    #[serde(rename = "match")]
    number: u64,
    round: u32,
    agent: &'a str,
    seat: usize,
    move_index: usize,
    best_index: Option<usize>,
    loss: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    is_costliest: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a String>,
    moves: Vec<MoveJson>,
    #[serde(serialize_with = "as_exported")]
    observation: &'a Observation,
}

pub fn one_match<'a>(
    tournament: u64,
    game: &PlayedMatch,
    adviser: AdviserJson,
    players: &'a [Player],
    judged: &'a [Judged],
) -> MatchJson<'a> {
    let costliest: Vec<usize> =
        players.iter().flat_map(|player| player.costliest(judged)).map(|one| one.decision.place).collect();
    let total = |player: &'a Player| TotalJson {
        agent: &player.name,
        seats: &player.seats,
        decisions: player.decisions(judged).count(),
        loss: chance(player.loss(judged)),
    };
    let decision = |one: &'a Judged| DecisionJson {
        is_costliest: Some(costliest.contains(&one.decision.place)),
        ..one.into()
    };
    MatchJson {
        tournament,
        number: game.number,
        rules: game.rules.to_string(),
        adviser,
        winner: game.winner,
        forfeit: game.fault.is_some(),
        totals: players.iter().map(total).collect(),
        decisions: judged.iter().map(decision).collect(),
    }
}

pub fn worst<'a>(
    tournament: u64,
    rules: Rules,
    adviser: AdviserJson,
    agent: &'a str,
    searched: u64,
    judged: &'a [Judged],
) -> WorstJson<'a> {
    let decisions = judged.iter().map(Into::into).collect();
    WorstJson { tournament, rules: rules.to_string(), adviser, agent, searched, decisions }
}

impl<'a> From<&'a Judged> for DecisionJson<'a> {
    fn from(judged: &'a Judged) -> Self {
        let (decision, chances) = (&judged.decision, judged.chances.as_deref().unwrap_or_default());
        Self {
            number: decision.number,
            round: decision.round,
            agent: &decision.agent,
            seat: decision.seen.seat(),
            move_index: decision.move_index,
            best_index: best_first(chances).first().copied(),
            loss: judged.loss().map(chance),
            is_costliest: None,
            error: judged.chances.as_ref().err(),
            moves: moves(&decision.seen, chances),
            observation: &decision.seen,
        }
    }
}

fn as_exported<S: Serializer>(seen: &Observation, serializer: S) -> Result<S::Ok, S::Error> {
    ObservationJson(&seen.into()).serialize(serializer)
}
