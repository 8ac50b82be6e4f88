//! Properties of whole matches, played at random.

use boneyard_proto::dominoes::v1 as pb;
use proptest::{prelude::*, test_runner::RngSeed};

use super::*;
use crate::{Ending, Seed, Tile, tile::tiles};

const LIMIT: Duration = Duration::from_secs(5);

fn any_match() -> impl Strategy<Value = Match> {
    let rules = (prop::sample::select(Rules::ALL), 1..=14u32, 1..=14u32);
    let rules = rules.prop_map(|(rules, hand, target)| {
        rules.with(hand, if rules.counts_pips() { 10 * target } else { target }).unwrap_or(rules)
    });
    (rules, any::<[u8; 32]>()).prop_map(|(rules, key)| Match::new(rules, key.into()))
}

/// Plays at random to the end, showing `visit` each choice.
fn play(mut game: Match, mut visit: impl FnMut(&Match, Observation)) -> Match {
    while let Some(seen) = game.observe(LIMIT) {
        let index = seen.random() as usize % seen.moves().len();
        visit(&game, seen);
        game.choose(index).unwrap();
    }
    game
}

fn rules_of(game: &Match) -> Rules {
    *game.round.rules()
}

fn rounds(game: Match) -> Vec<Round> {
    let game = play(game, |_, _| {});
    Match::replay(rules_of(&game), game.key, game.choices()).unwrap().1
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600,
        rng_seed: RngSeed::Fixed(2021),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_tile_is_in_exactly_one_place(game in any_match()) {
        for position in rounds(game).iter().flat_map(Round::positions) {
            let table = position.events().iter().filter_map(|event| event.play()).map(|play| play.tile());
            let mut all: Vec<Tile> = (0..4).flat_map(|seat| position.hand(seat)).chain(table).collect();
            all.extend(position.stock());
            all.sort_by_key(|tile| tile.index());
            prop_assert_eq!(all, position.rules().tiles());
        }
    }

    #[test]
    fn every_listed_move_is_legal_and_every_legal_move_is_listed(game in any_match()) {
        play(game, |game, seen| {
            let ends = seen.ends().numbers().to_vec();
            let mut legal = Vec::new();
            for &tile in seen.hand() {
                for number in (0..=9).filter(|number| tile.halves().contains(number)) {
                    // Two ends are one move if the tile leaves the same game at either.
                    let leaves = |end| {
                        let after = seen.ends().after(seen.ends().join(tile, end).unwrap());
                        (after.numbers().len(), after.count())
                    };
                    let fitting: Vec<_> = (0..ends.len()).filter(|&end| ends[end] == number).collect();
                    let is_new = |&&end: &&usize| fitting.iter().find(|&&first| leaves(first) == leaves(end)) == Some(&end);
                    legal.extend(fitting.iter().filter(is_new).map(|&end| (tile, end, Some(number))));
                }
            }
            if ends.is_empty() {
                assert!(seen.is_opening_free());
                legal.extend(seen.hand().iter().map(|&tile| (tile, 0, None)));
            }
            let listed: Vec<_> = seen.moves().iter().map(|play| (play.tile(), play.end(), play.on())).collect();
            assert_eq!(listed, legal);
            assert!(listed.len() > 1, "a forced move was left to the agent");

            let mut refused = game.clone();
            assert!(refused.choose(listed.len()).is_err());
            assert_eq!(refused.observe(LIMIT), Some(seen));
        });
    }

    #[test]
    fn an_observation_does_not_change_when_the_hidden_tiles_are_shuffled(
        game in any_match(),
        order in Just(Tile::DOUBLE_NINE.to_vec()).prop_shuffle(),
    ) {
        play(game, |game, seen| {
            let is_hidden = |tile: &Tile| seen.rules().tiles().contains(tile) && !seen.hand().contains(tile) && seen.table().all(|laid| laid != *tile);
            let (mut deal, mut shuffled) = (*game.round.deal(), order.iter().copied().filter(is_hidden));
            deal.places.iter_mut().filter(|tile| is_hidden(tile)).for_each(|tile| *tile = shuffled.next().unwrap());

            // The shuffle may change which tile ranks highest, so the opener is named.
            let opener = game.round.events().first().map_or(seen.seat(), |event| event.seat());
            let mut twin = Match { round: Round::new(*seen.rules(), deal, Some(opener), game.round.scores_at_deal()), ..game.clone() };
            game.round.events().iter().for_each(|event| twin.round.act(event.action()));
            let seen = Observation { is_opening_free: true, ..seen };
            assert_eq!(twin.observe(LIMIT), Some(seen));
        });
    }

    #[test]
    fn the_loser_of_a_round_starts_the_next_with_one_more_tile_until_the_target(key in any::<[u8; 32]>()) {
        let (rules, game) = (Rules::BURRINHO, Match::new(Rules::BURRINHO, key.into()));
        let mut sizes = [rules.hand_size() as usize; 2];
        let limit = (rules.hand_size() + rules.target()) as usize;
        for round in rounds(game) {
            prop_assert!(!sizes.contains(&limit));
            prop_assert_eq!(round.deal().hands().map(<[Tile]>::len).collect::<Vec<_>>(), sizes);
            if let Some(winner) = round.ending().and_then(Ending::winner) {
                sizes[1 - winner] += 1;
            }
        }
        prop_assert!(sizes.contains(&limit));
    }

    #[test]
    fn a_match_ends_as_soon_as_a_side_reaches_the_target(game in any_match()) {
        let (mut scores, target) = ([0, 0], rules_of(&game).target());
        for round in rounds(game.clone()) {
            prop_assert_eq!(round.scores_at_deal(), scores);
            for event in pb::Round::from(&round).events {
                prop_assert!(scores.iter().all(|&score| score < target));
                scores[event.seat as usize % 2] += event.points;
            }
            scores[round.ending().and_then(Ending::winner).unwrap_or(0)] += round.points();
            if round.is_reset() {
                scores = [0, 0];
            }
        }
        prop_assert!(scores.iter().any(|&score| score >= target));
        prop_assert_eq!(play(game, |_, _| {}).scores(), scores);
    }

    #[test]
    fn a_match_replays_from_its_choices_to_any_point(game in any_match()) {
        // Each replay starts from the first deal, so a long match is tried at its start alone.
        play(game, |game, seen| {
            if game.choices().len() > 300 {
                return;
            }
            let (again, rounds) = Match::replay(rules_of(game), game.key, game.choices()).unwrap();
            assert_eq!(again.observe(LIMIT), Some(seen));
            assert_eq!(rounds.last(), Some(&game.round));
        });
    }

    #[test]
    fn observations_and_rounds_survive_the_wire(game in any_match()) {
        play(game.clone(), |_, seen| {
            assert_eq!(Observation::try_from(&pb::Observation::from(&seen)).unwrap(), seen);
        });
        for round in rounds(game.clone()) {
            prop_assert_eq!(Round::try_from((rules_of(&game), &pb::Round::from(&round))).unwrap(), round);
        }
    }
}

