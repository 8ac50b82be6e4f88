//! The options that let a server or a worker run people's code.

use std::{
    env,
    path::{self, Path, PathBuf},
};

use boneyard_arena::submission::{Builds, Sandboxing};

use crate::{exit::wrong_usage, roster};

#[derive(clap::Args)]
#[group(id = "submission")]
#[command(next_help_heading = "Leagues")]
pub struct Args {
    /// Build and run the code that people submit to leagues, always in the sandbox
    #[arg(long)]
    pub submissions: bool,
    /// A further read-only path that submissions and their builds see, such as an interpreter; repeat it for more
    #[arg(long, value_name = "PATH", requires = "submissions")]
    submission_share: Vec<PathBuf>,
    /// A variable of their environment; repeat it for more
    #[arg(long, value_name = "NAME=VALUE", requires = "submissions", value_parser = variable)]
    submission_env: Vec<(String, String)>,
}

impl Args {
    /// `None` without `--submissions`. `folder` is where to build.
    pub fn builds(&self, folder: &Path, secrets: Vec<PathBuf>) -> anyhow::Result<Option<Builds>> {
        if !self.submissions {
            return Ok(None);
        }
        let shared = self.submission_share.iter().map(path::absolute).collect::<Result<Vec<_>, _>>()?;
        // One submission must not see another.
        roster::check_sharing(&shared, secrets.into_iter().chain([folder.to_owned()]).collect())?;
        Ok(Some(Builds {
            shared,
            variables: self.submission_env.clone(),
            ..own_builds(folder, Sandboxing::All)?
        }))
    }
}

/// For a league that is one person's own.
pub fn own_builds(folder: &Path, sandboxing: Sandboxing) -> anyhow::Result<Builds> {
    let folder = path::absolute(folder).map_err(wrong_usage)?;
    Ok(Builds { program: env::current_exe()?, folder, sandboxing, shared: Vec::new(), variables: Vec::new() })
}

fn variable(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) =
        text.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or("write NAME=VALUE")?;
    Ok((name.to_owned(), value.to_owned()))
}
