//! `knn-plus`: nearest neighbours again, over what a move does rather than what the hand looks like.

mod effect;
mod tree;

use std::{sync::OnceLock, thread, time::Duration};

use boneyard_dominoes::{Ending, Match, MatchKey, Observation, Rules, Scoring, Seed};

pub(crate) use self::effect::Groups;
use self::tree::Tree;
use crate::{
    baselines::Random,
    counting::Blocker,
    strategy::{Strategy, best_move},
};

pub(crate) const DEFAULT_K: u32 = 1000;
pub(crate) const DEFAULT_MATCHES: u32 = 2000;
pub(crate) const MAX_MATCHES: u32 = 20_000;

/// Plays the move whose `k` nearest stored moves won the greatest share of their rounds.
pub(crate) struct KnnPlus {
    k: u32,
    matches: u32,
    groups: Groups,
    /// By rule set.
    trees: [OnceLock<Tree>; Rules::ALL.len()],
}

impl KnnPlus {
    pub(crate) fn new(k: u32, matches: u32, groups: Groups) -> Self {
        Self { k, matches, groups, trees: Default::default() }
    }

    fn tree(&self, rules: &Rules) -> &Tree {
        self.trees[rules.index()].get_or_init(|| {
            let rules = Rules::ALL[rules.index()];
            // It learns from rounds, and a match of six-love has many times as many as the others.
            let matches =
                if rules.scoring() == Scoring::SixLove { self.matches.div_ceil(8) } else { self.matches };
            (0..matches).flat_map(|index| self.rows(rules, index)).collect()
        })
    }

    /// Each choice of a generated match, and whether its side won the round. A third of the choices are
    /// `random`'s, so that poor moves have neighbours too, and the rest are `blocker`'s.
    fn rows(&self, rules: Rules, index: u32) -> Vec<(effect::Effect, bool)> {
        let key = MatchKey::derive(Seed::from(1), &rules, ["knn-plus", "knn-plus"], index);
        let (mut game, mut choices) = (Match::new(rules, key), Vec::new());
        while let Some(seen) = game.observe(Duration::MAX) {
            let index =
                if (seen.random() >> 32) % 3 == 0 { Random.choose(&seen) } else { Blocker.choose(&seen) };
            let effect = self.groups.view(&seen).effect(seen.moves()[index]);
            choices.push((effect, game.round_number() as usize, seen.seat() % 2));
            game.choose(index).expect("built-ins move legally");
        }
        let (_, rounds) = Match::replay(rules, key, game.choices()).expect("a match replays");
        let winner = |round: usize| rounds[round].ending().and_then(Ending::winner);
        choices.into_iter().map(|(effect, round, side)| (effect, winner(round) == Some(side))).collect()
    }
}

impl Strategy for KnnPlus {
    fn choose(&self, seen: &Observation) -> usize {
        let (tree, view) = (self.tree(seen.rules()), self.groups.view(seen));
        best_move(seen, |play| {
            let votes = tree.nearest(view.effect(play), self.k);
            (u64::from(votes.wins) << 32) / u64::from(votes.rows.max(1))
        })
    }

    fn plays(&self, _: &Rules) -> bool {
        true
    }

    fn warm_up(&self) {
        thread::scope(|scope| Rules::ALL.iter().for_each(|rules| _ = scope.spawn(|| self.tree(rules))));
    }
}
