//! The Agent and Advice services that pass calls on, unchanged, to an agent that it starts.

use std::{io::Write, sync::Arc, time::Duration};

use boneyard_proto::{
    advice::v1::{
        AdviseRequest, AdviseResponse,
        advice_service_server::{AdviceService, AdviceServiceServer},
    },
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

type Slot = OwnedMutexGuard<Option<Connection>>;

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

    /// The Agent service.
    pub fn service(&self) -> AgentServiceServer<Self> {
        AgentServiceServer::new(self.clone())
    }

    /// The Advice service. An agent that has none refuses its calls itself.
    pub fn advice_service(&self) -> AdviceServiceServer<Self> {
        AdviceServiceServer::new(self.clone())
    }

    /// Waits for the turn, with the agent running. A start goes on even if the caller leaves, since it may take longer than any call.
    async fn turn(&self) -> Result<Slot, Status> {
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

    async fn take_connection(&self) -> Result<(Slot, Connection), Status> {
        let mut slot = self.turn().await?;
        let connection = slot.take().ok_or_else(|| Status::unavailable("it is starting"))?;
        Ok((slot, connection))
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
        let (slot, connection) = self.take_connection().await?;
        let answer = connection.send(request.get_ref(), time_limit(&request)).await.0;
        pass_back(answer, connection, slot).await
    }
}

#[tonic::async_trait]
impl AdviceService for Forwarder {
    async fn advise(&self, request: Request<AdviseRequest>) -> Result<Response<AdviseResponse>, Status> {
        let (slot, connection) = self.take_connection().await?;
        let answer = connection.advise(request.get_ref(), time_limit(&request)).await;
        pass_back(answer, connection, slot).await
    }
}

/// The agent's answer for our caller. The connection goes back in its slot, unless the call broke it or ran out of time.
async fn pass_back<T>(
    answer: Result<T, Option<Status>>,
    connection: Connection,
    mut slot: Slot,
) -> Result<Response<T>, Status> {
    match answer {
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

fn time_limit<T>(request: &Request<T>) -> Duration {
    let longest = *limits::MOVE_TIME.end();
    stated_limit(request).map_or(longest, |limit| limit.min(longest))
}

/// The call's `grpc-timeout`, which is up to eight digits and a unit.
fn stated_limit<T>(request: &Request<T>) -> Option<Duration> {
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
    Some(Duration::from_nanos(count.parse::<u64>().ok()?.saturating_mul(nanos)))
}
