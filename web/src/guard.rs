//! Who may load the pages and call through them, and what a page may do in the browser.

use std::{net::IpAddr, sync::Arc};

use axum::{
    extract::{Request, State},
    http::{HeaderMap, HeaderValue, Method, StatusCode, header, uri::Authority},
    middleware::Next,
    response::{IntoResponse, Response},
};
use boneyard_proto::Token;
use headers::{
    Authorization, HeaderMapExt,
    authorization::{Basic, Bearer},
};

const POLICIES: [(header::HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    // The files change with the binary, under the same names.
    (header::CACHE_CONTROL, "no-cache"),
];

pub(crate) struct Guard {
    pub address: IpAddr,
    pub hosts: Vec<String>,
    pub token: Option<Token>,
}

pub(crate) async fn admit(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let mut response = match guard.refusal(&request) {
        Some(refusal) => refusal,
        None => next.run(request).await,
    };
    response.headers_mut().extend(POLICIES.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

impl Guard {
    fn refusal(&self, request: &Request) -> Option<Response> {
        let headers = request.headers();
        let text = |name| headers.get(name).map(|value: &HeaderValue| value.to_str().unwrap_or_default());
        // HTTP/2 has it in the address.
        let host =
            text(header::HOST).or(request.uri().authority().map(Authority::as_str)).unwrap_or_default();
        // A site that points its own name at this machine would otherwise count as our origin.
        if !host.parse().is_ok_and(|authority: Authority| self.is_ours(authority.host())) {
            let advice =
                "These pages are not served under that name. `boneyard web --allow-host NAME` allows one.";
            return Some((StatusCode::FORBIDDEN, advice).into_response());
        }
        let is_same = |origin: &str| {
            origin.split_once("://").is_some_and(|(_, place)| place.eq_ignore_ascii_case(host))
        };
        let is_link = request.method() == Method::GET && text(SEC_FETCH_MODE) == Some("navigate");
        let is_from_elsewhere = matches!(text(SEC_FETCH_SITE), Some("cross-site" | "same-site")) && !is_link;
        if is_from_elsewhere || text(header::ORIGIN).is_some_and(|origin| !is_same(origin)) {
            return Some(
                (StatusCode::FORBIDDEN, "Requests from another origin are refused.").into_response(),
            );
        }
        if self.token.as_ref().is_some_and(|token| !is_shown(token, headers)) {
            let challenge = [(header::WWW_AUTHENTICATE, "Basic realm=\"Boneyard\"")];
            let advice = "Give the server's token as the password, with any user name, or as a bearer token.";
            return Some((StatusCode::UNAUTHORIZED, challenge, advice).into_response());
        }
        None
    }

    fn is_ours(&self, host: &str) -> bool {
        let is_own_address =
            |ip: IpAddr| ip.is_loopback() || ip == self.address || self.address.is_unspecified();
        host.trim_matches(['[', ']']).parse().is_ok_and(is_own_address)
            || self
                .hosts
                .iter()
                .map(String::as_str)
                .chain(["localhost"])
                .any(|name| name.eq_ignore_ascii_case(host))
    }
}

const SEC_FETCH_MODE: header::HeaderName = header::HeaderName::from_static("sec-fetch-mode");
const SEC_FETCH_SITE: header::HeaderName = header::HeaderName::from_static("sec-fetch-site");

fn is_shown(token: &Token, headers: &HeaderMap) -> bool {
    headers.typed_get::<Authorization<Basic>>().is_some_and(|given| token.is(given.password().as_bytes()))
        || headers
            .typed_get::<Authorization<Bearer>>()
            .is_some_and(|given| token.is(given.token().as_bytes()))
}
