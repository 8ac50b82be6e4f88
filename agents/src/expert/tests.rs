use std::collections::HashMap;

use boneyard_dominoes::{Action, Ending, Match, MatchKey, Round, Seed, Settlement, Tile};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};

use super::{style::Style, *};
use crate::{baselines::Random, counting::Blocker, play_match, tile_set::TileSet};

fn key(rules: &Rules, index: u32) -> MatchKey {
    MatchKey::derive(Seed::from(2), rules, ["a", "b"], index)
}

/// Every choice of some random matches.
fn positions(rules: &str, matches: u32) -> impl Iterator<Item = (Match, Observation)> {
    let rules: Rules = rules.parse().unwrap();
    (0..matches).flat_map(move |index| {
        let mut game = Match::new(rules, key(&rules, index));
        std::iter::from_fn(move || {
            let (before, seen) = (game.clone(), game.observe(Duration::MAX)?);
            game.choose(Random.choose(&seen)).unwrap();
            Some((before, seen))
        })
    })
}

fn round(game: &Match, rules: Rules, number: u64) -> Round {
    Match::replay(rules, game.key(), game.choices()).unwrap().1.swap_remove(number as usize)
}

fn hands(round: &Round) -> [TileSet; 4] {
    std::array::from_fn(|seat| round.hand(seat).collect())
}

/// Every order in which the other seat of two can have received its tiles, counted by the hand that it leaves.
fn count_orders(seen: &Observation) -> HashMap<TileSet, f64> {
    let theirs = || seen.history().iter().filter(|event| event.seat() != seen.seat());
    let laid: Vec<Tile> = theirs().filter_map(|event| Some(event.play()?.tile())).collect();
    let is_known = |tile: &Tile| seen.hand().contains(tile) || seen.table().any(|other| other == *tile);
    let pool: Vec<Tile> =
        Tile::ALL.into_iter().filter(|tile| !is_known(tile) || laid.contains(tile)).collect();
    let received = seen.hand_sizes()[1 - seen.seat()] + laid.len();
    let dealt = received - theirs().filter(|event| event.action() == Action::Draw).count();
    let opening = seen.table().next().filter(|_| !seen.is_opening_free());

    let hand_left = |order: &[Tile]| {
        let (mut hand, mut stock, mut ends) =
            (order[..dealt].to_vec(), order[dealt..].iter(), Default::default());
        if hand.iter().any(|tile| opening.is_some_and(|first| tile.opening_rank() > first.opening_rank())) {
            return None;
        }
        for event in seen.history() {
            let is_theirs = event.seat() != seen.seat();
            if let Some(play) = event.play() {
                ends = boneyard_dominoes::Ends::after(ends, play);
                if is_theirs {
                    hand.remove(hand.iter().position(|&tile| tile == play.tile())?);
                }
            } else if is_theirs {
                if hand.iter().any(|tile| ends.numbers().iter().any(|&number| tile.has(number))) {
                    return None;
                }
                hand.extend((event.action() == Action::Draw).then(|| stock.next()).flatten());
            }
        }
        Some(hand.into_iter().collect())
    };
    let mut counts = HashMap::new();
    for code in 0..pool.len().pow(received as u32) {
        let order: Vec<Tile> =
            (0..received as u32).map(|at| pool[code / pool.len().pow(at) % pool.len()]).collect();
        if order.iter().copied().collect::<TileSet>().len() as usize == received {
            hand_left(&order).into_iter().for_each(|hand| *counts.entry(hand).or_default() += 1.0);
        }
    }
    counts
}

#[test]
fn sampled_hands_are_as_common_as_a_count_of_all_deals_makes_them() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let is_telling = |seen: &Observation| {
        let theirs = || seen.history().iter().filter(|event| event.seat() != seen.seat());
        let held = seen.hand_sizes()[1 - seen.seat()];
        let (laid, draws) = (
            theirs().filter(|event| event.play().is_some()),
            theirs().filter(|event| event.play().is_none()),
        );
        held == 2 && laid.count() <= 2 && draws.count() > 0
    };
    let chosen: Vec<_> =
        positions("burrinho:hand=2,target=1", 400).filter(|(_, seen)| is_telling(seen)).take(12).collect();
    assert_eq!(chosen.len(), 12);
    for (_, seen) in chosen {
        let (inference, exact, mut sampled) =
            (Inference::new(&seen).unwrap(), count_orders(&seen), HashMap::new());
        for (hands, _, weight) in (0..100_000).filter_map(|_| inference.deal(&mut random)) {
            *sampled.entry(hands[1 - seen.seat()]).or_insert(0.0) += weight;
        }
        assert!(sampled.len() == exact.len() && sampled.keys().all(|hand| exact.contains_key(hand)));
        let [all_exact, all_sampled] = [&exact, &sampled].map(|counts| counts.values().sum::<f64>());
        let gap: f64 =
            exact.iter().map(|(hand, count)| (count / all_exact - sampled[hand] / all_sampled).abs()).sum();
        assert!(gap < 0.06, "{gap}: {seen:?}");
    }
}

