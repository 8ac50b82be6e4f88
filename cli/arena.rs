//! `boneyard arena`.

mod client;
mod entry;
mod export;
mod json;
mod paper;
mod play;
mod progress;
mod replay;
mod report;
mod roster;
mod standings;

use std::{
    io::{self, BufWriter, Write},
    path::PathBuf,
};

use boneyard_arena::Arena;
use boneyard_proto::arena::v1::{
    CreateTournamentRequest, SequentialTest, Tournament, TournamentState, Verdict,
};
use clap::Subcommand;

pub use self::client::{Client, Location};
use self::{entry::AgentArg, export::MatchLine, json::TournamentJson};
use crate::{
    exit::{Outcome, wrong_usage},
    output, serve,
};

/// With the default bounds, nearly every comparison has decided by then.
const COMPARISON_MATCHES: u32 = 50_000;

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
        /// Play only the pairings of the agent with this name
        #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
        gauntlet: Option<String>,
        /// Withdraw an agent that fails to start, instead of refusing the tournament
        #[arg(long)]
        keep_going: bool,
        #[command(flatten)]
        options: play::Options,
    },
    /// Test whether one agent is better than another, and stop as soon as that is known
    Compare {
        /// The changed agent, as [NAME=]WHAT
        new: AgentArg,
        /// The agent to beat
        old: AgentArg,
        /// The lead in Elo that is not worth having
        #[arg(long, default_value_t = 0.0, allow_negative_numbers = true)]
        elo0: f64,
        /// The lead that is [default: --elo0 plus 10]
        #[arg(long, allow_negative_numbers = true)]
        elo1: Option<f64>,
        /// The chance of "better" when the lead is --elo0 [default: 0.05]
        #[arg(long)]
        alpha: Option<f64>,
        /// The chance of "not better" when the lead is --elo1 [default: 0.05]
        #[arg(long)]
        beta: Option<f64>,
        /// The rule set, with any options
        #[arg(long, default_value = "burrinho")]
        rules: String,
        #[command(flatten)]
        options: play::Options,
    },
    /// Play a stopped tournament's unplayed matches
    Resume {
        /// The tournament
        id: u64,
        #[command(flatten)]
        run: play::RunArgs,
    },
    /// Play the domino paper's tournament, and print our table beside the paper's
    Paper(play::Options),
    /// List the stored tournaments, newest first
    List,
    /// Print a tournament's standings and cross table
    Show {
        /// The tournament
        id: u64,
        /// Print what concerns this agent: its opponents, and its faults
        #[arg(long, value_name = "NAME")]
        agent: Option<String>,
        /// Print the standings as CSV
        #[arg(long, conflicts_with = "json")]
        csv: bool,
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
        /// Write this agent's matches alone
        #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
        agent: Option<String>,
    },
    /// Stop a tournament that an `arena serve` is running
    Cancel {
        /// The tournament
        id: u64,
    },
    /// Serve the arena over gRPC
    Serve(ServeArgs),
}

#[derive(clap::Args)]
struct ServeArgs {
    /// Where to listen; port 0 picks a free one
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:7700")]
    listen: String,
    /// A TOML file of agents that callers may enter by name, besides the built-ins
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Let callers enter agents by address, and so make this arena connect wherever they say
    #[arg(long)]
    allow_addresses: bool,
    #[command(flatten)]
    security: serve::Security,
}

