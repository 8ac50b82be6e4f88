//! Reaching a server.

use std::{fmt, str::FromStr, time::Duration};

use tonic::transport::{Channel, Endpoint};

use crate::status::root_cause;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

/// Where a server listens, written `http://HOST:PORT`.
#[derive(Clone, Debug)]
pub struct Address {
    text: String,
    // Boxed because an endpoint is several hundred bytes of settings.
    endpoint: Box<Endpoint>,
}

/// Text that is not an [`Address`].
#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not an address; write it as http://HOST:PORT")]
pub struct BadAddress(String);

/// A connection that could not be made.
#[derive(Debug, thiserror::Error)]
#[error("cannot connect to {address}: {cause}. Is a server listening there?")]
pub struct Unreachable {
    address: String,
    cause: String,
}

impl Address {
    /// Connects now, so that a wrong address is reported before any call. The channel connects
    /// again by itself if the connection breaks.
    pub async fn connect(&self) -> Result<Channel, Unreachable> {
        self.endpoint.connect().await.map_err(|error| Unreachable {
            address: self.text.clone(),
            cause: root_cause(&error).to_string(),
        })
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
        let is_http = text.split_once("://").is_some_and(|(scheme, _)| scheme.eq_ignore_ascii_case("http"));
        if !(is_http && has_host && uri.port().is_some() && is_bare) {
            return Err(bad());
        }
        Ok(Self {
            text: text.to_owned(),
            endpoint: Box::new(endpoint.connect_timeout(CONNECT_TIMEOUT).tcp_nodelay(true)),
        })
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
        for good in ["http://127.0.0.1:1", "http://localhost:50051/", "HTTP://[::1]:9"] {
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
