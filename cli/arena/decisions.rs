//! A match's choices as lines of the export, for training.

use boneyard_dominoes::Ending;
use serde::Serialize;
use serde_json::Value;

use super::client::PlayedMatch;
use crate::observation;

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
            observation: observation::to_json(seen),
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
