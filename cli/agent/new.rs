//! `boneyard agent new`.

use std::{
    fs,
    path::{self, PathBuf},
};

use anyhow::Context;
use boneyard_agents::kit::Kit;

use crate::{
    exit::wrong_usage,
    output::{self, plain},
};

#[derive(clap::Args)]
pub struct Args {
    /// python, typescript or cpp
    language: String,
    /// A new or empty folder, whose name becomes the agent's
    dir: PathBuf,
}

pub fn run(Args { language, dir }: Args) -> anyhow::Result<()> {
    let kit = Kit::of(&language).map_err(wrong_usage)?;
    if dir.exists() && !fs::read_dir(&dir).is_ok_and(|mut entries| entries.next().is_none()) {
        return Err(wrong_usage(format_args!("{dir:?} exists and is not an empty folder; name a new one")));
    }
    let project = kit.project(&path::absolute(&dir)?.file_name().unwrap_or_default().to_string_lossy());
    for (name, text) in &project.files {
        let path = dir.join(name);
        let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, text));
        written.with_context(|| format!("cannot write {path:?}"))?;
    }
    let folder = dir.to_string_lossy();
    let folder = plain(&shlex::try_quote(&folder)?);
    let (edit, build, start) = (&project.file_to_edit, &project.build, &project.start);
    Ok(output::print(&[
        format!(
            "Wrote the agent {}, which plays like h1. Its one function is in {edit}. Next:",
            project.name
        ),
        format!(
            "  cd {folder}\n  {build}\n  boneyard agent check \"cmd:{start}\"\n  boneyard arena run \"cmd:{start}\" h2"
        ),
    ])?)
}
