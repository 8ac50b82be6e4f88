//! Building each submission once on this machine, and saying how to start it.

use std::{
    collections::HashSet,
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use tokio::{sync::Semaphore, task::spawn_blocking, time::sleep};

use super::{
    build_folder::{BuildFolder, is_within_size},
    code::{Code, CodeAgent},
    manifest::Manifest,
};
use crate::agent::{
    clock::timeout,
    launch::Launch,
    log::Log,
    process::Process,
    sandbox::{BUILD_BYTES, Sandbox},
    unavailable::Unavailable,
};

const BUILD_TIME: Duration = Duration::from_secs(600);
const BUILD_MEMORY: u64 = 2 << 30;

/// What a failed build lacked, such as a compiler, may have been installed since.
const FAILURE_HOLDS_FOR: Duration = Duration::from_hours(1);
/// Builds that all run at once would pass their time limits.
static BUILDING: Semaphore = Semaphore::const_new(2);

/// Where submissions are built, and what they get.
pub struct Builds {
    /// The `boneyard` command.
    pub program: PathBuf,
    /// It holds nothing that cannot be made again.
    pub folder: PathBuf,
    /// Which code gets a sandbox.
    pub sandboxing: Sandboxing,
    /// More paths that each sandbox shows.
    pub shared: Vec<PathBuf>,
    /// Added to the environment of each build and agent.
    pub variables: Vec<(String, String)>,
}

/// Which code gets a sandbox. Code that has once been stored as needing one always does.
#[derive(Clone, Copy, PartialEq)]
pub enum Sandboxing {
    /// As on servers and workers.
    All,
    /// Also what is submitted here.
    New,
    /// No other.
    AsStored,
}

/// After a build that failed, the agent will most likely fail to start.
pub(crate) struct Built {
    pub launch: Launch,
    /// Where its files are.
    pub folder: PathBuf,
    pub failure: Option<String>,
    /// The end of what the build printed.
    pub log: String,
}

impl Builds {
    /// `fetch` gives the code's bytes, and is awaited only if it must be built. With `retries`, so is a build that has just failed.
    /// An error is never the submission's fault.
    pub(crate) async fn prepare(
        &self,
        agent: &CodeAgent<'_>,
        needs_sandbox: bool,
        retries: bool,
        fetch: impl Future<Output = Result<Vec<u8>, String>>,
    ) -> Result<Built, String> {
        let is_sandboxed = needs_sandbox || self.sandboxing == Sandboxing::All;
        let own = BuildFolder::within(&self.folder, agent.hash, is_sandboxed);
        let trouble =
            |error: io::Error| format!("a submission cannot be built in {:?}: {error}", self.folder);
        let _lock = own.lock().await.map_err(trouble)?;
        if !own.is_settled(if retries { Duration::ZERO } else { FAILURE_HOLDS_FOR }) {
            let code = Code::verified(agent.hash, &fetch.await?)?;
            let (all, target) = (self.folder.clone(), own.clone());
            let unpacked = spawn_blocking(move || target.unpack(&code, &all).map(|()| code.manifest)).await;
            let manifest = unpacked.map_err(io::Error::from).flatten().map_err(trouble)?;
            let (failure, log) = self.build(&manifest, &own.bot(), is_sandboxed).await?;
            let target = own.clone();
            let finished = spawn_blocking(move || target.finish(&manifest, &failure, &log)).await;
            finished.map_err(io::Error::from).flatten().map_err(trouble)?;
        }
        let manifest = Manifest { agent: own.read("agent").unwrap_or_default(), build: None };
        let sandbox = self.sandbox(&own.bot(), is_sandboxed)?;
        let launch = Launch::relay(&self.program, &manifest.agent, manifest.protocol(), None, sandbox);
        Ok(Built {
            launch: self.in_its_folder(launch, &own.bot()).with_memory(agent.memory),
            folder: own.bot(),
            failure: own.read("outcome").filter(|failure| !failure.is_empty()),
            log: own.read("log").unwrap_or_default(),
        })
    }

    /// Removes the builds of all code but that whose hashes `wanted` gives.
    pub(crate) async fn clear<E, F: Future<Output = Result<HashSet<String>, E>>>(
        &self,
        wanted: impl Fn() -> F,
    ) -> Result<(), E> {
        let (kept, all): (_, Vec<_>) = (wanted().await?, BuildFolder::each_in(&self.folder).collect());
        for (hash, folder) in all {
            if kept.contains(&hash) || !folder.bot().exists() {
                continue;
            }
            let Ok(lock) = folder.lock().await else { continue };
            // The same code may have been submitted since.
            if !wanted().await?.contains(&hash) {
                let clearing = spawn_blocking(move || {
                    folder.clear();
                    drop(lock);
                });
                let _ = clearing.await;
            }
        }
        Ok(())
    }

    /// Why it failed, or else nothing; and its output.
    async fn build(
        &self,
        manifest: &Manifest,
        bot: &Path,
        is_sandboxed: bool,
    ) -> Result<(String, String), String> {
        let Some(line) = &manifest.build else { return Ok(Default::default()) };
        let _turn = BUILDING.acquire().await;
        let sandbox = self.sandbox(bot, is_sandboxed)?.map(Sandbox::for_building);
        let (launch, log) =
            (self.in_its_folder(Launch::build(&self.program, line, sandbox), bot), Log::tail());
        let too_large = async {
            while is_within_size(bot).await {
                sleep(Duration::from_millis(500)).await;
            }
        };
        let launch = launch.with_memory(BUILD_MEMORY);
        let ended = tokio::select! {
            ended = timeout(BUILD_TIME, Process::run(&launch, &log)) => ended,
            () = too_large => Some(Ok(())),
        };
        let failure = match ended {
            Some(Err(Unavailable::Machine(lack))) => return Err(lack),
            _ if !is_within_size(bot).await => {
                format!(
                    "its build passed the limit of {} GiB of files, or made a folder that cannot be read",
                    BUILD_BYTES >> 30
                )
            }
            Some(Ok(())) => String::new(),
            Some(Err(Unavailable::Agent(problem))) => format!("its build failed{problem}"),
            None => format!("its build passed the limit of {} minutes", BUILD_TIME.as_secs() / 60),
        };
        let note = if is_sandboxed && !failure.is_empty() { "(A build has no network.)\n" } else { "" };
        let printed = format!("$ {line}\n{}", log.text());
        Ok((failure, format!("{}\n{note}", printed.trim_end())))
    }

    fn sandbox(&self, bot: &Path, is_wanted: bool) -> Result<Option<Sandbox>, String> {
        is_wanted.then(|| Sandbox::new(bot, &self.shared)).transpose()
    }

    fn in_its_folder(&self, launch: Launch, bot: &Path) -> Launch {
        self.variables
            .iter()
            .fold(launch.in_folder(bot), |launch, (name, value)| launch.with_variable(name, value))
    }
}
