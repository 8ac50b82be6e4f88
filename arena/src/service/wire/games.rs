//! A person's game, to and from messages. This is where what the person may not see is left out.

use boneyard_dominoes::Round;
use boneyard_proto::{arena::v1 as pb, dominoes::v1 as dominoes, status::invalid};
use tonic::Status;

use super::{answers::fault_of, redaction::redact_game, requests::settings};
use crate::{
    agent::launch::Protocol,
    games::GameRequest,
    tournament::{game::Game, limits, names::name_problem, user::Caller},
};

pub(crate) fn game_request(caller: &Caller, request: pb::CreateGameRequest) -> Result<GameRequest, Status> {
    let pb::CreateGameRequest { opponent, person, rules, seed, move_time } = request;
    let opponent = opponent.unwrap_or_default();
    if !(1..=limits::AGENT_BYTES).contains(&opponent.agent.len()) {
        return Err(invalid(
            "opponent.agent",
            format_args!("name an agent, in at most {} bytes", limits::AGENT_BYTES),
        ));
    }
    if !caller.is_admin() && (opponent.agent.contains("://") || Protocol::of(&opponent.agent).is_some()) {
        return Err(Status::permission_denied(
            "a player's opponent is a built-in, or has a name in the roster",
        ));
    }
    let opponent =
        opponent.try_into().map_err(|(field, problem)| invalid(format_args!("opponent.{field}"), problem))?;
    let chosen = Some(person).filter(|name| caller.is_admin() && !name.is_empty());
    let person = chosen.or(caller.name.clone()).unwrap_or_else(|| "person".to_owned());
    if let Some(problem) = name_problem(&person) {
        return Err(invalid("person", format_args!("the person has {problem}")));
    }
    let one_match =
        pb::CreateTournamentRequest { rules, seed, move_time, matches_per_pairing: 1, ..Default::default() };
    Ok(GameRequest { settings: settings(&one_match)?, user: caller.name.clone(), person, opponent })
}

pub(crate) fn seen(caller: &Caller, game: &Game) -> Result<pb::Game, Status> {
    let ((now, rounds), seat) = (game.replay()?, game.seat());
    let observation =
        now.observe(game.settings.move_time).filter(|seen| seen.seat() == seat && !game.is_resigned);
    Ok(redact_game(
        caller,
        pb::Game {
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
            is_resigned: game.is_resigned,
        },
    ))
}

pub(crate) fn summary(game: &Game) -> pb::GameSummary {
    let (now, seat) = (game.replay().ok().map(|(now, _)| now), game.seat());
    let state = match now.as_ref().map(|now| game.winner(now)) {
        None => pb::GameState::Damaged,
        Some(_) if game.is_resigned => pb::GameState::Resigned,
        Some(None) => pb::GameState::Open,
        Some(Some(side)) if side == seat => pb::GameState::Won,
        Some(Some(_)) => pb::GameState::Lost,
    };
    let scores = now.map(|now| now.scores()).unwrap_or_default();
    pb::GameSummary {
        id: game.id.clone(),
        create_time: Some(game.created.into()),
        person: game.person.clone(),
        opponent: game.opponent.name.clone(),
        rules: game.settings.rules.to_string(),
        person_score: scores[seat],
        opponent_score: scores[1 - seat],
        state: state.into(),
        tournament_id: game.tournament.unwrap_or(0),
    }
}

fn seen_round(round: &Round, seat: usize) -> pb::SeenRound {
    let dominoes::Round { hands, stock, mut events, ending, winner, points, scores_at_deal, free_opener } =
        round.into();
    for event in &mut events {
        if event.action() == dominoes::Action::Draw && event.seat != seat as u32 {
            event.tile = None;
        }
    }
    let left = |seat| dominoes::Hand { tiles: round.hand(seat).map(u32::from).collect() };
    let hands_left = round.ending().map(|_| (0..hands.len()).map(left).collect()).unwrap_or_default();
    pb::SeenRound {
        hand: hands[seat].tiles.clone(),
        hand_sizes: hands.iter().map(|hand| hand.tiles.len() as u32).collect(),
        stock_size: stock.len() as u32,
        events,
        ending,
        winner,
        points,
        scores_at_deal,
        hands_left,
        free_opener,
    }
}
