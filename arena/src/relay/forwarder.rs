//! An Agent service that passes calls on, unchanged, to an agent that it starts.

use std::{io::Write, sync::Arc, time::Duration};

use boneyard_proto::{
    agent::v1::{
        DecideRequest, DecideResponse, DescribeRequest, DescribeResponse,
        agent_service_server::{AgentService, AgentServiceServer},
    },
    status::{explain, shortened},
};
use tokio::sync::{Mutex, OwnedMutexGuard};
use tonic::{Request, Response, Status};

use crate::{
    agent::{
        connection::{Connection, is_broken},
        launch::Launch,
        log::Log,
        roster::{Endpoint, Source},
    },
    tournament::limits,
};

/// The agent gets one call at a time. After a crash, or a call that its caller gave up, it is started again.
#[derive(Clone)]
pub struct Forwarder {
    endpoint: Arc<Endpoint>,
    /// A call takes it out, so one that is dropped ends the agent.
    connection: Arc<Mutex<Option<Connection>>>,
    /// Empty while the agent is starting.
    description: Arc<parking_lot::Mutex<Option<DescribeResponse>>>,
}

impl Forwarder {
    /// `log` gets what the agent prints.
    pub async fn start(launch: Launch, log: impl Write + Send + 'static) -> Result<Self, String> {
        let endpoint = Endpoint {
            source: Source::Command(launch),
            log: Log::passed_on(Box::new(log)),
            turn: Arc::default(),
        };
        let connection = Connection::open(&endpoint).await.map_err(|problem| problem.to_string())?;
        Ok(Self {
            endpoint: Arc::new(endpoint),
            description: Arc::new(Some(connection.description.clone()).into()),
            connection: Arc::new(Some(connection).into()),
        })
    }

    /// The gRPC service.
    pub fn service(&self) -> AgentServiceServer<Self> {
        AgentServiceServer::new(self.clone())
    }

    /// Waits for the turn, with the agent running. A start goes on even if the caller leaves, since it may take longer than any call.
    async fn turn(&self) -> Result<OwnedMutexGuard<Option<Connection>>, Status> {
        let (mut slot, this) = (self.connection.clone().lock_owned().await, self.clone());
        if slot.is_some() {
            return Ok(slot);
        }
        self.description.lock().take();
        let start = tokio::spawn(async move {
            let opened = Connection::open(&this.endpoint).await;
            let connection = slot.insert(opened.map_err(|problem| Status::unavailable(shortened(problem)))?);
            *this.description.lock() = Some(connection.description.clone());
            Ok(slot)
        });
        start.await.map_err(|error| Status::internal(error.to_string()))?
    }
}

#[tonic::async_trait]
impl AgentService for Forwarder {
    async fn describe(&self, _: Request<DescribeRequest>) -> Result<Response<DescribeResponse>, Status> {
        // It need not wait behind another caller's moves.
        let is_in_a_call = self.connection.try_lock().is_err() && self.description.lock().is_some();
        let _turn = if is_in_a_call { None } else { Some(self.turn().await?) };
        self.description
            .lock()
            .clone()
            .map(Response::new)
            .ok_or_else(|| Status::unavailable("it is starting"))
    }

    async fn decide(&self, request: Request<DecideRequest>) -> Result<Response<DecideResponse>, Status> {
        let (mut slot, limit) =
            (self.turn().await?, time_limit(&request).unwrap_or(*limits::MOVE_TIME.end()));
        let connection = slot.take().ok_or_else(|| Status::unavailable("it is starting"))?;
        match connection.send(request.get_ref(), limit).await.0 {
            Err(Some(status)) if is_broken(&status) => {
                Err(Status::unavailable(shortened(explain(&status) + &connection.close().await)))
            }
            Err(None) => Err(Status::deadline_exceeded("no answer in time")),
            Err(Some(status)) => {
                *slot = Some(connection);
                Err(Status::new(status.code(), shortened(explain(&status))))
            }
            Ok(response) => {
                *slot = Some(connection);
                Ok(Response::new(response))
            }
        }
    }
}

/// The call's `grpc-timeout`, which is up to eight digits and a unit.
fn time_limit<T>(request: &Request<T>) -> Option<Duration> {
    let text = request.metadata().get("grpc-timeout")?.to_str().ok()?;
    let (count, unit) = text.split_at_checked(text.len().checked_sub(1)?)?;
    let nanos = match unit {
        "n" => 1,
        "u" => 1_000,
        "m" => 1_000_000,
        "S" => 1_000_000_000,
        "M" => 60_000_000_000,
        "H" => 3_600_000_000_000,
        _ => return None,
    };
    Some(Duration::from_nanos(count.parse::<u64>().ok()?.saturating_mul(nanos)).min(*limits::MOVE_TIME.end()))
}
