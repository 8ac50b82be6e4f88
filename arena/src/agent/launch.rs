//! A program that an arena may start, and what to tell its owner if it does not start.

use std::{
    env,
    ffi::OsString,
    io,
    path::{Path, PathBuf},
    process::Stdio,
    time::Duration,
};

use tokio::process::Command;

use super::sandbox::{self, Sandbox};

const START_TIME: Duration = Duration::from_secs(30);

/// The arena may not signal another user's processes. So this runs as that user, starts the agent in a
/// session of its own, and kills that session when its standard input closes. It leads a session too,
/// since an arena that is root would otherwise kill it along with sudo.
const OTHER_USERS_GUARD: &str = r#"exec 3<&0; setsid "$@" </dev/null 3<&- & id=$!; exec >/dev/null 2>&1
{ read -r end <&3; kill -s KILL -- "-$id" "$id"; pkill -KILL -s "$id"; } & wait "$id""#;

/// A program to start. It gets the arena's environment, without any `BONEYARD_*TOKEN`.
#[derive(Clone, Debug)]
pub struct Launch {
    program: OsString,
    args: Vec<OsString>,
    folder: Option<PathBuf>,
    user: Option<String>,
    variables: Vec<(String, String)>,
    pub(crate) start_time: Option<Duration>,
    memory: Option<u64>,
    /// Set if the program is the relay: what the agent behind it speaks.
    pub(crate) relayed: Option<Protocol>,
    pub(crate) sandbox: Option<Box<Sandbox>>,
}

/// How a program takes observations and gives moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Protocol {
    /// It serves the Agent service, and prints `listening on`.
    Grpc,
    /// It reads and prints lines.
    Stdio,
}

impl Protocol {
    /// The protocol and the command of an agent that is entered as one, such as `stdio:python3 bot.py`.
    pub fn of(agent: &str) -> Option<(Self, &str)> {
        [Self::Grpc, Self::Stdio]
            .into_iter()
            .find_map(|protocol| Some((protocol, agent.strip_prefix(protocol.prefix())?)))
    }

    /// What its command is entered after.
    pub fn prefix(self) -> &'static str {
        match self {
            Self::Grpc => "cmd:",
            Self::Stdio => "stdio:",
        }
    }
}

impl Launch {
    /// The program is looked up in `PATH` if it has no slash. No shell reads the arguments.
    pub fn new(program: impl Into<OsString>, args: impl IntoIterator<Item: Into<OsString>>) -> Self {
        let args = args.into_iter().map(Into::into).collect();
        Self {
            program: program.into(),
            args,
            folder: None,
            user: None,
            variables: Vec::new(),
            start_time: None,
            memory: None,
            relayed: None,
            sandbox: None,
        }
    }

