//! Serving services, with health and reflection beside them.

use std::{convert::Infallible, io, net::SocketAddr, time::Duration};

use hyper_util::rt::TokioIo;
use tokio::net::{TcpListener, ToSocketAddrs};
use tokio_stream::{StreamExt, wrappers::UnboundedReceiverStream};
use tokio_util::sync::CancellationToken;
use tonic::{
    body::Body,
    codegen::{BoxFuture, Service, http},
    server::NamedService,
    service::{InterceptorLayer, Routes, interceptor::InterceptedService},
    transport::{Endpoint, Error, Identity, Server, ServerTlsConfig, server::TcpIncoming},
};
use tonic_health::ServingStatus;
use tonic_web::GrpcWebLayer;
use tower::util::option_layer;

use crate::{
    browsers::{Origin, Origins},
    channel::Channel,
    served_calls::ServedCalls,
    status::root_cause,
    token::{Bearer, Gate, Token},
    transport::Transport,
};

/// How long calls in flight may take to finish once a server stops. A stream that its client
/// keeps open would otherwise hold the server for ever.
const GRACE: Duration = Duration::from_secs(2);

/// A client that has been silent for this long is pinged, and dropped if it stays silent as long
/// again. Its calls are then cancelled, as if it had closed the connection.
const KEEPALIVE: Duration = Duration::from_secs(10);

/// HTTP/2's default of 16 KiB would cut a large batch into several writes and wake-ups.
pub(crate) const MAX_FRAME: u32 = 1 << 20;

/// The bytes that an in-process connection buffers in each direction.
const PIPE_CAPACITY: usize = 256 * 1024;

/// A generated tonic server, such as `AgentServiceServer`.
pub trait GrpcService:
    Service<http::Request<Body>, Response = http::Response<Body>, Error = Infallible, Future: Send + 'static>
    + NamedService
    + Clone
    + Send
    + Sync
    + 'static
{
}

impl<S> GrpcService for S where
    S: Service<
            http::Request<Body>,
            Response = http::Response<Body>,
            Error = Infallible,
            Future: Send + 'static,
        > + NamedService
        + Clone
        + Send
        + Sync
        + 'static
{
}

/// A bound port. Connections wait on it from now on, so its address can be announced before
/// [`serve`](Self::serve) is called.
pub struct Listener {
    socket: TcpListener,
    address: SocketAddr,
    origins: Origins,
    token: Option<Token>,
    calls: Option<ServedCalls>,
    server: Server,
}

impl Listener {
    /// Binds `HOST:PORT`. Port 0 picks a free one.
    pub async fn bind(address: impl ToSocketAddrs) -> io::Result<Self> {
        let socket = TcpListener::bind(address).await?;
        let address = socket.local_addr()?;
        Ok(Self {
            socket,
            address,
            origins: Origins::default(),
            token: None,
            calls: None,
            server: Server::builder(),
        })
    }

    /// Refuses calls without this token. Health checks need none.
    pub fn require_token(self, token: Token) -> Self {
        Self { token: Some(token), ..self }
    }

    /// Speaks TLS alone, with this certificate chain and private key, both as PEM text.
    pub fn with_tls(self, certificate: &[u8], key: &[u8]) -> io::Result<Self> {
        let tls = ServerTlsConfig::new().identity(Identity::from_pem(certificate, key)).timeout(KEEPALIVE);
        let server =
            self.server.tls_config(tls).map_err(|error| io::Error::other(root_cause(&error).to_string()))?;
        Ok(Self { server, ..self })
    }

    /// Also answers gRPC-Web, over HTTP/1.1 too, for pages of these origins.
    pub fn allow_origins(self, origins: Vec<Origin>) -> Self {
        Self { origins: Origins(origins), ..self }
    }

    pub(crate) fn counted_in(self, calls: ServedCalls) -> Self {
        Self { calls: Some(calls), ..self }
    }

    /// The address that was bound.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves `service`, health and reflection until `stop` completes.
    pub async fn serve<S: GrpcService>(self, service: S, stop: impl Future<Output = ()>) -> io::Result<()> {
        self.serve_behind_token(Routes::new(service), &[S::NAME], stop).await
    }

    /// The same for two services, such as an agent and its advice.
    pub async fn serve_both<A: GrpcService, B: GrpcService>(
        self,
        first: A,
        second: B,
        stop: impl Future<Output = ()>,
    ) -> io::Result<()> {
        self.serve_behind_token(Routes::new(first).add_service(second), &[A::NAME, B::NAME], stop).await
    }

