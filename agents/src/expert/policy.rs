//! A small network that rates moves in tens of nanoseconds. It plays the sampled deals out, and stands for the
//! other seats when their past moves are weighed.

use std::{array, fmt, sync::OnceLock};

use boneyard_dominoes::Rules;
use wide::f32x4;

use super::{
    features::{ROWS, View},
    layout::Play,
    table::Table,
};
use crate::tile_set::TileSet;

pub(super) type Row = [f32x4; 4];

/// In the order of [`Rules::ALL`], as `examples/learn_policy.rs` writes them.
pub(super) const WEIGHTS: [&str; Rules::ALL.len()] = [
    include_str!("weights/burrinho.txt"),
    include_str!("weights/block.txt"),
    include_str!("weights/draw.txt"),
    include_str!("weights/partners.txt"),
    include_str!("weights/fives.txt"),
    include_str!("weights/latin.txt"),
    include_str!("weights/cuban.txt"),
    include_str!("weights/brazilian.txt"),
    include_str!("weights/jamaican.txt"),
];

/// The files hold whole numbers, in these parts of one.
const SCALE: f32 = 256.0;

/// The rows of a move's features are added up. Its rating is the sum of the positive parts of the even
/// columns, less that of the odd ones. It uses only operations that give the same bits on every machine.
pub(super) struct Policy {
    pub(super) rows: Box<[Row; ROWS]>,
}

impl Policy {
    pub(super) fn learned(rules: &Rules) -> &'static Self {
        static LEARNED: [OnceLock<Policy>; WEIGHTS.len()] = [const { OnceLock::new() }; WEIGHTS.len()];
        LEARNED[rules.index()].get_or_init(|| {
            let mut numbers =
                WEIGHTS[rules.index()].split_whitespace().filter_map(|text| text.parse::<f32>().ok());
            Self::from_fn(|| numbers.next().expect("the weights are as many as the features need") / SCALE)
        })
    }

    pub(super) fn from_fn(mut weight: impl FnMut() -> f32) -> Self {
        Self {
            rows: Box::new(array::from_fn(|_| {
                array::from_fn(|_| array::from_fn::<_, 4, _>(|_| weight()).into())
            })),
        }
    }

    #[inline(always)]
    pub(super) fn add_rows<const N: usize>(&self, mut sum: Row, features: [usize; N]) -> Row {
        for feature in features {
            sum.iter_mut().zip(&self.rows[feature]).for_each(|(sum, weight)| *sum += *weight);
        }
        sum
    }

    #[inline(always)]
    pub(super) fn output(sum: &Row) -> f32 {
        let lanes = sum.iter().fold(f32x4::ZERO, |lanes, four| lanes + four.fast_max(f32x4::ZERO)).to_array();
        (lanes[0] + lanes[2]) - (lanes[1] + lanes[3])
    }

    /// Shows `each` every legal move, and its rating. Differences between ratings are in the units of `Stakes::usual`.
    #[inline(always)]
    pub(super) fn rate(&self, table: &Table, hand: TileSet, mut each: impl FnMut(Play, f32)) {
        let view = View::new(table, hand);
        let shared = self.add_rows(Row::default(), view.shared_features());
        for play in table.layout.plays(hand) {
            each(play, Self::output(&self.add_rows(shared, view.features(play))));
        }
    }
}

impl fmt::Display for Policy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rows.iter().try_for_each(|row| {
            let weights = row.iter().flat_map(|four| four.to_array());
            let numbers: Vec<_> =
                weights.map(|weight| ((weight * SCALE).round() as i32).to_string()).collect();
            writeln!(f, "{}", numbers.join(" "))
        })
    }
}
