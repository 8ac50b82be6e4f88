//! Who may load the pages and call through them, and what a page may do in the browser.

use std::{future, net::IpAddr, sync::Arc, time::Duration};

use axum::{
    extract::{Request, State},
    http::{HeaderMap, HeaderValue, Method, StatusCode, header, uri::Authority},
    middleware::Next,
    response::{IntoResponse, Response},
};
use boneyard_proto::{
    Channel, Token,
    user::v1::{GetCallerRequest, Role, user_service_client::UserServiceClient},
};
use headers::{
    Authorization, HeaderMapExt,
    authorization::{Basic, Bearer},
};
use tokio::time::sleep;
use tonic::{Code, Status};

/// How soon a search's stream ends, once its token is void.
const RECHECK: Duration = Duration::from_secs(1);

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
    pub entry: Entry,
}

/// Who is let in.
pub(crate) enum Entry {
    Free,
    Token(Token),
    /// Those whom this arena knows.
    Users(Channel),
}

/// One who has been let in.
#[derive(Clone)]
pub(crate) struct Visitor {
    /// The one that they have shown, for the arena to judge.
    pub token: Option<Token>,
    /// Whether another token could get them further.
    pub may_sign_in: bool,
    /// Whether they are more than a viewer.
    pub is_player: bool,
    /// The arena whose user they are.
    known_to: Option<Channel>,
}

impl Visitor {
    /// Completes once their token is void.
    pub async fn voided(self) -> Status {
        let Some(arena) = &self.known_to else { return future::pending().await };
        loop {
            sleep(RECHECK).await;
            if let Err(refusal) = role_of(arena, self.token.as_ref()).await
                && refusal.code() == Code::Unauthenticated
            {
                return refusal;
            }
        }
    }
}

/// The browser asks for the server's one token itself, and keeps it until it is closed.
const ASK_THE_BROWSER: [(header::HeaderName, &str); 1] =
    [(header::WWW_AUTHENTICATE, "Basic realm=\"Boneyard\"")];
/// The pages ask for a user's, so that they can also forget it.
pub(crate) const ASK_THE_PAGE: [(header::HeaderName, &str); 1] =
    [(header::WWW_AUTHENTICATE, "Bearer realm=\"Boneyard\"")];

pub(crate) async fn admit(State(guard): State<Arc<Guard>>, mut request: Request, next: Next) -> Response {
    let has_users = matches!(guard.entry, Entry::Users(_));
    let mut response = match guard.refusal(&request) {
        Some(refusal) => refusal,
        // The pages' own files are no secret, and one of them signs a user in.
        None if has_users && !request.uri().path().starts_with("/api/") => next.run(request).await,
        None => match guard.visitor(shown_token(request.headers())).await {
            Ok(visitor) => {
                request.extensions_mut().insert(visitor);
                next.run(request).await
            }
            Err(status) if status.code() == Code::Unauthenticated => {
                let challenge = if has_users { ASK_THE_PAGE } else { ASK_THE_BROWSER };
                (StatusCode::UNAUTHORIZED, challenge, status.message().to_owned()).into_response()
            }
            Err(_) => (StatusCode::SERVICE_UNAVAILABLE, "The arena does not answer. Try again soon.")
                .into_response(),
        },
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
        None
    }

    async fn visitor(&self, shown: Option<String>) -> Result<Visitor, Status> {
        let token: Option<Token> = shown.as_ref().and_then(|text| text.parse().ok());
        let (is_player, known_to) = match &self.entry {
            Entry::Token(own) if !shown.is_some_and(|text| own.is(text.as_bytes())) => {
                return Err(Status::unauthenticated(
                    "Give the server's token as the password, with any user name, or as a bearer token.",
                ));
            }
            Entry::Free | Entry::Token(_) => (true, None),
            Entry::Users(arena) => match role_of(arena, token.as_ref()).await {
                Err(status) if status.code() == Code::Unauthenticated => {
                    return Err(Status::unauthenticated("Sign in, or give your token as a bearer token."));
                }
                role => (matches!(role?, Role::Player | Role::Admin), Some(arena.clone())),
            },
        };
        Ok(Visitor { token, may_sign_in: !matches!(self.entry, Entry::Token(_)), is_player, known_to })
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

async fn role_of(arena: &Channel, token: Option<&Token>) -> Result<Role, Status> {
    let mut request = tonic::Request::new(GetCallerRequest {});
    token.inspect(|token| token.add_to(&mut request));
    let answer = UserServiceClient::new(arena.clone()).get_caller(request).await?;
    Ok(answer.into_inner().user.unwrap_or_default().role())
}

const SEC_FETCH_MODE: header::HeaderName = header::HeaderName::from_static("sec-fetch-mode");
const SEC_FETCH_SITE: header::HeaderName = header::HeaderName::from_static("sec-fetch-site");

fn shown_token(headers: &HeaderMap) -> Option<String> {
    let password = headers.typed_get::<Authorization<Basic>>().map(|given| given.password().to_owned());
    password.or_else(|| headers.typed_get::<Authorization<Bearer>>().map(|given| given.token().to_owned()))
}
