//! The positions that an agent is tried on. They come from generated matches, so all can arise.

use std::time::Duration;

use boneyard_dominoes::{Action, Match, MatchKey, Observation, Rules, Seed};

const ORDINARY: usize = 200;
const MATCHES: u32 = 300;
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
];

/// An observation, and why it was picked.
#[derive(Clone)]
pub(super) struct Position {
    pub kind: &'static str,
    pub seen: Observation,
}

/// The ordinary positions of a rule set, and its rare ones.
pub(super) fn of(rules: Rules, move_time: Duration) -> [Vec<Position>; 2] {
    let all = generated(rules, MATCHES, move_time);
    let ordinary = all.iter().step_by(all.len().div_ceil(ORDINARY));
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

/// Every choice in so many matches of random play.
fn generated(rules: Rules, matches: u32, move_time: Duration) -> Vec<Observation> {
    let mut all = Vec::new();
    for index in 0..matches {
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

    #[test]
    fn every_kind_that_can_arise_is_found() {
        let [ordinary, rare] = of(Rules::BURRINHO, Duration::MAX);
        assert_eq!(ordinary.len(), ORDINARY);
        let missing =
            KINDS.iter().map(|&(kind, _)| kind).filter(|&kind| rare.iter().all(|one| one.kind != kind));
        // A round of burrinho opens with a forced move.
        assert_eq!(missing.collect::<Vec<_>>(), ["an empty table"]);
        assert!(of(Rules::PARTNERS, Duration::MAX)[1].iter().any(|one| one.kind == "an empty table"));
    }
}
