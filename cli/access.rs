//! Tokens and certificates, from files and the environment.

use std::{
    env,
    path::{Path, PathBuf},
};

use boneyard_proto::{Address, Token, has_authority};

use crate::{exit::wrong_usage, input, output};

pub const TOKEN_VARIABLE: &str = "BONEYARD_TOKEN";

/// What a command shows to its arena or solver, and what a server asks for.
#[derive(clap::Args)]
#[command(next_help_heading = "Access")]
pub struct Access {
    /// The bearer token to send to the server, or that `serve` requires [default: $BONEYARD_TOKEN]
    #[arg(long, global = true, value_name = "FILE", display_order = 110)]
    pub token_file: Option<PathBuf>,
    /// For https addresses, trust the certificate authorities in this PEM file instead of the system's
    #[arg(long, global = true, value_name = "FILE", display_order = 111)]
    pub tls_ca: Option<PathBuf>,
}

impl Access {
    pub fn token(&self) -> anyhow::Result<Option<Token>> {
        token(self.token_file.as_deref(), TOKEN_VARIABLE)
    }

    /// The token that a server asks for, if it calls no other server.
    pub fn for_serving(&self) -> anyhow::Result<Option<Token>> {
        if self.tls_ca.is_some() {
            return Err(wrong_usage(
                "--tls-ca is for calling a server; this one checks its callers by --token-file, not by certificate",
            ));
        }
        self.token()
    }

    pub fn is_given(&self) -> bool {
        self.token_file.is_some() || self.tls_ca.is_some()
    }

    pub fn to(&self, server: &Address) -> anyhow::Result<Address> {
        secured(server.clone().with_keepalive(), self.token()?, self.tls_ca.as_deref())
    }
}

pub fn secured(mut address: Address, token: Option<Token>, tls_ca: Option<&Path>) -> anyhow::Result<Address> {
    if let Some(path) = tls_ca {
        let pem = authorities(path)?;
        if !address.is_tls() {
            let exposed = if token.is_some() { "the token and all else" } else { "everything" };
            output::note(&format!(
                "warning: {address} has no TLS, so {path:?} is not used for it, and {exposed} is sent in clear; write https:// for TLS"
            ));
        }
        address = address.with_tls_ca(&pem);
    }
    if let Some(token) = token {
        address = address.with_token(token);
    }
    Ok(address)
}

/// The PEM text of a file of certificate authorities.
pub fn authorities(path: &Path) -> anyhow::Result<Vec<u8>> {
    let pem = input::read_text(path)?.into_bytes();
    if !has_authority(&pem) {
        return Err(wrong_usage(format_args!(
            "{path:?} holds no certificate; it must be PEM text, with a line -----BEGIN CERTIFICATE-----"
        )));
    }
    Ok(pem)
}

/// The token in the file, or else in the variable. A token is never an argument, which `ps` would show.
pub fn token(file: Option<&Path>, variable: &str) -> anyhow::Result<Option<Token>> {
    if let Some(path) = file {
        return token_in(path).map(Some);
    }
    let text = env::var_os(variable).filter(|text| !text.is_empty());
    let token = text.map(|text| text.to_string_lossy().parse()).transpose();
    token.map_err(|error| wrong_usage(format_args!("${variable}: {error}")))
}

pub fn token_in(path: &Path) -> anyhow::Result<Token> {
    input::read_text(path)?.parse().map_err(|error| wrong_usage(format_args!("{path:?}: {error}")))
}
