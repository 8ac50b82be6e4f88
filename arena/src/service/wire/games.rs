//! A person's game, to and from messages. This is where what the person may not see is left out.

use boneyard_dominoes::Round;
use boneyard_proto::{arena::v1 as pb, dominoes::v1 as dominoes, status::invalid};
use tonic::Status;

use super::{answers::fault_of, requests::settings};
use crate::{
    games::GameRequest,
    tournament::{game::Game, limits, names::name_problem},
};

impl TryFrom<pb::CreateGameRequest> for GameRequest {
    type Error = Status;

    fn try_from(request: pb::CreateGameRequest) -> Result<Self, Status> {
        let pb::CreateGameRequest { opponent, person, rules, seed, move_time } = request;
        let opponent = opponent.unwrap_or_default();
        if !(1..=limits::AGENT_BYTES).contains(&opponent.agent.len()) {
            return Err(invalid(
                "opponent.agent",
                format_args!("name an agent, in at most {} bytes", limits::AGENT_BYTES),
            ));
        }
        let opponent = opponent
            .try_into()
            .map_err(|(field, problem)| invalid(format_args!("opponent.{field}"), problem))?;
        let person = if person.is_empty() { "person".to_owned() } else { person };
        if let Some(problem) = name_problem(&person) {
            return Err(invalid("person", format_args!("the person has {problem}")));
        }
        let one_match = pb::CreateTournamentRequest {
            rules,
            seed,
            move_time,
            matches_per_pairing: 1,
            ..Default::default()
        };
        Ok(Self { settings: settings(&one_match)?, person, opponent })
    }
}

pub(crate) fn seen(game: &Game) -> Result<pb::Game, Status> {
    let ((now, rounds), seat) = (game.replay()?, game.seat());
    let observation = now.observe(game.settings.move_time).filter(|seen| seen.seat() == seat);
    Ok(pb::Game {
        id: game.id.clone(),
        rules: Some((&game.settings.rules).into()),
        seats: game.names().map(str::to_owned).into(),
        seat: seat as u32,
        turn: game.persons_choices().len() as u32,
        observation: observation.as_ref().map(Into::into),
        rounds: rounds.iter().map(|round| seen_round(round, seat)).collect(),
        scores: now.scores().into(),
        winner: game.winner(&now).map(|side| side as u32),
        fault: now.turn().zip(game.fault.clone()).map(|(seat, fault)| fault_of(seat, fault)),
        tournament_id: game.tournament.unwrap_or(0),
    })
}

fn seen_round(round: &Round, seat: usize) -> pb::SeenRound {
    let dominoes::Round { hands, stock, mut events, ending, winner, points, .. } = round.into();
    for event in &mut events {
        if event.action() == dominoes::Action::Draw && event.seat != seat as u32 {
            event.tile = None;
        }
    }
    pb::SeenRound {
        hand: hands[seat].tiles.clone(),
        hand_sizes: hands.iter().map(|hand| hand.tiles.len() as u32).collect(),
        stock_size: stock.len() as u32,
        events,
        ending,
        winner,
        points,
    }
}
