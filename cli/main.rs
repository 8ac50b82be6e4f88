//! The `boneyard` command: arguments, tables and progress bars around the gRPC services.

mod access;
mod agent;
mod arena;
mod exit;
mod logs;
mod observation;
mod output;
mod pegs;
mod roster;
mod serve;
mod web;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::exit::Outcome;

/// A domino arena for agents in any language, and a peg solitaire solver, over gRPC.
#[derive(Parser)]
#[command(version, after_help = exit::HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// How to write logs to standard error; RUST_LOG chooses which
    #[arg(
        long,
        global = true,
        env = "BONEYARD_LOG_FORMAT",
        default_value = "text",
        value_name = "FORMAT",
        display_order = 120
    )]
    log_format: logs::Format,
}

#[derive(Subcommand)]
enum Command {
    /// Run domino tournaments, and read their results
    Arena(Box<arena::Args>),
    /// Write and check your own agent; list, serve and train the built-in ones
    #[command(subcommand)]
    Agent(agent::Command),
    /// Solve peg solitaire
    Pegs(pegs::Args),
    /// Serve pages to watch tournaments, replay matches, play an agent and solve pegs
    Web(Box<web::Args>),
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    logs::start(cli.log_format);
    exit::report(run(cli.command))
}

fn run(command: Command) -> anyhow::Result<Outcome> {
    let mut runtime = match command {
        // Both think on blocking threads; a second thread for their I/O only adds wake-ups.
        Command::Agent(_) | Command::Pegs(_) => tokio::runtime::Builder::new_current_thread(),
        Command::Arena(_) | Command::Web(_) => tokio::runtime::Builder::new_multi_thread(),
    };
    runtime.enable_all().build()?.block_on(async {
        match command {
            Command::Arena(args) => arena::run(*args).await,
            Command::Agent(command) => agent::run(command).await,
            Command::Pegs(args) => pegs::run(args).await,
            Command::Web(args) => web::run(*args).await,
        }
    })
}
