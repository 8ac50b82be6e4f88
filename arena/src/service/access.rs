//! Who may make which call. It is decided here, before any of a request is read.

use std::{sync::Arc, time::Duration};

use axum::{
    body::Body,
    extract::{Request, State},
    http::{HeaderMap, header},
    middleware::{self, Next},
    response::Response,
};
use boneyard_proto::Token;
use futures_util::stream;
use http_body::Frame;
use http_body_util::{BodyExt, StreamBody};
use tokio::time::timeout;
use tonic::{Status, service::Routes};

use crate::{
    store::file::Store,
    tournament::user::{Caller, Role},
};

/// How soon a stream that has nothing to send ends, once its token is void.
const RECHECK: Duration = Duration::from_secs(1);

/// The least role for each call that is not for admins alone.
const ALLOWED: &[(Role, &str, &[&str])] = &[
    (
        Role::Viewer,
        "boneyard.arena.v1.ArenaService",
        &["GetTournament", "ListTournaments", "WatchTournament", "ListMatches", "GetMatch", "ListAgents"],
    ),
    (
        Role::Viewer,
        "boneyard.league.v1.LeagueService",
        &["ListLeagues", "GetLeague", "GetEntry", "GetVersion"],
    ),
    (Role::Viewer, "boneyard.user.v1.UserService", &["GetCaller"]),
    (Role::Viewer, "grpc.reflection.v1.ServerReflection", &["ServerReflectionInfo"]),
    (Role::Viewer, "grpc.reflection.v1alpha.ServerReflection", &["ServerReflectionInfo"]),
    (
        Role::Player,
        "boneyard.arena.v1.ArenaService",
        &["CreateGame", "GetGame", "PlayMove", "ListGames", "ResignGame"],
    ),
    (Role::Player, "boneyard.league.v1.LeagueService", &["Submit", "RetireEntry", "GetLog", "GetCode"]),
];
const STREAMS: [&str; 2] = ["WatchTournament", "ServerReflectionInfo"];

/// Whom a server lets in. With neither a token nor users, every caller is an admin.
#[derive(Clone, Default)]
pub struct Access {
    /// An admin's, which is in no store.
    pub token: Option<Token>,
    /// Whether the store's users may call.
    pub has_users: bool,
    /// Whether a caller without a token is a viewer.
    pub is_public: bool,
}

struct Gate {
    access: Access,
    store: Store,
}

/// Holds every call of `routes` to `access`.
pub(super) fn guarded(routes: Routes, access: Access, store: Store) -> Routes {
    routes
        .into_axum_router()
        .route_layer(middleware::from_fn_with_state(Arc::new(Gate { access, store }), admit))
        .into()
}

/// A call that has passed no gate comes from the program that holds the arena.
pub(super) fn caller_of<T>(request: &tonic::Request<T>) -> Caller {
    request.extensions().get().cloned().unwrap_or(Caller::OPERATOR)
}

async fn admit(State(gate): State<Arc<Gate>>, mut request: Request, next: Next) -> Response {
    let shown = request.headers_mut().remove(header::AUTHORIZATION).map(|value| value.as_bytes().to_vec());
    let path = request.uri().path().to_owned();
    let (service, method) = path.trim_start_matches('/').split_once('/').unwrap_or_default();
    let listed = ALLOWED.iter().find(|(_, name, methods)| *name == service && methods.contains(&method));
    let needed = listed.map_or(Role::Admin, |&(role, ..)| role);
    let caller = match gate.identify(shown.as_deref()).await {
        Ok(caller) if caller.role >= needed => caller,
        Ok(_) if shown.is_none() => return no_token().into_http(),
        Ok(caller) => {
            let (needed, role) = (needed.name(), caller.role.name());
            return Status::permission_denied(format!("that is for {needed}s, and your role is {role}"))
                .into_http();
        }
        Err(refusal) => return refusal.into_http(),
    };
    let can_be_voided = caller.name.is_some() && STREAMS.contains(&method);
    request.extensions_mut().insert(caller);
    let response = next.run(request).await;
    // A status among the headers has ended the call already.
    if can_be_voided && !response.headers().contains_key(Status::GRPC_STATUS) {
        return response.map(|body| while_valid(body, gate, shown));
    }
    response
}

/// Nothing more is sent once the token is void.
fn while_valid(body: Body, gate: Arc<Gate>, shown: Option<Vec<u8>>) -> Body {
    let frames = stream::unfold(Some((body, gate, shown)), |state| async {
        let (mut body, gate, shown) = state?;
        loop {
            let next = timeout(RECHECK, body.frame()).await;
            if let Err(refusal) = gate.identify(shown.as_deref()).await {
                let mut trailers = HeaderMap::new();
                refusal.add_header(&mut trailers).ok()?;
                return Some((Ok(Frame::trailers(trailers)), None));
            }
            if let Ok(frame) = next {
                return Some((frame?, Some((body, gate, shown))));
            }
        }
    });
    Body::new(StreamBody::new(frames))
}

impl Gate {
    /// The store is asked each time, so that a change by any process holds at once.
    async fn identify(&self, shown: Option<&[u8]>) -> Result<Caller, Status> {
        let Access { token, has_users, is_public } = &self.access;
        if token.is_none() && !has_users {
            return Ok(Caller::OPERATOR);
        }
        let Some(shown) = shown else { return is_public.then_some(Caller::PUBLIC).ok_or_else(no_token) };
        let secret = Token::secret_in(shown).unwrap_or_default();
        if token.as_ref().is_some_and(|token| token.is(secret)) {
            return Ok(Caller::OPERATOR);
        }
        let user = if *has_users { self.store.user_with(secret).await? } else { None };
        let user = user.ok_or_else(|| Status::unauthenticated("the server does not accept this token"))?;
        Ok(Caller { name: Some(user.name), role: user.role })
    }
}

fn no_token() -> Status {
    Status::unauthenticated("the server needs a bearer token")
}
