//! Who plays whom.

use super::{entrant::Entrant, record::Streaks};

/// Two entrants and their results. Each pair of values is in the sorted order of the names.
/// The played matches are those of the lowest indexes, without a gap.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Pairing {
    /// Positions in the list of entrants.
    pub entrants: [usize; 2],
    pub wins: [u32; 2],
    pub forfeits: [u32; 2],
    pub streaks: Streaks,
}

impl Pairing {
    /// Every pair of entrants, or every pair with one that runs a gauntlet. They are sorted by
    /// name, so that the order of entry changes nothing.
    pub fn among(entrants: &[Entrant]) -> Vec<Self> {
        let mut sorted: Vec<usize> = (0..entrants.len()).collect();
        sorted.sort_by_key(|&position| &entrants[position].name);
        let pairs =
            sorted.iter().enumerate().flat_map(|(rank, &a)| sorted[rank + 1..].iter().map(move |&b| [a, b]));
        let is_gauntlet = entrants.iter().any(|entrant| entrant.runs_gauntlet);
        let wanted = pairs.filter(|pair| !is_gauntlet || pair.iter().any(|&one| entrants[one].runs_gauntlet));
        wanted.map(|entrants| Self { entrants, ..Self::default() }).collect()
    }

    pub fn played(&self) -> u32 {
        self.wins[0] + self.wins[1]
    }

    pub fn wins_in_entry_order(&self) -> [u32; 2] {
        if self.entrants[0] < self.entrants[1] { self.wins } else { [self.wins[1], self.wins[0]] }
    }
}
