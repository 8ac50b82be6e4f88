//! `boneyard agent`.

mod check;
mod data_set;
mod hint;
mod new;
mod relay;
mod serve;
mod train;

use std::io;

use boneyard_agents::{Builtin, Listing};
use boneyard_dominoes::Rules;
use clap::Subcommand;
use serde_json::json;

use crate::{exit::Outcome, output, rules::any_of};

#[derive(Subcommand)]
pub enum Command {
    /// Write a working agent project: a plain script, or a gRPC server in Python, TypeScript, C++, Go or Java
    New(new::Args),
    /// Try an agent on ordinary and rare positions, and print each failure with its position
    Check(check::Args),
    /// Give each move of a position from a real table its chance of winning
    Hint(hint::Args),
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
        Command::Hint(args) => hint::run(args).await?,
        Command::List { json } => list(json)?,
        Command::Serve(args) => serve::run(args).await?,
        Command::Relay(args) => relay::run(args).await?,
        Command::Build(args) => return Err(relay::build(&args)),
        Command::Train(args) => train::run(args).await?,
    }
    Ok(Outcome::Answered)
}

fn list(json: bool) -> anyhow::Result<()> {
    let (mut objects, mut rows, mut remarks) = (Vec::new(), Vec::new(), Vec::new());
    for &Listing { name, summary, options, .. } in Builtin::list() {
        let agent = Builtin::new(name)?;
        let plays = |rules: &Rules| agent.strategy().plays(rules);
        let rule_sets: Vec<&str> = Rules::ALL.iter().filter(|rules| plays(rules)).map(Rules::name).collect();
        if rule_sets.len() < Rules::ALL.len() {
            remarks.push(format!(", but {name} does not play {}", any_of(|rules| !plays(rules))));
        }
        objects.push(json!({"name": name, "summary": summary, "options": options, "rule_sets": rule_sets}));
        rows.push(vec![name.to_owned(), summary.to_owned(), options.join(", ")]);
    }
    if json {
        return Ok(output::write_json(io::stdout(), &objects)?);
    }
    Ok(output::print(&[
        output::fitted_table(["agent", "chooses", "options"], [], rows, 1),
        "Options follow a colon, as in knn:k=5,data=games.csv".to_owned(),
        format!("They play every rule set{}.", remarks.concat()),
    ])?)
}
