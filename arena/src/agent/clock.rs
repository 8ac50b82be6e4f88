//! Time that leaves out the pauses of this process, such as Ctrl-Z or a frozen container. No agent is charged for those.

use std::{
    pin::pin,
    sync::LazyLock,
    thread,
    time::{Duration, Instant},
};

use parking_lot::Mutex;

/// A thread reads the clock this often.
const TICK: Duration = Duration::from_millis(20);
/// So a longer gap between two readings was a pause.
const LONGEST_GAP: Duration = Duration::from_millis(100);

#[derive(Clone, Copy)]
struct Reading {
    at: Instant,
    /// The sum of all pauses before it.
    paused: Duration,
}

static LAST: LazyLock<Mutex<Reading>> =
    LazyLock::new(|| Mutex::new(Reading { at: Instant::now(), paused: Duration::ZERO }));

static IS_TICKING: LazyLock<bool> = LazyLock::new(|| {
    let tick = || {
        loop {
            thread::sleep(TICK);
            read();
        }
    };
    thread::Builder::new().name("clock".to_owned()).spawn(tick).is_ok()
});

fn read() -> Reading {
    let (is_ticking, mut last) = (*IS_TICKING, LAST.lock());
    let now = Instant::now();
    let gap = now - last.at;
    if is_ticking && gap > LONGEST_GAP {
        last.paused += gap;
    }
    last.at = now;
    *last
}

#[derive(Clone, Copy)]
pub(crate) struct Stopwatch(Reading);

impl Stopwatch {
    pub fn start() -> Self {
        Self(read())
    }

    /// How long this process has been running since the start.
    pub fn elapsed(&self) -> Duration {
        let now = read();
        (now.at - self.0.at).saturating_sub(now.paused - self.0.paused)
    }

    pub fn was_paused(&self) -> bool {
        read().paused > self.0.paused
    }
}

/// What `work` gives, unless this process runs for `limit` first.
pub(crate) async fn timeout<T>(limit: Duration, work: impl Future<Output = T>) -> Option<T> {
    let (stopwatch, mut work) = (Stopwatch::start(), pin!(work));
    loop {
        let left = limit.checked_sub(stopwatch.elapsed())?;
        if let Ok(done) = tokio::time::timeout(left, &mut work).await {
            return Some(done);
        }
    }
}
