//! `boneyard arena serve`.

use std::{path::PathBuf, sync::Arc};

use boneyard_arena::{Access, Arena};
use boneyard_proto::{
    Protocol, Token,
    user::v1::{GetCallerRequest, user_service_client::UserServiceClient},
};
use tonic::{Code, Request};

use super::{location::Location, nats, reloading};
use crate::{
    exit::{Outcome, wrong_usage},
    monitoring, output, roster, serve, submissions,
};

#[derive(clap::Args)]
#[group(id = "serve")]
pub struct Args {
    /// Where to listen; port 0 picks a free one
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:7700")]
    listen: String,
    #[command(flatten)]
    monitoring: monitoring::Args,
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
    #[command(flatten)]
    submissions: submissions::Args,
    /// Let the store's users call, each in their role; `boneyard user add` makes one
    #[arg(long, help_heading = "Access")]
    pub users: bool,
    /// Let a caller without a token read tables and replays
    #[arg(long, requires = "users", help_heading = "Access")]
    public: bool,
}

impl Offer {
    /// Whether it has what only an arena of our own can use.
    pub fn is_given(&self) -> bool {
        self.roster.is_some()
            || self.allow_addresses
            || self.limits.given_flag().is_some()
            || self.broker.nats.is_some()
            || self.submissions.submissions
            || self.public
    }

    /// A user's token may be left in the environment. As the server's own it would make them an admin, whom no removal ends.
    pub async fn access(&self, arena: &Arena, token: Option<Token>) -> anyhow::Result<Access> {
        let for_users = Access { token: None, has_users: self.users, is_public: self.public };
        let Some(own) = token.as_ref().filter(|_| self.users) else {
            return Ok(Access { token, ..for_users });
        };
        let mut request = Request::new(GetCallerRequest {});
        own.add_to(&mut request);
        match UserServiceClient::new(arena.channel(for_users.clone())).get_caller(request).await {
            Ok(answer) => {
                let name = answer.into_inner().user.unwrap_or_default().name;
                output::note(&format!(
                    "The token is that of the user {name:?}, so the server has none of its own."
                ));
                Ok(for_users)
            }
            Err(status) if status.code() == Code::Unauthenticated => Ok(Access { token, ..for_users }),
            Err(status) => Err(status.into()),
        }
    }

    pub async fn arena(&self, location: &Location, security: &serve::Security) -> anyhow::Result<Arena> {
        let secrets = [location.secrets(), security.secrets(), self.broker.secrets()].concat();
        let mut roster = reloading::roster(self.roster.clone(), self.limits.keeping(secrets.clone()))?;
        if self.allow_addresses {
            roster.allow_addresses();
        }
        let broker = self.broker.connect().await?;
        let store = location.open_store()?;
        let builds = self.submissions.builds(&store.builds_folder(), secrets)?;
        let arena = broker.into_iter().fold(Arena::new(store, roster), Arena::with_broker);
        Ok(builds.into_iter().fold(arena, Arena::with_builds))
    }
}

pub async fn run(location: &Location, args: Args) -> anyhow::Result<Outcome> {
    if location.is_remote() {
        return Err(wrong_usage("`arena serve` is an arena itself, and takes no --arena"));
    }
    let token = location.access.for_serving()?;
    let monitoring = args.monitoring.start("arena").await?;
    let arena = args.offer.arena(location, &args.security).await?;
    monitoring.add(Arc::new(arena.clone()));
    let access = args.offer.access(&arena, token.clone()).await?;
    let (listener, mut interrupts) = serve::listen_for_users(
        &args.listen,
        &args.security,
        token,
        args.offer.users,
        &monitoring,
        Protocol::Grpc,
    )
    .await?;
    let arena = arena.lasting().await?;
    // Tournaments stop before the server does, so that their watchers hear of it.
    let stop = async {
        interrupts.next().await;
        arena.shut_down().await;
    };
    arena.serve(listener, access, stop).await?;
    Ok(Outcome::Answered)
}
