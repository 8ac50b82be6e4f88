//! Boneyard's web pages. They reach the arena and the solver only through the gRPC contracts, whose calls
//! this server passes on as JSON.

mod calls;
mod guard;
mod json;
mod pages;

use std::{io, sync::Arc};

use axum::{Router, middleware, routing::post};
use boneyard_proto::{Channel, Listener};

use self::{calls::Services, guard::Guard};

/// The pages, and what they call.
#[doc(hidden)]
pub struct Site {
    pub arena: Channel,
    pub solver: Channel,
    /// The names under which browsers may reach it, besides `localhost` and the listener's address.
    pub hosts: Vec<String>,
}

impl Site {
    /// Serves until `stop` completes.
    pub async fn serve(self, listener: Listener, stop: impl Future<Output = ()>) -> io::Result<()> {
        let guard =
            Guard { address: listener.address().ip(), hosts: self.hosts, token: listener.token().cloned() };
        let services = Services::new(self.arena, self.solver).map_err(io::Error::other)?;
        let router = Router::new()
            .route("/api/{service}/{method}", post(calls::call))
            .with_state(Arc::new(services))
            .merge(pages::routes())
            .layer(middleware::from_fn_with_state(Arc::new(guard), guard::admit));
        listener.serve_routes(router.into(), true, stop).await
    }
}
