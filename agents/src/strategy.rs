//! The one interface between the game and a way of playing it.

use std::{cmp::Reverse, time::Duration};

use boneyard_dominoes::{IllegalChoice, Match, MatchKey, Move, Observation, Rules};

/// A way of choosing moves. It keeps no state, and takes any randomness from
/// [`Observation::random`], so the same observation always gets the same answer.
pub trait Strategy: Send + Sync {
    /// The index of the chosen move in [`Observation::moves`].
    fn choose(&self, seen: &Observation) -> usize;

    /// Text that changes with any data that it has learned from.
    fn fingerprint(&self) -> Option<String> {
        None
    }
}

/// The move with the greatest score; among equals the heaviest tile, and then the earliest move.
pub(crate) fn best_move<S: Ord>(seen: &Observation, score: impl Fn(Move) -> S) -> usize {
    let moves = seen.moves().iter().enumerate();
    let best = moves.max_by_key(|&(index, &play)| (score(play), play.tile().weight(), Reverse(index)));
    best.map_or(0, |(index, _)| index)
}

/// Plays a whole match in this process, with a strategy for each side.
pub fn play_match(rules: Rules, key: MatchKey, sides: [&dyn Strategy; 2]) -> Result<Match, IllegalChoice> {
    let mut game = Match::new(rules, key);
    while let Some(seen) = game.observe(Duration::MAX) {
        game.choose(sides[seen.seat() % 2].choose(&seen))?;
    }
    Ok(game)
}
