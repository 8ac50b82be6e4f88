//! A match's decisions as lines of the export, for training.

use boneyard_arena::relay::ObservationJson;
use boneyard_dominoes::Ending;
use serde::Serialize;

use super::played::PlayedMatch;

#[derive(Serialize)]
pub struct DecisionLine<'a> {
    #[serde(rename = "match")]
    number: u64,
    round: u32,
    pub agent: &'a str,
    observation: ObservationJson<'a>,
    move_index: u32,
    round_ending: &'static str,
    round_winner: Option<usize>,
    match_winner: usize,
    forfeit: bool,
}

pub fn lines(game: &PlayedMatch) -> impl Iterator<Item = DecisionLine<'_>> {
    game.decisions.iter().filter_map(|decision| {
        let (seen, ending) =
            (decision.observation.as_ref()?, game.rounds.get(decision.round as usize)?.ending());
        Some(DecisionLine {
            number: game.number,
            round: decision.round,
            agent: &game.seats[seen.seat as usize % 2],
            observation: ObservationJson(seen),
            move_index: decision.move_index,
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
