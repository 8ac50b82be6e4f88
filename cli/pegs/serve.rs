//! `boneyard pegs serve`.

use std::{num::NonZero, sync::Arc, time::Duration};

use boneyard_proto::{Origin, Token};
use boneyard_solver::{Caps, Solver};

use super::options::threads;
use crate::{
    exit::{Outcome, wrong_usage},
    monitoring, serve, time,
};

#[derive(clap::Args)]
pub struct Args {
    /// Where to listen; port 0 picks a free one
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:7701")]
    listen: String,
    #[command(flatten)]
    monitoring: monitoring::Args,
    /// Answer gRPC-Web calls from pages of this origin, such as https://example.org, or of any with '*'
    #[arg(long, value_name = "ORIGIN")]
    allow_origin: Vec<Origin>,
    /// The longest that a call may take [default: 1h]
    #[arg(long, value_name = "DURATION", value_parser = time::parse)]
    max_deadline: Option<Duration>,
    /// The most memory for the tables of all searches and the cache together [default: 4GiB]
    #[arg(long, value_name = "SIZE", value_parser = crate::size::parse)]
    max_memory: Option<u64>,
    /// The most memory for the tables of one search [default: half of --max-memory]
    #[arg(long, value_name = "SIZE", value_parser = crate::size::parse)]
    max_search_memory: Option<u64>,
    /// How many searches run at once; other calls wait [default: the cores]
    #[arg(long, value_name = "N")]
    searches: Option<NonZero<usize>>,
    /// The most threads for one search [default: the cores]
    #[arg(long, value_name = "N", value_parser = threads())]
    threads: Option<u32>,
    #[command(flatten)]
    security: serve::Security,
}

pub async fn run(args: Args, token: Option<Token>) -> anyhow::Result<Outcome> {
    let mut caps = Caps::default();
    caps.deadline = args.max_deadline.unwrap_or(caps.deadline);
    caps.memory = args.max_memory.unwrap_or(caps.memory);
    caps.search_memory = args.max_search_memory.unwrap_or(caps.memory / 2);
    caps.searches = args.searches.unwrap_or(caps.searches);
    caps.threads = args.threads.and_then(|count| NonZero::new(count as usize)).unwrap_or(caps.threads);
    if caps.deadline.is_zero() {
        return Err(wrong_usage("--max-deadline must be longer than zero"));
    }
    let (monitoring, solver) = (args.monitoring.start("solver").await?, Solver::new(caps));
    monitoring.add(Arc::new(solver.clone()));
    let (listener, mut interrupts) = serve::listen(&args.listen, &args.security, token, &monitoring).await?;
    // Searches stop before the server does, so that their callers hear of it.
    let stop = async {
        interrupts.next().await;
        solver.shut_down();
    };
    listener.allow_origins(args.allow_origin).serve(solver.service(), stop).await?;
    Ok(Outcome::Answered)
}
