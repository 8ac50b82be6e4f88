//! A round as plain values, which Python can pickle.

use boneyard_dominoes::Round;
use boneyard_proto::dominoes::v1 as pb;
use pyo3::prelude::*;

use crate::arguments::{self, bad_value};

/// The rules, and the fields of the round's record on the wire.
#[derive(FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
pub struct PickledRound {
    rules: String,
    hands: Vec<Vec<u32>>,
    stock: Vec<u32>,
    events: Vec<Event>,
    ending: i32,
    winner: Option<u32>,
    points: u32,
    free_opener: Option<u32>,
    scores_at_deal: Vec<u32>,
}

type Event = (u32, i32, Option<u32>, Option<u32>, Option<u32>, Option<u32>, u32);

impl From<&Round> for PickledRound {
    fn from(round: &Round) -> Self {
        let pb::Round { hands, stock, events, ending, winner, points, free_opener, scores_at_deal } =
            round.into();
        let event = |pb::Event { seat, action, tile, end, on, count, points }| {
            (seat, action, tile, end, on, count, points)
        };
        let hands = hands.into_iter().map(|hand| hand.tiles).collect();
        let (rules, events) = (round.rules().to_string(), events.into_iter().map(event).collect());
        Self { rules, hands, stock, events, ending, winner, points, free_opener, scores_at_deal }
    }
}

/// The round is played again from its deal, so a damaged pickle is refused.
impl TryFrom<PickledRound> for Round {
    type Error = PyErr;

    fn try_from(pickled: PickledRound) -> PyResult<Self> {
        let PickledRound { rules, hands, stock, events, ending, winner, points, free_opener, scores_at_deal } =
            pickled;
        let event = |(seat, action, tile, end, on, count, points): Event| pb::Event {
            seat,
            action,
            tile,
            end,
            on,
            count,
            points,
        };
        let hands = hands.into_iter().map(|tiles| pb::Hand { tiles }).collect();
        let events = events.into_iter().map(event).collect();
        let record = pb::Round { hands, stock, events, ending, winner, points, free_opener, scores_at_deal };
        Round::try_from((arguments::rules(&rules)?, &record))
            .map_err(|error| bad_value(format_args!("this is not a pickled State: {error}")))
    }
}
