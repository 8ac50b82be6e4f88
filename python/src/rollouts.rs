//! Playing rounds and matches out with built-ins.

use std::time::Duration;

use boneyard_agents::Builtin;
use boneyard_dominoes::{Deal, Ending, Round, Rules};
use rand::RngExt;

use crate::arguments::Random;

pub struct Rollout {
    /// For the side that is to move, and for the other. `None` stands for `random`, which needs no observation.
    pub players: [Option<Builtin>; 2],
    pub is_to_the_matchs_end: bool,
}

pub fn shuffled(rules: &Rules, scores: [u32; 2], random: &mut Random) -> Deal {
    Deal::shuffled(rules, random.random::<[u8; 32]>().into(), 0, scores)
}

/// As agents get it: below 2^53.
pub fn random_number(random: &mut Random) -> u64 {
    random.random::<u64>() >> 11
}

impl Rollout {
    /// Makes a move and plays on. Returns, for the side that moved, 1 for a win, -1 for a loss and 0 for a tied round, and
    /// how much its lead has grown. `round` is left at the end.
    pub fn run(&self, round: &mut Round, mut index: usize, random: &mut Random) -> (i8, i32) {
        let side = round.turn() % 2;
        let lead = |round: &Round| round.scores()[side] as i32 - round.scores()[1 - side] as i32;
        let before = lead(round);
        let winner = 'playing: loop {
            round.choose(index);
            let moves = loop {
                match (round.play_forced(), round.match_winner()) {
                    (0, None) if self.is_to_the_matchs_end => {
                        round.deal_again(shuffled(round.rules(), round.scores(), random))
                    }
                    (0, winner) => break 'playing winner.or(round.ending().and_then(Ending::winner)),
                    (moves, _) => break moves,
                }
            };
            index = match &self.players[usize::from(round.turn() % 2 != side)] {
                Some(player) => {
                    player.strategy().choose(&round.observe(Duration::MAX, random_number(random)))
                }
                None => random.random_range(0..moves as u32) as usize,
            };
        };
        (winner.map_or(0, |winner| if winner == side { 1 } else { -1 }), lead(round) - before)
    }
}