    async fn serve_behind_token(
        self,
        routes: Routes,
        names: &[&str],
        stop: impl Future<Output = ()>,
    ) -> io::Result<()> {
        let gate = InterceptorLayer::new(Gate(self.token.clone()));
        self.serve_all(routes, names, |routes| routes.into_axum_router().route_layer(gate).into(), stop).await
    }

    /// The same for the services in `routes`, which have these `names`. `guard` is given them and reflection,
    /// and alone decides who may call.
    #[doc(hidden)]
    pub async fn serve_all(
        self,
        routes: Routes,
        names: &[&str],
        guard: impl FnOnce(Routes) -> Routes,
        stop: impl Future<Output = ()>,
    ) -> io::Result<()> {
        let (health, health_service) = tonic_health::server::health_reporter();
        for name in names {
            health.set_service_status(name, ServingStatus::Serving).await;
        }
        let v1 = reflection(names).build_v1().map_err(io::Error::other)?;
        let v1alpha = reflection(names).build_v1alpha().map_err(io::Error::other)?;
        let routes = guard(routes.add_service(v1).add_service(v1alpha)).add_service(health_service);
        let accepts_http1 = !self.origins.0.is_empty();
        self.serve_routes(routes, accepts_http1, stop).await
    }

    /// The token that callers must show. [`serve_routes`](Self::serve_routes) leaves checking it to the routes.
    #[doc(hidden)]
    pub fn token(&self) -> Option<&Token> {
        self.token.as_ref()
    }

    #[doc(hidden)]
    pub async fn serve_routes(
        self,
        routes: Routes,
        accepts_http1: bool,
        stop: impl Future<Output = ()>,
    ) -> io::Result<()> {
        let stopping = CancellationToken::new();
        let server = self.server(routes, accepts_http1, stopping.clone());
        let patience = async {
            stop.await;
            stopping.cancel();
            tokio::time::sleep(GRACE).await;
        };
        tokio::select! {
            served = server => served.map_err(io::Error::other),
            () = patience => Ok(()),
        }
    }

    /// Boxed, so that it is compiled here, and not again for each caller.
    fn server(
        self,
        routes: Routes,
        accepts_http1: bool,
        stopping: CancellationToken,
    ) -> BoxFuture<(), Error> {
        let routes = self.calls.into_iter().fold(routes, |routes, calls| calls.counting(routes));
        // Without TCP_NODELAY each large batch stalls for some 40 ms.
        let incoming = TcpIncoming::from(self.socket).with_nodelay(Some(true));
        // HTTP/1.1 has no pings.
        let incoming = incoming.with_keepalive(Some(KEEPALIVE)).with_keepalive_interval(Some(KEEPALIVE));
        let for_browsers = (!self.origins.0.is_empty())
            .then(|| (self.origins.cors(), GrpcWebLayer::new(), InterceptorLayer::new(self.origins)));
        let server = self
            .server
            .max_frame_size(MAX_FRAME)
            .http2_keepalive_interval(Some(KEEPALIVE))
            .http2_keepalive_timeout(Some(KEEPALIVE))
            .accept_http1(accepts_http1)
            .layer(option_layer(for_browsers))
            .add_routes(routes)
            .serve_with_incoming_shutdown(incoming, stopping.cancelled_owned());
        Box::pin(server)
    }
}

/// Reflection that lists what this server serves, rather than every service in the contracts.
fn reflection(names: &[&str]) -> tonic_reflection::server::Builder<'static> {
    let builder = tonic_reflection::server::Builder::configure()
        .register_encoded_file_descriptor_set(crate::DESCRIPTORS)
        .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET);
    let names = names.iter().copied().chain([tonic_health::pb::health_server::SERVICE_NAME]);
    names.fold(builder, |builder, name| builder.with_service_name(name))
}

/// Serves `service` to the returned channel alone. It is real gRPC, but over memory, so no other
/// process can reach it. The server ends when the last clone of the channel is dropped.
pub fn in_process(service: impl GrpcService) -> Channel {
    in_process_routes(Routes::new(service))
}

/// The same for several services.
pub fn in_process_routes(routes: Routes) -> Channel {
    let (connections, incoming) = tokio::sync::mpsc::unbounded_channel();
    let incoming = UnboundedReceiverStream::new(incoming).map(Ok::<_, Infallible>);
    tokio::spawn(Server::builder().add_routes(routes).serve_with_incoming(incoming));

    let connector = tower::service_fn(move |_| {
        let (client, server) = tokio::io::duplex(PIPE_CAPACITY);
        let sent = connections.send(server).map_err(io::Error::other);
        std::future::ready(sent.map(|()| TokioIo::new(client)))
    });
    let channel = Endpoint::from_static("http://in-process").connect_with_connector_lazy(connector);
    InterceptedService::new(Transport(channel), Bearer(None))
}
