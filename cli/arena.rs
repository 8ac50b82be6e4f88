//! `boneyard arena`.

mod client;
mod entry;
mod export;
mod json;
mod paper;
mod play;
mod replay;
mod report;

use std::io::{self, BufWriter, Write};

use boneyard_arena::Arena;
use boneyard_proto::arena::v1::{Tournament, TournamentState};
use clap::Subcommand;

pub use self::client::{Client, Location};
use self::{entry::AgentArg, export::MatchLine, json::TournamentJson};
use crate::{
    exit::{Outcome, wrong_usage},
    output, serve,
};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    /// Print JSON instead of tables
    #[arg(long, global = true, display_order = 100)]
    json: bool,
    #[command(flatten)]
    location: Location,
}

#[derive(Subcommand)]
enum Command {
    /// Play a round robin, and print the standings and the cross table
    Run {
        /// [NAME=]WHAT, where WHAT is a built-in (h1, knn:k=5), an address (http://HOST:PORT) or a
        /// command to start ("cmd:python3 bot.py")
        #[arg(value_name = "AGENT", default_values = boneyard_arena::paper::FIELD)]
        agents: Vec<AgentArg>,
        /// The rule set, with any options: burrinho:hand=2,target=5
        #[arg(long, default_value = "burrinho")]
        rules: String,
        #[command(flatten)]
        options: play::Options,
    },
    /// Play the domino paper's tournament, and print our table beside the paper's
    Paper(play::Options),
    /// List the stored tournaments, newest first
    List,
    /// Print a tournament's standings and cross table
    Show {
        /// The tournament
        id: u64,
    },
    /// Print one match, move by move
    Replay {
        /// The tournament
        id: u64,
        /// The match's number, from 0, as in the export
        #[arg(value_name = "MATCH")]
        number: u64,
    },
    /// Write a tournament's matches as JSON, one a line
    Export {
        /// The tournament
        id: u64,
    },
    /// Stop a tournament that an `arena serve` is running
    Cancel {
        /// The tournament
        id: u64,
    },
    /// Serve the arena over gRPC
    Serve {
        /// Where to listen; port 0 picks a free one
        #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:7700")]
        listen: String,
        /// Let callers enter agents by address, and so make this arena connect wherever they say
        #[arg(long)]
        allow_addresses: bool,
    },
}

pub async fn run(Args { command, json, location }: Args) -> anyhow::Result<Outcome> {
    match command {
        Command::Run { agents, rules, options } => {
            show(&play::tournament(&location, &agents, rules, options).await?, json)
        }
        Command::Paper(options) => paper::run(&location, options, json).await,
        Command::List => list(&location, json).await,
        Command::Show { id } => show(&Client::for_reading(&location).await?.tournament(id).await?, json),
        Command::Replay { id, number } => {
            let game = Client::for_reading(&location).await?.one_match(id, number).await?;
            if json {
                output::write_json(io::stdout(), &MatchLine::with_fault_detail(&game))?;
            } else {
                output::print(&replay::paragraphs(id, &game))?;
            }
            Ok(Outcome::Answered)
        }
        Command::Export { id } => export(&location, id).await,
        Command::Cancel { id } => {
            show(&Client::for_reading(&location).await?.cancel(id).await?, json)?;
            Ok(Outcome::Answered)
        }
        Command::Serve { listen, allow_addresses } => serve(&location, &listen, allow_addresses).await,
    }
}

fn outcome(tournament: &Tournament) -> Outcome {
    match tournament.state() {
        TournamentState::Complete => Outcome::Answered,
        _ => Outcome::Incomplete,
    }
}

fn show(tournament: &Tournament, json: bool) -> anyhow::Result<Outcome> {
    if json {
        output::write_json(io::stdout(), &TournamentJson::from(tournament))?;
    } else {
        output::print(&report::paragraphs(tournament))?;
    }
    Ok(outcome(tournament))
}

async fn list(location: &Location, json: bool) -> anyhow::Result<Outcome> {
    let tournaments = match location.missing_store()? {
        Some(_) => Vec::new(),
        None => Client::for_reading(location).await?.tournaments().await?,
    };
    if json {
        output::write_json(io::stdout(), &tournaments.iter().map(TournamentJson::from).collect::<Vec<_>>())?;
    } else if tournaments.is_empty() {
        output::note("No tournaments yet. `boneyard arena run` plays one.");
    } else {
        output::print(&[report::list(&tournaments)])?;
    }
    Ok(Outcome::Answered)
}

async fn export(location: &Location, id: u64) -> anyhow::Result<Outcome> {
    let mut client = Client::for_reading(location).await?;
    // Read first: if it is complete now, no match can be missing from the pages that follow.
    let outcome = outcome(&client.tournament(id).await?);
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout());
    client.each_match(id, |game| output::write_json(&mut out, &MatchLine::new(&game))).await?;
    out.flush()?;
    if let Outcome::Incomplete = outcome {
        output::note(&format!("Tournament {id} is incomplete; its unplayed matches are left out."));
    }
    Ok(outcome)
}

async fn serve(location: &Location, listen: &str, allow_addresses: bool) -> anyhow::Result<Outcome> {
    if location.is_remote() {
        return Err(wrong_usage("`arena serve` is an arena itself, and takes no --arena"));
    }
    let mut roster = entry::builtins()?;
    if allow_addresses {
        roster.allow_addresses();
    }
    let arena = Arena::new(location.open_store()?, roster);
    let (listener, mut interrupts) = serve::listen(listen).await?;
    // Tournaments stop before the server does, so that their watchers hear of it.
    let stop = async {
        interrupts.next().await;
        arena.shut_down().await;
    };
    listener.serve(arena.service(), stop).await?;
    Ok(Outcome::Answered)
}
