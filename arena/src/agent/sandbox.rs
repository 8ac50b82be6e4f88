//! What a sandboxed agent sees, as arguments to bubblewrap.

use std::{
    env, fs,
    path::{self, Path, PathBuf},
    process::{Command, Stdio},
};

/// A sandboxed agent's memory, unless it is given another limit.
pub(super) const MEMORY: u64 = 2 << 30;
/// Of all its processes together.
pub(crate) const THREADS: u64 = 256;
pub(super) const FILES: u64 = 10_000;
/// Each is private, in memory, and of `WRITABLE_BYTES`.
pub(super) const WRITABLE: [&str; 2] = ["/tmp", "/dev/shm"];
const WRITABLE_BYTES: u64 = 64 << 20;
/// Compilers keep their caches there.
const WRITABLE_BYTES_OF_A_BUILD: u64 = 512 << 20;
/// Of all that a build leaves in its folder.
pub(crate) const BUILD_BYTES: u64 = 1 << 30;
/// Where it sees the relay.
pub(super) const RELAY: &str = "/.relay/boneyard";

const SYSTEM: [&str; 8] = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/etc/hosts"];
/// The rest of `/etc` may hold secrets. These are the names, or their starts, that programs need in order to run.
const ETC: [&str; 10] =
    ["alternatives", "ld.so.", "ld-musl", "localtime", "java", "python", "perl", "R", "mono", "protocols"];
const PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// A folder and some paths, read-only, beside the system's programs. There is no network, and no other process.
#[derive(Clone, Debug)]
pub struct Sandbox {
    bubblewrap: PathBuf,
    folder: PathBuf,
    /// Each real path, and where it is seen. The outer come first.
    visible: Vec<(PathBuf, PathBuf)>,
    /// What is covered up within those, where it would be seen, and whether it is a folder.
    covered: Vec<(PathBuf, bool)>,
    path_variable: String,
    /// Whether it may write to its folder.
    is_for_building: bool,
}

impl Sandbox {
    /// Fails if bubblewrap is missing, or a shared path is. A missing folder fails only the start of its agent.
    pub fn new(folder: &Path, shared: &[PathBuf]) -> Result<Self, String> {
        let bubblewrap = env::split_paths(&env::var_os("PATH").unwrap_or_default())
            .filter_map(|folder| path::absolute(folder.join("bwrap")).ok())
            .find(|file| file.is_file())
            .ok_or("the sandbox needs Linux and bubblewrap, and `bwrap` is not in PATH; install it, as with `apt install bubblewrap`")?;
        if let Some((path, error)) = shared.iter().find_map(|path| Some((path, path.metadata().err()?))) {
            let advice =
                if path.iter().any(|part| part == "~") { "; no shell reads it, so write ~ out" } else { "" };
            return Err(format!("the sandbox cannot show {path:?}: {error}{advice}"));
        }
        let (folder, mut visible, mut path_variable) = (resolved(folder), Vec::new(), String::new());
        for path in shared.iter().chain([&folder]) {
            let found = resolved(path);
            if ["/proc", "/sys", "/dev"].iter().any(|special| found.starts_with(special))
                || Path::new("/tmp").starts_with(&found)
            {
                return Err(format!(
                    "the sandbox cannot show all of {found:?}; give the agent a folder of its own"
                ));
            }
            // A program may know it by either name.
            let is_plain = path.is_absolute() && !path.iter().any(|part| part == "..");
            let is_shown = |path: &Path| {
                SYSTEM.iter().map(Path::new).chain([&*folder]).any(|shown| path.starts_with(shown))
            };
            visible.extend(
                (is_plain && *path != found && !is_shown(path)).then(|| (found.clone(), path.clone())),
            );
            if found != folder && found.join("bin").is_dir() {
                path_variable += &format!("{}/bin:", found.display());
            }
            visible.push((found.clone(), found));
        }
        visible.extend(system_paths().into_iter().filter_map(|path| Some((path.canonicalize().ok()?, path))));
        visible.sort_by(|a, b| a.1.cmp(&b.1));
        Ok(Self {
            bubblewrap,
            folder,
            visible,
            covered: Vec::new(),
            path_variable: path_variable + PATH,
            is_for_building: false,
        })
    }

    pub(crate) fn for_building(self) -> Self {
        Self { is_for_building: true, ..self }
    }

