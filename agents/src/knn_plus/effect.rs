//! A move as `knn-plus` describes it: by the position that it leaves.

use std::str::FromStr;

use boneyard_dominoes::{Ends, Move, Observation};

use crate::tile_set::TileSet;

pub(super) const FEATURES: usize = 8;
pub(super) type Effect = [u8; FEATURES];

/// The group of each feature, and what one unit of it adds to a distance.
const SCALES: [(&str, u8); FEATURES] = [
    ("sizes", 2),
    ("sizes", 2),
    ("sizes", 1),
    ("own", 3),
    ("unseen", 3),
    ("shape", 2),
    ("shape", 3),
    ("lacks", 4),
];

/// The features in use, as their scales. Those left out have 0.
#[derive(Clone, Copy)]
pub(crate) struct Groups([u8; FEATURES]);

impl Default for Groups {
    fn default() -> Self {
        Self(SCALES.map(|(_, scale)| scale))
    }
}

impl FromStr for Groups {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let names: Vec<String> = text.split('+').map(|name| name.trim().to_lowercase()).collect();
        if let Some(unknown) = names.iter().find(|&name| SCALES.iter().all(|(group, _)| group != name)) {
            return Err(format!(
                "the option features takes any of sizes+own+unseen+shape+lacks, not {unknown:?}"
            ));
        }
        Ok(Self(SCALES.map(|(group, scale)| if names.iter().any(|name| name == group) { scale } else { 0 })))
    }
}

fn fitting(ends: Ends) -> TileSet {
    TileSet::suits(ends.numbers())
}

/// What is the same for all the moves of a position.
pub(super) struct View<'a> {
    groups: Groups,
    seen: &'a Observation,
    opponent: usize,
    hand: TileSet,
    unseen: TileSet,
    /// The tiles that the next seat has shown that it lacks.
    lacked: TileSet,
}

impl Groups {
    pub(super) fn view(self, seen: &Observation) -> View<'_> {
        let opponent = (seen.seat() + 1) % seen.rules().seats();
        let hand: TileSet = seen.hand().iter().copied().collect();
        let unseen = TileSet::all(seen.rules()) - hand - seen.table().collect();
        let (mut ends, mut lacked) = (Ends::default(), TileSet::default());
        for event in seen.history() {
            match event.play() {
                Some(play) => ends = ends.after(play),
                // A drawn tile may show any number that was lacked before.
                None if event.seat() == opponent => {
                    lacked = fitting(ends) | if seen.rules().draws() { TileSet::default() } else { lacked }
                }
                None => {}
            }
        }
        View { groups: self, seen, opponent, hand, unseen, lacked }
    }
}

impl View<'_> {
    pub fn effect(&self, play: Move) -> Effect {
        let Self { seen, .. } = self;
        let (fits, hand) = (fitting(seen.ends().after(play)), self.hand - TileSet::one(play.tile().halves()));
        let values = [
            hand.len(),
            seen.hand_sizes()[self.opponent] as u32,
            seen.stock_size() as u32,
            (hand & fits).len(),
            (self.unseen & fits).len(),
            hand.tally().numbers(),
            hand.tally().doubles(),
            (self.unseen & fits & self.lacked).len().div_ceil(2),
        ];
        std::array::from_fn(|feature| values[feature] as u8 * self.groups.0[feature])
    }
}
