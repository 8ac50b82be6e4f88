//! The connection to NATS, and the life of a run's queue on it.

use std::{path::PathBuf, time::Duration};

use async_nats::{
    Client, ConnectErrorKind, ConnectOptions, Event, RequestErrorKind, ServerAddr,
    jetstream::{
        self,
        consumer::{PullConsumer, pull},
        context::AccountErrorKind,
        stream::{self, RetentionPolicy, StorageType},
    },
};
use futures_util::{TryStreamExt, future::join_all};
use percent_encoding::percent_decode_str;
use tokio::time::timeout;

use super::protocol::{CONSUMER, LEASE, RunId};

/// For a connection, and for each request.
const PATIENCE: Duration = Duration::from_secs(3);

/// How to reach a NATS server. All but the URL are optional.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct BrokerOptions {
    /// `nats://HOST:PORT` or `tls://HOST:PORT`, or several with commas between. A host may follow
    /// `USER:PASSWORD@`, `USER@` or `TOKEN@`.
    pub url: String,
    /// The password of the URL's user or, without one, the server's token.
    pub secret: Option<String>,
    /// The text of a `.creds` file.
    pub credentials: Option<String>,
    /// A PEM file of the authorities to trust, instead of the system's. With it, TLS is required.
    pub authority: Option<PathBuf>,
    /// The PEM files of our own certificate and key, for a server that verifies its clients.
    pub certificate: Option<(PathBuf, PathBuf)>,
}

/// A NATS server with JetStream. Clones share one connection, which is made again whenever it breaks.
#[derive(Clone, Debug)]
pub struct Broker {
    pub(super) client: Client,
    pub(super) jetstream: jetstream::Context,
}

/// Why a broker cannot be used. It quotes no secret.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BrokerError {
    /// The options make no sense.
    #[error("{0}")]
    BadOptions(String),
    /// It cannot be reached, refuses us, or has no JetStream.
    #[error("{0}")]
    Unusable(String),
}

impl Broker {
    /// Connects, and checks that JetStream is on. It gives up within seconds.
    pub async fn connect(options: BrokerOptions) -> Result<Self, BrokerError> {
        let servers: Option<Vec<ServerAddr>> =
            options.url.split(',').map(|url| url.trim().parse().ok()).collect();
        let servers = servers.filter(|servers| servers.iter().all(|server| !server.host().is_empty()));
        let bad_url =
            || BrokerError::BadOptions("a broker's URL is nats://HOST:PORT, or tls://HOST:PORT".into());
        let servers = servers.ok_or_else(bad_url)?;
        let addresses =
            servers.iter().map(|server| format!("{}:{}", server.host(), server.port())).collect::<Vec<_>>();
        let unusable = |problem: &str| {
            BrokerError::Unusable(format!("the broker at {} {problem}", addresses.join(", ")))
        };

        let connecting = connect_options(options, &servers[0])?.connect(servers.as_slice());
        let client = connecting.await.map_err(|error| match error.kind() {
            ConnectErrorKind::Authentication | ConnectErrorKind::AuthorizationViolation => {
                unusable("refused our credentials; give its user, token or .creds file")
            }
            _ => unusable(&format!(
                "cannot be reached: {error}. Is `nats-server -js` running there, and any certificate trusted?"
            )),
        })?;
        let mut jetstream = jetstream::new(client.clone());
        jetstream.set_timeout(PATIENCE);
        match jetstream.query_account().await.err().map(|error| error.kind()) {
            // `Other` is an answer that async-nats cannot read, which is what NATS 2.9 gives.
            None | Some(AccountErrorKind::Other) => Ok(Self { client, jetstream }),
            Some(AccountErrorKind::TimedOut) => {
                Err(unusable("did not answer about JetStream; may this user call $JS.API.>?"))
            }
            Some(_) => Err(unusable("has no JetStream for this account; start it as `nats-server -js`")),
        }
    }

    pub(super) async fn create_queue(&self, run: RunId) -> Result<PullConsumer, async_nats::Error> {
        let queue = stream::Config {
            name: run.stream(),
            subjects: vec![run.jobs()],
            retention: RetentionPolicy::WorkQueue,
            storage: StorageType::Memory,
            ..Default::default()
        };
        let workers = pull::Config {
            durable_name: Some(CONSUMER.to_owned()),
            ack_wait: LEASE,
            max_ack_pending: -1,
            ..Default::default()
        };
        Ok(self.jetstream.create_stream(queue).await?.create_consumer(workers).await?)
    }

    /// A queue that stays, because the broker is away, goes in a later [`sweep`](Self::sweep).
    pub(super) async fn delete_queue(&self, run: RunId) {
        let _ = timeout(PATIENCE, self.jetstream.delete_stream(run.stream())).await;
    }

    /// Deletes the queues of coordinators that were killed. One that was only cut off makes a new one.
    pub(super) async fn sweep(&self) {
        let names: Vec<String> = self.jetstream.stream_names().try_collect().await.unwrap_or_default();
        let sweep = async |run: RunId| {
            let answer = self.client.request(run.reports(), Default::default()).await;
            if answer.is_err_and(|error| error.kind() == RequestErrorKind::NoResponders) {
                self.delete_queue(run).await;
            }
        };
        let mut sweeps = Vec::new();
        for run in names.iter().filter_map(|name| RunId::of_stream(name)) {
            sweeps.push(sweep(run));
        }
        join_all(sweeps).await;
    }
}

fn connect_options(options: BrokerOptions, server: &ServerAddr) -> Result<ConnectOptions, BrokerError> {
    let mut connect = ConnectOptions::new()
        .name("boneyard")
        .connection_timeout(PATIENCE)
        .request_timeout(Some(PATIENCE))
        .ping_interval(LEASE / 2)
        .event_callback(|event| async move {
            match event {
                Event::Disconnected => tracing::warn!("the broker is away; waiting for it"),
                Event::ServerError(error) => tracing::warn!("the broker says: {error}"),
                _ => tracing::info!("the broker's connection: {event}"),
            }
        });
    // async-nats ignores what a URL has before its host.
    let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    connect = match (server.username().map(decoded), server.password().map(decoded).or(options.secret)) {
        (Some(user), Some(password)) => connect.user_and_password(user, password),
        (Some(token), None) | (None, Some(token)) => connect.token(token),
        (None, None) => connect,
    };
    if let Some(text) = options.credentials {
        let bad = |error| BrokerError::BadOptions(format!("the broker's .creds file is not one: {error}"));
        connect = connect.credentials(&text).map_err(bad)?;
    }
    if let Some(path) = options.authority {
        connect = connect.add_root_certificates(path).require_tls(true);
    }
    if let Some((certificate, key)) = options.certificate {
        connect = connect.add_client_certificate(certificate, key).require_tls(true);
    }
    Ok(connect)
}
