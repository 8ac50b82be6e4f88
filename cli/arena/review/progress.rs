//! How far a review is: a bar on a terminal, and otherwise a line now and then.

use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};

use crate::output;

const FIRST_LINE_AFTER: Duration = Duration::from_secs(5);
const LINE_EVERY: Duration = Duration::from_secs(60);
const BAR_STEPS: u64 = 1000;

/// Dropping it clears the bar.
pub struct Progress {
    bar: ProgressBar,
    started: Instant,
    next_line: Duration,
}

impl Progress {
    pub fn start() -> anyhow::Result<Self> {
        let bar = ProgressBar::new(BAR_STEPS)
            .with_style(ProgressStyle::with_template("{bar:20} {wide_msg}")?)
            .with_finish(ProgressFinish::AndClear);
        Ok(Self { bar, started: Instant::now(), next_line: FIRST_LINE_AFTER })
    }

    /// `done` may pass `total`, since a tournament can still be running.
    pub fn show(&mut self, task: &str, done: f64, total: f64, unit: &str) {
        let (elapsed, total) = (self.started.elapsed(), total.max(done));
        let mut line = format!("{task}: {done:.0} of {total:.0} {unit}");
        if let Ok(left) = Duration::try_from_secs_f64(elapsed.as_secs_f64() * (total - done) / done) {
            line += &format!(", about {} left", HumanDuration(left));
        }
        if self.bar.is_hidden() && elapsed > self.next_line {
            output::note(&line);
            self.next_line = elapsed + LINE_EVERY;
        }
        self.bar.set_position((done / total * BAR_STEPS as f64) as u64);
        self.bar.set_message(line);
    }
}
