//! The positions that an agent is tried on. They come from generated matches, so all can arise.

use std::time::Duration;

use boneyard_dominoes::{Action, Match, MatchKey, Move, Observation, Rules, Seed, Tile};

const ORDINARY: usize = 200;
const MATCHES: u32 = 300;
/// No match is begun after so many positions, since some rules make very long ones.
const ENOUGH: usize = 80_000;
/// Of each kind.
const RARE: usize = 2;

type Measure = fn(&Observation) -> u64;

/// The positions that measure most are taken, unless that is 0, as for a draw in a game without them.
const KINDS: &[(&str, Measure)] = &[
    ("an empty table", |seen| seen.ends().numbers().is_empty().into()),
    ("equal ends", |seen| matches!(seen.ends().numbers(), [a, b] if a == b).into()),
    ("one tile that fits both ends", |seen| (seen.hand().len() == 1).into()),
    ("the tile 0-0", |seen| seen.moves().iter().any(|play| play.tile().weight() == 0).into()),
    ("only doubles to play", |seen| seen.moves().iter().all(|play| play.tile().is_double()).into()),
    ("an empty stock", |seen| (seen.stock_size() == 0).into()),
    ("the last seat", |seen| seen.seat() as u64),
    ("many passes", |seen| {
        seen.history().iter().filter(|event| event.action() == Action::Pass).count() as u64
    }),
    ("many drawn tiles", |seen| seen.drawn().len() as u64),
    ("a large hand", |seen| seen.hand().len() as u64),
    ("many moves", |seen| seen.moves().len() as u64),
    ("a long history", |seen| seen.history().len() as u64),
    ("high scores", |seen| seen.scores().iter().map(|&score| u64::from(score)).sum()),
    ("a large random number", Observation::random),
    ("four ends", |seen| (seen.ends().numbers().len() == 4).into()),
    ("a move on the last of four ends", |seen| seen.moves().iter().any(|play| play.end() == 3).into()),
    ("two ends of one number that count differently", |seen| {
        let is_repeat = |pair: &[Move]| (pair[0].tile(), pair[0].on()) == (pair[1].tile(), pair[1].on());
        seen.moves().windows(2).filter(|pair| is_repeat(pair)).count() as u64
    }),
    ("a move that scores", |seen| best_points(seen).into()),
    ("a move that wins the match", |seen| {
        (seen.scores()[seen.seat() % 2] + best_points(seen) >= seen.rules().target()).into()
    }),
    ("the tile 9-9", |seen| seen.moves().iter().any(|play| play.tile().halves() == [9, 9]).into()),
    ("two ends above 6", |seen| {
        matches!(seen.ends().numbers(), &[a, b] if a.min(b) > Tile::HIGHEST_NUMBER).into()
    }),
];

fn best_points(seen: &Observation) -> u32 {
    seen.moves().iter().map(|&play| seen.points(play)).max().unwrap_or(0)
}

/// An observation, and why it was picked.
#[derive(Clone)]
pub(super) struct Position {
    pub kind: &'static str,
    pub seen: Observation,
}

/// The ordinary positions of a rule set, and its rare ones.
pub(super) fn of(rules: Rules, move_time: Duration) -> [Vec<Position>; 2] {
    let all = generated(rules, MATCHES, move_time);
    let ordinary = all.iter().step_by(all.len().div_ceil(ORDINARY).max(1));
    let ordinary = ordinary.map(|seen| Position { kind: "an ordinary position", seen: seen.clone() });

    let mut rare = Vec::new();
    for &(kind, measure) in KINDS {
        let mut found: Vec<&Observation> = all.iter().filter(|seen| measure(seen) > 0).collect();
        found.sort_by_cached_key(|seen| measure(seen));
        rare.extend(found.into_iter().rev().take(RARE).map(|seen| Position { kind, seen: seen.clone() }));
    }
    if let Ok(changed) = format!("{}:hand=5,target=3", rules.name()).parse() {
        let found = generated(changed, 1, move_time).into_iter().rev().take(RARE);
        rare.extend(found.map(|seen| Position { kind: "a rule set with options", seen }));
    }
    [ordinary.collect(), rare]
}

/// Every choice in up to so many matches of random play.
fn generated(rules: Rules, matches: u32, move_time: Duration) -> Vec<Observation> {
    let mut all = Vec::new();
    for index in 0..matches {
        if all.len() >= ENOUGH {
            break;
        }
        let mut game = Match::new(rules, MatchKey::derive(Seed::from(0), &rules, ["check", "check"], index));
        while let Some(seen) = game.observe(move_time)
            && game.choose(seen.random() as usize % seen.moves().len()).is_ok()
        {
            all.push(seen);
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rare_kinds(rules: Rules) -> Vec<&'static str> {
        of(rules, Duration::MAX)[1].iter().map(|one| one.kind).collect()
    }

    #[test]
    fn every_kind_that_can_arise_is_found() {
        assert_eq!(of(Rules::BURRINHO, Duration::MAX)[0].len(), ORDINARY);
        let mut missing: Vec<&str> = KINDS.iter().map(|&(kind, _)| kind).collect();
        // A round of burrinho opens with a forced move.
        for (rules, first_missing) in [
            (Rules::BURRINHO, Some("an empty table")),
            (Rules::PARTNERS, Some("four ends")),
            (Rules::FIVES, Some("the tile 9-9")),
            (Rules::CUBAN, None),
        ] {
            let found = rare_kinds(rules);
            missing.retain(|kind| !found.contains(kind));
            assert_eq!(missing.first().copied(), first_missing, "{rules}");
        }
    }

    #[test]
    fn long_matches_and_matches_without_a_choice_give_a_bounded_number_of_positions() {
        let count = |rules: &str| generated(rules.parse().unwrap(), MATCHES, Duration::MAX).len();
        assert!((ENOUGH..2 * ENOUGH).contains(&count("jamaican:target=8")));
        assert!(of("block:hand=1".parse().unwrap(), Duration::MAX)[0].is_empty());
    }
}
