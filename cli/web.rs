//! `boneyard web`.

use std::sync::Arc;

use boneyard_agents::{Agent, Builtin};
use boneyard_proto::{Address, Protocol, in_process};
use boneyard_solver::{Caps, Solver};
use boneyard_web::{RemoteArena, Site};

use crate::{
    arena::{Location, Offer},
    exit::{Outcome, wrong_usage},
    monitoring, output, serve,
};

/// It judges a whole match in a few seconds, while someone waits.
const ADVISER: &str = "expert:samples=600";

#[derive(clap::Args)]
#[group(id = "web")]
pub struct Args {
    /// Where to listen; port 0 picks a free one
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:7702")]
    listen: String,
    #[command(flatten)]
    monitoring: monitoring::Args,
    /// A name under which browsers reach these pages, besides the address; repeat it for more
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    /// Use the solver at this address, instead of starting one
    #[arg(long, value_name = "URL", display_order = 103)]
    solver: Option<Address>,
    #[command(flatten)]
    location: Location,
    #[command(flatten, next_help_heading = "Our own arena")]
    offer: Offer,
    #[command(flatten)]
    security: serve::Security,
}

pub async fn run(
    Args { listen, monitoring, allow_host, solver, location, offer, security }: Args,
) -> anyhow::Result<Outcome> {
    if location.is_remote() && offer.is_given() {
        return Err(wrong_usage(
            "--roster, --allow-addresses, --sandbox, --agent-memory, --nats, --submissions and --public belong to the `arena serve` that --arena names",
        ));
    }
    let calls_a_server = location.is_remote() || solver.is_some();
    let token = if calls_a_server { location.access.token()? } else { location.access.for_serving()? };
    let monitoring = monitoring.start("web").await?;
    let own_solver = Solver::new(Caps::default());
    let solver = match solver {
        Some(address) => location.access.to(&address)?.connect().await?,
        None => {
            monitoring.add(Arc::new(own_solver.clone()));
            in_process(own_solver.service())
        }
    };
    let remote = if offer.users { location.remote_for_users().await? } else { location.remote().await? };
    let (arena, own_arena) = match remote {
        Some(channel) => {
            monitoring.add(Arc::new(RemoteArena(channel.clone())));
            (channel, None)
        }
        None => {
            let arena = offer.arena(&location, &security).await?;
            let access = offer.access(&arena, token.clone()).await?;
            let arena = arena.lasting().await?;
            monitoring.add(Arc::new(arena.clone()));
            (arena.channel(access), Some(arena))
        }
    };
    let (listener, mut interrupts) =
        serve::listen_for_users(&listen, &security, token, offer.users, &monitoring, Protocol::Http).await?;
    output::note(&format!("Open {}://{}/ in a browser.", security.scheme(), listener.address()));

    let named = listen.rsplit_once(':').map(|(host, _)| host.to_owned());
    let adviser = in_process(Agent::from(Builtin::new(ADVISER)?).advice_service());
    let site = Site {
        arena,
        solver,
        adviser,
        has_users: offer.users,
        hosts: allow_host.into_iter().chain(named).collect(),
    };
    let stop = async {
        interrupts.next().await;
        own_solver.shut_down();
        if let Some(arena) = &own_arena {
            arena.shut_down().await;
        }
    };
    site.serve(listener, stop).await?;
    Ok(Outcome::Answered)
}