    /// The visible path that holds this one, which need not exist yet.
    pub fn exposes(&self, path: &Path) -> Option<&Path> {
        let real = resolved(path);
        self.visible.iter().map(|(shown, _)| shown.as_path()).find(|shown| real.starts_with(shown))
    }

    /// Hides a file or a folder, unless the agent's own folder or a shared path is that, or lies in it.
    pub fn cover(&mut self, path: &Path) {
        let Ok(real) = path.canonicalize() else { return };
        if self.visible.iter().any(|(shown, _)| shown.starts_with(&real)) {
            return;
        }
        for (shown, seen_at) in &self.visible {
            self.covered.extend(real.strip_prefix(shown).map(|rest| (seen_at.join(rest), real.is_dir())));
        }
        self.covered.sort();
        self.covered.dedup_by(|(inner, _), (outer, _)| inner.starts_with(outer));
    }

    /// Tries whether this machine and user can make one, and run the relay in it.
    pub fn check(relay: &Path) -> Result<(), String> {
        let tried = Self::new(Path::new(SYSTEM[0]), &[])?
            .command(relay, &[])
            .arg("--version")
            .stdin(Stdio::null())
            .output();
        let said = match tried {
            Ok(output) if output.status.success() => return Ok(()),
            Ok(output) => String::from_utf8_lossy(&output.stderr).trim().to_owned(),
            Err(error) => error.to_string(),
        };
        Err(format!(
            "the sandbox cannot be made here: {said}. It needs bubblewrap 0.8 or later, and a system that lets this user make user namespaces"
        ))
    }

    /// Runs the relay inside, with any arguments that are added.
    pub(super) fn command(&self, relay: &Path, variables: &[(String, String)]) -> Command {
        let mut command = Command::new(&self.bubblewrap);
        command.env_clear().args([
            "--unshare-all",
            "--unshare-user",
            "--disable-userns",
            "--die-with-parent",
        ]);
        command.args(["--cap-drop", "ALL", "--hostname", "localhost", "--dev", "/dev", "--proc", "/proc"]);
        // Process 1 is bubblewrap's. It ends all the others when it ends, so it must be out of reach.
        command.args(["--tmpfs", "/proc/1", "--remount-ro", "/proc/1"]);
        let size = if self.is_for_building { WRITABLE_BYTES_OF_A_BUILD } else { WRITABLE_BYTES };
        for folder in WRITABLE {
            command.args(["--size", &size.to_string(), "--tmpfs", folder]);
        }
        for (real, seen_at) in &self.visible {
            let is_writable = self.is_for_building && *real == self.folder;
            command.arg(if is_writable { "--bind" } else { "--ro-bind" }).args([real, seen_at]);
        }
        for (path, is_folder) in &self.covered {
            match is_folder {
                true => command.arg("--tmpfs").arg(path).arg("--remount-ro").arg(path),
                false => command.args(["--ro-bind", "/dev/null"]).arg(path),
            };
        }
        command.arg("--ro-bind").arg(relay).args([RELAY, "--remount-ro", "/dev", "--remount-ro", "/"]);
        let usual =
            [("PATH", &*self.path_variable), ("HOME", "/tmp"), ("USER", "agent"), ("LANG", "C.UTF-8")];
        for (name, value) in
            usual.into_iter().chain(variables.iter().map(|(name, value)| (&**name, &**value)))
        {
            command.args(["--setenv", name, value]);
        }
        command.arg("--chdir").arg(&self.folder).args(["--", RELAY]);
        command
    }
}

fn system_paths() -> Vec<PathBuf> {
    let is_needed =
        |entry: &fs::DirEntry| ETC.iter().any(|start| entry.file_name().to_string_lossy().starts_with(start));
    let etc = fs::read_dir("/etc").into_iter().flatten().flatten().filter(is_needed);
    SYSTEM.map(PathBuf::from).into_iter().chain(etc.map(|entry| entry.path())).collect()
}

/// Where a file is, or will be once it is made.
pub(super) fn resolved(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    let mut path = path::absolute(path).unwrap_or_default();
    for _ in 0..MOST_LINKS {
        let Ok(target) = path.read_link() else { break };
        path = path.parent().unwrap_or(&path).join(target);
    }
    let real = |start: &Path| Some(start.canonicalize().ok()?.join(path.strip_prefix(start).ok()?));
    path.ancestors().find_map(real).unwrap_or_default()
}
