//! The options that say which arena, or which store, a command uses.

use std::{env, path::PathBuf};

use anyhow::Context;
use boneyard_arena::Store;
use boneyard_proto::{
    Address, Channel,
    user::v1::{GetCallerRequest, Role, user_service_client::UserServiceClient},
};
use tonic::Code;

use crate::{
    access::{self, Access},
    default_store,
    exit::wrong_usage,
    output,
};

/// Which arena a command speaks to.
#[derive(clap::Args)]
pub struct Location {
    /// The store [default: $BONEYARD_DB, or boneyard.db in your data folder]
    #[arg(long, global = true, value_name = "FILE", display_order = 101)]
    db: Option<PathBuf>,
    /// Use the arena at this address, instead of starting one
    #[arg(long, global = true, value_name = "URL", display_order = 102)]
    arena: Option<Address>,
    #[command(flatten)]
    pub access: Access,
}

impl Location {
    pub fn is_given(&self) -> bool {
        self.db.is_some() || self.is_remote() || self.access.is_given()
    }

    pub fn is_remote(&self) -> bool {
        self.arena.is_some()
    }

    /// Whoever has a token and names no store has most likely forgotten `--arena`.
    pub fn note_unused_token(&self) {
        if !self.is_given()
            && env::var_os(access::TOKEN_VARIABLE).is_some_and(|token| !token.is_empty())
            && let Ok(path) = self.store_path()
        {
            output::note(&format!(
                "warning: without --arena, this goes to no server, but to the store {path:?}"
            ));
        }
    }

    /// `None` without `--arena`.
    pub async fn remote(&self) -> anyhow::Result<Option<Channel>> {
        let Some(address) = self.address()? else { return Ok(None) };
        Ok(Some(self.access.to(address)?.connect().await?))
    }

    /// The same without our own token, so that each call shows its user's.
    pub async fn remote_for_users(&self) -> anyhow::Result<Option<Channel>> {
        let Some(address) = self.address()? else { return Ok(None) };
        let channel = access::secured(address.clone().with_keepalive(), None, self.access.tls_ca.as_deref())?
            .connect()
            .await?;
        match UserServiceClient::new(channel.clone()).get_caller(GetCallerRequest {}).await {
            Ok(answer) if answer.get_ref().user.as_ref().is_some_and(|user| user.role() == Role::Admin) => {
                Err(wrong_usage(format_args!(
                    "the arena at {address} lets anyone do anything; serve it with --users too"
                )))
            }
            Err(status) if status.code() != Code::Unauthenticated => Err(status.into()),
            _ => Ok(Some(channel)),
        }
    }

    fn address(&self) -> anyhow::Result<Option<&Address>> {
        // clap misses a conflict between global options on either side of a subcommand.
        if self.db.is_some() && self.is_remote() {
            return Err(wrong_usage("--db cannot be used with --arena, which has its own store"));
        }
        Ok(self.arena.as_ref())
    }

    /// The files that no agent may read.
    pub fn secrets(&self) -> Vec<PathBuf> {
        self.store_path().into_iter().chain(self.access.token_file.clone()).collect()
    }

    pub fn open_store(&self) -> anyhow::Result<Store> {
        let path = self.store_path()?;
        Store::open(&path).with_context(|| format!("cannot open {path:?}"))
    }

    /// For a command that has no reason to create a store.
    pub fn require_store(&self) -> anyhow::Result<()> {
        self.missing_store()?.map_or(Ok(()), |path| {
            Err(wrong_usage(format_args!(
                "there is no store at {path:?}; name a server with --arena, or another store with --db. `boneyard arena run` and `boneyard league create` make one"
            )))
        })
    }

    /// The path of our own store, if that is what we would use and it does not exist.
    pub fn missing_store(&self) -> anyhow::Result<Option<PathBuf>> {
        if self.is_remote() {
            return Ok(None);
        }
        Ok(Some(self.store_path()?).filter(|path| matches!(path.try_exists(), Ok(false))))
    }

    pub fn store_path(&self) -> anyhow::Result<PathBuf> {
        let path = self.db.clone().or_else(default_store::path);
        path.ok_or_else(|| wrong_usage("there is no home folder to keep the store in; name one with --db"))
    }
}
