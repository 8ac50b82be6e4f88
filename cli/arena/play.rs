//! Starting or resuming a tournament, and following it to its end.

use std::time::Duration;

use anyhow::bail;
use boneyard_proto::arena::v1::{CreateTournamentRequest, RunOptions, Tournament, TournamentState};
use tokio::time::sleep;

use super::{Client, Location, nats, notes, progress::follow};
use crate::{
    exit::wrong_usage,
    interrupts::Interrupts,
    output,
    roster::{self, AgentArg, AgentOptions, TournamentFile},
    time,
};

/// How long Ctrl-C waits for another process's arena to stop the tournament.
const CANCEL_TIME: Duration = Duration::from_secs(5);

/// What decides a new tournament's results.
#[derive(clap::Args)]
pub struct Options {
    /// The matches in each pairing [default: 1000, and at most 50000 in `compare`]
    #[arg(long, value_name = "N")]
    pub matches: Option<u32>,
    /// A whole number from which all deals follow [default: 128 random bits]
    #[arg(long, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    seed: Option<String>,
    /// The time limit of each call to an agent, such as 250ms [default: 5s]
    #[arg(long, value_name = "DURATION", value_parser = time::parse)]
    move_time: Option<Duration>,
    /// Any text that is new for each tournament; a command that repeats it creates no second one
    #[arg(long, value_name = "TEXT")]
    request_id: Option<String>,
    #[command(flatten)]
    run: RunArgs,
}

/// How one run goes.
#[derive(clap::Args)]
pub struct RunArgs {
    /// Stop after this long, such as 8h; `arena resume` plays the rest
    #[arg(long, value_name = "DURATION", value_parser = time::parse)]
    deadline: Option<Duration>,
    /// Withdraw an agent that has been unreachable for this long [default: 30s]
    #[arg(long, value_name = "DURATION", value_parser = time::parse)]
    withdraw_after: Option<Duration>,
    /// The most observations in one call; it changes no result [default: 4096]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_batch: Option<u32>,
    /// How many ranges of matches are in play at once; it changes no result [default: to suit the machine, or the workers]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    concurrency: Option<u32>,
    #[command(flatten)]
    agents: AgentOptions,
    #[command(flatten)]
    broker: nats::Args,
}

impl Options {
    /// What the command line leaves open comes from the file.
    pub fn or(mut self, file: &TournamentFile) -> Self {
        self.matches = self.matches.or(file.matches);
        self.seed = self.seed.or(file.seed.clone());
        self.move_time = self.move_time.or(file.move_time);
        self.run.deadline = self.run.deadline.or(file.deadline);
        self.run.withdraw_after = self.run.withdraw_after.or(file.withdraw_after);
        self
    }
}

impl RunArgs {
    fn options(&self) -> RunOptions {
        RunOptions {
            max_batch: self.max_batch.unwrap_or_default(),
            concurrency: self.concurrency.unwrap_or_default(),
            deadline: time::to_wire(self.deadline),
            withdraw_after: time::to_wire(self.withdraw_after),
        }
    }

    fn agent_options(&self, location: &Location) -> anyhow::Result<AgentOptions> {
        if let Some(flag) = self.agents.given_flag().filter(|_| location.is_remote()) {
            return Err(wrong_usage(format_args!(
                "--arena takes no {flag}; put the agent in that arena's --roster"
            )));
        }
        if location.is_remote() && self.broker.nats.is_some() {
            return Err(wrong_usage("--arena takes no --nats; give it to that arena's `serve`"));
        }
        if self.broker.nats.is_some() && self.agents.replicas.is_some() {
            return Err(wrong_usage("with --nats, each worker's --roster says how many replicas it starts"));
        }
        let mut options = self.agents.clone();
        options.has_workers = self.broker.nats.is_some();
        options.tls_ca = location.access.tls_ca.clone();
        options.secrets = [location.secrets(), self.broker.secrets()].concat();
        Ok(options)
    }
}

