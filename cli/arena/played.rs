//! A match as an arena returns it.

use anyhow::Context;
use boneyard_dominoes::{Ends, Round, Rules};
use boneyard_proto::arena::v1 as pb;

/// A stored match, with its rules and rounds checked.
pub struct PlayedMatch {
    pub number: u64,
    pub index: u32,
    pub rules: Rules,
    pub seats: [String; 2],
    pub winner: usize,
    pub scores: [u32; 2],
    pub fault: Option<pb::Fault>,
    pub rounds: Vec<Round>,
    pub decisions: Vec<pb::RecordedDecision>,
    pub worker: Option<String>,
    person_seat: Option<usize>,
}

impl PlayedMatch {
    /// Who played a seat. In a person's game, their opponent's agent is their partner too.
    pub fn name_at(&self, seat: usize) -> &str {
        match self.person_seat {
            Some(person) if seat != person => &self.seats[1 - person % 2],
            _ => &self.seats[seat % 2],
        }
    }
}

impl TryFrom<pb::Match> for PlayedMatch {
    type Error = anyhow::Error;

    fn try_from(wire: pb::Match) -> anyhow::Result<Self> {
        let two_sides = "the arena sent a match without two sides";
        let rules = Rules::try_from(&wire.rules.unwrap_or_default())?;
        Ok(Self {
            number: wire.number,
            index: wire.index,
            rules,
            seats: wire.seats.try_into().ok().context(two_sides)?,
            winner: Some(wire.winner as usize).filter(|&side| side < 2).context(two_sides)?,
            scores: wire.scores.try_into().ok().context(two_sides)?,
            fault: wire.fault,
            decisions: wire.decisions,
            worker: Some(wire.worker).filter(|name| !name.is_empty()),
            person_seat: wire.person_seat.map(|seat| seat as usize),
            rounds: wire
                .rounds
                .iter()
                .map(|round| Round::try_from((rules, round)))
                .collect::<Result<_, _>>()?,
        })
    }
}

/// For each of a round's events, what it scored at once, if anything.
pub fn points_of_events(round: &Round) -> impl Iterator<Item = Option<u32>> {
    let mut ends = Ends::default();
    round.events().iter().map(move |event| {
        ends = ends.after(event.play()?);
        Some(round.rules().points_for(ends.count()?)).filter(|&points| points > 0)
    })
}
