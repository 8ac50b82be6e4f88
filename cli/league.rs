//! `boneyard league`.

mod client;
mod code;
mod json;
mod page;
mod playing;
mod report;
mod tables;

use std::{io, path::PathBuf, time::Duration};

use boneyard_proto::{Timestamp, league::v1 as pb};
use clap::Subcommand;
use serde_json::json;

use self::{client::Client, playing::Playing};
use crate::{
    arena::Location,
    exit::Outcome,
    output::{self, plain},
    roster::{self, AgentArg},
    time,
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
    /// Make a league
    Create(Settings),
    /// Enter a folder as an entry's next version, which is then built, checked and played
    Submit {
        league: String,
        /// A folder with a boneyard.toml, or a zip archive of one
        dir: PathBuf,
        /// The entry [default: your user's name; without --arena, the folder's]
        #[arg(long = "as", value_name = "ENTRY")]
        entry: Option<String>,
        /// Build and run it in the sandbox, now and later, as a server always does
        #[arg(long)]
        sandbox: bool,
        #[command(flatten)]
        playing: Playing,
    },
    /// Enter a built-in, an address or an agent of the arena's roster
    Add {
        league: String,
        /// An agent, written as for `arena run`; NAME= in front names the entry
        agent: AgentArg,
        #[command(flatten)]
        playing: Playing,
    },
    /// List the leagues, newest first
    List,
    /// Print a league's table, and what it has still to play
    Show { league: String },
    /// Print an entry's versions, with their ratings
    History {
        league: String,
        /// [default: your user's name]
        entry: Option<String>,
    },
    /// Print why a version failed, its faults, and what it has printed
    Log(Chosen),
    /// Write a version's files to a new folder
    Fetch {
        #[command(flatten)]
        chosen: Chosen,
        /// The folder to make
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
    /// Take an entry out of the table and the final, until its next submission
    Retire { league: String, entry: String },
    /// Take no more submissions, play a round robin of the last versions, and print that final table
    Close { league: String },
    /// Write the table as CSV, and a page for each entry
    Report {
        league: String,
        /// The folder to write to
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
}

#[derive(clap::Args)]
struct Settings {
    league: String,
    #[arg(long, help = crate::rules::help("The rule set", Some("burrinho")))]
    rules: Option<String>,
    /// The matches between any two versions [default: 100]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    matches: Option<u32>,
    /// The time limit of each call to an agent [default: 5s]
    #[arg(long, value_name = "DURATION", value_parser = time::parse)]
    move_time: Option<Duration>,
    /// The memory of all a submission's processes together [default: 512MiB]
    #[arg(long, value_name = "SIZE", value_parser = roster::memory)]
    agent_memory: Option<u64>,
    /// An agent that every version plays; repeat it for more. The first is rated 0 [default: h2]
    #[arg(long, value_name = "AGENT")]
    anchor: Vec<AgentArg>,
    /// Refuse submissions after this time, such as 2027-03-01T17:00-05:00, or after so long, such as 14d
    #[arg(long, value_name = "TIME", value_parser = time::parse_moment)]
    closes: Option<Timestamp>,
}

#[derive(clap::Args)]
struct Chosen {
    league: String,
    /// [default: your user's name]
    entry: Option<String>,
    /// The version's number [default: the latest]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    version: Option<u32>,
}

pub async fn run(Args { command, json, location }: Args) -> anyhow::Result<Outcome> {
    let print = |value: serde_json::Value, paragraphs: Vec<String>| match json {
        true => output::write_json(io::stdout(), &value),
        false => output::print(&paragraphs),
    };
    location.note_unused_token();
    let reader = Client::for_reading(&location);
    match command {
        Command::Submit { league, dir, entry, sandbox, playing } => {
            return playing::submit(&location, (league, entry), (&dir, sandbox), playing, json).await;
        }
        Command::Add { league, agent, playing } => {
            return playing::add(&location, league, &agent, playing, json).await;
        }
        Command::Close { league } => return playing::close(&location, league, json).await,
        Command::Create(settings) => {
            let league = create(&location, settings).await?;
            if league
                .due_time
                .zip(league.create_time)
                .is_some_and(|(closes, now)| closes.seconds < now.seconds)
            {
                output::note("Its deadline has passed, so it will take no submission.");
            }
            print(json::league(&league), tables::league(&league))?;
        }
        Command::List => {
            let leagues = if location.missing_store()?.is_some() {
                Vec::new()
            } else {
                reader.await?.leagues().await?
            };
            print(leagues.iter().map(json::settings).collect(), vec![tables::list(&leagues)])?;
        }
        Command::Show { league } => {
            let league = reader.await?.league(&league).await?;
            print(json::league(&league), tables::league(&league))?;
        }
        Command::History { league, entry } => {
            let mut client = reader.await?;
            let entry = client.or_own(entry).await?;
            let entry = client.entry(&league, &entry).await?;
            print(json::entry(&entry), tables::history(&entry))?;
        }
        Command::Log(Chosen { league, entry, version }) => {
            let mut client = reader.await?;
            let entry = client.or_own(entry).await?;
            let (log, entry) = (
                client.log(&league, &entry, version.unwrap_or(0)).await?,
                client.entry(&league, &entry).await?,
            );
            print(json::log(&log), tables::log(&log, Some(&entry)))?;
        }
        Command::Fetch { chosen: Chosen { league, entry, version }, out } => {
            let mut client = reader.await?;
            let entry = client.or_own(entry).await?;
            let request = pb::GetCodeRequest { league, entry, version: version.unwrap_or(0) };
            let answer = client.rpc.get_code(request).await?.into_inner();
            code::write(answer.folder.unwrap_or_default(), &out)?;
            let version = answer.version.unwrap_or_default();
            output::confirm(
                json,
                &json::version(&version),
                &format!("Wrote {} to {out:?}.", tables::name(&version)),
            )?;
        }
        Command::Retire { league, entry } => {
            reader.await?.rpc.retire_entry(pb::RetireEntryRequest { league, entry: entry.clone() }).await?;
            output::confirm(json, &json!({"entry": entry}), &format!("Retired {}.", plain(&entry)))?;
        }
        Command::Report { league, out } => report::write(&mut reader.await?, &league, &out, json).await?,
    }
    Ok(Outcome::Answered)
}

async fn create(location: &Location, settings: Settings) -> anyhow::Result<pb::League> {
    settings.anchor.iter().try_for_each(AgentArg::check_for_league)?;
    let request = pb::CreateLeagueRequest {
        name: settings.league,
        rules: settings.rules.unwrap_or_default(),
        matches_per_pairing: settings.matches.unwrap_or_default(),
        move_time: time::to_wire(settings.move_time),
        agent_memory_bytes: settings.agent_memory.unwrap_or_default(),
        anchors: settings.anchor.iter().map(AgentArg::entry).collect(),
        due_time: settings.closes,
    };
    let answer = Client::for_playing(location, false).await?.rpc.create_league(request).await?;
    Ok(answer.into_inner().league.unwrap_or_default())
}
