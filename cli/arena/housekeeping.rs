//! The commands that label, close and delete tournaments, and list and resign games.

use std::io;

use boneyard_proto::arena::v1 as pb;
use serde_json::{Value, json};

use super::{
    client::{Client, checked},
    location::Location,
    results::show,
};
use crate::{
    exit::Outcome,
    output::{self, plain},
    time,
};

pub async fn label(
    location: &Location,
    tournament_id: u64,
    label: String,
    json: bool,
) -> anyhow::Result<Outcome> {
    let request = pb::LabelTournamentRequest { tournament_id, label };
    let tournament = checked(
        Client::for_reading(location).await?.rpc.label_tournament(request).await?.into_inner().tournament,
    )?;
    if json {
        show(&tournament, None, true)?;
    } else if tournament.label.is_empty() {
        output::note(&format!("Tournament {tournament_id} has no label now."));
    } else {
        output::note(&format!("Labelled tournament {tournament_id}: {}", plain(&tournament.label)));
    }
    Ok(Outcome::Answered)
}

pub async fn close(location: &Location, tournament_id: u64, json: bool) -> anyhow::Result<Outcome> {
    let answer = Client::for_reading(location)
        .await?
        .rpc
        .close_tournament(pb::CloseTournamentRequest { tournament_id })
        .await?;
    show(&checked(answer.into_inner().tournament)?, None, json)?;
    Ok(Outcome::Answered)
}

pub async fn delete(location: &Location, mut ids: Vec<u64>, json: bool) -> anyhow::Result<Outcome> {
    ids.sort();
    ids.dedup();
    Client::for_reading(location)
        .await?
        .rpc
        .delete_tournaments(pb::DeleteTournamentsRequest { tournament_ids: ids.clone() })
        .await?;
    let named = ids.iter().map(u64::to_string).collect::<Vec<_>>().join(", ");
    output::confirm(json, &json!({"deleted": ids}), &format!("Deleted: {named}."))?;
    Ok(Outcome::Answered)
}

pub async fn games(location: &Location, json: bool) -> anyhow::Result<Outcome> {
    let games = match location.missing_store()? {
        Some(_) => Vec::new(),
        None => Client::for_reading(location).await?.games().await?,
    };
    if json {
        output::write_json(io::stdout(), &games.iter().map(game_json).collect::<Value>())?;
        return Ok(Outcome::Answered);
    }
    if games.is_empty() {
        output::note("No games yet. `boneyard web` has a page to play one.");
        return Ok(Outcome::Answered);
    }
    let row = |game: &pb::GameSummary| {
        let tournament = Some(game.tournament_id).filter(|&id| id > 0).map(|id| id.to_string());
        let texts = [&game.id, &game.person, &game.opponent, &game.rules].map(|text| plain(text));
        let rest = [
            format!("{} to {}", game.person_score, game.opponent_score),
            state(game),
            tournament.unwrap_or_default(),
        ];
        [time::moment(game.create_time).unwrap_or_default()].into_iter().chain(texts).chain(rest).collect()
    };
    output::print(&[output::table(
        ["dealt", "game", "person", "opponent", "rules", "score", "state", "tournament"],
        [7],
        games.iter().map(row),
    )])?;
    if let Some(finished) = games.iter().find(|game| game.tournament_id > 0) {
        let id = finished.tournament_id;
        output::note(&format!("\n`boneyard arena review {id}` shows what each move of that game was worth."));
    }
    Ok(Outcome::Answered)
}

pub async fn resign(location: &Location, game_id: String, json: bool) -> anyhow::Result<Outcome> {
    Client::for_reading(location)
        .await?
        .rpc
        .resign_game(pb::ResignGameRequest { game_id: game_id.clone() })
        .await?;
    output::confirm(json, &json!({"id": game_id, "state": "resigned"}), "The game is resigned.")?;
    Ok(Outcome::Answered)
}

fn state(game: &pb::GameSummary) -> String {
    output::word_for(game.state().as_str_name())
}

fn game_json(game: &pb::GameSummary) -> Value {
    json!({
        "id": game.id,
        "create_time": time::moment(game.create_time),
        "person": game.person,
        "opponent": game.opponent,
        "rules": game.rules,
        "person_score": game.person_score,
        "opponent_score": game.opponent_score,
        "state": state(game),
        "tournament": Some(game.tournament_id).filter(|&id| id > 0),
    })
}
