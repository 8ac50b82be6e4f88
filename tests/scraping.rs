//! Reading the port of `--metrics-listen`.

use std::{
    collections::BTreeMap,
    io::{self, Read, Write},
    net::TcpStream,
};

use crate::scratch::{Running, Scratch, Server, wait_for};

pub const METRICS: &str = "--metrics-listen 127.0.0.1:0";

/// Its `HOST:PORT`.
pub struct Target(pub String);

/// The status and the body. HTTP/1.0 has no chunks to undo.
pub fn get(place: &str, path: &str) -> io::Result<(u16, String)> {
    let (mut stream, mut answer) = (TcpStream::connect(place)?, String::new());
    stream.write_all(format!("GET {path} HTTP/1.0\r\nHost: {place}\r\n\r\n").as_bytes())?;
    stream.read_to_string(&mut answer)?;
    let (head, body) = answer.split_once("\r\n\r\n").ok_or(io::ErrorKind::UnexpectedEof)?;
    Ok((head[9..12].parse().unwrap(), body.to_owned()))
}

/// Starts a `serve` command with metrics, both on free ports.
pub fn monitored(scratch: &Scratch, line: &str) -> (Server, Target) {
    let mut server = scratch.serve(&format!("{line} {METRICS}"));
    let target = Target::of(&mut server.process);
    (server, target)
}

impl Target {
    pub fn of(process: &mut Running) -> Self {
        let line = process.first_error_line();
        Self(line.strip_prefix("metrics on ").unwrap_or_else(|| panic!("it printed {line:?}")).to_owned())
    }

    pub fn get(&self, path: &str) -> (u16, String) {
        get(&self.0, path).unwrap()
    }

    /// Each series, with its labels and without `boneyard_`, and its value.
    pub fn scrape(&self) -> BTreeMap<String, f64> {
        let (status, text) = self.get("/metrics");
        assert_eq!(status, 200);
        let sample = |line: &str| {
            let (series, value) = line.strip_prefix("boneyard_").unwrap().rsplit_once(' ').unwrap();
            (series.to_owned(), value.parse().unwrap())
        };
        text.lines().filter(|line| !line.starts_with('#')).map(sample).collect()
    }

    #[track_caller]
    pub fn value(&self, series: &str) -> u64 {
        let all = self.scrape();
        *all.get(series).unwrap_or_else(|| panic!("there is no {series} in {all:#?}")) as u64
    }

    #[track_caller]
    pub fn wait_for(&self, series: &str, value: u64) {
        wait_for(&format!("{series} to be {value}"), || {
            (self.scrape().get(series) == Some(&(value as f64))).then_some(())
        });
    }

    /// Waits until `/readyz` says this, and checks that the rest agree.
    #[track_caller]
    pub fn wait_until(&self, answer: &str) {
        let is_ready = answer == "ready";
        let expected = (if is_ready { 200 } else { 503 }, format!("{answer}\n"));
        wait_for(answer, || (self.get("/readyz") == expected).then_some(()));
        assert_eq!((self.get("/healthz").0, self.value("ready")), (200, is_ready.into()));
    }
}
