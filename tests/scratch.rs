//! Running the binary in a folder of its own.

use std::{
    env,
    ffi::OsStr,
    fs,
    io::{BufRead, BufReader, Read},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use boneyard_proto::{Address, Channel};
use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_boneyard");

pub struct Scratch(TempDir);

/// What a finished command left.
#[derive(Debug)]
pub struct Finished {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

/// A command that is still going. It is killed when dropped.
pub struct Running(Option<Child>);

pub struct Server {
    pub process: Running,
    pub url: String,
}

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, and makes its folder.
    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    /// Copies the scripts in `tests/bots` into a folder.
    pub fn add_bots(&self, folder: &str) {
        for bot in fs::read_dir("tests/bots").unwrap().flatten() {
            self.write(&format!("{folder}/{}", bot.file_name().display()), fs::read(bot.path()).unwrap());
        }
    }

    /// `line` is split as a shell would.
    pub fn command(&self, line: &str) -> Command {
        self.program(BINARY, shlex::split(line).unwrap())
    }

    /// Any program, which finds the binary in its `PATH`.
    pub fn program(&self, program: &str, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Command {
        let mut command = Command::new(program);
        command.args(args).current_dir(self.0.path());
        let folder = Path::new(BINARY).parent().unwrap().display();
        command.env("PATH", format!("{folder}:{}", env::var("PATH").unwrap()));
        command.env("BONEYARD_DB", self.path("store.db"));
        for name in [
            "RUST_LOG",
            "BONEYARD_LOG_FORMAT",
            "BONEYARD_TOKEN",
            "BONEYARD_AGENT_TOKEN",
            "BONEYARD_NATS_TOKEN",
        ] {
            command.env_remove(name);
        }
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn start(&self, line: &str) -> Running {
        Running::of(&mut self.command(line))
    }

    /// The output of a script in which every command must succeed.
    #[track_caller]
    pub fn shell(&self, script: &str) -> String {
        let finished = Running::of(&mut self.program("bash", ["-ec", script])).finish();
        assert_eq!(finished.code, Some(0), "{script}\n{}\n{}", finished.out, finished.err);
        finished.out
    }

    pub fn run(&self, line: &str) -> Finished {
        self.start(line).finish()
    }

    /// The output of a command that must succeed.
    #[track_caller]
    pub fn text(&self, line: &str) -> String {
        let finished = self.run(line);
        assert_eq!(finished.code, Some(0), "{line}: {}", finished.err);
        finished.out
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{line} --json"))).unwrap()
    }

    #[track_caller]
    pub fn export(&self, id: u64) -> Vec<Value> {
        self.text(&format!("arena export {id}"))
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    /// Checks that a command fails with this status, prints no result, and names the cause.
    #[track_caller]
    pub fn refuses(&self, line: &str, code: i32, cause: &str) {
        let finished = self.run(line);
        assert!(
            finished.code == Some(code) && finished.out.is_empty() && finished.err.contains(cause),
            "{line}: expected status {code} and {cause:?}, but got {finished:?}"
        );
    }

    /// Starts a `serve` command on a free port.
    pub fn serve(&self, line: &str) -> Server {
        self.serve_on(line, "127.0.0.1:0")
    }

    /// For a server that is to come back: no other test takes its port meanwhile, if loopback has a second address.
    pub fn serve_apart(&self, line: &str) -> Server {
        self.serve_on(line, if cfg!(target_os = "linux") { "127.0.0.2:0" } else { "127.0.0.1:0" })
    }

    pub fn serve_on(&self, line: &str, address: &str) -> Server {
        Server::of(self.start(&format!("{line} --listen {address}")))
    }

    pub fn serve_program(&self, line: &str) -> Server {
        let words = shlex::split(line).unwrap();
        Server::of(Running::of(&mut self.program(&words[0], &words[1..])))
    }

    /// Waits until the newest tournament has stored more than `matches`, and returns how many it has.
    pub fn wait_for_matches(&self, matches: u64) -> u64 {
        wait_for("matches to be stored", || {
            Some(played(&self.json("arena list")[0])).filter(|&now| now > matches)
        })
    }
}

impl Running {
    pub fn of(command: &mut Command) -> Self {
        Self(Some(command.spawn().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"))))
    }

    pub fn child(&mut self) -> &mut Child {
        self.0.as_mut().unwrap()
    }

    pub fn first_line(&mut self) -> String {
        first_line(self.child().stdout.as_mut().unwrap())
    }

    pub fn first_error_line(&mut self) -> String {
        first_line(self.child().stderr.as_mut().unwrap())
    }

    pub fn finish(mut self) -> Finished {
        let output = self.0.take().unwrap().wait_with_output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Finished { code: output.status.code(), out, err }
    }

    pub fn stop(mut self, name: &str) -> Finished {
        signal(self.child().id(), name);
        self.finish()
    }
}

fn first_line(pipe: impl Read) -> String {
    BufReader::new(pipe).lines().next().transpose().unwrap().unwrap_or_default()
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(mut child) = self.0.take() {
            child.kill().unwrap();
            child.wait().unwrap();
        }
    }
}

impl Server {
    fn of(mut process: Running) -> Self {
        let first = process.first_line();
        let place =
            first.strip_prefix("listening on ").unwrap_or_else(|| panic!("a server printed {first:?}"));
        Self { process, url: format!("http://{place}") }
    }

    pub async fn channel(&self) -> Channel {
        self.url.parse::<Address>().unwrap().connect().await.unwrap()
    }
}

/// The AGENT argument, quoted, that starts `tests/bin/faulty_agent.rs`.
pub fn faulty(arguments: &str) -> String {
    let program = PathBuf::from(BINARY).with_file_name("examples/faulty_agent");
    assert!(
        program.exists(),
        "{program:?} is missing; `cargo test` builds it, and so does `cargo build --examples`"
    );
    format!("\"cmd:'{}' {arguments}\"", program.display())
}

pub fn signal(pid: u32, name: &str) {
    assert!(Command::new("sh").args(["-c", &format!("kill -s {name} {pid}")]).status().unwrap().success());
}

/// The matches with a result in a tournament's JSON.
pub fn played(tournament: &Value) -> u64 {
    let pairings = tournament["pairings"].as_array().into_iter().flatten();
    pairings.map(|pairing| pairing["wins_a"].as_u64().unwrap() + pairing["wins_b"].as_u64().unwrap()).sum()
}

pub fn standing<'a>(run: &'a Value, agent: &str) -> &'a Value {
    run["standings"].as_array().unwrap().iter().find(|standing| standing["agent"] == agent).unwrap()
}

/// An agent's forfeits: illegal, error, timeout and crash.
pub fn faults(run: &Value, agent: &str) -> [u64; 4] {
    ["illegal", "error", "timeout", "crash"]
        .map(|kind| standing(run, agent)["faults"][kind].as_u64().unwrap())
}

/// Polls until `probe` finds something. The limit is there only so that a failure ends.
#[track_caller]
pub fn wait_for<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let give_up = Instant::now() + Duration::from_secs(120);
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(Instant::now() < give_up, "gave up waiting for {what}");
        thread::sleep(Duration::from_millis(20));
    }
}
