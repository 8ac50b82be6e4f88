//! Work that must stay off the async runtime.

use std::any::Any;

use tokio::task::JoinError;

/// As `tokio::task::spawn_blocking`, but it starts when awaited. That compiles a whole task for each closure, which
/// here would be a tenth of the crate's build, so they all pass through one type.
pub(crate) async fn spawn_blocking<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, JoinError> {
    let erased: Box<dyn FnOnce() -> Box<dyn Any + Send> + Send> = Box::new(|| Box::new(work()));
    let result = tokio::task::spawn_blocking(erased).await?;
    Ok(*result.downcast().expect("it is what `work` returned"))
}
