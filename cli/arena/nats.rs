//! The options that reach a broker.

use std::{env, path::PathBuf};

use boneyard_arena::{Broker, BrokerError, BrokerOptions};

use crate::{access, exit::wrong_usage, input};

#[derive(clap::Args)]
#[group(id = "broker")]
#[command(next_help_heading = "Workers")]
pub struct Args {
    /// The NATS server through which workers get their matches, as nats://[USER@]HOST:PORT or tls://...
    #[arg(long, value_name = "URL")]
    pub nats: Option<String>,
    /// Its token, or the password of the URL's user [default: $BONEYARD_NATS_TOKEN]
    #[arg(long, value_name = "FILE", requires = "nats")]
    nats_token_file: Option<PathBuf>,
    /// A NATS .creds file
    #[arg(long, value_name = "FILE", requires = "nats")]
    nats_creds: Option<PathBuf>,
    /// Require TLS, and trust the certificate authorities in this PEM file instead of the system's
    #[arg(long, value_name = "FILE", requires = "nats")]
    nats_ca: Option<PathBuf>,
    /// Our own certificate, as PEM, for a server that verifies its clients
    #[arg(long, value_name = "FILE", requires_all = ["nats", "nats_key"])]
    nats_cert: Option<PathBuf>,
    /// Its private key, as PEM
    #[arg(long, value_name = "FILE", requires = "nats_cert")]
    nats_key: Option<PathBuf>,
}

impl Args {
    /// The files that no agent may read.
    pub fn secrets(&self) -> Vec<PathBuf> {
        [&self.nats_token_file, &self.nats_creds, &self.nats_key].into_iter().flatten().cloned().collect()
    }

    /// `None` without `--nats`.
    pub async fn connect(&self) -> anyhow::Result<Option<Broker>> {
        let Some(options) = self.options()? else { return Ok(None) };
        Ok(Some(Broker::connect(options).await.map_err(explained)?))
    }

    /// `None` without `--nats`.
    pub fn options(&self) -> anyhow::Result<Option<BrokerOptions>> {
        let Some(url) = &self.nats else { return Ok(None) };
        let secret = self.nats_token_file.as_deref().map(input::read_text).transpose()?;
        let secret = secret.or(env::var("BONEYARD_NATS_TOKEN").ok()).map(|text| text.trim().to_owned());
        // The client would read these only while connecting, and not say which one it missed.
        self.nats_ca.as_deref().map(access::authorities).transpose()?;
        for path in [&self.nats_cert, &self.nats_key].into_iter().flatten() {
            input::read(path)?;
        }
        let mut options = BrokerOptions::default();
        options.url.clone_from(url);
        options.secret = secret.filter(|text| !text.is_empty());
        options.credentials = self.nats_creds.as_deref().map(input::read_text).transpose()?;
        options.authority = self.nats_ca.clone();
        options.certificate = self.nats_cert.clone().zip(self.nats_key.clone());
        Ok(Some(options))
    }
}

/// Bad options are wrong usage.
pub fn explained(error: BrokerError) -> anyhow::Error {
    match error {
        BrokerError::BadOptions(problem) => wrong_usage(problem),
        error => error.into(),
    }
}