    /// Runs it in this folder, rather than the arena's.
    pub fn in_folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..self }
    }

    /// Runs it as this user, through `sudo`, which must ask for no password and decides its environment.
    pub fn as_user(self, user: impl Into<String>) -> Self {
        Self { user: Some(user.into()), ..self }
    }

    /// Gives it this long to say where it listens, rather than 30 s.
    pub fn with_start_time(self, time: Duration) -> Self {
        Self { start_time: Some(time), ..self }
    }

    /// Sets a variable of its environment.
    #[doc(hidden)]
    pub fn with_variable(mut self, name: &str, value: &str) -> Self {
        self.variables.push((name.to_owned(), value.to_owned()));
        self
    }

    /// Ends it once all its processes together use more than this. It needs Linux.
    #[doc(hidden)]
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Has `boneyard`, which is at `program`, run the [relay](crate::relay::run) for an agent. Only then can that have a sandbox.
    #[doc(hidden)]
    pub fn relay(
        program: &Path,
        agent: &str,
        protocol: Protocol,
        start_time: Option<Duration>,
        sandbox: Option<Sandbox>,
    ) -> Self {
        let mut args = ["agent", "relay", agent].map(str::to_owned).to_vec();
        args.extend(start_time.map(|time| format!("--start-time={}ms", time.as_millis())));
        args.extend(sandbox.is_some().then(|| "--sandboxed".to_owned()));
        Self {
            relayed: Some(protocol),
            sandbox: sandbox.map(Box::new),
            start_time,
            ..Self::new(program, args)
        }
    }

    /// The same for a submission's [build](crate::relay::build).
    pub(crate) fn build(program: &Path, line: &str, sandbox: Option<Sandbox>) -> Self {
        let args = ["agent", "build"].into_iter().chain(sandbox.is_some().then_some("--sandboxed"));
        let launch = Self::new(program, args.chain(["--", line]));
        Self { sandbox: sandbox.map(Box::new), ..launch }
    }

    pub(crate) fn memory(&self) -> Option<u64> {
        self.memory.or(self.sandbox.as_ref().map(|_| sandbox::MEMORY))
    }

    pub(crate) fn start_time(&self) -> Duration {
        self.start_time.unwrap_or(START_TIME)
    }

    /// Whether it is called over a socket that is its standard input. Another user's guard needs that input itself.
    pub(crate) fn takes_a_socket(&self) -> bool {
        self.sandbox.is_some() || self.relayed.is_some() && self.user.is_none()
    }

    fn folder(&self) -> &Path {
        self.folder.as_deref().unwrap_or(Path::new("."))
    }

    /// The program, and then its arguments.
    pub(crate) fn words(&self) -> impl Iterator<Item = &OsString> {
        [&self.program].into_iter().chain(&self.args)
    }

    /// Whoever spawns it must keep its standard input open for as long as it is to run.
    pub(crate) fn command(&self) -> Command {
        if let Some(sandbox) = &self.sandbox {
            let mut command = Command::from(sandbox.command(self.program.as_ref(), &self.variables));
            command.args(&self.args).current_dir(self.folder());
            return command;
        }
        let mut command = Command::new(if self.user.is_some() { "sudo".as_ref() } else { &*self.program });
        command.stdin(Stdio::null());
        if let Some(user) = &self.user {
            command.args(["-n", "-u", user, "--", "setsid", "-w", "/bin/sh", "-c", OTHER_USERS_GUARD, "sh"]);
            if !self.variables.is_empty() {
                command.arg("env").args(self.variables.iter().map(|(name, value)| format!("{name}={value}")));
            }
            command.arg(&self.program).stdin(Stdio::piped());
        }
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        let kept = env::vars_os().filter(|(name, _)| !is_secret(&name.to_string_lossy()));
        command.args(&self.args).env_clear().envs(kept).envs(self.variables.clone());
        command
    }

    /// What a failure to spawn it means, and what to do.
    pub(crate) fn explain(&self, error: &io::Error, protocol: Protocol) -> String {
        let (program, folder) = (&self.program, self.folder());
        if !folder.is_dir() {
            let problem = if folder.exists() { "is a file" } else { "does not exist" };
            return format!("its folder {folder:?} {problem}");
        }
        if self.sandbox.is_some() {
            return format!("cannot run bubblewrap, which makes its sandbox: {error}");
        }
        if self.user.is_some() {
            return format!("cannot run sudo, which starts it as another user: {error}; install sudo");
        }
        let (is_path, is_here) = (program.as_encoded_bytes().contains(&b'/'), folder.join(program).is_file());
        let text = program.to_string_lossy();
        let needs_shell =
            text.starts_with(['~', '$']) || text.contains('=') || ["cd", "source"].contains(&&*text);
        let advice = match error.kind() {
            io::ErrorKind::NotFound if needs_shell => {
                "no shell reads the command; to have one, write \"cmd:sh -c 'COMMAND'\""
            }
            io::ErrorKind::NotFound if is_path && is_here => {
                "the interpreter in its #! line is missing, or that line has a Windows ending; mend it, or \
                 name an interpreter first, as in \"cmd:python3 bot.py\""
            }
            io::ErrorKind::NotFound if is_path && folder.join(program).is_symlink() => {
                &format!("it is a link to {:?}, which is not there", sandbox::resolved(&folder.join(program)))
            }
            io::ErrorKind::NotFound if is_path => "there is no such file; build it, or mend the path",
            io::ErrorKind::NotFound if is_here => {
                "it is not in PATH; write ./ before it, or name its interpreter first, as in \"cmd:python3 bot.py\""
            }
            io::ErrorKind::NotFound => "it is not in PATH; install it, or give its full path",
            _ if is_here => &format!(
                "{error}; make it executable, or name its interpreter first, as in \"cmd:python3 bot.py\""
            ),
            _ => &error.to_string(),
        };
        format!("cannot run {program:?}: {}", advice.replace("cmd:", protocol.prefix()))
    }
}

/// Whether an environment variable holds one of our tokens, such as `BONEYARD_TOKEN`.
fn is_secret(name: &str) -> bool {
    name.starts_with("BONEYARD_") && name.ends_with("_TOKEN")
}
