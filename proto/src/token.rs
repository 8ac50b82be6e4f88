//! Bearer tokens: sending them, and checking them.

use std::{fmt, str::FromStr};

use subtle::ConstantTimeEq;
use tonic::{Request, Status, metadata::AsciiMetadataValue, service::Interceptor};

const MAX_BYTES: usize = 4096;
const SCHEME: &str = "Bearer ";

/// A secret that callers send as `authorization: Bearer TOKEN`. It cannot be printed.
#[derive(Clone)]
pub struct Token(AsciiMetadataValue);

/// Text that is not a [`Token`]. It does not quote the text, which may be nearly the secret.
#[derive(Debug, thiserror::Error)]
#[error("a token is one word of 1 to {MAX_BYTES} ASCII letters, digits and punctuation marks")]
pub struct BadToken;

impl FromStr for Token {
    type Err = BadToken;

    /// Ignores any space around it, such as a file's last line end.
    fn from_str(text: &str) -> Result<Self, BadToken> {
        let text = text.trim();
        if !(1..=MAX_BYTES).contains(&text.len()) || !text.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(BadToken);
        }
        let mut header: AsciiMetadataValue = format!("{SCHEME}{text}").parse().map_err(|_| BadToken)?;
        header.set_sensitive(true);
        Ok(Self(header))
    }
}

impl Token {
    /// Whether it is this text. The time taken does not tell how much of it is right.
    #[doc(hidden)]
    pub fn is(&self, secret: &[u8]) -> bool {
        self.0.as_bytes()[SCHEME.len()..].ct_eq(secret).into()
    }

    /// The secret in the value of an `authorization` header.
    #[doc(hidden)]
    pub fn secret_in(header: &[u8]) -> Option<&[u8]> {
        let (start, secret) = header.split_at_checked(SCHEME.len())?;
        start.eq_ignore_ascii_case(SCHEME.as_bytes()).then_some(secret)
    }

    /// Has one call show it, on a channel that has no token of its own.
    #[doc(hidden)]
    pub fn add_to<T>(&self, request: &mut Request<T>) {
        request.metadata_mut().insert("authorization", self.0.clone());
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(..)")
    }
}

/// Adds any token to each call.
#[derive(Clone, Debug)]
pub struct Bearer(pub(crate) Option<Token>);

impl Interceptor for Bearer {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        self.0.iter().for_each(|token| token.add_to(&mut request));
        Ok(request)
    }
}

/// Refuses calls that lack the token, if there is one.
#[derive(Clone)]
pub(crate) struct Gate(pub Option<Token>);

impl Interceptor for Gate {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        let Some(expected) = &self.0 else { return Ok(request) };
        let given = request.metadata_mut().remove("authorization");
        let given = given.ok_or_else(|| Status::unauthenticated("the server needs a bearer token"))?;
        match Token::secret_in(given.as_bytes()) {
            Some(secret) if expected.is(secret) => Ok(request),
            _ => Err(Status::unauthenticated("the server does not accept this token")),
        }
    }
}
