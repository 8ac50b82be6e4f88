//! What the parts of a process tell Prometheus. A label's value is `'static`, so that nobody's input can become one.

use std::time::Duration;

use prometheus_client::{
    metrics::{
        counter::{ConstCounter, Counter},
        family::Family,
        gauge::ConstGauge,
        histogram::Histogram,
    },
    registry::Registry,
};

/// In seconds, from a quick agent's call to the longest search.
const BUCKETS: [f64; 14] =
    [0.00025, 0.001, 0.0025, 0.01, 0.025, 0.1, 0.25, 1., 2.5, 10., 25., 100., 300., 3600.];

pub(crate) type Labels = Vec<(&'static str, &'static str)>;

/// A part of a process that has metrics, or that can keep it from being ready.
#[tonic::async_trait]
pub trait Monitored: Send + Sync + 'static {
    /// Adds its metrics as they are now. It may be dropped at any wait, so those that need none come first.
    async fn measure(&self, _: &mut Scrape) {}

    /// Why it cannot do its work now. Anyone may read that.
    async fn obstacle(&self) -> Option<&'static str> {
        None
    }
}

/// How long each of many things took.
#[derive(Debug)]
pub struct Durations(Histogram);

impl Default for Durations {
    fn default() -> Self {
        Self(histogram())
    }
}

impl Durations {
    pub fn add(&self, took: Duration) {
        self.0.observe(took.as_secs_f64());
    }
}

pub(crate) fn histogram() -> Histogram {
    Histogram::new(BUCKETS)
}

/// The answer to one scrape. Each name gets `boneyard_` before it, a counter's gets `_total`, and each help a full stop.
pub struct Scrape(pub(crate) Registry);

impl Scrape {
    pub(crate) fn new() -> Self {
        Self(Registry::with_prefix("boneyard"))
    }

    pub fn gauge(&mut self, name: &str, help: &str, value: u64) {
        self.0.register(name, help, ConstGauge::new(i64::try_from(value).unwrap_or(i64::MAX)));
    }

    pub fn counter(&mut self, name: &str, help: &str, count: u64) {
        self.0.register(name, help, ConstCounter::new(count));
    }

    /// A count for each value of one label.
    pub fn counters(&mut self, name: &str, help: &str, label: &'static str, counts: &[(&'static str, u64)]) {
        let family = Family::<Labels, Counter>::default();
        for &(value, count) in counts {
            family.get_or_create(&vec![(label, value)]).inc_by(count);
        }
        self.0.register(name, help, family);
    }

    pub fn durations(&mut self, name: &str, help: &str, durations: &Durations) {
        self.0.register(name, help, durations.0.clone());
    }
}
