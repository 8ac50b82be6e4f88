//! `boneyard arena serve`.

use std::path::PathBuf;

use boneyard_arena::Arena;

use super::{Location, nats};
use crate::{
    exit::{Outcome, wrong_usage},
    roster, serve,
};

#[derive(clap::Args)]
#[group(id = "serve")]
pub struct Args {
    /// Where to listen; port 0 picks a free one
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:7700")]
    listen: String,
    /// A TOML file of agents that callers may enter by name, besides the built-ins
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Let callers enter agents by address, and so make this arena connect wherever they say
    #[arg(long)]
    allow_addresses: bool,
    #[command(flatten)]
    broker: nats::Args,
    #[command(flatten)]
    security: serve::Security,
}

pub async fn run(location: &Location, args: Args) -> anyhow::Result<Outcome> {
    if location.is_remote() {
        return Err(wrong_usage("`arena serve` is an arena itself, and takes no --arena"));
    }
    let mut roster = roster::for_callers(args.roster.as_deref())?;
    if args.allow_addresses {
        roster.allow_addresses();
    }
    let broker = args.broker.connect().await?;
    let arena = broker.into_iter().fold(Arena::new(location.open_store()?, roster), Arena::with_broker);
    let (listener, mut interrupts) =
        serve::listen(&args.listen, &args.security, location.access.token()?).await?;
    let arena = arena.lasting().await?;
    // Tournaments stop before the server does, so that their watchers hear of it.
    let stop = async {
        interrupts.next().await;
        arena.shut_down().await;
    };
    listener.serve(arena.service(), stop).await?;
    Ok(Outcome::Answered)
}
