//! Counting and timing the calls that a server answers.

use std::{collections::HashSet, sync::LazyLock, time::Instant};

use axum::{
    extract::{Request, State},
    middleware::{self, Next},
    response::Response,
};
use prometheus_client::metrics::{counter::Counter, family::Family, histogram::Histogram};
use prost::Message;
use prost_types::FileDescriptorSet;
use tonic::{Code, Status, service::Routes};

use crate::metrics::{Labels, Scrape, histogram};

/// gRPC's, by number.
const CODES: [&str; 17] = [
    "OK",
    "CANCELLED",
    "UNKNOWN",
    "INVALID_ARGUMENT",
    "DEADLINE_EXCEEDED",
    "NOT_FOUND",
    "ALREADY_EXISTS",
    "PERMISSION_DENIED",
    "RESOURCE_EXHAUSTED",
    "FAILED_PRECONDITION",
    "ABORTED",
    "OUT_OF_RANGE",
    "UNIMPLEMENTED",
    "INTERNAL",
    "UNAVAILABLE",
    "DATA_LOSS",
    "UNAUTHENTICATED",
];
const HTTP_CLASSES: [&str; 6] = ["other", "1xx", "2xx", "3xx", "4xx", "5xx"];

/// Each call of the contracts, as `PACKAGE.SERVICE/METHOD`.
static METHODS: LazyLock<HashSet<String>> = LazyLock::new(|| {
    let mut methods = HashSet::new();
    for file in FileDescriptorSet::decode(crate::DESCRIPTORS).unwrap_or_default().file {
        for service in &file.service {
            let name = format!("{}.{}", file.package(), service.name());
            methods.extend(service.method.iter().map(|method| format!("{name}/{}", method.name())));
        }
    }
    methods
});

/// What a server speaks.
#[derive(Clone, Copy)]
pub enum Protocol {
    /// That of the pages, whose calls are under `/api`.
    Http,
    /// That of every other server.
    Grpc,
}

/// Clones share their counts.
#[derive(Clone)]
pub(crate) struct ServedCalls {
    protocol: Protocol,
    counts: Family<Labels, Counter>,
    durations: Family<Labels, Histogram>,
}

impl ServedCalls {
    pub fn new(protocol: Protocol) -> Self {
        Self { protocol, counts: Family::default(), durations: Family::new_with_constructor(histogram) }
    }

    pub fn counting(self, routes: Routes) -> Routes {
        routes.into_axum_router().layer(middleware::from_fn_with_state(self, count)).into()
    }

    pub fn measure(&self, scrape: &mut Scrape) {
        let name = match self.protocol {
            Protocol::Grpc => "grpc_call",
            Protocol::Http => "http_request",
        };
        scrape.0.register(format!("{name}s"), "What callers have asked of this server", self.counts.clone());
        let help = "The time until an answer began";
        scrape.0.register(format!("{name}_duration_seconds"), help, self.durations.clone());
    }
}

async fn count(State(calls): State<ServedCalls>, request: Request, next: Next) -> Response {
    let before_method = match calls.protocol {
        Protocol::Grpc => "/",
        Protocol::Http => "/api/",
    };
    let listed = request.uri().path().strip_prefix(before_method).and_then(|method| METHODS.get(method));
    let method = listed.map_or("other", String::as_str);
    let mut call = Call { calls, method, start: Instant::now(), code: CODES[Code::Cancelled as usize] };
    let response = next.run(request).await;
    call.code = match call.calls.protocol {
        // A call that fails before its first message has its status among the headers.
        Protocol::Grpc => {
            let status = response.headers().get(Status::GRPC_STATUS);
            CODES[status.map_or(Code::Ok, |number| Code::from_bytes(number.as_bytes())) as usize]
        }
        Protocol::Http => {
            HTTP_CLASSES.get(usize::from(response.status().as_u16() / 100)).copied().unwrap_or("other")
        }
    };
    response
}

/// It counts when it is dropped, so a call whose caller has left counts too.
struct Call {
    calls: ServedCalls,
    method: &'static str,
    start: Instant,
    code: &'static str,
}

impl Drop for Call {
    fn drop(&mut self) {
        let mut labels = vec![("method", self.method)];
        self.calls.durations.get_or_create(&labels).observe(self.start.elapsed().as_secs_f64());
        labels.push(("code", self.code));
        self.calls.counts.get_or_create(&labels).inc();
    }
}
