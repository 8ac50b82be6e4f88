//! Boneyard's web pages. They reach the arena, the solver and an adviser only through the gRPC contracts, whose calls
//! this server passes on as JSON.

mod calls;
mod guard;
mod json;
mod pages;
mod readiness;

use std::{io, sync::Arc};

use axum::{Router, extract::DefaultBodyLimit, middleware, routing::post};
use boneyard_proto::{Channel, Listener};

#[doc(hidden)]
pub use self::readiness::RemoteArena;
use self::{
    calls::Services,
    guard::{Entry, Guard},
};

/// The pages, and what they call.
#[doc(hidden)]
pub struct Site {
    pub arena: Channel,
    pub solver: Channel,
    /// An Advice service.
    pub adviser: Channel,
    /// Whether the arena says who may load the pages, rather than the listener's token.
    pub has_users: bool,
    /// The names under which browsers may reach it, besides `localhost` and the listener's address.
    pub hosts: Vec<String>,
}

impl Site {
    /// Serves until `stop` completes.
    pub async fn serve(self, listener: Listener, stop: impl Future<Output = ()>) -> io::Result<()> {
        let entry = match listener.token() {
            _ if self.has_users => Entry::Users(self.arena.clone()),
            Some(token) => Entry::Token(token.clone()),
            None => Entry::Free,
        };
        let guard = Guard { address: listener.address().ip(), hosts: self.hosts, entry };
        let services = Services::new(self.arena, self.solver, self.adviser).map_err(io::Error::other)?;
        let router = Router::new()
            .route("/api/{service}/{method}", post(calls::call))
            .route(calls::SUBMIT, post(calls::submit).layer(DefaultBodyLimit::max(calls::SUBMISSION_BYTES)))
            .with_state(Arc::new(services))
            .merge(pages::routes())
            .layer(middleware::from_fn_with_state(Arc::new(guard), guard::admit));
        listener.serve_routes(router.into(), true, stop).await
    }
}
