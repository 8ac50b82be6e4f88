//! Finding the worst of any number of decisions, in bounded memory.

use super::{
    adviser::{AdviceError, Adviser},
    decision::{Decision, Judged},
};

/// A screen errs, so it passes on this many decisions for each that is wanted, and this many more.
const SPARE_FACTOR: usize = 3;
const SPARE: usize = 300;

/// The worst decisions so far.
pub struct Worst<'a> {
    adviser: &'a mut Adviser,
    screen: Option<&'a mut Adviser>,
    wanted: usize,
    kept: Vec<Judged>,
    /// How many decisions it has been given.
    pub decisions: u64,
    /// How many of them the adviser has declined to judge.
    pub declined: u64,
}

impl<'a> Worst<'a> {
    /// A `screen` is a quicker adviser that judges every decision. The adviser then judges only those that it found worst.
    pub fn new(wanted: usize, adviser: &'a mut Adviser, screen: Option<&'a mut Adviser>) -> Self {
        Self { adviser, screen, wanted, kept: Vec::new(), decisions: 0, declined: 0 }
    }

    /// Takes more decisions. `progress` is told how many of them are done.
    pub async fn add(
        &mut self,
        decisions: Vec<Decision>,
        progress: impl FnMut(usize),
    ) -> Result<(), AdviceError> {
        self.decisions += decisions.len() as u64;
        let Some(screen) = &mut self.screen else {
            let judged = Judged::by(self.adviser, decisions, progress).await?;
            self.keep(judged, self.wanted);
            return Ok(());
        };
        let screened = Judged::by(screen, decisions, progress).await?;
        let (mut judged, too_hard): (Vec<_>, _) = screened.into_iter().partition(|one| one.chances.is_ok());
        judged.extend(Judged::by(self.adviser, bare(too_hard), |_| ()).await?);
        self.keep(judged, self.wanted * SPARE_FACTOR + SPARE);
        Ok(())
    }

    /// Those that were wanted, the worst first; fewer if no more lost anything. `progress` is told how many
    /// of the screen's findings have been judged again, and of how many.
    pub async fn finish(
        &mut self,
        mut progress: impl FnMut(usize, usize),
    ) -> Result<Vec<Judged>, AdviceError> {
        if self.screen.is_some() {
            let (count, suspects) = (self.kept.len(), bare(self.kept.split_off(0)));
            let judged = Judged::by(self.adviser, suspects, |done| progress(done, count)).await?;
            self.keep(judged, self.wanted);
        }
        Ok(self.kept.drain(..).filter(|one| one.loss() > Some(0.0)).collect())
    }

    fn keep(&mut self, mut judged: Vec<Judged>, most: usize) {
        self.declined += judged.extract_if(.., |one| one.chances.is_err()).count() as u64;
        self.kept.append(&mut judged);
        self.kept.sort_by(Judged::costlier_first);
        self.kept.truncate(most);
    }
}

fn bare(judged: Vec<Judged>) -> Vec<Decision> {
    judged.into_iter().map(|one| one.decision).collect()
}