/// The expected values come from a separate implementation of the recipe in `docs/methods.md`.
/// If this fails, stored matches no longer replay.
#[test]
fn keys_shuffles_and_random_numbers_never_change() {
    let key = MatchKey::derive(Seed::from(1), &Rules::BURRINHO, ["h2", "h1"], 0);
    let hex: String = <[u8; 32]>::from(key).iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(hex, "b22ec34066155483bc7a374fd15037433fecc0a721f2eb888261c20dc3f7a74b");

    let game = Match::new(Rules::BURRINHO, key);
    assert_eq!(game.observe(LIMIT).unwrap().random(), 4_921_597_073_507_225);
    let shuffles = [
        "2-2 4-1 4-3 6-5 5-1 6-1 6-4 3-1 6-0 6-3 5-4 3-3 4-2 5-2 6-6 4-0 3-0 2-0 2-1 0-0 6-2 3-2 5-3 4-4 5-5 1-0 1-1 5-0",
        "5-3 3-3 5-1 3-0 4-3 5-0 0-0 6-4 4-0 6-2 6-6 4-2 5-2 4-4 5-4 1-1 4-1 2-0 1-0 6-0 5-5 6-3 2-1 3-1 2-2 6-5 3-2 6-1",
    ];
    for (round, shuffle) in rounds(game).iter().zip(shuffles) {
        assert_eq!(*round.deal().tiles(), *tiles(shuffle));
    }
}

#[test]
fn the_shuffle_puts_each_tile_in_each_place_equally_often() {
    const DEALS: usize = 28_000;
    let mut counts = [[0.0_f64; Tile::COUNT]; Tile::COUNT];
    for round in 0..DEALS as u64 {
        for (place, tile) in
            Deal::shuffled(&Rules::BLOCK, [7; 32].into(), round, [0, 0]).tiles().iter().enumerate()
        {
            counts[place][tile.index()] += 1.0;
        }
    }
    let expected = (DEALS / Tile::COUNT) as f64;
    let chi_squared: f64 =
        counts.as_flattened().iter().map(|count| (count - expected).powi(2) / expected).sum();
    // A fair shuffle gives 756, give or take 40.
    assert!((600.0..920.0).contains(&chi_squared), "{chi_squared}");
}
