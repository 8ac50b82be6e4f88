//! Errors as gRPC statuses, and back into words.

use std::{error::Error, fmt::Display, iter};

use tonic::{Code, Status};
use tonic_types::{ErrorDetails, StatusExt};

/// A status travels in HTTP/2 headers, which clients cap at 8 KiB. The text is in there twice,
/// once percent-encoded at up to 3 bytes for each of its own.
const MAX_MESSAGE_BYTES: usize = 1200;

/// INVALID_ARGUMENT that names the field, both in its message and as a `google.rpc.BadRequest`.
pub fn invalid(field: impl Display, problem: impl Display) -> Status {
    let problem = shortened(problem);
    let message = format!("{field}: {problem}");
    let details = ErrorDetails::with_bad_request_violation(field.to_string(), problem);
    Status::with_error_details(Code::InvalidArgument, message, details)
}

/// `text`, without its middle if it is too long for a status. A message that quotes a huge input
/// so keeps both what was wrong and what to do.
pub fn shortened(text: impl Display) -> String {
    let text = text.to_string();
    if text.len() <= MAX_MESSAGE_BYTES {
        return text;
    }
    let head = text.floor_char_boundary(MAX_MESSAGE_BYTES / 2);
    let tail = text.ceil_char_boundary(text.len() - MAX_MESSAGE_BYTES / 2);
    format!("{} [...] {}", &text[..head], &text[tail..])
}

/// What went wrong, in words for a person who never saw the request's fields.
pub fn explain(status: &Status) -> String {
    let violations = status.get_details_bad_request().map(|bad| bad.field_violations);
    if let Some(violation) = violations.into_iter().flatten().next() {
        return violation.description;
    }
    match status.source() {
        // What HTTP/2 makes of the first bytes of TLS, or of HTTP/1.1.
        Some(_)
            if cause::<h2::Error>(status).and_then(h2::Error::reason)
                == Some(h2::Reason::FRAME_SIZE_ERROR) =>
        {
            "its answer is not gRPC".to_owned()
        }
        Some(source) => root_cause(source).to_string(),
        None if status.message().is_empty() => status.code().description().to_owned(),
        None => status.message().to_owned(),
    }
}

/// Whether the server cannot have begun on the call, as when it was closing the connection gracefully.
/// Such a call is to be sent again (RFC 9113, section 8.7).
pub fn was_never_taken(status: &Status) -> bool {
    let is_refusal = |error: &h2::Error| match error.reason() {
        Some(h2::Reason::NO_ERROR) => error.is_go_away(),
        reason => reason == Some(h2::Reason::REFUSED_STREAM),
    };
    cause::<h2::Error>(status).is_some_and(is_refusal)
        || cause::<hyper::Error>(status).is_some_and(|error| error.is_canceled() || error.is_closed())
}

fn cause<E: Error + 'static>(status: &Status) -> Option<&E> {
    iter::successors(status.source(), |&error| error.source()).find_map(|error| error.downcast_ref())
}

/// The innermost error. tonic's own says no more than "transport error".
pub(crate) fn root_cause<'a>(error: &'a (dyn Error + 'static)) -> &'a (dyn Error + 'static) {
    error.source().map_or(error, root_cause)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_sees_the_field_and_a_person_the_problem() {
        let status = invalid("entries[1].agent", "no such agent");
        assert_eq!(status.message(), "entries[1].agent: no such agent");
        assert_eq!(explain(&status), "no such agent");
    }

    #[test]
    fn a_huge_message_keeps_both_its_ends() {
        let text = shortened(format!("start {} end", "é".repeat(100_000)));
        assert!(text.starts_with("start é") && text.ends_with("é end"));
        assert!(text.len() < MAX_MESSAGE_BYTES + 10);
    }
}
