//! `boneyard agent serve`.

use std::{io, path::PathBuf, time::Duration};

use anyhow::anyhow;
use boneyard_agents::{Agent, Builtin};
use boneyard_arena::relay::Forwarder;
use boneyard_proto::{GrpcService, Token};

use crate::{
    access,
    exit::wrong_usage,
    monitoring::{self, Monitoring},
    roster::{self, AgentLimits, AgentOptions},
    serve, time,
};

#[derive(clap::Args)]
pub struct Args {
    /// A built-in with its options (h1, knn:k=5,data=FILE), a script ("stdio:python3 bot.py") or a gRPC server to start ("cmd:./bot")
    #[arg(value_name = "AGENT")]
    what: String,
    /// Where to listen; port 0 picks a free one
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:0")]
    listen: String,
    #[command(flatten)]
    monitoring: monitoring::Args,
    /// How long a command may take to print `ready` or `listening on` [default: 30s]
    #[arg(long, value_name = "DURATION", value_parser = time::parse)]
    start_time: Option<Duration>,
    #[command(flatten)]
    limits: AgentLimits,
    /// The bearer token that callers must send [default: $BONEYARD_TOKEN]
    #[arg(long, value_name = "FILE", help_heading = "Access")]
    token_file: Option<PathBuf>,
    #[command(flatten)]
    security: serve::Security,
}

pub async fn run(args: Args) -> anyhow::Result<()> {
    let token = access::token(args.token_file.as_deref(), access::TOKEN_VARIABLE)?;
    let secrets = args.security.secrets().into_iter().chain(args.token_file.clone()).collect();
    let options = AgentOptions { start_time: args.start_time, ..args.limits.keeping(secrets) };
    let monitoring = args.monitoring.start("agent").await?;
    if roster::is_command(&args.what) {
        let started = Forwarder::start(roster::launch(&args.what, &options)?, io::stderr()).await;
        let agent = started.map_err(|problem| anyhow!("the agent is not ready: {problem}"))?;
        return listen(agent.service(), agent.advice_service(), &args, token, &monitoring).await;
    }
    if let Some(flag) = options.given_flag() {
        return Err(wrong_usage(format_args!("{flag} is for a cmd: or stdio: agent")));
    }
    let agent = Agent::from(Builtin::new(&args.what).map_err(wrong_usage)?);
    listen(agent.service(), agent.advice_service(), &args, token, &monitoring).await
}

async fn listen(
    agent: impl GrpcService,
    advice: impl GrpcService,
    args: &Args,
    token: Option<Token>,
    monitoring: &Monitoring,
) -> anyhow::Result<()> {
    let (listener, mut interrupts) = serve::listen(&args.listen, &args.security, token, monitoring).await?;
    Ok(listener.serve_both(agent, advice, interrupts.next()).await?)
}
