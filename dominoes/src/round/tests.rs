//! Rounds whose every move is worked out.

use super::*;
use crate::tile::tiles;

/// A deal of these hands, whose stock starts with `top` and goes on in the set's order.
fn deal(hands: &[&str], top: &str) -> Deal {
    let mut order = tiles(&format!("{} {top}", hands.join(" ")));
    let rest: Vec<Tile> = Tile::ALL.into_iter().filter(|tile| !order.contains(tile)).collect();
    order.extend(rest);
    let hand_sizes = std::array::from_fn(|seat| hands.get(seat).map_or(0, |hand| tiles(hand).len() as u8));
    Deal::of(&order, hand_sizes)
}

fn round(hands: [&str; 2], top: &str) -> Round {
    Round::new(Rules::BURRINHO, deal(&hands, top), None, [0, 0])
}

/// Plays to the end, each seat making its first legal move.
fn play_out(mut round: Round) -> Round {
    while round.ending().is_none() {
        let first = round.moves().first().copied();
        round.act(first.map_or(round.action_when_stuck(), Action::Play));
    }
    round
}

#[test]
fn the_highest_double_opens_and_failing_that_the_heaviest_tile() {
    for (hands, seat, tile) in [
        (["6-5 1-1", "0-0 2-2"], 1, "2-2"),
        (["6-5 6-4", "0-0 1-0"], 1, "0-0"),
        (["6-0 5-4", "6-2 1-0"], 0, "5-4"),
        (["5-4 1-0", "2-0 6-3"], 1, "6-3"),
    ] {
        let round = round(hands, "");
        let moves: Vec<Tile> = round.moves().iter().map(|play| play.tile()).collect();
        assert_eq!((round.turn(), moves.as_slice()), (seat, tiles(tile).as_slice()));
    }
}

#[test]
fn a_stuck_seat_draws_until_a_tile_fits_and_going_out_wins() {
    let round = play_out(round(["6-6 3-1", "5-4 2-0"], "1-0 6-3"));
    let story: Vec<_> =
        round.events_with_tiles().map(|(event, tile)| (event.seat(), tile.unwrap())).collect();
    let expected: Vec<_> = [0, 1, 1, 1, 0].into_iter().zip(tiles("6-6 1-0 6-3 6-3 3-1")).collect();
    assert_eq!(story, expected);
    assert_eq!(round.ending(), Some(Ending::WentOut { seat: 0 }));
}

#[test]
fn a_dead_line_costs_the_next_seat_the_whole_stock_and_the_lighter_hand_wins() {
    // The 18 tiles off the line weigh 90, and seat 1 keeps 40 of that besides `last`.
    for (last, winner) in [("4-0", Some(1)), ("5-0", None), ("5-1", Some(0))] {
        let second = format!("6-0 6-1 3-2 6-4 6-5 5-5 4-4 5-3 5-2 4-3 {last}");
        let mut round = round(["6-6 1-0 6-2 6-3 5-4 0-0", &second], "");
        for tile in tiles("6-6 6-0 1-0 6-1 6-2 3-2 6-3 6-4 5-4 6-5") {
            round.act(Action::Play(round.ends().join(tile, 0).unwrap()));
        }
        let round = play_out(round);
        let mut expected = vec![Event::new(0, Action::Draw); 11];
        expected.extend([Event::new(0, Action::Pass), Event::new(1, Action::Pass)]);
        assert_eq!(round.events()[10..], expected);
        assert_eq!(round.ending(), Some(Ending::Blocked { winner }));
    }
}

#[test]
fn the_winner_scores_the_other_sides_pips_and_its_right_seat_opens_next() {
    for (rules, hands, ending, points, opener) in [
        (Rules::BLOCK, &["6-6 6-1", "5-4 2-0"][..], Ending::WentOut { seat: 0 }, 11, Some(0)),
        (Rules::BLOCK, &["6-6 5-4", "3-1"], Ending::Blocked { winner: Some(1) }, 9, Some(1)),
        (Rules::BLOCK, &["6-6 2-2", "3-1"], Ending::Blocked { winner: None }, 0, None),
        // The seat that went out opens, though its partner's hand weighs no more.
        (Rules::PARTNERS, &["0-0", "5-4", "6-6", "2-1"], Ending::WentOut { seat: 2 }, 12, Some(2)),
        // The lightest hand is seat 0's, but its side has more pips.
        (
            Rules::PARTNERS,
            &["6-6 0-0", "3-1", "5-5", "2-1"],
            Ending::Blocked { winner: Some(1) },
            10,
            Some(3),
        ),
        (
            Rules::PARTNERS,
            &["6-6 0-0", "3-0", "5-5", "2-1"],
            Ending::Blocked { winner: Some(1) },
            10,
            Some(1),
        ),
    ] {
        let mut round = play_out(Round::new(rules, deal(hands, "6-5"), None, [0, 0]));
        assert_eq!((round.ending(), round.points()), (Some(ending), points), "{hands:?}");
        assert!(round.events().iter().all(|event| event.action() != Action::Draw));

        round.deal_again(*round.deal());
        assert_eq!(round.free_opener(), opener, "{hands:?}");
        let free_moves = opener.map(|seat| round.hand(seat).len());
        assert_eq!((round.turn(), round.moves().len()), (opener.unwrap_or(0), free_moves.unwrap_or(1)));
    }
}

#[test]
fn a_last_tile_is_both_ends_only_if_its_halves_were_the_two_ends() {
    for (hands, points) in [
        (["6-6 6-1", "6-5 0-0", "5-4 1-0", "4-3 2-0"], 1),
        (["6-6 3-3", "6-5 0-0", "5-4 1-0", "4-3 2-0"], 2),
        (["6-6 6-3", "6-5 0-0", "5-4 1-0", "4-3 2-0"], 3),
        // It fits both ends, but they show one number.
        (["6-6 6-1", "6-5 0-0", "5-4 1-0", "6-4 2-0"], 1),
        (["6-5 6-6", "5-4 0-0", "4-3 1-0", "6-3 2-0"], 4),
        (["6-6", "5-4", "4-3", "6-3"], 2),
    ] {
        let round = play_out(Round::new(Rules::BRAZILIAN, deal(&hands, ""), Some(0), [0, 0]));
        assert_eq!(
            (round.ending(), round.points()),
            (Some(Ending::WentOut { seat: 0 }), points),
            "{hands:?}"
        );
    }
}

#[test]
fn in_fives_a_play_scores_at_once_and_can_win_the_match_in_mid_round() {
    let dealt = |scores| Round::new(Rules::FIVES, deal(&["5-5 3-0", "5-0 6-6"], ""), Some(0), scores);
    let mut round = dealt([0, 0]);
    (0..3).for_each(|_| round.choose(0));
    // 5-5 and 5-0 score ten each, and then 3-0 goes out against twelve pips.
    assert_eq!((round.scores(), round.points()), ([20, 10], 10));

    // Here 3-0 would go out, but 5-0 has won by then.
    let mut round = dealt([0, 140]);
    round.choose(0);
    assert_eq!(round.play_forced(), 0);
    assert_eq!((round.scores(), round.ending(), round.events().len()), ([10, 150], None, 2));

    let mut round = Round::new(Rules::FIVES, deal(&["5-5", "6-6"], ""), Some(0), [140, 0]);
    assert_eq!((round.play_forced(), round.scores(), round.ending()), (0, [150, 0], None));
}