#[test]
fn the_true_hands_are_never_ruled_out() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for rules in
        ["burrinho", "draw", "block:hand=12", "partners", "fives", "brazilian:hand=7", "cuban:hand=13"]
    {
        let few_unseen =
            |seen: &Observation| seen.rules().tiles().len() - seen.hand().len() - seen.table().count() <= 6;
        let mut checked = 0;
        for (game, seen) in positions(rules, 20).filter(|(_, seen)| few_unseen(seen)) {
            let (inference, truth) = (Inference::new(&seen).unwrap(), hands(game.round()));
            assert!(
                (0..100_000).filter_map(|_| inference.deal(&mut random)).any(|deal| deal.0 == truth),
                "{seen:?}"
            );
            assert!(inference.certain_hands().is_none_or(|hands| hands == truth));
            checked += 1;
        }
        assert!(checked > 0 || rules.starts_with("block"), "{rules}");
    }
}

#[test]
fn a_play_out_ends_as_the_engine_ends_it() {
    for rules in [
        "block",
        "partners",
        "draw:hand=14",
        "fives:hand=14",
        "latin",
        "cuban",
        "brazilian",
        "jamaican:target=3",
    ] {
        for (mut game, seen) in positions(rules, 10) {
            let (rules, number, table) =
                (*seen.rules(), game.round_number(), Inference::new(&seen).unwrap().table);
            let style = Style::Learned(Policy::learned(&rules));
            let hands = hands(game.round());
            let world = world::World::new(table, hands, &mut Xoshiro256PlusPlus::seed_from_u64(1));
            let outcome = world.play_out(style.best(&table, world.hand()), [style; 2]);

            while let Some(seen) = game.observe(Duration::MAX).filter(|_| game.round_number() == number) {
                let Inference { table, hand, .. } = Inference::new(&seen).unwrap();
                let best = style.best(&table, hand);
                game.choose(seen.moves().iter().position(|&play| Play::of(play, &rules) == best).unwrap())
                    .unwrap();
            }
            let round = round(&game, rules, number);
            assert_eq!((outcome.scores, outcome.points), (round.scores(), round.points()), "{seen:?}");
            assert!(round.ending().is_none_or(|ending| ending == outcome.ending));
        }
    }
}

/// The round's result for side 0 with best play, by trying everything in the engine.
fn minimax(game: &Match, number: u64, scores: [u32; 2]) -> i32 {
    let Some(seat) = game.turn().filter(|_| game.round_number() == number) else {
        return (game.scores()[0] - scores[0]) as i32 - (game.scores()[1] - scores[1]) as i32;
    };
    let values = (0..game.move_count()).map(|index| minimax(&after(game, index), number, scores));
    if seat == 0 { values.max() } else { values.min() }.unwrap()
}

fn after(game: &Match, index: usize) -> Match {
    let mut game = game.clone();
    game.choose(index).unwrap();
    game
}

#[test]
fn once_the_stock_is_empty_it_plays_a_best_move() {
    let mut mattered = 0;
    let is_small = |seen: &Observation| seen.stock_size() == 0 && seen.table().count() >= 17;
    for (game, seen) in positions("burrinho:hand=12,target=1", 400).filter(|(_, seen)| is_small(seen)) {
        let value = |index| minimax(&after(&game, index), game.round_number(), game.scores());
        let best = minimax(&game, game.round_number(), game.scores());
        assert_eq!(value(Expert { samples: DEFAULT_SAMPLES }.choose(&seen)), best, "{seen:?}");
        mattered += usize::from((0..game.move_count()).any(|index| value(index) != best));
    }
    assert!(mattered > 100, "{mattered}");
}

#[test]
fn without_time_it_answers_as_it_would_without_samples() {
    for (_, seen) in positions("partners", 2) {
        let hurried = Expert { samples: MAX_SAMPLES }.choose_within(&seen, Duration::ZERO);
        assert_eq!(hurried, Expert { samples: 0 }.choose(&seen));
    }
}

#[test]
fn it_beats_blocker_in_every_rule_set() {
    for &rules in Rules::ALL {
        let play =
            |index| play_match(rules, key(&rules, index), [&Expert { samples: 32 }, &Blocker]).unwrap();
        let wins = (0..150).filter(|&index| play(index).winner() == Some(0)).count();
        assert!(wins > 90, "{rules}: {wins}");
    }
}

