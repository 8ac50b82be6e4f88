//! A port of its own with `/metrics`, `/healthz` and `/readyz`.

use std::{
    future,
    sync::Arc,
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use axum::{
    Router,
    extract::State,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
    routing::get,
};
use prometheus_client::{
    encoding::prometheus_text::{CONTENT_TYPE, encode},
    metrics::info::Info,
};
use tokio::{sync::watch, time::timeout};

use crate::{
    metrics::{Monitored, Scrape},
    served_calls::{Protocol, ServedCalls},
    server::Listener,
};

/// For each part. Asking and measuring together stay well within the 10 s that Prometheus allows by default.
const PATIENCE: Duration = Duration::from_secs(2);

/// What a process shows of itself. It is not ready until it is told so. Clones share the one monitor.
#[derive(Clone)]
pub struct Monitor(Arc<watch::Sender<Watched>>);

#[derive(Clone)]
struct Watched {
    role: &'static str,
    start: SystemTime,
    /// Why it is not ready, whatever its parts say.
    obstacle: Option<&'static str>,
    calls: Option<ServedCalls>,
    parts: Vec<Arc<dyn Monitored>>,
}

impl Monitor {
    /// Serves in the background, for as long as the runtime lasts. `role` says which kind of process this is.
    pub fn start(listener: Listener, role: &'static str) -> Self {
        let obstacle = Some("it is starting");
        let watched = Watched { role, start: SystemTime::now(), obstacle, calls: None, parts: Vec::new() };
        let monitor = Self(Arc::new(watch::Sender::new(watched)));
        let router = Router::new()
            .route("/metrics", get(metrics))
            .route("/healthz", get(|| async { "alive\n" }))
            .route("/readyz", get(readiness))
            .fallback(|| async { (StatusCode::NOT_FOUND, "There are /metrics, /healthz and /readyz.\n") })
            .with_state(monitor.clone());
        tokio::spawn(listener.serve_routes(router.into(), true, future::pending()));
        monitor
    }

    /// From now on it is measured, and asked whether it is ready.
    pub fn add(&self, part: Arc<dyn Monitored>) {
        self.0.send_modify(|watched| watched.parts.push(part));
    }

    /// The same listener, whose calls are counted and timed.
    pub fn count_calls(&self, listener: Listener, protocol: Protocol) -> Listener {
        let calls = ServedCalls::new(protocol);
        self.0.send_modify(|watched| watched.calls = Some(calls.clone()));
        listener.counted_in(calls)
    }

    /// From now on it is ready whenever its parts are.
    pub fn set_started(&self) {
        self.0.send_modify(|watched| watched.obstacle = None);
    }

    /// From now on it is not ready.
    pub fn set_stopping(&self) {
        self.0.send_modify(|watched| watched.obstacle = Some("it is shutting down"));
    }

    fn now(&self) -> Watched {
        self.0.borrow().clone()
    }
}

impl Watched {
    async fn obstacle(&self) -> Option<&'static str> {
        if self.obstacle.is_some() {
            return self.obstacle;
        }
        for part in &self.parts {
            let answer = timeout(PATIENCE, part.obstacle()).await;
            if let Some(obstacle) = answer.unwrap_or(Some("its store or its arena is slow to answer")) {
                return Some(obstacle);
            }
        }
        None
    }
}

async fn readiness(State(monitor): State<Monitor>) -> Response {
    match monitor.now().obstacle().await {
        None => "ready\n".into_response(),
        Some(obstacle) => {
            (StatusCode::SERVICE_UNAVAILABLE, format!("not ready: {obstacle}\n")).into_response()
        }
    }
}

async fn metrics(State(monitor): State<Monitor>) -> Response {
    let (watched, mut scrape) = (monitor.now(), Scrape::new());
    let build = Info::new(vec![("role", watched.role), ("version", env!("CARGO_PKG_VERSION"))]);
    scrape.0.register("build", "Which kind of process this is, and its version", build);
    let start = watched.start.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
    scrape.gauge("start_time_seconds", "When this process started, since 1970", start);
    let is_ready = watched.obstacle().await.is_none();
    scrape.gauge("ready", "Whether /readyz says so", is_ready.into());
    if let Some(calls) = &watched.calls {
        calls.measure(&mut scrape);
    }
    for part in &watched.parts {
        // What it has not added by then is left out.
        let _ = timeout(PATIENCE, part.measure(&mut scrape)).await;
    }
    let mut text = String::new();
    match encode(&mut text, &scrape.0) {
        Ok(()) => ([(header::CONTENT_TYPE, CONTENT_TYPE)], text).into_response(),
        Err(_) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
    }
}
