//! How a solver's searches have waited, and how they have ended.

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use boneyard_proto::metrics::{Durations, Scrape};

use crate::stop::Stop;

/// In the order of [`Outcome`].
const NAMES: [&str; 5] = ["finished", "stopped", "out_of_memory", "gave_up", "refused"];

enum Outcome {
    Finished,
    Stopped,
    OutOfMemory,
    GaveUp,
    Refused,
}

#[derive(Default)]
pub(super) struct Metrics {
    pub waits: Durations,
    searches: Durations,
    outcomes: [AtomicU64; NAMES.len()],
}

impl Metrics {
    pub fn count_search(&self, cut_short: Option<Stop>, took: Duration) {
        self.searches.add(took);
        self.count(match cut_short {
            None => Outcome::Finished,
            Some(Stop::Told | Stop::MaxNodes) => Outcome::Stopped,
            Some(Stop::Memory) => Outcome::OutOfMemory,
            Some(Stop::GaveUp | Stop::Overflow) => Outcome::GaveUp,
        });
    }

    pub fn count_refusal(&self) {
        self.count(Outcome::Refused);
    }

    pub fn measure(&self, scrape: &mut Scrape) {
        let counts = self.outcomes.iter().map(|count| count.load(Relaxed));
        let counts: Vec<_> = NAMES.into_iter().zip(counts).collect();
        scrape.counters("solver_searches", "Solves, counts and hints, by how they ended", "outcome", &counts);
        scrape.durations("solver_search_duration_seconds", "How long searches ran", &self.searches);
        scrape.durations("solver_wait_duration_seconds", "How long searches waited for a turn", &self.waits);
    }

    fn count(&self, outcome: Outcome) {
        self.outcomes[outcome as usize].fetch_add(1, Relaxed);
    }
}
