//! A move that was chosen, and what it lost.

use std::cmp::Ordering;

use boneyard_dominoes::Observation;

use super::adviser::{AdviceError, Adviser, Chances};

/// A choice in a stored match.
pub struct Decision {
    /// The match's number in its tournament.
    pub number: u64,
    /// Its place among the match's decisions.
    pub place: usize,
    /// Its round, from 0.
    pub round: u32,
    /// Who chose.
    pub agent: String,
    /// Who played the next seat.
    pub opponent: String,
    /// What the seat knew.
    pub seen: Observation,
    /// The index of one of that observation's moves.
    pub move_index: usize,
}

/// A decision, with what an adviser makes of its moves.
pub struct Judged {
    /// What was judged.
    pub decision: Decision,
    /// In the order of its moves.
    pub chances: Chances,
}

impl Judged {
    /// Judges decisions, and keeps their order. `progress` is told how many are done.
    pub async fn by(
        adviser: &mut Adviser,
        decisions: Vec<Decision>,
        progress: impl FnMut(usize),
    ) -> Result<Vec<Self>, AdviceError> {
        let positions: Vec<_> = decisions.iter().map(|decision| &decision.seen).collect();
        let chances = adviser.advise(&positions, progress).await?;
        Ok(decisions.into_iter().zip(chances).map(|(decision, chances)| Self { decision, chances }).collect())
    }

    /// The best move's chance less that of the chosen one; `None` if the adviser declined.
    pub fn loss(&self) -> Option<f64> {
        let chances = self.chances.as_ref().ok()?;
        Some(chances.iter().copied().fold(0.0, f64::max) - chances.get(self.decision.move_index)?)
    }

    /// The order of the greater loss first, and then of the earlier decision.
    pub(super) fn costlier_first(&self, other: &Self) -> Ordering {
        let [ours, theirs] = [self, other].map(|one| one.loss().unwrap_or(0.0));
        let when = |one: &Self| (one.decision.number, one.decision.place);
        theirs.total_cmp(&ours).then_with(|| when(self).cmp(&when(other)))
    }
}

/// The indexes of moves from the best to the worst. Equal ones keep their order.
pub fn best_first(chances: &[f64]) -> Vec<usize> {
    let mut indexes: Vec<usize> = (0..chances.len()).collect();
    indexes.sort_by(|&a, &b| chances[b].total_cmp(&chances[a]));
    indexes
}
