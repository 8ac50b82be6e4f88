//! What an entrant may be called.

use super::limits;

/// Why a name cannot be used, in words that follow "it has".
pub(crate) fn name_problem(name: &str) -> Option<String> {
    if name.trim().is_empty() {
        return Some("no name".to_owned());
    }
    (name.len() > limits::NAME_BYTES)
        .then(|| format!("a name that is longer than {} bytes", limits::NAME_BYTES))
}
