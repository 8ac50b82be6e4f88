//! The commands that print what is stored.

use std::{
    io::{self, BufWriter, Write},
    mem,
};

use boneyard_proto::arena::v1::{ListMatchesRequest, Tournament, TournamentState, Verdict};
use tonic::{Code, Status};

use super::{
    client::Client, damage::Damage, decisions, export::MatchLine, json::TournamentJson, location::Location,
    replay, report, spreadsheet,
};
use crate::{
    exit::{Outcome, wrong_usage},
    output,
};

pub fn outcome(tournament: &Tournament) -> Outcome {
    let is_undecided =
        tournament.comparison.is_some_and(|comparison| comparison.verdict() == Verdict::Undecided);
    if tournament.state() == TournamentState::Complete && !is_undecided {
        Outcome::Answered
    } else {
        Outcome::Incomplete
    }
}

pub fn show(tournament: &Tournament, only: Option<&str>, json: bool) -> anyhow::Result<Outcome> {
    if json {
        let mut value = TournamentJson::from(tournament);
        only.inspect(|agent| value.keep_only(agent));
        output::write_json(io::stdout(), &value)?;
    } else {
        output::print(&report::paragraphs(tournament, only))?;
    }
    Ok(outcome(tournament))
}

pub async fn show_stored(
    location: &Location,
    id: u64,
    only: Option<&str>,
    csv: bool,
    json: bool,
) -> anyhow::Result<Outcome> {
    let mut client = Client::for_reading(location).await?;
    let tournament = client.tournament(id).await?;
    let standing = only.map(|name| {
        let found = tournament.standings.iter().find(|standing| standing.agent == name);
        found.ok_or_else(|| wrong_usage(format_args!("tournament {id} has no agent named {name:?}")))
    });
    let faults = standing.transpose()?.map_or(&[][..], |standing| &standing.faults);
    if csv {
        spreadsheet::write(io::stdout(), &tournament, only)?;
        return Ok(outcome(&tournament));
    }
    let outcome = show(&tournament, only, json)?;
    let mut damage = Damage::default();
    for number in faults.iter().map(|fault| fault.first_match).filter(|_| !json) {
        match client.one_match(id, number).await {
            Err(error) if error.downcast_ref().map(Status::code) == Some(Code::DataLoss) => {
                damage.add_match(id, number);
            }
            game => {
                let ending = replay::paragraphs(id, &game?).pop().unwrap_or_default();
                output::print(&[format!("\nMatch {number}: {ending}")])?;
            }
        }
    }
    damage.check()?;
    Ok(outcome)
}

pub async fn list(location: &Location, json: bool) -> anyhow::Result<Outcome> {
    let mut damage = Damage::default();
    let mut tournaments = match location.missing_store()? {
        Some(_) => Vec::new(),
        None => Client::for_reading(location).await?.listed(!json, &mut damage).await?,
    };
    // Scripts tell games by `is_game`, and an older arena sends them unasked.
    tournaments.retain(|tournament| json || !tournament.is_game);
    if json {
        output::write_json(io::stdout(), &tournaments.iter().map(TournamentJson::from).collect::<Vec<_>>())?;
    } else if !tournaments.is_empty() {
        output::print(&[report::list(&tournaments)])?;
    }
    damage.check()?;
    if !json && tournaments.is_empty() {
        output::note("No tournaments yet. `boneyard arena run` plays one.");
    }
    Ok(Outcome::Answered)
}

/// What a line of an export holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Line {
    Match,
    Decision,
    Csv,
}

pub async fn export(
    location: &Location,
    id: u64,
    agent: Option<&str>,
    line: Line,
) -> anyhow::Result<Outcome> {
    let mut client = Client::for_reading(location).await?;
    // Read first: if it is complete now, no match can be missing from the pages that follow.
    let is_complete = client.tournament(id).await?.state() == TournamentState::Complete;
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout());
    let request = ListMatchesRequest {
        tournament_id: id,
        agent: agent.unwrap_or_default().to_owned(),
        include_decisions: line == Line::Decision,
        ..Default::default()
    };
    // It waits for the arena's answer, so that a refusal prints nothing.
    let mut header = if line == Line::Csv { spreadsheet::MATCH_HEADER } else { "" };
    let write = |game| match line {
        Line::Csv => {
            out.write_all(mem::take(&mut header).as_bytes())?;
            spreadsheet::write_match(&mut out, &game)
        }
        Line::Match => output::write_json(&mut out, &MatchLine::new(&game)),
        Line::Decision => decisions::lines(&game)
            .filter(|line| agent.is_none_or(|agent| agent == line.agent))
            .try_for_each(|line| output::write_json(&mut out, &line)),
    };
    let mut damage = Damage::default();
    client.each_match(request, &mut damage, write).await?;
    out.write_all(header.as_bytes())?;
    out.flush()?;
    damage.check()?;
    if is_complete {
        return Ok(Outcome::Answered);
    }
    output::note(&format!("Tournament {id} is incomplete; its unplayed matches are left out."));
    Ok(Outcome::Incomplete)
}

pub async fn replay(location: &Location, id: u64, number: u64, json: bool) -> anyhow::Result<Outcome> {
    let game = Client::for_reading(location).await?.one_match(id, number).await?;
    if json {
        output::write_json(io::stdout(), &MatchLine::with_details(&game))?;
    } else {
        output::print(&replay::paragraphs(id, &game))?;
    }
    Ok(Outcome::Answered)
}
