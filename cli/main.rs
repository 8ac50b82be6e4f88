//! The `boneyard` command: arguments, tables and progress bars around the gRPC services.

mod access;
mod advice;
mod agent;
mod arena;
mod default_store;
mod exit;
mod input;
mod interrupts;
mod league;
mod logs;
mod monitoring;
mod output;
mod pegs;
mod port;
mod roster;
mod rules;
mod serve;
mod size;
mod submissions;
mod time;
mod user;
mod web;

use std::{
    hint::black_box,
    io::{self, Write},
    process::ExitCode,
};

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::runtime::{Builder, Runtime};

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
    /// Hold a standing contest, to which people submit version after version of their bots
    League(Box<league::Args>),
    /// Say who may call a server, and as what
    User(Box<user::Args>),
    /// Solve peg solitaire
    Pegs(pegs::Args),
    /// Serve pages to watch tournaments, replay matches, play an agent and solve pegs
    Web(Box<web::Args>),
    /// Print the script that completes these commands in a shell
    #[command(after_help = "For example: echo 'source <(boneyard completions bash)' >> ~/.bashrc")]
    Completions {
        #[arg(ignore_case = true)]
        shell: Shell,
    },
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    logs::start(cli.log_format);
    allow_more_files();
    exit::report(run(cli.command))
}

/// Each started agent takes some seven, and the usual soft limit is 256 or 1,024.
fn allow_more_files() {
    const ENOUGH: u64 = 1 << 16;
    let limit = getrlimit(Resource::Nofile);
    if limit.current.is_some_and(|current| current < ENOUGH) {
        let current = Some(limit.maximum.unwrap_or(ENOUGH).min(ENOUGH));
        // A lack of files is reported if it comes to one.
        let _ = setrlimit(Resource::Nofile, Rlimit { current, ..limit });
    }
}

/// glibc keeps up to twice the largest block that has been freed, and gives the rest back to the kernel. Without a large
/// one, each call's buffers would be mapped and zeroed afresh.
fn keep_freed_buffers() {
    drop(black_box(Vec::<u8>::with_capacity(8 << 20)));
}

fn run(command: Command) -> anyhow::Result<Outcome> {
    // An agent and a solver think on blocking threads; a second thread for their I/O only adds wake-ups.
    let one_thread = || Builder::new_current_thread().enable_all().build();
    match command {
        Command::Arena(args) => {
            keep_freed_buffers();
            Runtime::new()?.block_on(arena::run(*args))
        }
        Command::League(args) => Runtime::new()?.block_on(league::run(*args)),
        Command::User(args) => one_thread()?.block_on(user::run(*args)),
        Command::Agent(command) => one_thread()?.block_on(agent::run(command)),
        Command::Pegs(args) => one_thread()?.block_on(pegs::run(args)),
        Command::Web(args) => Runtime::new()?.block_on(web::run(*args)),
        Command::Completions { shell } => {
            // Gathered first, since the generator panics on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "boneyard", &mut script);
            io::stdout().write_all(&script)?;
            Ok(Outcome::Answered)
        }
    }
}
