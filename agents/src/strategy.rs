//! The one interface between the game and a way of playing it.

use std::{cmp::Reverse, time::Duration};

use boneyard_dominoes::{IllegalChoice, Match, MatchKey, Move, Observation, Rules};
use sha2::{Digest, Sha256};

/// A way of choosing moves. It keeps no state, and takes any randomness from
/// [`Observation::random`], so the same observation always gets the same answer.
pub trait Strategy: Send + Sync {
    /// The index of the chosen move in [`Observation::moves`].
    fn choose(&self, seen: &Observation) -> usize;

    /// As [`choose`](Self::choose), when the answer is due in `time`. That is this observation's share of its
    /// call's limit. A strategy that thinks for long should stop early.
    fn choose_within(&self, seen: &Observation, time: Duration) -> usize {
        let _ = time;
        self.choose(seen)
    }

    /// Whether it knows a rule set, whatever its options. It is sent no other. Unless it says so, it knows `burrinho`,
    /// `block`, `draw` and `partners`, which all have the double-six set and two ends.
    fn plays(&self, rules: &Rules) -> bool {
        rules.is_of_the_first_four()
    }

    /// What judges moves for it, if it offers the Advice service.
    fn adviser(&self) -> Option<&dyn Adviser> {
        None
    }

    /// The most observations that it wants in one call; 0 leaves that to the arena.
    fn max_batch(&self) -> u32 {
        0
    }

    /// Whether it always chooses within microseconds. Its calls are then answered without a change of thread,
    /// and a panic in it ends the call without its message.
    fn is_instant(&self) -> bool {
        false
    }

    /// Does any slow loading now, so that it does not fall in a timed call.
    fn warm_up(&self) {}

    /// Text that changes with any data that it has learned from.
    fn fingerprint(&self) -> Option<String> {
        None
    }
}

/// A way of judging moves by what their seat could know.
pub trait Adviser {
    /// For each of [`Observation::moves`], the chance from 0 to 1 that its side wins the match after it; or why there is none.
    fn advise(&self, seen: &Observation) -> Result<Vec<f64>, String>;
}

/// The move with the greatest score; among equals the heaviest tile, and then the earliest move.
pub(crate) fn best_move<S: Ord>(seen: &Observation, score: impl Fn(Move) -> S) -> usize {
    let moves = seen.moves().iter().enumerate();
    let best = moves.max_by_key(|&(index, &play)| (score(play), play.tile().weight(), Reverse(index)));
    best.map_or(0, |(index, _)| index)
}

/// A short hash of learned data.
pub(crate) fn fingerprint(parts: impl IntoIterator<Item: AsRef<[u8]>>) -> String {
    let hash = parts.into_iter().fold(Sha256::new(), Digest::chain_update).finalize();
    hash[..4].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Plays a whole match in this process, with a strategy for each side.
pub fn play_match(rules: Rules, key: MatchKey, sides: [&dyn Strategy; 2]) -> Result<Match, IllegalChoice> {
    let mut game = Match::new(rules, key);
    while let Some(seen) = game.observe(Duration::MAX) {
        game.choose(sides[seen.seat() % 2].choose(&seen))?;
    }
    Ok(game)
}
