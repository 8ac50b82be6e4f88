//! The line to one agent: opening it, and single calls over it.

use std::{
    error::Error,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::Duration,
};

use boneyard_proto::{
    Address, Channel,
    agent::v1::{
        DecideRequest, Decision, DescribeRequest, DescribeResponse, agent_service_client::AgentServiceClient,
    },
    status::explain,
};
use tokio::time::{Instant, timeout};
use tonic::{Code, Request};

use super::{
    process::Process,
    roster::{Endpoint, Source},
};
use crate::tournament::{
    entrant::Identity,
    record::{Fault, FaultKind},
};

const DESCRIBE_TIME: Duration = Duration::from_secs(10);

/// An agent that has answered `Describe`, and its process if the arena started it.
pub(crate) struct Connection {
    client: AgentServiceClient<Channel>,
    process: Option<Process>,
    has_answered: AtomicBool,
    pub description: DescribeResponse,
}

impl Connection {
    pub async fn open(Endpoint { source, log, .. }: &Endpoint) -> Result<Self, String> {
        let (process, address) = match source {
            Source::Address(address) => (None, address.clone()),
            Source::Command(launch) => {
                let (process, address) = Process::start(launch, log).await?;
                (Some(process), address)
            }
        };
        match (describe(&address).await, process) {
            (Ok((client, description)), process) => {
                Ok(Self { client, process, has_answered: false.into(), description })
            }
            (Err(problem), Some(process)) => Err(problem + &process.stop().await),
            (Err(problem), None) => Err(problem),
        }
    }

    pub fn identity(&self) -> Identity {
        Identity::new(&self.description.name, &self.description.version)
    }

    /// Returns how its process ended and what it last printed, ready to append to a message.
    pub async fn close(self) -> String {
        match self.process {
            Some(process) => process.stop().await,
            None => String::new(),
        }
    }

    /// Makes one call. An error is what the call's failure would be, if one observation were to blame.
    pub async fn decide(&self, batch: DecideRequest, limit: Duration) -> Result<Vec<Decision>, Fault> {
        let asked = batch.len();
        let mut request = Request::new(batch);
        request.set_timeout(limit);
        let started = Instant::now();
        let status = match timeout(limit, self.client.clone().decide(request)).await {
            Ok(Ok(response)) => {
                self.has_answered.store(true, Relaxed);
                let decisions = response.into_inner().decisions;
                if decisions.len() != asked {
                    let detail = format!("gave {} decisions for a batch of {asked}", decisions.len());
                    return Err(Fault::new(FaultKind::Illegal, detail));
                }
                return Ok(decisions);
            }
            // An expired call ends with one of several codes, by a race, so only our clock can tell.
            Ok(Err(status)) if started.elapsed() < limit => status,
            _ => {
                let is_cold = self.process.is_some() && !self.has_answered.load(Relaxed);
                let advice = if is_cold {
                    ", in its first call; any loading belongs before `listening on`"
                } else {
                    ""
                };
                return Err(Fault::new(
                    FaultKind::Timeout,
                    format_args!("no answer within {limit:?}{advice}"),
                ));
            }
        };
        // Only a status that arose on our side of the connection has a source.
        let broke = status.source().is_some() || matches!(status.code(), Code::Unavailable | Code::Cancelled);
        Err(Fault::new(if broke { FaultKind::Crash } else { FaultKind::Error }, explain(&status)))
    }
}

async fn describe(address: &Address) -> Result<(AgentServiceClient<Channel>, DescribeResponse), String> {
    let mut client = AgentServiceClient::new(address.connect().await.map_err(|error| error.to_string())?);
    match timeout(DESCRIBE_TIME, client.describe(DescribeRequest {})).await {
        Ok(Ok(response)) => Ok((client, response.into_inner())),
        Ok(Err(status)) if status.code() == Code::Unimplemented => {
            Err(format!("the server at {address} is not an agent: it has no boneyard.agent.v1.AgentService"))
        }
        Ok(Err(status)) if status.code() == Code::Unauthenticated => Err(format!(
            "{address} refused the arena: {}; give its token with --agent-token-file or, if a file lists it, as token_file there",
            explain(&status)
        )),
        Ok(Err(status)) => Err(format!("the call to Describe at {address} failed: {}", explain(&status))),
        Err(_) => {
            Err(format!("{address} did not answer Describe within {DESCRIBE_TIME:?}; is it a gRPC agent?"))
        }
    }
}
