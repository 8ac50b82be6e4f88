//! `boneyard arena worker`.

use std::{path::PathBuf, process};

use boneyard_arena::{Broker, Worker};
use directories::BaseDirs;

use super::{Location, nats, reloading};
use crate::{
    exit::{Outcome, wrong_usage},
    interrupts::Interrupts,
    monitoring,
    output::{self, plain},
    roster::{self, TournamentFile, needs_this_machine},
    submissions,
};

#[derive(clap::Args)]
#[group(id = "worker")]
pub struct Args {
    /// A TOML file of this machine's agents, which tournaments find by name; built-ins need no entry
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Connect to the agents' addresses that a tournament names
    #[arg(long)]
    allow_addresses: bool,
    /// What tables call this worker [default: HOST-PID]
    #[arg(long, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    name: Option<String>,
    /// How many ranges of matches it plays at once [default: twice the cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    concurrency: Option<u16>,
    /// Keep what its agents print in this folder
    #[arg(long, value_name = "DIR")]
    agent_logs: Option<PathBuf>,
    #[command(flatten)]
    monitoring: monitoring::Args,
    #[command(flatten)]
    limits: roster::AgentLimits,
    #[command(flatten)]
    broker: nats::Args,
    #[command(flatten)]
    submissions: submissions::Args,
    /// Where to build submissions [default: boneyard/builds in your cache folder]
    #[arg(long, value_name = "DIR", requires = "submissions", help_heading = "Leagues")]
    builds: Option<PathBuf>,
}

pub async fn run(location: &Location, args: Args) -> anyhow::Result<Outcome> {
    if location.is_given() {
        return Err(wrong_usage(
            "a worker has no store and calls no arena, so it takes no --db, --arena, --token-file or --tls-ca",
        ));
    }
    let file = args.roster.as_deref().map(TournamentFile::read).transpose()?.unwrap_or_default();
    if let Some(unnamed) = file.agents.iter().find(|listed| needs_this_machine(listed.key())) {
        let agent = &unnamed.agent;
        return Err(wrong_usage(format_args!(
            "tournaments find a worker's agents by name, so give {agent:?} a name"
        )));
    }
    let secrets: Vec<_> = args.broker.secrets().into_iter().chain(args.agent_logs.clone()).collect();
    let folder = args.builds.or_else(|| Some(BaseDirs::new()?.cache_dir().join("boneyard/builds")));
    if folder.is_none() && args.submissions.submissions {
        return Err(wrong_usage("there is no home folder to build submissions in; name one with --builds"));
    }
    let builds = args.submissions.builds(&folder.unwrap_or_default(), secrets.clone())?;
    let mut roster = reloading::roster(args.roster, args.limits.keeping(secrets))?;
    if args.allow_addresses {
        roster.allow_addresses();
    }
    let options = args.broker.options()?;
    let options =
        options.ok_or_else(|| wrong_usage("a worker needs --nats, such as --nats nats://127.0.0.1:4222"))?;
    let monitoring = args.monitoring.start("worker").await?;
    let mut interrupts = Interrupts::catch()?;
    let broker = tokio::select! {
        broker = Broker::wait_for(options) => broker.map_err(nats::explained)?,
        () = interrupts.next() => return Ok(Outcome::Answered),
    };
    let name =
        args.name.unwrap_or_else(|| format!("{}-{}", gethostname::gethostname().display(), process::id()));
    let mut worker = Worker::new(&name, broker, roster);
    worker = args.concurrency.map(usize::from).into_iter().fold(worker, Worker::with_concurrency);
    worker = args.agent_logs.into_iter().fold(worker, Worker::with_logs);

    worker = builds.into_iter().fold(worker, Worker::with_builds);
    monitoring.add(worker.monitored());
    monitoring.set_started()?;
    output::print(&[format!("working as {}", plain(&name))])?;
    worker.work(interrupts.next()).await?;
    Ok(Outcome::Answered)
}
