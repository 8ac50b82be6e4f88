//! Counts of matches and their faults, for metrics.

use std::ops::AddAssign;

use super::record::{FaultKind, Record};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tally {
    pub matches: u64,
    /// By kind.
    faults: [u64; FaultKind::ALL.len()],
}

impl Tally {
    pub fn of(record: &Record) -> Self {
        let kind = record.fault.as_ref().map(|fault| fault.kind);
        Self { matches: 1, faults: FaultKind::ALL.map(|other| u64::from(kind == Some(other))) }
    }

    /// Every kind's name, and its count.
    pub fn faults(&self) -> Vec<(&'static str, u64)> {
        FaultKind::ALL.into_iter().map(FaultKind::name).zip(self.faults).collect()
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, more: Self) {
        self.matches += more.matches;
        self.faults.iter_mut().zip(more.faults).for_each(|(sum, count)| *sum += count);
    }
}
