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

/// The name of a user, a league or an entry, without the spaces around it.
pub(crate) fn short_name(text: &str) -> Result<String, String> {
    let name = text.trim();
    if !(1..=limits::SHORT_NAME_BYTES).contains(&name.len()) || name.contains(char::is_control) {
        return Err(format!("a name is one line of 1 to {} bytes", limits::SHORT_NAME_BYTES));
    }
    Ok(name.to_owned())
}
