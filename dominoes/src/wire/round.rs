//! A round, to and from its record on the wire.

use std::array;

use boneyard_proto::dominoes::v1 as pb;

use super::{
    error::{WireError, wrong},
    tiles::{DistinctTiles, codes},
};
use crate::{Action, Deal, Ending, Ends, Event, Move, Round, Rules, Tile};

impl From<&Round> for pb::Round {
    fn from(round: &Round) -> Self {
        let ending = match round.ending() {
            Some(Ending::WentOut { .. }) => pb::Ending::WentOut,
            Some(Ending::Blocked { .. }) => pb::Ending::Blocked,
            None => pb::Ending::Unfinished,
        };
        let events = round.events_with_tiles().scan(Ends::default(), |ends, (happened, tile)| {
            let before = *ends;
            *ends = happened.play().map_or(before, |play| before.after(play));
            Some(event(round.rules(), before, happened, tile))
        });
        Self {
            hands: round.deal().hands().map(|hand| pb::Hand { tiles: codes(hand) }).collect(),
            stock: codes(round.deal().stock()),
            events: events.collect(),
            ending: ending.into(),
            winner: round.ending().and_then(Ending::winner).map(|side| side as u32),
            points: round.points(),
            free_opener: round.free_opener().map(|seat| seat as u32),
            scores_at_deal: round.scores_at_deal().into(),
        }
    }
}

fn event(rules: &Rules, before: Ends, event: Event, tile: Option<Tile>) -> pb::Event {
    let count = event.play().and_then(|play| before.after(play).count());
    let joined = event.play().filter(|play| play.on().is_some());
    pb::Event {
        seat: event.seat() as u32,
        action: pb::Action::from(event.action()).into(),
        tile: tile.map(u32::from),
        end: joined.map(|play| play.end() as u32),
        on: joined.and_then(Move::on).map(u32::from),
        count,
        points: count.map_or(0, |count| rules.points_for(count)),
    }
}

/// Plays the record again from its deal, so only a round that keeps the rules comes through.
impl TryFrom<(Rules, &pb::Round)> for Round {
    type Error = WireError;

    fn try_from((rules, wire): (Rules, &pb::Round)) -> Result<Self, WireError> {
        let free_opener = wire.free_opener.map(|seat| seat as usize);
        if free_opener.is_some_and(|seat| seat >= rules.seats()) {
            return Err(wrong("free_opener", "is not a seat"));
        }
        let scores = match *wire.scores_at_deal {
            [] => [0, 0],
            [a, b] if a.max(b) < rules.target() => [a, b],
            _ => {
                return Err(wrong(
                    "scores_at_deal",
                    "needs one score below the target for each of the 2 sides",
                ));
            }
        };
        let mut round = Self::new(rules, deal(wire, &rules)?, free_opener, scores);
        for (number, recorded) in wire.events.iter().enumerate() {
            let action = allowed_action(&round, recorded)
                .ok_or_else(|| wrong("events", format_args!("event {number} breaks the rules")))?;
            round.act(action);
        }
        let replayed = pb::Round::from(&round);
        if (replayed.ending, replayed.winner, replayed.points) != (wire.ending, wire.winner, wire.points) {
            return Err(wrong("ending", "does not follow from the events"));
        }
        Ok(round)
    }
}

/// The record's deal alone.
#[doc(hidden)]
impl TryFrom<(&Rules, &pb::Round)> for Deal {
    type Error = WireError;

    fn try_from((rules, wire): (&Rules, &pb::Round)) -> Result<Self, WireError> {
        deal(wire, rules)
    }
}

fn deal(wire: &pb::Round, rules: &Rules) -> Result<Deal, WireError> {
    let (hands, seats) = (&wire.hands, rules.seats());
    if hands.len() != seats || hands.iter().any(|hand| hand.tiles.is_empty()) {
        return Err(wrong("hands", format_args!("needs {seats} hands, none of them empty")));
    }
    let mut distinct = DistinctTiles::of(rules);
    let mut tiles = Vec::with_capacity(rules.tiles().len());
    for hand in hands {
        tiles.extend(distinct.hand("hands", &hand.tiles)?);
    }
    for &code in &wire.stock {
        tiles.push(distinct.one("stock", code)?);
    }
    if tiles.len() < rules.tiles().len() {
        return Err(wrong("stock", "some tiles are missing from the deal"));
    }
    Ok(Deal::of(&tiles, array::from_fn(|seat| hands.get(seat).map_or(0, |hand| hand.tiles.len() as u8))))
}

/// The action, among those that the rules allow now, whose record is `recorded`.
fn allowed_action(round: &Round, recorded: &pb::Event) -> Option<Action> {
    if round.is_over() {
        return None;
    }
    let moves = round.moves();
    let plays = moves.iter().map(|&play| (Action::Play(play), Some(play.tile())));
    let stuck = moves.is_empty().then(|| match round.action_when_stuck() {
        Action::Draw => (Action::Draw, round.stock().first().copied()),
        pass => (pass, None),
    });
    let (action, _) = plays.chain(stuck).find(|&(action, tile)| {
        event(round.rules(), round.ends(), Event::new(round.turn(), action), tile) == *recorded
    })?;
    Some(action)
}
