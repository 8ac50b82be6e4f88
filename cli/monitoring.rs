//! `--metrics-listen`.

use std::{io, sync::Arc};

use boneyard_proto::{Listener, Monitor, Protocol, metrics::Monitored};

use crate::{interrupts::Interrupts, output, port};

#[derive(clap::Args)]
#[group(id = "monitoring")]
pub struct Args {
    /// Serve /metrics, /healthz and /readyz here, over plain HTTP and to anyone; port 0 picks a free one
    #[arg(long, value_name = "HOST:PORT")]
    metrics_listen: Option<String>,
}

/// It does nothing without `--metrics-listen`.
pub struct Monitoring(Option<Monitor>);

impl Args {
    /// Call it before anything slow, so that a process that is starting can say so.
    pub async fn start(&self, role: &'static str) -> anyhow::Result<Monitoring> {
        let Some(address) = &self.metrics_listen else { return Ok(Monitoring(None)) };
        let listener = port::bind("--metrics-listen", address).await?;
        // Not on standard output, whose first line says that the process is ready.
        output::note(&format!("metrics on {}", listener.address()));
        if port::is_exposed(&listener) {
            tracing::warn!(
                "{address} is beyond loopback, and whoever can connect to it can read the metrics"
            );
        }
        Ok(Monitoring(Some(Monitor::start(listener, role))))
    }
}

impl Monitoring {
    pub fn add(&self, part: Arc<dyn Monitored>) {
        if let Some(monitor) = &self.0 {
            monitor.add(part);
        }
    }

    pub fn count_calls(&self, listener: Listener, protocol: Protocol) -> Listener {
        self.0.iter().fold(listener, |listener, monitor| monitor.count_calls(listener, protocol))
    }

    /// The process is ready from now until it is asked to stop.
    pub fn set_started(&self) -> io::Result<()> {
        let Some(monitor) = self.0.clone() else { return Ok(()) };
        let mut interrupts = Interrupts::catch()?;
        monitor.set_started();
        tokio::spawn(async move {
            interrupts.next().await;
            monitor.set_stopping();
        });
        Ok(())
    }
}
