//! The relay as a process that an arena has started.

use std::{
    future,
    io::{self, Write},
    os::{fd::AsFd, unix::net::UnixStream},
    sync::Arc,
};

use boneyard_proto::{
    GrpcService, Listener, advice::v1::advice_service_server::AdviceServiceServer,
    agent::v1::agent_service_server::AgentServiceServer, serve_socket,
};

use super::{forwarder::Forwarder, lines::LineAgent};
use crate::agent::{
    launch::{Launch, Protocol},
    process::LISTENING,
};

const SHARE: &str = ". Its sandbox has only its folder and the system's programs; `share` adds paths";

/// Starts a program, and serves it until we are killed: over our standard input if that is a socket, and otherwise on a port.
/// `report` gets one line, which says where we listen or why the program did not start. `log` gets what the program prints.
pub async fn run(
    launch: Launch,
    protocol: Protocol,
    is_sandboxed: bool,
    mut report: impl Write,
    log: impl Write + Send + 'static,
) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    if is_sandboxed {
        super::confinement::apply()?;
    }
    let problem = match protocol {
        Protocol::Stdio => match LineAgent::start(&launch).await {
            Ok(agent) => {
                let agent = Arc::new(agent);
                let advice = AdviceServiceServer::from_arc(agent.clone());
                return serve(AgentServiceServer::from_arc(agent), advice, report).await;
            }
            Err(problem) => problem,
        },
        Protocol::Grpc => match Forwarder::start(launch, log).await {
            Ok(agent) => return serve(agent.service(), agent.advice_service(), report).await,
            Err(problem) => problem,
        },
    };
    let is_missing = problem.starts_with("cannot run") && !problem.contains("make it executable");
    let advice = if is_sandboxed && is_missing { SHARE } else { "" };
    writeln!(report, "{}{advice}", problem.replace('\n', " "))
}

async fn serve(agent: impl GrpcService, advice: impl GrpcService, mut report: impl Write) -> io::Result<()> {
    let input = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    if input.local_addr().is_err() {
        let listener = Listener::bind("127.0.0.1:0").await?;
        writeln!(report, "{LISTENING}{}", listener.address())?;
        return listener.serve_both(agent, advice, future::pending()).await;
    }
    input.set_nonblocking(true)?;
    writeln!(report, "{LISTENING}its socket")?;
    serve_socket(agent, advice, input.try_into()?).await
}
