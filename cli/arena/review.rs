//! `boneyard arena review`.

mod json;
mod progress;
mod text;

use std::{io, str::FromStr};

use anyhow::{Context, ensure};
use boneyard_arena::advice::{Decision, Judged, Player, Worst};
use boneyard_dominoes::{Observation, Rules};
use boneyard_proto::arena::v1::{GetGameRequest, ListMatchesRequest, Tournament, TournamentState};

use self::progress::Progress;
use super::{
    client::{Client, MatchPages},
    damage::Damage,
    location::Location,
    played::PlayedMatch,
};
use crate::{
    advice::{AdviserOptions, json::AdviserJson},
    exit::{Outcome, wrong_usage},
    interrupts::Interrupts,
    output::{self, plain},
};

const DEFAULT_WORST: u16 = 10;
const GAME_ID_DIGITS: usize = 32;

#[derive(clap::Args)]
pub struct Args {
    /// The tournament, or a person's game as `arena games` lists it
    id: Id,
    /// The match's number, from 0, as in the export; a game needs none
    #[arg(value_name = "MATCH")]
    number: Option<u64>,
    /// Without MATCH, find this agent's worst decisions in the tournament; with it, review its decisions alone
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// How many of the worst to print, up to 1000 [default: 10]
    #[arg(
        long,
        value_name = "N",
        requires = "agent",
        conflicts_with = "number",
        value_parser = clap::value_parser!(u16).range(1..=1000)
    )]
    worst: Option<u16>,
    #[command(flatten)]
    adviser: AdviserOptions,
}

#[derive(Clone)]
enum Id {
    Tournament(u64),
    Game(String),
}

impl FromStr for Id {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.len() == GAME_ID_DIGITS && text.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Ok(Self::Game(text.to_owned()));
        }
        text.parse().map(Self::Tournament).map_err(
            |_| "give a tournament's number, as in `arena list`, or a game's whole id, as in `arena games`",
        )
    }
}

/// One command's work.
struct Review {
    client: Client,
    tournament: Tournament,
    options: AdviserOptions,
    json: bool,
}

pub async fn run(location: &Location, args: Args, json: bool) -> anyhow::Result<Outcome> {
    let mut interrupts = Interrupts::catch()?;
    // Dropping the work clears its progress bar, and ends its advisers.
    tokio::select! {
        outcome = review(location, args, json) => return outcome,
        () = interrupts.next() => {}
    }
    output::note("The review was stopped.");
    Ok(Outcome::Incomplete)
}

async fn review(location: &Location, args: Args, json: bool) -> anyhow::Result<Outcome> {
    let mut client = Client::for_reading(location).await?;
    let id = match args.id {
        Id::Tournament(id) => id,
        Id::Game(game) => tournament_of(&mut client, game).await?,
    };
    let tournament = client.tournament(id).await?;
    let is_entered = |name: &&String| tournament.entrants.iter().any(|entrant| entrant.name == **name);
    if let Some(name) = args.agent.as_ref().filter(|name| !is_entered(name)) {
        return Err(wrong_usage(format_args!(
            "tournament {id} has no agent named {name:?}; `boneyard arena show {id}` lists them"
        )));
    }
    let options = args.adviser.with_access(location.access.tls_ca.clone(), location.secrets());
    let review = Review { client, tournament, options, json };
    match (args.number, args.agent) {
        (Some(number), agent) => review.one_match(number, agent.as_deref()).await,
        (None, Some(agent)) => review.worst(&agent, args.worst.unwrap_or(DEFAULT_WORST).into()).await,
        (None, None) if review.tournament.is_game => review.one_match(0, None).await,
        (None, None) => Err(wrong_usage(format_args!(
            "name a match, as in `boneyard arena review {id} 0`, or find an agent's worst decisions with --agent NAME"
        ))),
    }
}

/// The tournament that holds a finished game.
async fn tournament_of(client: &mut Client, game_id: String) -> anyhow::Result<u64> {
    let game = client.rpc.get_game(GetGameRequest { game_id }).await?.into_inner().game;
    let game = game.context("the arena's answer was empty")?;
    match game.tournament_id {
        0 if game.is_resigned => {
            Err(wrong_usage("the game was resigned, and only one that was played to its end can be reviewed"))
        }
        0 => Err(wrong_usage("the game is not over; it can be reviewed once it has been played to its end")),
        id => Ok(id),
    }
}

