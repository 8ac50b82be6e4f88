//! `boneyard arena`.

mod backup;
mod client;
mod damage;
mod decisions;
mod export;
pub mod faults;
mod housekeeping;
mod json;
mod location;
mod nats;
mod notes;
mod pages;
mod paper;
mod play;
mod played;
mod progress;
mod reloading;
mod replay;
mod report;
mod results;
mod review;
mod run;
mod serve;
mod spreadsheet;
mod standings;
mod verdict;
mod worker;
mod workers;

use std::path::PathBuf;

use boneyard_proto::arena::v1::{CreateTournamentRequest, SequentialTest};
use clap::Subcommand;

use self::results::{Line, show};
pub use self::{
    client::Client, damage::Damage, json::rounded, location::Location, serve::Offer, spreadsheet::as_text,
    standings::signed_elo,
};
use crate::{
    exit::{Outcome, wrong_usage},
    roster::AgentArg,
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
    Run(run::Args),
    /// Test whether one agent is better than another, and stop as soon as that is known
    Compare {
        /// The changed agent, written as for `run`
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
        #[arg(long, default_value = "burrinho", help = crate::rules::help("The rule set", None))]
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
        #[arg(long)]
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
    /// Give every move of a match or a game its chance of winning, or find an agent's worst decisions
    Review(review::Args),
    /// Write a tournament's matches as JSON, one a line
    Export {
        /// The tournament
        id: u64,
        /// Write this agent's matches alone
        #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
        agent: Option<String>,
        /// Write one line for each choice, with its observation and how the round and match ended
        #[arg(long)]
        decisions: bool,
        /// Write CSV, with a row for each match
        #[arg(long, conflicts_with = "decisions")]
        csv: bool,
    },
    /// Stop a tournament that an `arena serve` is running
    Cancel {
        /// The tournament
        id: u64,
    },
    /// Give a tournament a label, which lists show
    Label {
        /// The tournament
        id: u64,
        /// One line; an empty one takes the label off
        text: String,
    },
    /// End a stopped tournament for good, and reveal its seed
    Close {
        /// The tournament
        id: u64,
    },
    /// Delete tournaments, with their matches and logs
    Delete {
        /// The tournaments
        #[arg(value_name = "ID", required = true)]
        ids: Vec<u64>,
    },
    /// List people's games against agents, newest first
    Games,
    /// Give a game up
    Resign {
        /// Its id, as `arena games` lists it
        game: String,
    },
    /// Copy the store into one new file, also while tournaments run
    Backup {
        /// The file to write, which must not exist
        file: PathBuf,
    },
    /// Serve the arena over gRPC
    Serve(serve::Args),
    /// Play the matches that arenas put on a NATS server
    Worker(worker::Args),
}

pub async fn run(Args { command, json, location }: Args) -> anyhow::Result<Outcome> {
    match command {
        Command::Run(args) => show(&run::tournament(&location, args).await?, None, json),
        Command::Compare { new, old, elo0, elo1, alpha, beta, rules, mut options } => {
            options.matches.get_or_insert(COMPARISON_MATCHES);
            let comparison = Some(SequentialTest { elo0, elo1, alpha, beta });
            let base = CreateTournamentRequest { rules, comparison, ..Default::default() };
            show(&play::create(&location, &[new, old], &Default::default(), options, base).await?, None, json)
        }
        Command::Resume { id, run } => show(&play::resume(&location, id, run).await?, None, json),
        Command::Paper(options) => paper::run(&location, options, json).await,
        Command::List => results::list(&location, json).await,
        // clap misses a conflict with a global option that stands before the subcommand.
        Command::Show { csv: true, .. } | Command::Export { csv: true, .. } if json => {
            Err(wrong_usage("--csv cannot be used with --json"))
        }
        Command::Show { id, agent, csv } => {
            results::show_stored(&location, id, agent.as_deref(), csv, json).await
        }
        Command::Replay { id, number } => results::replay(&location, id, number, json).await,
        Command::Review(args) => review::run(&location, args, json).await,
        Command::Export { id, agent, decisions, csv } => {
            let line = if csv {
                Line::Csv
            } else if decisions {
                Line::Decision
            } else {
                Line::Match
            };
            results::export(&location, id, agent.as_deref(), line).await
        }
        Command::Label { id, text } => housekeeping::label(&location, id, text, json).await,
        Command::Close { id } => housekeeping::close(&location, id, json).await,
        Command::Delete { ids } => housekeeping::delete(&location, ids, json).await,
        Command::Games => housekeeping::games(&location, json).await,
        Command::Resign { game } => housekeeping::resign(&location, game, json).await,
        Command::Cancel { id } => {
            show(&Client::for_reading(&location).await?.cancel(id).await?, None, json)?;
            Ok(Outcome::Answered)
        }
        Command::Backup { file } => backup::run(&location, &file, json),
        Command::Serve(args) => serve::run(&location, args).await,
        Command::Worker(args) => worker::run(&location, args).await,
    }
}
