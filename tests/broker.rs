//! A real `nats-server`, for the tests of workers.

use std::{fs, process::Stdio};

use async_nats::jetstream;
use tokio::runtime::Runtime;
use tokio_stream::StreamExt;

use crate::sandbox::{Running, Sandbox, wait_for};

pub struct Broker {
    pub process: Running,
    pub port: u16,
    pub url: String,
}

impl Broker {
    pub fn start(sandbox: &Sandbox) -> Self {
        Self::with(sandbox, "nats-server -js -a 127.0.0.1 -p -1")
    }

    /// `line` starts the server. It gets a folder of its own, and says there which port it took.
    pub fn with(sandbox: &Sandbox, line: &str) -> Self {
        let folder = tempfile::tempdir_in(sandbox.path("")).unwrap().keep();
        let words = shlex::split(line).unwrap();
        let mut command = sandbox.program(&words[0], &words[1..]);
        command.arg("--store_dir").arg(&folder).arg("--ports_file_dir").arg(&folder).stderr(Stdio::null());
        let process = Running::of(&mut command);
        let port = wait_for("the broker to listen", || {
            let file = fs::read_dir(&folder).unwrap().flatten().find(|entry| entry.path().is_file())?;
            let ports: serde_json::Value = serde_json::from_slice(&fs::read(file.path()).ok()?).ok()?;
            ports["nats"][0].as_str()?.rsplit(':').next()?.parse().ok()
        });
        Self { process, port, url: format!("nats://127.0.0.1:{port}") }
    }

    /// Kills it, and starts one on the same port that has none of its data.
    pub fn replace(self, sandbox: &Sandbox) -> Self {
        self.process.stop("KILL");
        Self::with(sandbox, &format!("nats-server -js -a 127.0.0.1 -p {}", self.port))
    }

    pub fn worker(&self, sandbox: &Sandbox, name: &str, options: &str) -> Running {
        let mut worker = sandbox.start(&format!("arena worker --nats {} --name {name} {options}", self.url));
        assert_eq!(worker.first_line(), format!("working as {name}"));
        worker
    }

    pub fn streams(&self) -> Vec<String> {
        Runtime::new().unwrap().block_on(async {
            let client = async_nats::connect(&self.url).await.unwrap();
            jetstream::new(client).stream_names().map(Result::unwrap).collect().await
        })
    }
}