impl Review {
    async fn one_match(mut self, number: u64, only: Option<&str>) -> anyhow::Result<Outcome> {
        let id = self.tournament.id;
        let game = self.client.one_match_with_decisions(id, number).await?;
        let mut players = self.players(&game);
        let mut decisions = decisions(&game, &players)?;
        let title = text::title(id, &game, &players);
        if let Some(agent) = only {
            players.retain(|player| player.name == agent);
            decisions.retain(|decision| decision.agent == agent);
            if players.is_empty() {
                let [first, second] = &game.seats;
                return Err(wrong_usage(format_args!(
                    "{agent:?} did not play match {number}, which was between {first:?} and {second:?}"
                )));
            }
        }

        let mut adviser = self.options.open(game.rules).await?;
        let (mut progress, count) = (Progress::start()?, decisions.len() as f64);
        let judged = Judged::by(&mut adviser, decisions, |done| {
            progress.show("Judging", done as f64, count, "decisions")
        });
        let judged = judged.await.map_err(|error| self.options.blame(&error))?;
        let said = AdviserJson::from(&adviser);
        drop(progress);
        adviser.close().await;

        if self.json {
            output::write_json(io::stdout(), &json::one_match(id, &game, said, &players, &judged))?;
        } else {
            output::print(&text::one_match(title, &game, &said.name, &players, &judged))?;
        }
        let mut declined = judged.iter().filter_map(|one| one.chances.as_ref().err());
        let Some(reason) = declined.next() else { return Ok(Outcome::Answered) };
        output::note(&format!(
            "The adviser declined {} of the decisions, which the totals leave out. Its first reason: {}",
            declined.count() + 1,
            plain(reason)
        ));
        Ok(Outcome::Incomplete)
    }

    async fn worst(mut self, agent: &str, wanted: usize) -> anyhow::Result<Outcome> {
        let (id, rules) = (self.tournament.id, self.tournament.rules.parse::<Rules>()?);
        let (mut adviser, mut screen) =
            (self.options.open(rules).await?, self.options.open_screen(rules).await?);
        let (said, mut damage) = (AdviserJson::from(&adviser), Damage::default());
        let mut worst = Worst::new(wanted, &mut adviser, screen.as_mut());
        let judged = self.search(agent, &mut worst, &mut damage).await?;
        let (count, declined) = (worst.decisions, worst.declined);
        for adviser in [adviser].into_iter().chain(screen) {
            adviser.close().await;
        }

        if self.json {
            output::write_json(io::stdout(), &json::worst(id, rules, said, agent, count, &judged))?;
        } else {
            output::print(&text::worst(id, &said.name, agent, count, &judged))?;
        }
        damage.check()?;
        let is_complete = self.tournament.state() == TournamentState::Complete;
        if !is_complete {
            output::note(&format!("Tournament {id} is incomplete; its unplayed matches are left out."));
        }
        if declined > 0 {
            output::note(&format!("The adviser declined {declined} of the decisions, which are left out."));
        }
        Ok(if is_complete && declined == 0 { Outcome::Answered } else { Outcome::Incomplete })
    }

    /// Goes through an agent's matches, a page at a time.
    async fn search(
        &mut self,
        agent: &str,
        worst: &mut Worst<'_>,
        damage: &mut Damage,
    ) -> anyhow::Result<Vec<Judged>> {
        let standing = self.tournament.standings.iter().find(|standing| standing.agent == agent);
        let total = standing.map_or(0.0, |standing| standing.wins as f64 + standing.losses as f64);
        let mut pages = MatchPages::new(ListMatchesRequest {
            tournament_id: self.tournament.id,
            agent: agent.to_owned(),
            include_decisions: true,
            ..Default::default()
        });
        let (mut progress, mut before) = (Progress::start()?, 0.0);
        while let Some(page) = pages.next(&mut self.client, damage).await? {
            let (matches, mut own) = (page.len() as f64, Vec::new());
            for game in page {
                let game = PlayedMatch::try_from(game)?;
                own.extend(
                    decisions(&game, &self.players(&game))?.into_iter().filter(|one| one.agent == agent),
                );
            }
            let share = matches / own.len() as f64;
            let show = |done| progress.show("Searching", before + share * done as f64, total, "matches");
            worst.add(own, show).await.map_err(|error| self.options.blame(&error))?;
            before += matches;
        }
        drop(progress);
        let mut progress = Progress::start()?;
        let show = |done, all| progress.show("Judging the worst again", done as f64, all as f64, "decisions");
        worst.finish(show).await.map_err(|error| self.options.blame(&error))
    }

    fn players(&self, game: &PlayedMatch) -> Vec<Player> {
        let person = self.tournament.entrants.first().filter(|_| self.tournament.is_game);
        Player::all(&game.rules, &game.seats, person.map(|person| person.name.as_str()))
    }
}

/// A match's decisions, checked.
fn decisions(game: &PlayedMatch, players: &[Player]) -> anyhow::Result<Vec<Decision>> {
    let impossible = || format!("the arena sent an impossible decision in match {}", game.number);
    let name_at = |seat: usize| {
        let player = players.iter().find(|player| player.seats.contains(&(seat % game.rules.seats())));
        player.map(|player| player.name.clone()).unwrap_or_default()
    };
    let each = game.decisions.iter().enumerate().map(|(place, recorded)| {
        let wire = recorded.observation.as_ref().with_context(impossible)?;
        let (seen, move_index) =
            (Observation::try_from(wire).with_context(impossible)?, recorded.move_index as usize);
        ensure!(move_index < seen.moves().len() && *seen.rules() == game.rules, impossible());
        let (agent, opponent) = (name_at(seen.seat()), name_at(seen.seat() + 1));
        Ok(Decision { number: game.number, place, round: recorded.round, agent, opponent, seen, move_index })
    });
    each.collect()
}
