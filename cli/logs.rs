//! Logs, on standard error. `RUST_LOG` chooses which.

use std::{
    io::{self, IsTerminal},
    sync::OnceLock,
};

use clap::ValueEnum;
use tracing_subscriber::{EnvFilter, filter::LevelFilter};

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Text,
    /// One object a line, with its spans
    Json,
}

static FORMAT: OnceLock<Format> = OnceLock::new();

/// Whether standard error is for a program to read.
pub fn are_json() -> bool {
    matches!(FORMAT.get(), Some(Format::Json))
}

pub fn start(format: Format) {
    FORMAT.get_or_init(|| format);
    let filter = EnvFilter::builder().with_default_directive(LevelFilter::WARN.into()).from_env_lossy();
    let logs = tracing_subscriber::fmt().with_env_filter(filter).with_writer(io::stderr);
    match format {
        Format::Text => logs.with_ansi(io::stderr().is_terminal()).init(),
        Format::Json => logs.json().init(),
    }
}
