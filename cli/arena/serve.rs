//! `boneyard arena serve`.

use std::path::PathBuf;

use boneyard_arena::Arena;

use super::{location::Location, nats};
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
    #[command(flatten)]
    offer: Offer,
    #[command(flatten)]
    security: serve::Security,
}

/// What an arena lets its callers enter, and who plays their matches.
#[derive(clap::Args)]
pub struct Offer {
    /// A TOML file of agents that callers may enter by name, besides the built-ins
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Let callers enter agents by address, and so make this arena connect wherever they say
    #[arg(long)]
    allow_addresses: bool,
    #[command(flatten)]
    limits: roster::AgentLimits,
    #[command(flatten)]
    broker: nats::Args,
}

impl Offer {
    pub fn is_given(&self) -> bool {
        self.roster.is_some()
            || self.allow_addresses
            || self.limits.given_flag().is_some()
            || self.broker.nats.is_some()
    }

    pub async fn arena(&self, location: &Location, security: &serve::Security) -> anyhow::Result<Arena> {
        let secrets = [location.secrets(), security.secrets(), self.broker.secrets()].concat();
        let mut roster = roster::for_callers(self.roster.as_deref(), &self.limits.keeping(secrets))?;
        if self.allow_addresses {
            roster.allow_addresses();
        }
        let broker = self.broker.connect().await?;
        Ok(broker.into_iter().fold(Arena::new(location.open_store()?, roster), Arena::with_broker))
    }
}

pub async fn run(location: &Location, args: Args) -> anyhow::Result<Outcome> {
    if location.is_remote() {
        return Err(wrong_usage("`arena serve` is an arena itself, and takes no --arena"));
    }
    let token = location.access.for_serving()?;
    let arena = args.offer.arena(location, &args.security).await?;
    let (listener, mut interrupts) = serve::listen(&args.listen, &args.security, token).await?;
    let arena = arena.lasting().await?;
    // Tournaments stop before the server does, so that their watchers hear of it.
    let stop = async {
        interrupts.next().await;
        arena.shut_down().await;
    };
    listener.serve(arena.broadcasting_service(), stop).await?;
    Ok(Outcome::Answered)
}
