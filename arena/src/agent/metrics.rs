//! The metrics of all the calls in which this process has asked an agent for moves.

use std::{
    sync::{
        LazyLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use boneyard_proto::metrics::{Durations, Scrape};

static CALLS: LazyLock<Durations> = LazyLock::new(Durations::default);
static OBSERVATIONS: AtomicU64 = AtomicU64::new(0);

pub(super) fn count_call(observations: usize, took: Duration) {
    CALLS.add(took);
    OBSERVATIONS.fetch_add(observations as u64, Relaxed);
}

pub(crate) fn measure(scrape: &mut Scrape) {
    scrape.durations("agent_call_duration_seconds", "Calls that asked an agent for moves", &CALLS);
    scrape.counter("agent_observations", "Moves that agents were asked for", OBSERVATIONS.load(Relaxed));
}
