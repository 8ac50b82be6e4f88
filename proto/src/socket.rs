//! gRPC over one socket that a process was started with, so that nobody listens and nobody dials.

use std::{convert::Infallible, future, io};

use hyper_util::rt::TokioIo;
use tokio::net::UnixStream;
use tokio_stream::StreamExt;
use tonic::{
    service::interceptor::InterceptedService,
    transport::{Endpoint, Server},
};

use crate::{
    channel::Channel,
    server::{GrpcService, MAX_FRAME},
    token::Bearer,
    transport::Transport,
};

/// Serves two services to the one caller at the other end. It never returns but for an error.
pub async fn serve_socket(
    first: impl GrpcService,
    second: impl GrpcService,
    socket: UnixStream,
) -> io::Result<()> {
    let incoming = tokio_stream::once(Ok::<_, Infallible>(socket)).chain(tokio_stream::pending());
    let server = Server::builder().max_frame_size(MAX_FRAME).add_service(first).add_service(second);
    server.serve_with_incoming(incoming).await.map_err(io::Error::other)
}

/// The caller's end. Once the socket closes, every call fails.
pub fn over_socket(socket: UnixStream) -> Channel {
    let mut unused = Some(TokioIo::new(socket));
    let connector = tower::service_fn(move |_| {
        future::ready(unused.take().ok_or_else(|| io::Error::other("its connection has closed")))
    });
    let channel = Endpoint::from_static("http://socket").connect_with_connector_lazy(connector);
    InterceptedService::new(Transport(channel), Bearer(None))
}
