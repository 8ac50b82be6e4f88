//! Reaching a server.

use std::{fmt, str::FromStr, time::Duration};

use tonic::{
    service::interceptor::InterceptedService,
    transport::{self, Certificate, ClientTlsConfig, Endpoint},
};

use crate::{
    status::root_cause,
    token::{Bearer, Token},
};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

/// A connection that any generated client takes. It sends its address's token with each call.
pub type Channel = InterceptedService<transport::Channel, Bearer>;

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

    /// Connects now, so that a wrong address is reported before any call. The channel connects
    /// again by itself if the connection breaks.
    pub async fn connect(&self) -> Result<Channel, Unreachable> {
        let is_tls = self.endpoint.uri().scheme_str() == Some("https");
        let connect = async {
            let endpoint = (*self.endpoint).clone();
            if is_tls { endpoint.tls_config(self.tls())? } else { endpoint }.connect().await
        };
        let channel = connect.await.map_err(|error| Unreachable {
            address: self.text.clone(),
            cause: root_cause(&error).to_string(),
            question: match is_tls {
                true => "Is a server listening there with TLS, and is its certificate's authority trusted?",
                false => "Is a server listening there?",
            },
        })?;
        Ok(InterceptedService::new(channel, Bearer(self.token.clone())))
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
        let endpoint = Box::new(endpoint.connect_timeout(CONNECT_TIMEOUT).tcp_nodelay(true));
        Ok(Self { text: text.to_owned(), endpoint, token: None, tls_ca: None })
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
