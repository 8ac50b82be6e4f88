//! Starting a tournament, and following it to its end with a progress bar.

use std::time::Duration;

use anyhow::{Context, bail};
use boneyard_proto::arena::v1::{CreateTournamentRequest, Tournament, TournamentState};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::{AgentArg, Client, Location, report};
use crate::{exit::wrong_usage, serve::Interrupts};

const BAR: &str = "{msg} {wide_bar} {human_pos}/{human_len} matches, {eta} left";

#[derive(clap::Args)]
pub struct Options {
    /// The matches in each pairing
    #[arg(long, value_name = "N", default_value_t = boneyard_arena::paper::MATCHES)]
    matches: u32,
    /// A whole number from which all deals follow [default: 128 random bits]
    #[arg(long, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    seed: Option<String>,
    /// The time limit of each call to an agent, such as 250ms [default: 5s]
    #[arg(long, value_name = "DURATION", value_parser = humantime::parse_duration)]
    move_time: Option<Duration>,
    /// The most observations in one call; it changes no result [default: 4096]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    batch: Option<u32>,
    /// How many ranges of matches are in play at once; it changes no result [default: twice the cores, or the agents if fewer]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    concurrency: Option<u32>,
}

/// Plays a tournament. Ctrl-C cancels it, and then this returns what was played.
pub async fn tournament(
    location: &Location,
    agents: &[AgentArg],
    rules: String,
    options: Options,
) -> anyhow::Result<Tournament> {
    let request = CreateTournamentRequest {
        entries: agents.iter().map(AgentArg::entry).collect(),
        rules,
        matches_per_pairing: options.matches,
        seed: options.seed.unwrap_or_default(),
        move_time: options
            .move_time
            .map(TryInto::try_into)
            .transpose()
            .map_err(|_| wrong_usage("--move-time is too long"))?,
        max_batch: options.batch.unwrap_or_default(),
        concurrency: options.concurrency.unwrap_or_default(),
    };
    let mut client = Client::for_playing(location, agents).await?;
    let played = create_and_follow(&mut client, request).await;
    client.close().await;
    played
}

async fn create_and_follow(
    client: &mut Client,
    request: CreateTournamentRequest,
) -> anyhow::Result<Tournament> {
    let mut interrupts = Interrupts::catch()?;
    let created = tokio::select! {
        created = client.create(request) => created?,
        () = interrupts.next() => bail!("interrupted while the agents were starting"),
    };
    tokio::select! {
        ended = follow(client, &created) => return ended,
        () = interrupts.next() => {}
    }
    tokio::select! {
        cancelled = client.cancel(created.id) => cancelled,
        () = interrupts.next() => bail!("interrupted again; tournament {} may still be running", created.id),
    }
}

async fn follow(client: &mut Client, created: &Tournament) -> anyhow::Result<Tournament> {
    let bar = ProgressBar::new(report::total(created))
        .with_style(ProgressStyle::with_template(BAR)?)
        .with_message(format!("Tournament {}", created.id))
        .with_finish(ProgressFinish::AndClear);
    let mut updates = client.watch(created.id).await?;
    loop {
        let update = updates.message().await?.and_then(|update| update.tournament);
        let tournament =
            update.with_context(|| format!("the arena stopped reporting on tournament {}", created.id))?;
        if tournament.state() != TournamentState::Running {
            return Ok(tournament);
        }
        bar.set_position(report::played(&tournament));
    }
}
