//! Reaching a server.

use std::{
    fmt, io,
    str::FromStr,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use hyper_util::client::legacy::connect::HttpConnector;
use rustls::{
    RootCertStore,
    pki_types::{CertificateDer, pem::PemObject},
};
use tonic::{
    service::interceptor::InterceptedService,
    transport::{Certificate, ClientTlsConfig, Endpoint},
};
use tower::ServiceExt;

use crate::{
    status::root_cause,
    token::{Bearer, Token},
    transport::Transport,
};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// A server that is silent for this long during a call is pinged, and given up if it stays silent twice as long again.
const KEEPALIVE: Duration = Duration::from_secs(5);

/// A connection that any generated client takes. It sends its address's token with each call.
pub type Channel = InterceptedService<Transport, Bearer>;

/// Where a server listens, written `http://HOST:PORT` or, for TLS, `https://HOST:PORT`.
#[derive(Clone, Debug)]
pub struct Address {
    text: String,
    // Boxed because an endpoint is several hundred bytes of settings.
    endpoint: Box<Endpoint>,
    token: Option<Token>,
    tls_ca: Option<Certificate>,
}

/// Text that is not an [`Address`].
#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not an address; write it as http://HOST:PORT, or https://HOST:PORT for TLS")]
pub struct BadAddress(String);

/// A connection that could not be made.
#[derive(Debug, thiserror::Error)]
#[error("cannot connect to {address}: {cause}. {question}")]
pub struct Unreachable {
    address: String,
    cause: String,
    question: &'static str,
    os_error: Option<i32>,
}

impl Unreachable {
    #[doc(hidden)]
    pub fn os_error(&self) -> Option<io::Error> {
        self.os_error.map(io::Error::from_raw_os_error)
    }
}

/// Counts the connections that a channel has made. Each may have reached another server.
#[derive(Clone, Debug, Default)]
pub struct Dials(Arc<AtomicU64>);

impl Dials {
    /// So far.
    pub fn count(&self) -> u64 {
        self.0.load(Relaxed)
    }
}

/// Whether PEM text holds a certificate that [`Address::with_tls_ca`] could trust.
pub fn has_authority(pem: &[u8]) -> bool {
    RootCertStore::empty().add_parsable_certificates(CertificateDer::pem_slice_iter(pem).flatten()).0 > 0
}

impl Address {
    /// The same address, with a token to send.
    pub fn with_token(self, token: Token) -> Self {
        Self { token: Some(token), ..self }
    }

    /// The same address, trusting the certificate authorities in this PEM text instead of the system's.
    pub fn with_tls_ca(self, pem: &[u8]) -> Self {
        Self { tls_ca: Some(Certificate::from_pem(pem)), ..self }
    }

    /// The same address, where a call fails once the server has been silent for 15 s. Only for
    /// Boneyard's own servers: others may close a connection that pings so often.
    #[doc(hidden)]
    pub fn with_keepalive(mut self) -> Self {
        *self.endpoint = self.endpoint.http2_keep_alive_interval(KEEPALIVE).keep_alive_timeout(2 * KEEPALIVE);
        self
    }

    #[doc(hidden)]
    pub fn is_tls(&self) -> bool {
        self.endpoint.uri().scheme_str() == Some("https")
    }

    /// Connects now, so that a wrong address is reported before any call. The channel connects
    /// again by itself if the connection breaks.
    pub async fn connect(&self) -> Result<Channel, Unreachable> {
        self.connect_counting(&Dials::default()).await
    }

    /// `dials` starts at none.
    #[doc(hidden)]
    pub async fn connect_counting(&self, dials: &Dials) -> Result<Channel, Unreachable> {
        let (mut tcp, counter) = (HttpConnector::new(), dials.clone());
        tcp.enforce_http(false);
        tcp.set_nodelay(true);
        tcp.set_connect_timeout(Some(CONNECT_TIMEOUT));
        let tcp = tcp.map_response(move |stream| {
            counter.0.fetch_add(1, Relaxed);
            stream
        });
        let connect = async {
            let endpoint = (*self.endpoint).clone();
            if self.is_tls() { endpoint.tls_config(self.tls())? } else { endpoint }
                .connect_with_connector(tcp)
                .await
        };
        let channel = connect.await.map_err(|error| {
            let cause = root_cause(&error);
            let system = cause.downcast_ref::<io::Error>();
            let of_tls = system.and_then(|error| error.get_ref()?.downcast_ref::<rustls::Error>());
            let question = match of_tls {
                _ if dials.count() == 0 || !self.is_tls() => "Is a server listening there?",
                Some(rustls::Error::InvalidCertificate(_)) => {
                    "Is its certificate for this host, and is its authority trusted?"
                }
                _ => "Does the server speak TLS? If not, write http://",
            };
            let os_error = system.and_then(io::Error::raw_os_error);
            Unreachable { address: self.text.clone(), cause: cause.to_string(), question, os_error }
        })?;
        Ok(InterceptedService::new(Transport(channel), Bearer(self.token.clone())))
    }

    fn tls(&self) -> ClientTlsConfig {
        // A URL writes an IPv6 address in brackets, and a certificate does not.
        let host = self.endpoint.uri().host().unwrap_or_default().trim_matches(['[', ']']);
        let tls = ClientTlsConfig::new().domain_name(host).timeout(CONNECT_TIMEOUT);
        match &self.tls_ca {
            Some(certificate) => tls.ca_certificate(certificate.clone()),
            None => tls.with_native_roots(),
        }
    }
}

impl FromStr for Address {
    type Err = BadAddress;

    fn from_str(text: &str) -> Result<Self, BadAddress> {
        let bad = || BadAddress(text.to_owned());
        let endpoint = Endpoint::from_shared(text.to_owned()).map_err(|_| bad())?;
        let uri = endpoint.uri();
        let has_host = uri.host().is_some_and(|host| !host.is_empty());
        let is_bare = uri.path_and_query().is_none_or(|rest| rest == "/") && !text.contains('@');
        // tonic also understands `unix:PATH`, which would let a caller name a file.
        let is_http = ["http://", "https://"].iter().any(|scheme| text.to_lowercase().starts_with(scheme));
        if !(is_http && has_host && uri.port().is_some() && is_bare) {
            return Err(bad());
        }
        Ok(Self { text: text.to_owned(), endpoint: Box::new(endpoint), token: None, tls_ca: None })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_http_a_host_and_a_port() {
        for good in ["http://127.0.0.1:1", "https://localhost:50051/", "HTTP://[::1]:9"] {
            assert_eq!(good.parse::<Address>().unwrap().to_string(), good);
        }
        for bad in [
            "",
            "localhost:50051",
            "http://localhost",
            "http://:80",
            "http://localhost:99999",
            "http://localhost:1/path",
            "http://me:secret@localhost:1",
            "ftp://localhost:1",
            "unix:///tmp/socket",
        ] {
            assert!(bad.parse::<Address>().is_err(), "{bad}");
        }
    }
}
