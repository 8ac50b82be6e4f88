//! `boneyard arena run`.

use std::path::PathBuf;

use boneyard_arena::paper::AGENTS;
use boneyard_proto::arena::v1::{CreateTournamentRequest, Tournament};
use clap::builder::NonEmptyStringValueParser;

use super::{Location, play};
use crate::roster::{AgentArg, TournamentFile};

#[derive(clap::Args)]
#[group(id = "run")]
pub struct Args {
    /// A built-in (h1, knn:k=5), a script ("stdio:python3 bot.py"), a gRPC server to start ("cmd:./bot") or an
    /// address (http://HOST:PORT); NAME= in front names it [default without --file: h1 h2 knn first random]
    #[arg(value_name = "AGENT")]
    agents: Vec<AgentArg>,
    /// A TOML file of agents and settings; the command line adds agents, and overrides settings
    #[arg(long)]
    file: Option<PathBuf>,
    #[arg(long, help = crate::rules::help("The rule set", Some("burrinho")))]
    rules: Option<String>,
    /// Play only the pairings of the agent with this name; repeat it for several
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    gauntlet: Vec<String>,
    /// Withdraw an agent that fails to start, instead of refusing the tournament
    #[arg(long)]
    keep_going: bool,
    #[command(flatten)]
    options: play::Options,
}

pub async fn tournament(location: &Location, mut args: Args) -> anyhow::Result<Tournament> {
    if args.agents.is_empty() && args.file.is_none() {
        args.agents = AGENTS.map(AgentArg::unnamed).into();
    }
    let file = args.file.as_deref().map(TournamentFile::read).transpose()?.unwrap_or_default();
    let mut agents = if args.gauntlet.is_empty() { file.gauntlet.clone() } else { args.gauntlet };
    let base = CreateTournamentRequest {
        rules: args.rules.or(file.rules.clone()).unwrap_or_default(),
        // An older arena knows only this field.
        gauntlet: agents.pop().unwrap_or_default(),
        gauntlet_agents: agents,
        keep_going: args.keep_going || file.keep_going,
        ..Default::default()
    };
    play::create(location, &args.agents, &file, args.options.or(&file), base).await
}