/// Plays a new tournament, of the kind that `base` describes.
pub async fn create(
    location: &Location,
    agents: &[AgentArg],
    file: &TournamentFile,
    options: Options,
    base: CreateTournamentRequest,
) -> anyhow::Result<Tournament> {
    let given = options.run.agent_options(location)?;
    // Another arena or a worker has its own roster, so it is told what an agent is, and ours what we call it.
    let listed = file.agents.iter().map(|listed| {
        match location.is_remote() || given.leaves_to_workers(&listed.agent) {
            true => listed.for_another_roster(),
            false => Ok(AgentArg::unnamed(listed.key())),
        }
    });
    let all = listed.chain(agents.iter().cloned().map(Ok)).collect::<anyhow::Result<Vec<_>>>()?;
    if let Some(limit) = given.limits.given_flag().or(file.limiting_key()) {
        if location.is_remote() || all.iter().any(|agent| given.leaves_to_workers(&agent.what)) {
            return Err(wrong_usage(format_args!(
                "{limit} holds only for agents that are started here; give it to the arena or the workers that start these"
            )));
        }
        if given.has_workers {
            output::note(&format!("Each worker holds its agents to its own {limit}, not to this one."));
        }
    }
    let request = CreateTournamentRequest {
        entries: all.iter().map(AgentArg::entry).collect(),
        matches_per_pairing: options.matches.unwrap_or(boneyard_arena::paper::MATCHES),
        seed: options.seed.unwrap_or_default(),
        move_time: time::to_wire(options.move_time),
        options: Some(options.run.options()),
        request_id: options.request_id.unwrap_or_default(),
        ..base
    };
    let client = if location.is_remote() {
        all.iter().try_for_each(AgentArg::check_remote)?;
        Client::for_reading(location).await?
    } else {
        let roster = roster::for_command_line(agents, file, &given)?;
        Client::for_playing(location, roster, options.run.broker.connect().await?)?
    };
    play(client, async |client| client.create(request).await).await
}

pub async fn resume(location: &Location, id: u64, run: RunArgs) -> anyhow::Result<Tournament> {
    let (options, given) = (run.options(), run.agent_options(location)?);
    let mut client = Client::for_reading(location).await?;
    let stored = client.tournament(id).await?;
    if stored.state() == TournamentState::Complete {
        return Ok(stored);
    }
    if !location.is_remote() {
        let recipes = location.open_store()?.recipes(id).await?;
        let roster = roster::for_resuming(recipes, &given)?;
        client = Client::for_playing(location, roster, run.broker.connect().await?)?;
    }
    play(client, async |client| client.resume(id, options).await).await
}

/// Ctrl-C cancels the tournament, and then this returns what was played.
async fn play(
    mut client: Client,
    start: impl AsyncFnOnce(&mut Client) -> anyhow::Result<Tournament>,
) -> anyhow::Result<Tournament> {
    let played = async {
        let mut interrupts = Interrupts::catch()?;
        let started = tokio::select! {
            started = start(&mut client) => started?,
            () = interrupts.next() => bail!("interrupted while the agents were starting"),
        };
        notes::on_agents(&started, None).iter().for_each(|note| output::note(note));
        tokio::select! {
            ended = follow(&mut client, &started) => return ended,
            () = interrupts.next() => {}
        }
        let silent = async {
            sleep(CANCEL_TIME).await;
            bail!("the arena did not answer within {CANCEL_TIME:?}; tournament {} may still be running", started.id)
        };
        let is_remote = client.is_remote();
        tokio::select! {
            cancelled = client.cancel(started.id) => cancelled,
            failure = silent, if is_remote => failure,
            () = interrupts.next() => bail!("interrupted again; tournament {} may still be running", started.id),
        }
    }
    .await;
    if let Some(logs) = played.as_ref().ok().and_then(|tournament| client.logs_of(tournament.id)) {
        output::note(&format!("What the agents printed is in {logs:?}."));
    }
    client.close().await;
    played
}
