//! `boneyard arena backup`.

use std::path::Path;

use anyhow::Context;
use boneyard_arena::{Store, StoreError};

use super::location::Location;
use crate::{
    exit::{Outcome, wrong_usage},
    output,
};

pub fn run(location: &Location, file: &Path, json: bool) -> anyhow::Result<Outcome> {
    if location.is_remote() || location.access.is_given() {
        return Err(wrong_usage(
            "`arena backup` takes no --arena, --token-file or --tls-ca, since a store holds secret seeds. \
             Run it on the server's machine with --db; the server need not stop",
        ));
    }
    location.require_store()?;
    match Store::back_up(&location.store_path()?, file) {
        Err(refusal @ StoreError::BadBackupName(_)) => return Err(wrong_usage(refusal)),
        written => written.with_context(|| format!("cannot write the backup {file:?}"))?,
    }
    let bytes = file.metadata()?.len();
    if json {
        let written = serde_json::json!({"file": file.to_string_lossy(), "bytes": bytes});
        output::write_json(std::io::stdout(), &written)?;
    } else {
        output::note(&format!("Wrote {} to {file:?}.", bytesize::ByteSize(bytes)));
    }
    Ok(Outcome::Answered)
}
