//! Whether the pages are ready, when their arena is another process.

use std::error::Error;

use boneyard_proto::{
    Channel,
    metrics::Monitored,
    user::v1::{GetCallerRequest, user_service_client::UserServiceClient},
};
use tonic::Code;

/// The pages are ready while it answers.
pub struct RemoteArena(pub Channel);

#[tonic::async_trait]
impl Monitored for RemoteArena {
    /// A refusal is an answer. Only a status that arose on our side of the connection has a source.
    async fn obstacle(&self) -> Option<&'static str> {
        let status = UserServiceClient::new(self.0.clone()).get_caller(GetCallerRequest {}).await.err()?;
        (status.source().is_some() || status.code() == Code::Unavailable)
            .then_some("its arena does not answer")
    }
}
