//! `boneyard agent`.

mod check;
mod data_set;
mod new;
mod relay;
mod serve;
mod train;

use std::io;

use boneyard_agents::Builtin;
use clap::Subcommand;
use serde_json::json;

use crate::{exit::Outcome, output};

#[derive(Subcommand)]
pub enum Command {
    /// Write a working agent project in Python, TypeScript, C++, Go or Java
    New(new::Args),
    /// Try an agent on ordinary and rare positions, and print each failure with its position
    Check(check::Args),
    /// List the built-in agents and their options
    List {
        /// Print JSON instead of a table
        #[arg(long)]
        json: bool,
    },
    /// Give an agent an address, with TLS and a token if you like
    Serve(serve::Args),
    /// What an arena starts in front of a stdio: or sandboxed agent
    #[command(hide = true)]
    Relay(relay::Args),
    /// What an arena starts to build a submission
    #[command(hide = true)]
    Build(relay::BuildArgs),
    /// Write K-NN data as CSV, from generated matches or a stored tournament
    Train(train::Args),
}

pub async fn run(command: Command) -> anyhow::Result<Outcome> {
    match command {
        Command::New(args) => new::run(args)?,
        Command::Check(args) => return check::run(args).await,
        Command::List { json } => list(json)?,
        Command::Serve(args) => serve::run(args).await?,
        Command::Relay(args) => relay::run(args).await?,
        Command::Build(args) => return Err(relay::build(&args)),
        Command::Train(args) => train::run(args).await?,
    }
    Ok(Outcome::Answered)
}

fn list(json: bool) -> io::Result<()> {
    let agents = Builtin::list().iter();
    if json {
        let agents = agents
            .map(|agent| json!({"name": agent.name, "summary": agent.summary, "options": agent.options}));
        return output::write_json(io::stdout(), &agents.collect::<Vec<_>>());
    }
    let rows =
        agents.map(|agent| vec![agent.name.to_owned(), agent.summary.to_owned(), agent.options.join(", ")]);
    output::print(&[
        output::table(["agent", "chooses", "options"], [], rows),
        "Options follow a colon, as in knn:k=5,data=games.csv".to_owned(),
    ])
}
