//! The connection to NATS.

use std::{error::Error, io, path::PathBuf, sync::Arc, time::Duration};

use async_nats::{
    Client, ConnectError, ConnectErrorKind, ConnectOptions, Event, Request, RequestErrorKind, ServerAddr,
    ServerError, Subject,
    connection::State,
    jetstream::{self, ErrorCode, context::AccountErrorKind},
};
use boneyard_proto::metrics::Scrape;
use parking_lot::Mutex;
use percent_encoding::percent_decode_str;
use prost::bytes::Bytes;
use tokio::time::sleep;

use super::protocol::BEAT;
use crate::agent::clock::timeout;

/// For a connection, and for each request.
pub(super) const PATIENCE: Duration = Duration::from_secs(3);
/// A node that hangs is left for another after three of these.
const PING_INTERVAL: Duration = Duration::from_secs(2);
/// The messages that may wait on one subject. More are dropped, and their senders try again.
const BACKLOG: usize = 256;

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
    denial: Denial,
}

/// The broker's last complaint that we lack a permission. The request that caused it only times out.
type Denial = Arc<Mutex<Option<String>>>;

/// Why a broker cannot be used. It quotes no secret.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BrokerError {
    /// The options make no sense.
    #[error("{0}")]
    BadOptions(String),
    /// Nothing answers there, for now.
    #[error("{0}")]
    Away(String),
    /// It refuses us, is not trusted, or has no JetStream.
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
        let described = |problem: &str| format!("the broker at {} {problem}", addresses.join(", "));
        let unusable = |problem: &str| BrokerError::Unusable(described(problem));

        let denial = Denial::default();
        let connecting = connect_options(options, &servers[0], denial.clone())?.connect(servers.as_slice());
        let client = connecting.await.map_err(|error| match error.kind() {
            ConnectErrorKind::Authentication | ConnectErrorKind::AuthorizationViolation => {
                unusable("refused our credentials; give its user, token or .creds file")
            }
            _ if may_pass(&error) => BrokerError::Away(described(&format!(
                "cannot be reached: {error}. Is `nats-server -js` running there?"
            ))),
            _ => unusable(&format!(
                "cannot be used: {error}. Is it a NATS server, and does each side trust the other's certificate?"
            )),
        })?;
        let mut jetstream = jetstream::new(client.clone());
        jetstream.set_timeout(PATIENCE);
        let problem = jetstream.query_account().await.err().map(|error| error.kind());
        let broker = Self { client, jetstream, denial };
        match problem {
            Some(AccountErrorKind::TimedOut) if broker.take_denial().is_some() => {
                Err(unusable("did not answer about JetStream; may this user call $JS.API.>?"))
            }
            // A cluster that is choosing its leader says so, or nothing. `Other` is an answer that
            // async-nats cannot read, which is what NATS 2.9 gives.
            Some(AccountErrorKind::JetStream(error))
                if error.error_code() == ErrorCode::CLUSTER_NOT_AVAILABLE =>
            {
                Ok(broker)
            }
            None | Some(AccountErrorKind::TimedOut | AccountErrorKind::Other) => Ok(broker),
            Some(_) => Err(unusable("has no JetStream for this account; start it as `nats-server -js`")),
        }
    }

    /// Like [`connect`](Self::connect), but it warns of a broker that is away, and waits for it.
    pub async fn wait_for(options: BrokerOptions) -> Result<Self, BrokerError> {
        let mut has_warned = false;
        loop {
            match Self::connect(options.clone()).await {
                Err(BrokerError::Away(problem)) if !has_warned => tracing::warn!("{problem} Waiting for it"),
                Err(BrokerError::Away(_)) => {}
                connected => return connected,
            }
            has_warned = true;
            sleep(BEAT).await;
        }
    }

    pub(super) fn is_connected(&self) -> bool {
        self.client.connection_state() == State::Connected
    }

    pub(crate) fn measure(&self, scrape: &mut Scrape) {
        scrape.gauge("broker_connected", "Whether it is connected to its broker", self.is_connected().into());
    }

    pub(super) fn take_denial(&self) -> Option<String> {
        self.denial.lock().take()
    }

    /// The message may be lost. None is kept for a broker that is away, since each is soon out of date.
    pub(super) async fn publish(&self, subject: Subject, payload: Vec<u8>) {
        if self.is_connected() {
            timeout(PATIENCE, self.client.publish(subject, payload.into())).await;
        }
    }

    pub(super) async fn request(&self, subject: String, payload: Vec<u8>) -> Result<Bytes, RequestErrorKind> {
        if !self.is_connected() {
            return Err(RequestErrorKind::Other);
        }
        // With its shared inbox, async-nats keeps a record of each unanswered request for ever.
        let request = Request::new().payload(payload.into()).inbox(self.client.new_inbox()).timeout(None);
        let answer = timeout(PATIENCE, self.client.send_request(subject, request)).await;
        Ok(answer.ok_or(RequestErrorKind::TimedOut)?.map_err(|error| error.kind())?.payload)
    }
}

/// Whether waiting could mend it.
fn may_pass(error: &ConnectError) -> bool {
    match error.kind() {
        ConnectErrorKind::Dns | ConnectErrorKind::TimedOut => true,
        // These two are what a refused certificate, and a server of another protocol, come as.
        ConnectErrorKind::Io => {
            !error.source().and_then(|source| source.downcast_ref::<io::Error>()).is_some_and(|source| {
                matches!(source.kind(), io::ErrorKind::InvalidData | io::ErrorKind::InvalidInput)
            })
        }
        _ => false,
    }
}

fn connect_options(
    options: BrokerOptions,
    server: &ServerAddr,
    denial: Denial,
) -> Result<ConnectOptions, BrokerError> {
    let mut connect = ConnectOptions::new()
        .name("boneyard")
        .connection_timeout(PATIENCE)
        .request_timeout(Some(PATIENCE))
        .ping_interval(PING_INTERVAL)
        .subscription_capacity(BACKLOG)
        .event_callback(move |event| {
            match &event {
                Event::Disconnected => tracing::warn!("the broker is away; waiting for it"),
                Event::ServerError(error) => tracing::warn!("the broker says: {error}"),
                _ => tracing::info!("the broker's connection: {event}"),
            }
            if let Event::ServerError(ServerError::Other(text)) = event
                && text.starts_with("Permissions Violation")
            {
                *denial.lock() = Some(text);
            }
            async {}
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
