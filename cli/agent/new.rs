//! `boneyard agent new`.

use std::{
    fs,
    path::{self, PathBuf},
};

use anyhow::Context;
use boneyard_agents::kit::{self, Kit};

use crate::{
    exit::wrong_usage,
    output::{self, plain},
};

#[derive(clap::Args)]
pub struct Args {
    /// The kit to start from; stdio is one Python script with no dependency
    #[arg(ignore_case = true)]
    language: Language,
    /// A new or empty folder, whose name becomes the agent's
    dir: PathBuf,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    #[value(alias = "py")]
    Python,
    #[value(alias = "ts")]
    Typescript,
    #[value(alias = "c++")]
    Cpp,
    #[value(alias = "golang")]
    Go,
    Java,
    Stdio,
}

impl Language {
    fn kit(self) -> Kit {
        match self {
            Self::Python => kit::PYTHON,
            Self::Typescript => kit::TYPESCRIPT,
            Self::Cpp => kit::CPP,
            Self::Go => kit::GO,
            Self::Java => kit::JAVA,
            Self::Stdio => kit::STDIO,
        }
    }
}

pub fn run(Args { language, dir }: Args) -> anyhow::Result<()> {
    if dir.exists() && !fs::read_dir(&dir).is_ok_and(|mut entries| entries.next().is_none()) {
        return Err(wrong_usage(format_args!("{dir:?} exists and is not an empty folder; name a new one")));
    }
    let project =
        language.kit().project(&path::absolute(&dir)?.file_name().unwrap_or_default().to_string_lossy());
    for (name, text) in &project.files {
        let path = dir.join(name);
        let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, text));
        written.with_context(|| format!("cannot write {path:?}"))?;
    }
    let folder = dir.to_string_lossy();
    let folder = plain(&shlex::try_quote(&folder)?);
    let (edit, agent) = (&project.file_to_edit, &project.agent);
    let build = if project.build.is_empty() { String::new() } else { format!("  {}\n", project.build) };
    Ok(output::print(&[
        format!(
            "Wrote the agent {}, which plays like h1. Its one function is in {edit}. Next:",
            project.name
        ),
        format!(
            "  cd {folder}\n{build}  boneyard agent check \"{agent}\"\n  boneyard arena run \"{agent}\" h2"
        ),
    ])?)
}
