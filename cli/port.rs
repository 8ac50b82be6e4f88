//! Binding the port that an option names.

use std::io;

use anyhow::Context;
use boneyard_proto::Listener;

use crate::exit::wrong_usage;

pub async fn bind(flag: &str, address: &str) -> anyhow::Result<Listener> {
    match Listener::bind(address).await {
        Err(error) if error.kind() == io::ErrorKind::InvalidInput => {
            Err(wrong_usage(format_args!("{flag} takes HOST:PORT, such as 127.0.0.1:7700, not {address:?}")))
        }
        bound => bound.with_context(|| format!("cannot listen on {address}")),
    }
}

/// Whether other machines may be able to connect.
pub fn is_exposed(listener: &Listener) -> bool {
    !listener.address().ip().to_canonical().is_loopback()
}
