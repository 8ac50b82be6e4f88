//! Messages that describe no possible game.

use std::time::Duration;

use super::*;
use crate::{Match, Observation, Round};

/// A change to a good message, and the field that its refusal must name.
type Damage<M> = (&'static str, fn(&mut M));

fn game() -> Match {
    let mut game = Match::new(Rules::BURRINHO, [1; 32].into());
    for _ in 0..20 {
        game.choose(0).unwrap();
    }
    game
}

#[test]
fn a_damaged_observation_is_refused_by_field() {
    let good = pb::Observation::from(&game().observe(Duration::from_secs(1)).unwrap());
    let cases: &[Damage<pb::Observation>] = &[
        ("rules", |wire| wire.rules = None),
        ("rules", |wire| wire.rules.as_mut().unwrap().name = "chess".into()),
        ("rules", |wire| wire.rules.as_mut().unwrap().highest_number = 9),
        ("rules", |wire| wire.rules.as_mut().unwrap().target = u32::MAX),
        ("seat", |wire| wire.seat = 2),
        ("hand", |wire| wire.hand[0] = 16),
        ("hand", |wire| wire.hand[0] = 256 + 61),
        ("hand", |wire| wire.hand = vec![61; 1000]),
        ("hand", |wire| wire.hand.clear()),
        ("ends", |wire| wire.ends.push(3)),
        ("move_tiles", |wire| wire.move_tiles.push(0)),
        ("move_tiles", |wire| wire.move_ends[0] ^= 1),
        ("table_tiles", |wire| wire.table_tiles[0] = wire.hand[0]),
        ("table_tiles", |wire| wire.history_actions.fill(pb::Action::Pass.into())),
        ("table_ends", |wire| wire.table_ends[0] = 7),
        ("table_ends", |wire| wire.table_ends.clear()),
        ("history_actions", |wire| wire.history_actions[0] = 9),
        ("history_actions", |wire| wire.history_actions = vec![3; 1000]),
        ("history_seats", |wire| wire.history_seats[0] = 256),
        ("drawn", |wire| wire.drawn.push(wire.table_tiles[0])),
        ("hand_sizes", |wire| wire.hand_sizes.clear()),
        ("hand_sizes", |wire| wire.hand_sizes[wire.seat as usize] += 1),
        ("stock_size", |wire| wire.stock_size = u32::MAX),
        ("scores", |wire| wire.scores[0] = 11),
        ("move_points", |wire| wire.move_points = vec![5]),
        ("hand", |wire| wire.hand[0] = 99),
        ("random", |wire| wire.random = 1 << 53),
    ];
    for (field, damage) in cases {
        let mut wire = good.clone();
        damage(&mut wire);
        assert_eq!(Observation::try_from(&wire).unwrap_err().field(), *field);
    }
}

#[test]
fn a_damaged_round_is_refused_by_field() {
    let game = game();
    let (_, rounds) = Match::replay(Rules::BURRINHO, game.key(), game.choices()).unwrap();
    let good = pb::Round::from(&rounds[0]);
    let cases: &[Damage<pb::Round>] = &[
        ("hands", |wire| wire.hands[1].tiles.clear()),
        ("hands", |wire| wire.hands[1] = wire.hands[0].clone()),
        ("stock", |wire| wire.stock.truncate(1)),
        ("events", |wire| wire.events[0].seat ^= 1),
        ("events", |wire| wire.events[1].action = pb::Action::Pass.into()),
        ("events", |wire| wire.events.push(wire.events[0])),
        ("scores_at_deal", |wire| wire.scores_at_deal[1] = 11),
        ("events", |wire| wire.events[0].points = 5),
        ("free_opener", |wire| wire.free_opener = Some(2)),
        ("ending", |wire| wire.points += 1),
        ("ending", |wire| wire.events.truncate(1)),
        ("ending", |wire| wire.winner = wire.winner.map_or(Some(0), |_| None)),
    ];
    for (field, damage) in cases {
        let mut wire = good.clone();
        damage(&mut wire);
        assert_eq!(Round::try_from((Rules::BURRINHO, &wire)).unwrap_err().field(), *field);
    }
}
