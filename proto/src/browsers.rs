//! Letting web pages call a server, through gRPC-Web.

use std::{str::FromStr, time::Duration};

use tonic::{
    Request, Status,
    codegen::http::{HeaderName, HeaderValue, Method, Uri},
    service::Interceptor,
};
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};

/// The pages that may call a server: those of one origin, such as `https://example.org`, or of any
/// with `*`.
#[derive(Clone, Debug)]
pub struct Origin(String);

/// Text that is not an [`Origin`].
#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not an origin; write it as https://example.org or http://localhost:5173, or * for any")]
pub struct BadOrigin(String);

impl FromStr for Origin {
    type Err = BadOrigin;

    fn from_str(text: &str) -> Result<Self, BadOrigin> {
        // As a browser sends it: in lower case, without a slash or the scheme's own port.
        let as_sent = |uri: Uri| {
            let (scheme, host) = (uri.scheme_str()?, uri.host().filter(|host| !host.contains('*'))?);
            let port =
                uri.port_u16().filter(|&port| !matches!((scheme, port), ("http", 80) | ("https", 443)));
            let port = port.map(|port| format!(":{port}")).unwrap_or_default();
            (uri.path_and_query()? == "/").then(|| format!("{scheme}://{host}{port}"))
        };
        let origin = if text == "*" {
            Some(text.to_owned())
        } else {
            text.to_lowercase().parse().ok().and_then(as_sent)
        };
        origin.map(Self).ok_or_else(|| BadOrigin(text.to_owned()))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Origins(pub Vec<Origin>);

impl Origins {
    fn allow(&self, origin: &[u8]) -> bool {
        self.0.iter().any(|Origin(allowed)| allowed == "*" || allowed.as_bytes() == origin)
    }

    pub fn cors(&self) -> CorsLayer {
        let origins = self.clone();
        CorsLayer::new()
            .allow_origin(AllowOrigin::predicate(move |origin: &HeaderValue, _| {
                origins.allow(origin.as_bytes())
            }))
            .allow_methods([Method::POST])
            .allow_headers(AllowHeaders::mirror_request())
            .expose_headers(
                ["grpc-status", "grpc-message", "grpc-status-details-bin"].map(HeaderName::from_static),
            )
            .max_age(Duration::from_secs(3600))
    }
}

/// CORS only advises a browser, and is not asked when a foreign name is made to point at this host.
impl Interceptor for Origins {
    fn call(&mut self, request: Request<()>) -> Result<Request<()>, Status> {
        match request.metadata().get("origin") {
            Some(origin) if !self.allow(origin.as_bytes()) => {
                Err(Status::permission_denied("this origin is not allowed"))
            }
            _ => Ok(request),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_origin_is_kept_as_a_browser_sends_it() {
        for (typed, sent) in [
            ("HTTPS://Example.org:443/", "https://example.org"),
            ("http://localhost:5173", "http://localhost:5173"),
        ] {
            assert_eq!(typed.parse::<Origin>().unwrap().0, sent);
        }
        for bad in ["", "example.org", "localhost:5173", "https://example.org/app", "https://*.example.org"] {
            assert!(bad.parse::<Origin>().is_err(), "{bad}");
        }
    }
}
