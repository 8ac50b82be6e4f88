//! What a command's sandboxes must keep from their agents.

use std::{
    cell::Cell,
    env,
    path::{Path, PathBuf},
};

use anyhow::anyhow;
use boneyard_arena::Sandbox;

use crate::{default_store, exit::wrong_usage};

#[derive(Default)]
pub struct Surroundings {
    /// The store, tokens and keys. A sandbox that would show one is refused.
    pub secrets: Vec<PathBuf>,
    /// The agents' folders, and the file that lists them, which may hold the seed. A sandbox covers those that lie in what it shows.
    pub private: Vec<PathBuf>,
    is_tried: Cell<bool>,
}

impl Surroundings {
    /// The usual store is a secret too, even of a command that does not use it.
    pub fn keeping(mut secrets: Vec<PathBuf>) -> Self {
        secrets.extend(default_store::path().filter(|path| path.exists()));
        Self { secrets, ..Self::default() }
    }

    pub fn sandbox(&self, folder: &Path, shared: &[PathBuf]) -> anyhow::Result<Sandbox> {
        self.require_sandboxes()?;
        let mut sandbox = Sandbox::new(folder, shared).map_err(wrong_usage)?;
        if let Some((secret, shown)) =
            self.secrets.iter().find_map(|secret| Some((secret, sandbox.exposes(secret)?)))
        {
            return Err(wrong_usage(format_args!(
                "the sandbox would show {shown:?}, which holds {secret:?}; keep the store, tokens and keys outside it, or give the agent a folder of its own"
            )));
        }
        self.private.iter().for_each(|path| sandbox.cover(path));
        Ok(sandbox)
    }

    /// That a sandbox cannot be had is an error of the command's, so that no agent is withdrawn for it.
    pub fn require_sandboxes(&self) -> anyhow::Result<()> {
        if !self.is_tried.replace(true) {
            Sandbox::check(&env::current_exe()?).map_err(|problem| anyhow!(problem))?;
        }
        Ok(())
    }
}
