//! The Agent service, around any strategy.

use std::sync::Arc;

use boneyard_dominoes::{Observation, Rules};
use boneyard_proto::{
    agent::v1::{
        DecideRequest, DecideResponse, Decision, DescribeRequest, DescribeResponse,
        agent_service_server::{AgentService, AgentServiceServer},
        decision::Answer,
    },
    dominoes::v1 as pb,
    status::invalid,
};
use tonic::{Request, Response, Status};

use crate::{Builtin, Strategy};

/// A strategy with a name and a version, ready to be served.
pub struct Agent {
    description: DescribeResponse,
    strategy: Arc<dyn Strategy>,
}

impl Agent {
    /// An agent that claims every rule set, and takes batches of any size.
    pub fn new(name: &str, version: &str, strategy: Arc<dyn Strategy>) -> Self {
        let description = DescribeResponse {
            name: name.to_owned(),
            version: match strategy.fingerprint() {
                Some(fingerprint) => format!("{version}+{fingerprint}"),
                None => version.to_owned(),
            },
            rule_sets: Rules::ALL.iter().map(|rules| rules.name().to_owned()).collect(),
            max_batch: 0,
        };
        Self { description, strategy }
    }

    /// The gRPC service, for [`Listener::serve`](boneyard_proto::Listener::serve).
    pub fn into_service(self) -> AgentServiceServer<Self> {
        AgentServiceServer::new(self)
    }
}

impl From<Builtin> for Agent {
    fn from(builtin: Builtin) -> Self {
        Self::new(&builtin.text, env!("CARGO_PKG_VERSION"), builtin.strategy)
    }
}

#[tonic::async_trait]
impl AgentService for Agent {
    async fn describe(&self, _: Request<DescribeRequest>) -> Result<Response<DescribeResponse>, Status> {
        Ok(Response::new(self.description.clone()))
    }

    async fn decide(&self, request: Request<DecideRequest>) -> Result<Response<DecideResponse>, Status> {
        let (strategy, batch) = (self.strategy.clone(), request.into_inner());
        // Thinking stays off the runtime, which must go on answering health checks and cancels.
        let thinking = tokio::task::spawn_blocking(move || batch.map(|wire| decide(&*strategy, wire)));
        let decisions = thinking.await.map_err(|panic| Status::internal(panic.to_string()))?;
        let decisions = decisions.map_err(|error| invalid("observations", error))?;
        Ok(Response::new(DecideResponse { decisions }))
    }
}

fn decide(strategy: &dyn Strategy, wire: &pb::Observation) -> Decision {
    let answer = match Observation::try_from(wire) {
        Ok(seen) => Answer::MoveIndex(strategy.choose(&seen).try_into().unwrap_or(u32::MAX)),
        Err(error) => Answer::Error(format!("impossible observation: {error}")),
    };
    Decision { answer: Some(answer) }
}
