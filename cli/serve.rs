//! What every `serve` command does: listen safely, and say where.

use std::path::PathBuf;

use boneyard_proto::{Listener, Protocol, Token};

use crate::{exit::wrong_usage, input, interrupts::Interrupts, monitoring::Monitoring, output, port};

/// Who may reach a server.
#[derive(clap::Args)]
#[command(next_help_heading = "Access")]
pub struct Security {
    /// Speak TLS, with the certificate chain in this PEM file
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The certificate's private key, as PEM
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// Listen beyond loopback without a token, so that anyone who can connect may call
    #[arg(long)]
    insecure: bool,
}

impl Security {
    /// The files that no agent may read.
    pub fn secrets(&self) -> Vec<PathBuf> {
        self.tls_key.iter().cloned().collect()
    }

    pub fn scheme(&self) -> &'static str {
        if self.tls_cert.is_some() { "https" } else { "http" }
    }
}

/// Binds `address` and announces it. Signals are caught by then, so whoever reads the line may send one.
pub async fn listen(
    address: &str,
    security: &Security,
    token: Option<Token>,
    monitoring: &Monitoring,
) -> anyhow::Result<(Listener, Interrupts)> {
    listen_for_users(address, security, token, false, monitoring, Protocol::Grpc).await
}

/// The same for a server that may have users, whose tokens it checks itself.
pub async fn listen_for_users(
    address: &str,
    security: &Security,
    token: Option<Token>,
    has_users: bool,
    monitoring: &Monitoring,
    protocol: Protocol,
) -> anyhow::Result<(Listener, Interrupts)> {
    let asks_for_tokens = token.is_some() || has_users;
    let mut listener = port::bind("--listen", address).await?;
    let is_exposed = port::is_exposed(&listener);
    if is_exposed && !asks_for_tokens && !security.insecure {
        return Err(wrong_usage(format_args!(
            "{address} is beyond loopback, where anyone could call; set a token with --token-file or \
             $BONEYARD_TOKEN, or say --insecure"
        )));
    }
    if let Some((certificate, key)) = security.tls_cert.as_ref().zip(security.tls_key.as_ref()) {
        let secured = listener.with_tls(&input::read(certificate)?, &input::read(key)?);
        listener = secured.map_err(|error| {
            wrong_usage(format_args!("cannot use {certificate:?} with the key {key:?}: {error}"))
        })?;
    } else if is_exposed && asks_for_tokens {
        tracing::warn!("without --tls-cert, whoever can read the network can read the token");
    }
    if let Some(token) = token {
        listener = listener.require_token(token);
    }
    let listener = monitoring.count_calls(listener, protocol);
    let interrupts = Interrupts::catch()?;
    monitoring.set_started()?;
    output::print(&[format!("listening on {}", listener.address())])?;
    Ok((listener, interrupts))
}
