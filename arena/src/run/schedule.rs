//! Which matches to play next.

use std::{collections::BTreeSet, ops::Range, time::Duration};

use crate::tournament::{limits, record::Record};

const FIRST_MARK: u32 = 16;
/// A job takes some 500 calls whatever its size, so quick agents skip the small ones while a result is due within this.
const SOON: Duration = Duration::from_secs(8);

/// Hands out each match once, always from the pairing that is furthest behind.
pub(crate) struct Schedule {
    matches_per_pairing: u32,
    /// The next index and the position of each pairing that has matches left.
    pending: BTreeSet<(u32, usize)>,
    /// By pairing: how many matches it would play in [`SOON`], at the pace of its last job.
    soon: Vec<u32>,
}

impl Schedule {
    /// `played` has the matches that each pairing has had.
    pub fn new(played: impl IntoIterator<Item = u32>, matches_per_pairing: u32) -> Self {
        let played = Vec::from_iter(played);
        let soon = vec![0; played.len()];
        let pending = played.into_iter().zip(0..).filter(|&(played, _)| played < matches_per_pairing);
        Self { matches_per_pairing, pending: pending.collect(), soon }
    }

    /// A job of this pairing took so long. A match that was cut short by a fault says nothing of the pace.
    pub fn note_pace(&mut self, position: usize, records: &[Record], took: Duration) {
        let matches = records.iter().filter(|record| record.fault.is_none()).count();
        self.soon[position] = limits::BATCH.min((matches as f64 * SOON.div_duration_f64(took)) as u32);
    }

    /// A pairing's position and a range of its indexes, no longer than `wanted(position, soon)`, where `soon` is
    /// how many matches it would play in [`SOON`]. A pairing for which that is `None` is passed over.
    ///
    /// A range ends at the next power of two at the latest, or at a later one that the pairing will reach
    /// [`SOON`]. So results come early, and the pairings pass those marks together.
    pub fn next(&mut self, wanted: impl Fn(usize, u32) -> Option<u32>) -> Option<(usize, Range<u32>)> {
        let (start, position, wanted) = self
            .pending
            .iter()
            .find_map(|&(start, position)| Some((start, position, wanted(position, self.soon[position])?)))?;
        self.pending.remove(&(start, position));
        let within_reach = 1 << (start + self.soon[position]).max(1).ilog2();
        let mark = (start + 1).next_power_of_two().max(FIRST_MARK).max(within_reach);
        let end = self.matches_per_pairing.min(mark).min(start + wanted.max(1));
        if end < self.matches_per_pairing {
            self.pending.insert((end, position));
        }
        Some((position, start..end))
    }

    /// The matches that have not been handed out.
    pub fn left(&self) -> u64 {
        self.pending.iter().map(|&(next, _)| u64::from(self.matches_per_pairing - next)).sum()
    }

    pub fn retain(&mut self, is_open: impl Fn(usize) -> bool) {
        self.pending.retain(|&(_, position)| is_open(position));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tournament::record::{Fault, FaultKind};

    #[test]
    fn every_match_is_handed_out_once_and_no_pairing_runs_far_ahead() {
        let mut given = [0, 0, 0, 40, 1000];
        let mut schedule = Schedule::new(given, 1000);
        while let Some((position, range)) = schedule.next(|position, _| Some([0, 7, 5000, 5000][position])) {
            assert_eq!(Some(&range.start), given.iter().min());
            assert_eq!(range.start, given[position]);
            assert!(!range.is_empty() && range.end <= FIRST_MARK.max(2 * range.start));
            given[position] = range.end;
        }
        assert_eq!(given, [1000; 5]);
    }

    #[test]
    fn only_a_quick_pairing_skips_the_small_jobs_and_never_past_what_is_wanted() {
        let records = |fault: Option<Fault>| {
            let (key, choices) = ([0; 32].into(), Vec::new());
            vec![Record { index: 0, key, choices, winner: 0, fault, worker: None }; 16]
        };
        let (whole, forfeited) = (records(None), records(Some(Fault::new(FaultKind::Illegal, ""))));
        for (records, millis, wanted, end) in [
            (&whole, 400, 4096, 256),
            (&whole, 0, 4096, 4096),
            (&whole, 0, 1, 17),
            (&whole, 20_000, 4096, 32),
            (&forfeited, 1, 4096, 32),
        ] {
            let mut schedule = Schedule::new([16], 100_000);
            schedule.note_pace(0, records, Duration::from_millis(millis));
            assert_eq!(schedule.next(|_, _| Some(wanted)), Some((0, 16..end)), "{millis} ms");
        }
    }

    #[test]
    fn the_pace_is_told_to_whoever_sizes_the_job() {
        let (key, choices) = ([0; 32].into(), Vec::new());
        let mut schedule = Schedule::new([0], 100);
        schedule.note_pace(
            0,
            &[Record { index: 0, key, choices, winner: 0, fault: None, worker: None }],
            SOON / 8,
        );
        assert_eq!(schedule.next(|_, soon| Some(soon)), Some((0, 0..8)));
    }

    #[test]
    fn a_pairing_that_must_wait_keeps_its_place() {
        let mut schedule = Schedule::new([0, 0], 10);
        assert_eq!(schedule.next(|position, _| (position == 1).then_some(4)), Some((1, 0..4)));
        assert_eq!(schedule.next(|_, _| Some(4)), Some((0, 0..4)));
    }
}