pub async fn run(Args { command, json, location }: Args) -> anyhow::Result<Outcome> {
    match command {
        Command::Run { agents, rules, gauntlet, keep_going, options } => {
            let base = CreateTournamentRequest {
                rules,
                gauntlet: gauntlet.unwrap_or_default(),
                keep_going,
                ..Default::default()
            };
            show(&play::create(&location, &agents, options, base).await?, None, json)
        }
        Command::Compare { new, old, elo0, elo1, alpha, beta, rules, mut options } => {
            options.matches.get_or_insert(COMPARISON_MATCHES);
            let comparison = Some(SequentialTest { elo0, elo1, alpha, beta });
            let base = CreateTournamentRequest { rules, comparison, ..Default::default() };
            show(&play::create(&location, &[new, old], options, base).await?, None, json)
        }
        Command::Resume { id, run } => show(&play::resume(&location, id, run).await?, None, json),
        Command::Paper(options) => paper::run(&location, options, json).await,
        Command::List => list(&location, json).await,
        Command::Show { id, agent, csv } => show_stored(&location, id, agent.as_deref(), csv, json).await,
        Command::Replay { id, number } => {
            let game = Client::for_reading(&location).await?.one_match(id, number).await?;
            if json {
                output::write_json(io::stdout(), &MatchLine::with_fault_detail(&game))?;
            } else {
                output::print(&replay::paragraphs(id, &game))?;
            }
            Ok(Outcome::Answered)
        }
        Command::Export { id, agent } => export(&location, id, agent.as_deref()).await,
        Command::Cancel { id } => {
            show(&Client::for_reading(&location).await?.cancel(id).await?, None, json)?;
            Ok(Outcome::Answered)
        }
        Command::Serve(args) => serve(&location, args).await,
    }
}

fn outcome(tournament: &Tournament) -> Outcome {
    let is_undecided =
        tournament.comparison.is_some_and(|comparison| comparison.verdict() == Verdict::Undecided);
    if tournament.state() == TournamentState::Complete && !is_undecided {
        Outcome::Answered
    } else {
        Outcome::Incomplete
    }
}

fn show(tournament: &Tournament, only: Option<&str>, json: bool) -> anyhow::Result<Outcome> {
    if json {
        let mut value = TournamentJson::from(tournament);
        only.inspect(|agent| value.keep_only(agent));
        output::write_json(io::stdout(), &value)?;
    } else {
        output::print(&report::paragraphs(tournament, only))?;
    }
    Ok(outcome(tournament))
}

async fn show_stored(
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
        standings::write_csv(io::stdout(), &tournament, only)?;
        return Ok(outcome(&tournament));
    }
    let outcome = show(&tournament, only, json)?;
    for number in faults.iter().map(|fault| fault.first_match).filter(|_| !json) {
        let ending = replay::paragraphs(id, &client.one_match(id, number).await?).pop().unwrap_or_default();
        output::print(&[format!("\nMatch {number}: {ending}")])?;
    }
    Ok(outcome)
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

async fn export(location: &Location, id: u64, agent: Option<&str>) -> anyhow::Result<Outcome> {
    let mut client = Client::for_reading(location).await?;
    // Read first: if it is complete now, no match can be missing from the pages that follow.
    let is_complete = client.tournament(id).await?.state() == TournamentState::Complete;
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout());
    client.each_match(id, agent, |game| output::write_json(&mut out, &MatchLine::new(&game))).await?;
    out.flush()?;
    if is_complete {
        return Ok(Outcome::Answered);
    }
    output::note(&format!("Tournament {id} is incomplete; its unplayed matches are left out."));
    Ok(Outcome::Incomplete)
}

async fn serve(location: &Location, args: ServeArgs) -> anyhow::Result<Outcome> {
    if location.is_remote() {
        return Err(wrong_usage("`arena serve` is an arena itself, and takes no --arena"));
    }
    let mut roster = roster::for_callers(args.roster.as_deref())?;
    if args.allow_addresses {
        roster.allow_addresses();
    }
    let store = location.open_store()?;
    let (listener, mut interrupts) =
        serve::listen(&args.listen, &args.security, location.access.token()?).await?;
    let arena = Arena::lasting(store, roster).await?;
    // Tournaments stop before the server does, so that their watchers hear of it.
    let stop = async {
        interrupts.next().await;
        arena.shut_down().await;
    };
    listener.serve(arena.service(), stop).await?;
    Ok(Outcome::Answered)
}
