//! Why a message is refused.

use std::fmt::Display;

/// A message that describes no possible game. It names the field at fault.
#[derive(Debug, thiserror::Error)]
#[error("{}: {}", .0.field, .0.problem)]
// Boxed, so that a check's result fits in registers.
pub struct WireError(Box<Refusal>);

#[derive(Debug)]
struct Refusal {
    field: &'static str,
    problem: String,
}

#[cold]
pub(super) fn wrong(field: &'static str, problem: impl Display) -> WireError {
    WireError(Box::new(Refusal { field, problem: problem.to_string() }))
}

#[cfg(test)]
impl WireError {
    pub(super) fn field(&self) -> &'static str {
        self.0.field
    }
}
