//! `boneyard agent`.

mod check;
mod data_set;
mod new;
mod train;

use std::{io, path::PathBuf};

use boneyard_agents::{Agent, Builtin};
use clap::Subcommand;
use serde_json::json;

use crate::{
    access,
    exit::{Outcome, wrong_usage},
    output, serve,
};

#[derive(Subcommand)]
pub enum Command {
    /// Write a working agent project in Python, TypeScript or C++
    New(new::Args),
    /// Try an agent on ordinary and rare positions, and print each failure with its position
    Check(check::Args),
    /// List the built-in agents and their options
    List {
        /// Print JSON instead of a table
        #[arg(long)]
        json: bool,
    },
    /// Serve a built-in agent over gRPC
    Serve {
        /// A built-in with its options, such as h1 or knn:k=5,data=FILE
        what: String,
        /// Where to listen; port 0 picks a free one
        #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:0")]
        listen: String,
        /// The bearer token that callers must send [default: $BONEYARD_TOKEN]
        #[arg(long, value_name = "FILE", help_heading = "Access")]
        token_file: Option<PathBuf>,
        #[command(flatten)]
        security: serve::Security,
    },
    /// Write K-NN data as CSV, from generated matches or a stored tournament
    Train(train::Args),
}

pub async fn run(command: Command) -> anyhow::Result<Outcome> {
    match command {
        Command::New(args) => new::run(args)?,
        Command::Check(args) => return check::run(args).await,
        Command::List { json } => list(json)?,
        Command::Serve { what, listen, token_file, security } => {
            let agent = Agent::from(Builtin::new(&what).map_err(wrong_usage)?);
            let (listener, mut interrupts) = serve::listen(
                &listen,
                &security,
                access::token(token_file.as_deref(), access::TOKEN_VARIABLE)?,
            )
            .await?;
            listener.serve(agent.service(), interrupts.next()).await?;
        }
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
