//! What every `serve` command does: listen, say where, and stop on a signal.

use std::io;

use anyhow::Context;
use boneyard_proto::Listener;
use tokio::signal::unix::{Signal, SignalKind, signal};

use crate::{exit::wrong_usage, output};

/// Ctrl-C and SIGTERM. From its creation on, they no longer end the process by themselves.
pub struct Interrupts([Signal; 2]);

impl Interrupts {
    pub fn catch() -> io::Result<Self> {
        Ok(Self([signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?]))
    }

    pub async fn next(&mut self) {
        let [interrupt, terminate] = &mut self.0;
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    }
}

/// Binds `address` and announces it. Signals are caught by then, so whoever reads the line may send one.
pub async fn listen(address: &str) -> anyhow::Result<(Listener, Interrupts)> {
    let listener = match Listener::bind(address).await {
        Err(error) if error.kind() == io::ErrorKind::InvalidInput => {
            return Err(wrong_usage(format_args!(
                "--listen takes HOST:PORT, such as 127.0.0.1:7700, not {address:?}"
            )));
        }
        bound => bound.with_context(|| format!("cannot listen on {address}"))?,
    };
    let interrupts = Interrupts::catch()?;
    output::print(&[format!("listening on {}", listener.address())])?;
    Ok((listener, interrupts))
}
