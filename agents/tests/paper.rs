//! The strategies against what is known of them: the paper's example, and reference win rates.

use boneyard_agents::{Builtin, knn::Features, play_match};
use boneyard_dominoes::{MatchKey, Observation, Rules, Seed};
use boneyard_proto::dominoes::v1 as pb;

/// Hand 6-1, 3-1, 6-0; table 3-3, 5-3, 6-5; the opponent holds 4. The paper's figures are lost,
/// and this position fits its text.
fn worked_example() -> Observation {
    let (play, draw) = (pb::Action::Play.into(), pb::Action::Draw.into());
    let wire = pb::Observation {
        is_opening_free: false,
        rules: Some((&Rules::BURRINHO).into()),
        seat: 0,
        hand: vec![61, 31, 60],
        ends: vec![3, 6],
        move_tiles: vec![61, 31, 60],
        move_ends: vec![1, 0, 1],
        move_points: Vec::new(),
        table_tiles: vec![33, 53, 65],
        table_ends: vec![0, 1, 1],
        history_actions: vec![play, draw, play, draw, draw, draw, play],
        history_seats: vec![1, 0, 0, 1, 1, 1, 1],
        drawn: vec![53],
        hand_sizes: vec![3, 4],
        stock_size: 18,
        scores: vec![0, 0],
        move_time_ms: 5000,
        random: 5,
    };
    Observation::try_from(&wire).unwrap()
}

#[test]
fn the_worked_example_has_the_papers_vector() {
    let seen = worked_example();
    let features = Features::of(seen.hand(), seen.table().count(), seen.hand_sizes()[1], seen.ends());
    assert_eq!(features.values(), [3, 3, 4, 6, 1, 3, 0, 5, 4, 2, 2]);
}

#[test]
fn in_the_worked_example_h1_plays_six_one_and_h2_plays_three_one() {
    let seen = worked_example();
    for (agent, tile) in [
        ("h1", "6-1"),
        ("h2", "3-1"),
        ("h1:count=max", "6-1"),
        ("h2:count=max", "3-1"),
        ("first", "6-1"),
        ("heavy", "6-1"),
        ("blocker", "6-1"),
        ("random", "6-0"),
    ] {
        let index = Builtin::new(agent).unwrap().strategy().choose(&seen);
        assert_eq!(seen.moves()[index].tile().to_string(), tile, "{agent}");
    }
}

fn assert_win_rate(names: [&str; 2], matches: u32, expected: f64, tolerance: f64) {
    let agents = names.map(|name| Builtin::new(name).unwrap());
    let first_wins = |&index: &u32| {
        let seat = index as usize % 2;
        let key = MatchKey::derive(Seed::from(7), &Rules::BURRINHO, names, index);
        let sides = [agents[seat].strategy(), agents[1 - seat].strategy()];
        play_match(Rules::BURRINHO, key, sides).unwrap().winner() == Some(seat)
    };
    let percent = 100.0 * (0..matches).filter(first_wins).count() as f64 / f64::from(matches);
    assert!((percent - expected).abs() <= tolerance, "{names:?}: {percent}, not {expected}");
}

/// The references are from an independent implementation of the rules, at 200,000 matches a pairing.
#[test]
fn the_heuristics_and_baselines_win_as_often_as_the_reference_says() {
    for (names, reference) in [
        (["h1", "h2"], 50.5),
        (["h1", "first"], 67.0),
        (["h2", "first"], 71.0),
        (["h1", "random"], 71.9),
        (["h2", "random"], 74.8),
        (["first", "random"], 53.1),
    ] {
        assert_win_rate(names, 20_000, reference, 1.2);
    }
    assert_win_rate(["blocker", "h2"], 4000, 82.0, 3.0);
}

#[test]
fn knn_on_its_default_data_wins_about_as_often_as_in_the_paper() {
    for (opponent, paper) in [("h1", 28.4), ("h2", 24.9), ("first", 50.2)] {
        assert_win_rate(["knn", opponent], 1000, paper, 8.0);
    }
}
