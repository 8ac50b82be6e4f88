//! Whether the pages are ready, when their arena is another process.

use std::error::Error;

use boneyard_proto::{Channel, metrics::Monitored};
use tonic::Code;
use tonic_health::pb::{HealthCheckRequest, health_client::HealthClient};

/// The pages are ready while it answers.
pub struct RemoteArena(pub Channel);

#[tonic::async_trait]
impl Monitored for RemoteArena {
    /// A refusal is an answer. Only a status that arose on our side of the connection has a source.
    async fn obstacle(&self) -> Option<&'static str> {
        let status = HealthClient::new(self.0.clone()).check(HealthCheckRequest::default()).await.err()?;
        (status.source().is_some() || status.code() == Code::Unavailable)
            .then_some("its arena does not answer")
    }
}
