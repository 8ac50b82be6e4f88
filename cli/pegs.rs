//! `boneyard pegs`.

mod boards;
mod client;
mod colouring;
mod count;
mod drawing;
mod hint;
mod notation;
mod options;
mod paper;
mod problem;
mod proof;
mod serve;
mod solve;
mod status;
mod verify;

use boneyard_proto::Address;
use clap::Subcommand;

use crate::{
    access::Access,
    exit::{Outcome, wrong_usage},
};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    /// Print JSON instead of text
    #[arg(long, global = true, display_order = 100)]
    json: bool,
    /// Use the solver at this address, instead of starting one
    #[arg(long, global = true, value_name = "URL", display_order = 101)]
    solver: Option<Address>,
    #[command(flatten)]
    access: Access,
}

#[derive(Subcommand)]
enum Command {
    /// Find a solution, or a proof that there is none
    Solve(solve::Args),
    /// Recommend a jump, and say which jumps still win
    Hint(hint::Args),
    /// Count reachable positions, winning positions or solutions, exactly
    Count(count::Args),
    /// Check a solution, and name its first bad jump
    Verify(verify::Args),
    /// Run the peg paper's six searches, and print our table beside the paper's
    Paper(paper::Args),
    /// List the named boards and puzzles
    Boards(notation::NotationArgs),
    /// Serve the solver over gRPC
    Serve(serve::Args),
}

pub async fn run(Args { command, json, solver, access }: Args) -> anyhow::Result<Outcome> {
    if solver.is_none() && access.is_given() && !matches!(command, Command::Serve(_)) {
        return Err(wrong_usage("--token-file and --tls-ca are for the server that --solver names"));
    }
    let solver = solver.map(|address| access.to(&address)).transpose()?;
    let solver = solver.as_ref();
    match command {
        Command::Solve(args) => solve::run(args, solver, json).await,
        Command::Hint(args) => hint::run(args, solver, json).await,
        Command::Count(args) => count::run(args, solver, json).await,
        Command::Verify(args) => verify::run(args, solver, json).await,
        Command::Paper(args) => paper::run(args, solver, json).await,
        Command::Boards(args) => boards::run(args, solver, json).await,
        Command::Serve(_) if solver.is_some() => {
            Err(wrong_usage("`pegs serve` is a solver itself, and takes no --solver"))
        }
        Command::Serve(args) => serve::run(args, access.for_serving()?).await,
    }
}
