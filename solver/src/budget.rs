//! What every search shares: its limits, and its report of what it has spent and found.
//!
//! A search never reads the clock. It keeps its report up to date, and whoever waits for it can
//! answer from that at any moment and tell it to stop. So a deadline holds whatever it is doing.

use std::{
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use rayon::ThreadPoolBuilder;

use crate::{Jump, cpu::Cpu, memory::Memory, stop::Stop};

/// The positions that a search visits between updates of its report.
const REPORT_EVERY: u64 = 1024;

/// The work at one depth.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Level {
    pub nodes: u64,
    pub expanded: u64,
    pub jumps: u64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Report {
    pub nodes: u64,
    /// By depth, as far as the search has looked.
    pub levels: Vec<Level>,
    /// The best line found: the longest, which leaves the fewest pegs, or the solution in the fewest moves.
    pub line: Vec<Jump>,
    /// Bytes that are sure to be enough, if it knows.
    pub enough_memory: Option<u64>,
}

/// A search, as other threads see it.
pub(crate) struct Watch {
    pub memory: Memory,
    told_to_stop: AtomicBool,
    started: OnceLock<Instant>,
    report: Mutex<Report>,
}

impl Watch {
    pub fn new(memory: Memory) -> Arc<Self> {
        Arc::new(Self {
            memory,
            told_to_stop: false.into(),
            started: OnceLock::new(),
            report: Mutex::default(),
        })
    }

    pub fn stop(&self) {
        self.told_to_stop.store(true, Relaxed);
    }

    pub fn report(&self) -> Report {
        self.report.lock().clone()
    }

    pub fn elapsed(&self) -> Duration {
        self.started.get().map_or(Duration::ZERO, Instant::elapsed)
    }
}

/// A search, as its own thread sees it.
pub(crate) struct Budget {
    watch: Arc<Watch>,
    report: Report,
    max_nodes: u64,
    threads: usize,
    pub cpu: Cpu,
    /// The count of nodes past which the limit is checked and the report published.
    next_look: u64,
}

impl Budget {
    pub fn start(watch: Arc<Watch>, max_nodes: u64, threads: usize) -> Self {
        watch.started.get_or_init(Instant::now);
        Self { watch, report: Report::default(), max_nodes, threads, cpu: Cpu::best(), next_look: 0 }
    }

    /// Runs `work` where parallel iterators use this search's own threads, and no others.
    pub fn in_parallel<T: Send>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, Stop> + Send,
    ) -> Result<T, Stop> {
        if rayon::current_thread_index().is_some() {
            return work(self);
        }
        let pool = ThreadPoolBuilder::new().num_threads(self.threads).build().map_err(|_| Stop::Memory)?;
        pool.install(|| work(self))
    }

    pub fn memory(&self) -> &Memory {
        &self.watch.memory
    }

    pub fn report(&self) -> &Report {
        &self.report
    }

    /// Any work that can take more than a millisecond or two calls this as it goes.
    #[inline]
    pub fn check(&self) -> Result<(), Stop> {
        if self.watch.told_to_stop.load(Relaxed) { Err(Stop::Told) } else { Ok(()) }
    }

    /// Counts positions that are not on the way forwards from the start.
    #[inline]
    pub fn spend(&mut self, nodes: u64) -> Result<(), Stop> {
        if self.report.nodes + nodes > self.next_look {
            self.look(nodes)?;
        }
        self.report.nodes += nodes;
        Ok(())
    }

    /// Counts a position `depth` jumps from the start.
    #[inline]
    pub fn visit(&mut self, depth: usize) -> Result<(), Stop> {
        self.spend(1)?;
        if depth == self.report.levels.len() {
            self.report.levels.push(Level::default());
        }
        self.report.levels[depth].nodes += 1;
        Ok(())
    }

    /// Counts the legal jumps of a visited position.
    #[inline]
    pub fn expand(&mut self, depth: usize, jumps: usize) -> Result<(), Stop> {
        let level = &mut self.report.levels[depth];
        level.expanded += 1;
        level.jumps += jumps as u64;
        self.check()
    }

    /// Keeps a line of `depth` jumps, if none so long was found before.
    #[inline]
    pub fn offer(&mut self, depth: usize, line: impl FnOnce() -> Vec<Jump>) {
        if depth > self.report.line.len() {
            self.keep(line());
        }
    }

    pub fn foresee(&mut self, enough_memory: Option<u64>) {
        self.report.enough_memory = enough_memory;
    }

    pub fn keep(&mut self, line: Vec<Jump>) {
        self.report.line = line;
        self.publish();
    }

    #[cold]
    fn look(&mut self, nodes: u64) -> Result<(), Stop> {
        self.publish();
        if self.report.nodes + nodes > self.max_nodes {
            return Err(Stop::MaxNodes);
        }
        self.next_look = self.max_nodes.min(self.report.nodes + nodes + REPORT_EVERY);
        self.check()
    }

    pub fn publish(&self) {
        self.watch.report.lock().clone_from(&self.report);
    }
}
