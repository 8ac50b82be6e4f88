//! Taking a pairing's results in match order, whatever order they come in.
//!
//! Short matches end first. Counting them first would tilt partial standings and a sequential test,
//! and make what is stored depend on timing.

use std::collections::BTreeMap;

use crate::{
    statistics::sprt::is_settled,
    tournament::{
        pairing::Pairing,
        record::{Played, Record},
        settings::Settings,
    },
};

pub(crate) struct Ledger {
    settings: Settings,
    /// With all that has been passed on.
    pub pairing: Pairing,
    /// The results of the jobs that came before their turn, by their first index.
    early: BTreeMap<u32, Vec<Record>>,
}

impl Ledger {
    pub fn new(settings: Settings, pairing: Pairing) -> Self {
        Self { settings, pairing, early: BTreeMap::new() }
    }

    pub fn is_closed(&self) -> bool {
        self.pairing.streaks.stalled_by().is_some() || is_settled(&self.settings, &self.pairing)
    }

    /// How many jobs' results wait for an earlier one's.
    pub fn early_jobs(&self) -> usize {
        self.early.len()
    }

    /// Returns what can be stored now: the matches that follow on without a gap, up to any that
    /// closes the pairing.
    pub fn add(&mut self, Played { records, think_times }: Played) -> Played {
        self.early.extend(records.first().map(|first| first.index).map(|index| (index, records)));
        let mut records = Vec::new();
        while let Some(next) = self.early.remove(&self.pairing.played()) {
            for record in next {
                if self.is_closed() {
                    self.early.clear();
                    break;
                }
                self.pairing.wins[record.victor()] += 1;
                self.pairing.streaks.add(&record);
                records.push(record);
            }
        }
        Played { records, think_times }
    }
}

#[cfg(test)]
mod tests {
    use std::{ops::Range, time::Duration};

    use boneyard_dominoes::Rules;

    use super::*;
    use crate::tournament::{
        record::{Fault, FaultKind, occupant},
        settings::SequentialTest,
    };

    fn ledger(test: Option<SequentialTest>) -> Ledger {
        let settings = Settings {
            rules: Rules::BURRINHO,
            matches_per_pairing: 1000,
            seed: 1.into(),
            move_time: Duration::MAX,
            test,
        };
        Ledger::new(settings, Pairing { entrants: [0, 1], ..Pairing::default() })
    }

    /// Returns how many are passed on. `result` gives the entrant that won, and how the other forfeited.
    fn add(
        ledger: &mut Ledger,
        indexes: Range<u32>,
        result: impl Fn(u32) -> (usize, Option<FaultKind>),
    ) -> usize {
        let record = |index| {
            let (victor, kind) = result(index);
            let fault = kind.map(|kind| Fault::new(kind, ""));
            Record {
                index,
                key: [0; 32].into(),
                choices: Vec::new(),
                winner: occupant(index, victor),
                fault,
                worker: None,
            }
        };
        ledger.add(Played { records: indexes.map(record).collect(), ..Played::default() }).records.len()
    }

    #[test]
    fn quick_wins_that_come_early_do_not_decide_a_test() {
        let test = SequentialTest { elo0: 0.0, elo1: 100.0, alpha: 0.05, beta: 0.05 };
        let mut ledger = ledger(Some(test));
        assert_eq!(add(&mut ledger, 20..900, |_| (0, None)), 0);
        // Each loss adds ln(0.36 / 0.5) = -0.329, and the bound is -2.944.
        assert_eq!(add(&mut ledger, 0..20, |_| (1, None)), 9);
        assert!(ledger.is_closed() && test.verdict(ledger.pairing.wins) == Some(false));
    }

    #[test]
    fn only_ten_stalls_in_a_row_by_one_agent_close_a_pairing() {
        let (timeout, illegal) = (Some(FaultKind::Timeout), Some(FaultKind::Illegal));
        assert_eq!(add(&mut ledger(None), 0..100, |_| (0, illegal)), 100);
        assert_eq!(add(&mut ledger(None), 0..100, |index| (0, timeout.filter(|_| index % 10 != 9))), 100);

        // An opponent that forfeits first half of the time does not hide them.
        let mut ledger = ledger(None);
        assert_eq!(
            add(&mut ledger, 0..100, |index| if index % 2 == 0 { (0, timeout) } else { (1, illegal) }),
            19
        );
        assert_eq!(ledger.pairing.streaks.stalled_by(), Some(1));
    }
}
