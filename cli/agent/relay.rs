//! `boneyard agent relay` and `agent build`, which only Boneyard itself runs.

use std::{io, time::Duration};

use anyhow::Context;
use boneyard_arena::{
    Launch,
    relay::{self, Protocol},
};

use crate::{roster, time};

#[derive(clap::Args)]
pub struct Args {
    what: String,
    #[arg(long, value_parser = time::parse)]
    start_time: Option<Duration>,
    #[arg(long)]
    sandboxed: bool,
}

pub async fn run(Args { what, start_time, sandboxed }: Args) -> anyhow::Result<()> {
    let (protocol, _) = Protocol::of(&what).context("the relay takes a cmd: or stdio: agent")?;
    let launch = start_time.into_iter().fold(roster::program(&what)?, Launch::with_start_time);
    Ok(relay::run(launch, protocol, sandboxed, io::stdout(), io::stderr()).await?)
}

#[derive(clap::Args)]
pub struct BuildArgs {
    line: String,
    #[arg(long)]
    sandboxed: bool,
}

/// It returns only if the build could not begin.
pub fn build(args: &BuildArgs) -> anyhow::Error {
    relay::build(&args.line, args.sandboxed).into()
}
