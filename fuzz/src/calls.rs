//! Calling a service.

use std::sync::LazyLock;

use tokio::runtime::{Builder, Runtime};
use tonic::{Code, Response, Status};

pub fn block_on<T>(work: impl Future<Output = T>) -> T {
    static RUNTIME: LazyLock<Runtime> =
        LazyLock::new(|| Builder::new_current_thread().enable_all().build().unwrap());
    RUNTIME.block_on(work)
}

/// `None` for a refusal. It must blame the request, and fit in the 8 KiB of headers that clients take.
pub fn answer<T>(reply: Result<Response<T>, Status>) -> Option<T> {
    if let Err(status) = &reply {
        assert!(![Code::Internal, Code::Unknown, Code::DataLoss].contains(&status.code()), "{status}");
        assert!(3 * status.message().len() + 4 * status.details().len() / 3 < 8000, "{status}");
    }
    reply.ok().map(Response::into_inner)
}