/// Its version cannot tell of these, so a change to them needs a new version of the crate.
#[test]
fn the_weights_that_its_fingerprint_leaves_out_stay_as_they_are() {
    let later = WEIGHTS[4..].iter().chain([&outlook::FITTED]);
    assert_eq!((env!("CARGO_PKG_VERSION"), fingerprint(later).as_str()), ("0.1.0", "a4902a81"));
}

#[test]
fn the_chain_finds_each_tile_where_weighted_fresh_deals_do() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for rules in ["latin", "brazilian"] {
        let late = positions(rules, 3).map(|(_, seen)| seen).filter(|seen| seen.table().count() >= 12);
        let chosen: Vec<_> = late.step_by(3).take(2).collect();
        assert_eq!(chosen.len(), 2);
        for seen in chosen {
            let (inference, policy) = (Inference::new(&seen).unwrap(), Policy::learned(seen.rules()));
            let shares = |samples: Vec<([TileSet; 4], f64)>| -> Vec<f64> {
                let all: f64 = samples.iter().map(|sample| sample.1).sum();
                let places = (0..4).flat_map(|seat| Tile::ALL.map(|tile| (seat, tile.halves())));
                let share = |(seat, tile): (usize, _)| {
                    samples
                        .iter()
                        .filter(|sample| sample.0[seat].has(tile))
                        .map(|sample| sample.1 / all)
                        .sum()
                };
                places.map(share).collect()
            };
            // A few of these carry most of the weight.
            let fresh = (0..1_000_000).filter_map(|_| {
                let mut sides = [Style::any(policy, &mut random); 2];
                sides[seen.seat() % 2] = Style::Learned(policy);
                inference.sample(sides, &mut random)
            });
            let fresh = shares(fresh.collect());
            let mut chain = chain::Chain::new(&inference, policy, &mut random).unwrap();
            let chained = shares((0..40_000).map(|_| (chain.sample(&mut random).0, 1.0)).collect());
            assert!(
                fresh.iter().zip(&chained).all(|(a, b)| (a - b).abs() < 0.06),
                "{fresh:.2?}\n{chained:.2?}"
            );
        }
    }
}

fn typed(rules: &str, hand: &str, moves: &str, scores: [u32; 2]) -> Observation {
    boneyard_dominoes::typed::observation(rules.parse().unwrap(), hand, moves, Some(scores)).unwrap()
}

#[test]
fn a_move_that_wins_the_match_is_chosen_and_given_a_chance_of_one() {
    let expert = Expert { samples: DEFAULT_SAMPLES };
    // 6-1 makes a count of five, which is all that is needed.
    let seen = typed("fives", "6-6 4-4 4-2 6-1 3-2 2-1 0-0", "6-4", [145, 140]);
    let chances = expert.advise(&seen).unwrap();
    assert_eq!((expert.choose(&seen), chances[3]), (3, 1.0));
    assert!(chances[..3].iter().all(|&chance| chance < 0.95), "{chances:?}");
}

#[test]
fn the_kind_of_going_out_counts_in_brazilian_unless_any_win_is_the_match() {
    let value = |scores: [u32; 2], points| {
        let after = Settlement {
            ending: Ending::WentOut { seat: 0 },
            points,
            scores: [scores[0] + points, scores[1]],
            opener: Some(0),
        };
        Stakes::at(&Rules::BRAZILIAN, 0, scores).value(after)
    };
    assert!([1, 2, 3, 4].map(|points| value([2, 3], points)).is_sorted_by(|a, b| a < b));
    assert_eq!(value([5, 3], 1), value([5, 3], 4));
}

#[test]
fn in_jamaican_a_round_against_five_points_is_worth_half_the_match() {
    let chance = |scores, opener| {
        let settled = Settlement { ending: Ending::WentOut { seat: 0 }, points: 0, scores, opener };
        Stakes::chance(&Rules::JAMAICAN, 0).value(settled)
    };
    assert_eq!([chance([0, 0], None), chance([0, 6], Some(1))], [0.5, 0.0]);
    assert!((0.15..0.25).contains(&chance([0, 5], Some(1))));
}

#[test]
fn an_opener_that_is_said_to_hold_most_of_the_set_is_no_panic() {
    use boneyard_proto::dominoes::v1 as pb;

    let usual = pb::Observation::from(&typed("cuban", "91 92 10 20 30 40 50 60 70 80", "9-9", [5, 0]));
    let odd = pb::Observation { hand_sizes: vec![40, 10, 2, 2], stock_size: 0, ..usual };
    let seen = Observation::try_from(&odd).unwrap();
    assert!(Expert { samples: 32 }.choose(&seen) < seen.moves().len());
}
